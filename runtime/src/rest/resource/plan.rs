//! Plans a change to one object, and decides whether it must be replaced.

use super::Managed;
use super::read::Found;
use crate::rest::codec::Writing;
use crate::rest::resolved::Node;
use crate::rest::settle::{Memory, Origin, plan, same};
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
            validate::report_missing(context, root, &config, Writing::Create);
            outcome.state = plan::propose(root, &config, prior, &Memory::default());
            // The private data stays: the delete half of a replacement gets it from this plan.
            return Ok(());
        }
        keep_unknown_defaults(root, &mut config, request);
        let memory = self.memory(&request.prior.private)?;
        let planned = plan::propose(root, &config, prior, &memory);
        for name in &memory.ignored {
            if planned.get(name) == prior.get(name) {
                context.report(ignored(name));
            }
        }
        if same(root.shape(), &planned, prior) {
            outcome.state = prior.clone();
            return Ok(());
        }

        let create_only = plan::create_only(root, &config, &planned, prior, &memory);
        let replacing = self
            .replacing_among(context, &create_only.changed, prior, &planned)
            .await?;
        if !replacing.is_empty() {
            for node in replacing {
                match memory.origin {
                    Origin::Written => outcome.replace.push(path_of(node)),
                    _ => context.report(differs_from_import(node, prior)),
                }
            }
            outcome.state = planned;
            return Ok(());
        }
        for node in create_only.removed {
            context.report(kept(node));
        }
        let needs_write = plan::needs_write(root, &planned, prior);
        if needs_write {
            validate::report_missing(context, root, &config, Writing::Update);
        }
        let moves = !create_only.changed.is_empty();
        outcome.state = if moves || needs_write {
            plan::unsettle(root, &planned, prior, self.model.mutable_identity)
        } else {
            planned
        };
        client.renames.record(root, prior, &outcome.state);
        Ok(())
    }

    /// The `changed` create-only arguments, without those that only follow a renamed parent.
    async fn replacing_among<'a>(
        &self,
        context: &Context<Client>,
        changed: &[&'a Node],
        prior: &Value,
        planned: &Value,
    ) -> Result<Vec<&'a Node>> {
        let renames = &context.client()?.renames;
        let mut replacing = changed.to_vec();
        replacing.retain(|node| !renames.explains(&self.root, node, prior, planned));
        if self
            .is_same_object(context, &replacing, prior, planned)
            .await
        {
            replacing.clear();
        }
        Ok(replacing)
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
        if changed.is_empty() || !only_address {
            return false;
        }
        let Ok(session) = self.session(context, "update", &[planned]) else {
            return false;
        };
        let Ok(Found::Present(seen)) = self.fetch(&session, prior).await else {
            return false;
        };
        let mut moved = prior.clone();
        for node in changed {
            moved.set(node.name(), planned.get(node.name()));
        }
        let read = |values| session.request(&self.model.read, values, Vec::new());
        let (Ok(old), Ok(new)) = (read(prior), read(&moved)) else {
            return false;
        };
        seen.path == new.url.path() && seen.path != old.url.path()
    }
}

/// A provider's default that is not known yet is no reason to replace anything.
fn keep_unknown_defaults(root: &Node, config: &mut Value, request: &PlanRequest) {
    for name in root.children.iter().map(Node::name) {
        if request.config.get(name).is_null() && config.get(name).is_unknown() {
            config.set(name, request.prior.state.get(name));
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
            "The last write of `{name}` succeeded, but a read right after it did not show the \
             change. State holds the configured value all the same. If the API takes this \
             argument only on create, replace the object with `-replace`."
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
        value if node.is_secret() || node.shape().is_nested() || value.is_null() => String::new(),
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
