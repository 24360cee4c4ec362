//! Plans a change to one object, and decides whether it must be replaced.

use super::known::Known;
use super::presence::{self, Presence};
use super::remote::Remote;
use super::{obstacles, renames, warnings};
use crate::rest::codec::Writing;
use crate::rest::reconcile::{Change, Origin, Stored, create_only, outputs, plan};
use crate::rest::resolved::{Node, Resource};
use crate::rest::{Client, validate};
use crate::{AttributePath, Context, Diagnostic, Result, Value};

pub(super) fn create(context: &Context<Client>, root: &Node, config: &Value) -> Result<Value> {
    let configured = context
        .client()?
        .with_defaults(root, config, &Value::Null)?;
    validate::report_missing(context, root, &configured, Writing::Create);
    validate::report_modes(context, root.shape(), &configured, &Value::Null);
    Ok(plan::propose(root, &configured, &Stored::default()))
}

/// The planned state, and the attributes that force a replacement. `remote` is only opened if the
/// server has to be asked.
pub(super) async fn update<'a>(
    context: &Context<Client>,
    resource: &Resource,
    config: &Value,
    prior: &Stored,
    remote: impl FnOnce(&Value) -> Result<Remote<'a>>,
) -> Result<(Value, Vec<AttributePath>)> {
    let (root, client) = (&resource.root, context.client()?);
    let configured = &with_known_defaults(client, root, config, prior)?;
    let planned = &plan::propose(root, configured, prior);
    let change = Change {
        configured,
        planned,
        prior: &prior.state,
    };
    for name in &prior.private.ignored {
        if planned.get(name) == prior.state.get(name) {
            context.report(warnings::ignored(name));
        }
    }
    renames::announce(&client.run, resource, prior);
    let create_only = create_only::compare(root, change, prior);
    for (node, now) in &create_only.drifted {
        context.report(warnings::drifted(node, configured, now));
    }
    if plan::is_empty(root, planned, prior) {
        return Ok((prior.state.clone(), Vec::new()));
    }

    // What costs no request is tried before the server is asked.
    let is_there =
        |node: &Node| prior.private.address.get(&node.path) == Some(planned.get(&node.path));
    let mut replacing = create_only.changed.clone();
    replacing
        .retain(|node| !is_there(node) && !renames::explain(&client.run, resource, node, change));
    if !replacing.is_empty() && has_moved(remote, &replacing, planned, prior).await {
        replacing.clear();
    }
    let note = |node: &'_ Node| node.model.replace_note.clone();
    let mut replacing = Vec::from_iter(replacing.into_iter().map(|it| (it, note(it))));
    if replacing.is_empty() {
        replacing = obstacles::review(context, resource, change, &prior.private);
    }
    if !replacing.is_empty() {
        return Ok((planned.clone(), replace(context, replacing, prior)));
    }
    for node in create_only.removed {
        context.report(warnings::kept(node));
    }
    for node in create_only.adopted {
        context.report(warnings::adopted(node));
    }
    for node in create_only.reordered {
        context.report(warnings::order_kept(node));
    }
    let needs_write = plan::to_write(root, change).next().is_some();
    if needs_write {
        report_lacking(context, root, change);
    }
    let moves = !create_only.changed.is_empty();
    let (private, is_mutable) = (&prior.private, resource.model.mutable_identity);
    let state = match moves || needs_write {
        true => outputs::with_unknown(root, change, private, is_mutable),
        false => planned.clone(),
    };
    renames::record(&client.run, resource, change.planning(&state));
    Ok((state, Vec::new()))
}

/// The paths that force a replacement, each of which may have a note on why. An import is never
/// followed by one.
fn replace(
    context: &Context<Client>,
    nodes: Vec<(&Node, Option<String>)>,
    prior: &Stored,
) -> Vec<AttributePath> {
    let mut paths = Vec::new();
    for (node, note) in nodes {
        if prior.private.origin != Origin::Written {
            context.report(differs_from_import(node, prior));
            continue;
        }
        if let Some(note) = note {
            context.report(warnings::replaces(node, &note));
        }
        paths.push(node.attribute_path());
    }
    paths
}

/// Reports what an update would have to send, and has no value for.
fn report_lacking(context: &Context<Client>, root: &Node, change: Change<'_>) {
    validate::report_missing(context, root, change.configured, Writing::Update);
    let mut kept = change.planned.clone();
    kept.null_unknowns();
    validate::report_modes(context, root.shape(), change.configured, &kept);
}

/// Whether the object is at the planned address already, as it is after a parent was renamed in an
/// earlier run or outside Terraform.
async fn has_moved<'a>(
    remote: impl FnOnce(&Value) -> Result<Remote<'a>>,
    changed: &[&Node],
    planned: &Value,
    prior: &Stored,
) -> bool {
    let mut moved = prior.address();
    for node in changed {
        if !node.identity || !planned.get(node.name()).is_known() {
            return false;
        }
        moved.set(node.name(), planned.get(node.name()));
    }
    let Ok(remote) = remote(planned) else {
        return false;
    };
    let known = Known::of(remote.resource, prior);
    let Ok(Presence::Here(read)) = presence::find(&remote, &known).await else {
        return false;
    };
    let leads_to = |address| Some(remote.read_request(address).ok()?.url.path() == read.path);
    let id = |address| remote.identity().import_id(address);
    id(&read.address) == id(&moved)
        || (leads_to(&moved) == Some(true) && leads_to(&known.address) == Some(false))
}

/// A provider's default that is not known yet is no reason to replace anything.
fn with_known_defaults(
    client: &Client,
    root: &Node,
    config: &Value,
    prior: &Stored,
) -> Result<Value> {
    let mut configured = client.with_defaults(root, config, &prior.state)?;
    for name in root.children.iter().map(Node::name) {
        if config.get(name).is_null() && configured.get(name).is_unknown() {
            configured.set(name, prior.state.get(name));
        }
    }
    Ok(configured)
}

fn differs_from_import(node: &Node, prior: &Stored) -> Diagnostic {
    let path = node.attribute_path();
    let outline = prior.private.outlines.get(&node.path);
    let outline = outline.cloned().map(Value::String);
    let spelling = match outline.as_ref().unwrap_or(prior.state.at(&path)) {
        value if node.is_secret() || node.shape().is_nested() || value.is_null() => String::new(),
        value => format!(" ({})", value.to_json()),
    };
    let summary = match prior.private.is_taken_over {
        true => format!(
            "`{}` differs from the object that was taken over",
            node.path
        ),
        false => format!("`{}` differs from the imported object", node.path),
    };
    Diagnostic::error(summary)
        .detail(format!(
            "The API takes this argument only on create, so following the configuration would \
             destroy an object that this provider has never written. To keep it, write the value as \
             the server spells it{spelling}. To replace it, apply that way, run `terraform taint` on \
             it, and then change the value: `-replace` alone cannot get past this check."
        ))
        .at(path)
}
