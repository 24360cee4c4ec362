//! Plans a change to one object, and decides whether it must be replaced.

use super::Managed;
use super::read::Found;
use crate::rest::settle::{Memory, Origin, plan, same};
use crate::rest::tree::Node;
use crate::rest::{Client, validate};
use crate::{AttributePath, Context, Diagnostic, Plan, PlanRequest, Result, Value};

impl Managed {
    pub(super) async fn plan_change(
        &self,
        context: &Context<Client>,
        request: &PlanRequest,
        outcome: &mut Plan,
    ) -> Result<()> {
        let (root, client, prior) = (&self.root, context.client()?, &request.prior.state);
        let mut config = client.with_defaults(root, &request.config)?;
        if prior.is_null() {
            validate::missing(root, &config, true)
                .into_iter()
                .for_each(|missing| context.report(missing));
            outcome.state = plan::propose(root, &config, prior, &Memory::default());
            // The private data stays: the delete half of a replacement gets it from this plan.
            return Ok(());
        }
        // A default that is not known yet is no reason to replace anything.
        for node in root
            .children
            .iter()
            .filter(|node| request.config.get(node.name()).is_null())
        {
            if config.get(node.name()).is_unknown() {
                config.set(node.name(), prior.get(node.name()));
            }
        }
        let memory = self.memory(&request.prior.private)?;
        let planned = plan::propose(root, &config, prior, &memory);
        for name in memory
            .ignored
            .iter()
            .filter(|name| planned.get(name) == prior.get(name))
        {
            context.report(ignored(name));
        }
        if same(root.shape(), &planned, prior) {
            outcome.state = prior.clone();
            return Ok(());
        }

        let mut create_only = plan::create_only(root, &config, &planned, prior, &memory);
        let moves = !create_only.changed.is_empty();
        create_only
            .changed
            .retain(|node| !client.renames.explains(root, node, prior, &planned));
        if self
            .is_same_object(context, &create_only.changed, prior, &planned)
            .await
        {
            create_only.changed.clear();
        }
        if !create_only.changed.is_empty() {
            for node in create_only.changed {
                match memory.origin {
                    Origin::Written => outcome.replace.push(path_of(node)),
                    _ => context.report(differs_from_import(node, prior)),
                }
            }
            outcome.state = planned;
            return Ok(());
        }
        create_only
            .removed
            .into_iter()
            .for_each(|node| context.report(kept(node)));
        let needs_write = plan::needs_write(root, &planned, prior);
        if needs_write {
            for missing in validate::missing(root, &config, false) {
                context.report(missing);
            }
        }
        outcome.state = if moves || needs_write {
            plan::unsettle(root, &planned, prior, self.model.mutable_identity)
        } else {
            planned
        };
        client.renames.record(root, prior, &outcome.state);
        Ok(())
    }

    /// Whether the old address leads to the new one, as it does after a parent was renamed in an
    /// earlier run or outside Terraform.
    async fn is_same_object(
        &self,
        context: &Context<Client>,
        changed: &[&Node],
        prior: &Value,
        planned: &Value,
    ) -> bool {
        let only_address = changed
            .iter()
            .all(|node| node.identity && planned.get(node.name()).is_known());
        let Ok(session) = self.session(context, "update", &[planned]) else {
            return false;
        };
        if changed.is_empty() || !only_address {
            return false;
        }
        let mut moved = prior.clone();
        changed
            .iter()
            .for_each(|node| moved.set(node.name(), planned.get(node.name())));
        let url = |values| {
            Some(
                session
                    .request(&self.model.read, values, Vec::new())
                    .ok()?
                    .url,
            )
        };
        match self.fetch(&session, prior).await {
            Ok(Found::Present(seen)) => {
                url(prior) != url(&moved)
                    && url(&moved).is_some_and(|url| seen.path == url.path())
                    && url(prior).is_some_and(|url| seen.path != url.path())
            }
            _ => false,
        }
    }
}

fn path_of(node: &Node) -> AttributePath {
    node.path
        .split('.')
        .fold(AttributePath::root(), |path, name| path.attribute(name))
}

pub(super) fn ignored(name: &str) -> Diagnostic {
    Diagnostic::warning(format!("The API may have ignored `{name}`"))
        .detail(format!(
            "The last write of `{name}` succeeded, but a read right after it did not show the change. \
             State holds the configured value all the same. If the API takes this argument only \
             on create, replace the object with `-replace`."
        ))
        .at(name)
}

fn kept(node: &Node) -> Diagnostic {
    Diagnostic::warning(format!("`{}` cannot be cleared", node.path))
        .detail(
            "The API takes this argument only on create, so the object keeps the value that it was \
             created with. To get an object without it, use `-replace`.",
        )
        .at(path_of(node))
}

fn differs_from_import(node: &Node, prior: &Value) -> Diagnostic {
    let path = path_of(node);
    let spelling = match prior.at(&path) {
        value if node.is_guarded() || node.shape().is_nested() || value.is_null() => String::new(),
        value => format!(" ({})", value.to_json()),
    };
    Diagnostic::error(format!("`{}` differs from the imported object", node.path))
        .detail(format!(
            "The API takes this argument only on create, so following the configuration would \
             destroy the object that was imported. To keep it, write the value as the server \
             spells it{spelling}. To replace it, finish the import that way, run `terraform taint` \
             on it, and then change the value: `-replace` alone cannot get past this check."
        ))
        .at(path)
}
