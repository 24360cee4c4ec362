//! Tells the user where the server will not be, or is not, as the configuration says.

use crate::rest::Client;
use crate::rest::reconcile::observe::Observed;
use crate::rest::reconcile::verdict::{blanked, uncleared};
use crate::rest::reconcile::{AfterWrite, Disagreement, sparse, without_secrets};
use crate::rest::resolved::{Call, Node, Resource};
use crate::rest::scanner::Scanner;
use crate::rest::session::Session;
use crate::rest::stateless::screened;
use crate::{Context, Diagnostic, Value};

/// Says what the server kept in the place of what was written, and what state was not given.
pub(super) fn after_write(session: &Session<'_>, observed: &Observed<'_>) {
    for disagreement in &observed.overruled {
        let mut warning = overruled(disagreement);
        warning.detail = session.scanner().hide(&warning.detail);
        session.context.report(warning);
    }
    for path in &observed.screened {
        session.context.report(screened(path));
    }
}

/// Says also what an update did not clear, and what it did unasked.
pub(super) fn after_update(session: &Session<'_>, write: AfterWrite<'_>, observed: &Observed<'_>) {
    after_write(session, observed);
    let (context, root) = (session.context, session.root);
    // What belongs to a mode is not the user's to have removed.
    for node in uncleared(root, write)
        .iter()
        .filter(|it| it.model.modes.is_empty())
    {
        context.report(not_cleared(&node.path));
    }
    for node in blanked(root, write).filter(|it| !it.is_secret() && it.model.modes.is_empty()) {
        context.report(was_blanked(node.name()));
    }
}

pub(super) fn if_left_in_force(context: &Context<Client>, resource: &Resource, state: &Value) {
    if !resource.delete.is_empty() {
        return;
    }
    let is_set = |node: &&Node| !node.identity && !state.get(node.name()).is_null();
    let arguments = resource.root.arguments().filter(is_set);
    let names: Vec<_> = arguments.map(|node| format!("`{}`", node.name())).collect();
    let left = if names.is_empty() {
        String::new()
    } else {
        format!(" These stay in force as they are: {}.", names.join(", "))
    };
    let detail = format!(
        "The API cannot delete or reset it, so destroying only removes it from state.{left}"
    );
    let summary = format!("The {} stays on the server", resource.name);
    context.report(Diagnostic::warning(summary).detail(detail));
}

fn overruled(
    Disagreement {
        node,
        wanted,
        shown,
    }: &Disagreement<'_>,
) -> Diagnostic {
    let next = match node.model.replace {
        true => "The API takes this argument only on create, so every plan will warn of it.",
        false => "The next plan will show the difference.",
    };
    Diagnostic::warning(format!("The API kept another value for `{}`", node.path))
        .detail(format!(
            "{} {next} Write a value that the server takes. If the two mean the same, the \
             provider's author can say so with `synonyms`.",
            both_values(node, wanted, shown)
        ))
        .at(node.attribute_path())
}

/// For a plan that has no refresh to show the difference.
pub(super) fn ignored(name: &str) -> Diagnostic {
    Diagnostic::warning(format!("The API kept another value for `{name}`"))
        .detail("State has the configured value until it is refreshed.")
        .at(name)
}

pub(super) fn kept(node: &Node) -> Diagnostic {
    Diagnostic::warning(format!("`{}` cannot be cleared", node.path))
        .detail(
            "The API takes this argument only on create, so the object keeps the value that it was \
             created with. To get an object without it, use `-replace`.",
        )
        .at(node.attribute_path())
}

pub(super) fn adopted(node: &Node) -> Diagnostic {
    Diagnostic::warning(format!("`{}` is only recorded", node.path))
        .detail(
            "The API takes this argument only on create, and state has no record of what the object \
             was made with. It stays as it is. To make a new object with this value, use `-replace`.",
        )
        .at(node.attribute_path())
}

/// `now` is what the server has for a create-only argument.
pub(super) fn drifted(node: &Node, configured: &Value, now: &Value) -> Diagnostic {
    let path = node.attribute_path();
    let values = both_values(node, configured.at(&path), now);
    Diagnostic::warning(format!("`{}` has changed on the server", node.path))
        .detail(format!(
            "{values} The API takes this argument only on create, so the object stays as it is. To \
             accept the change, write the server's value or remove the argument. To undo it, use \
             `-replace`."
        ))
        .at(path)
}

fn both_values(node: &Node, configured: &Value, now: &Value) -> String {
    if node.is_secret() || node.in_secret {
        return "The server has another value than the configuration.".to_owned();
    }
    let [configured, now] =
        [configured, now].map(|it| match brief(&without_secrets(node.shape(), it)) {
            text if text == "null" => "no value".to_owned(),
            text => text,
        });
    format!("The configuration has {configured}, and the server has {now}.")
}

/// A value as JSON, without what is unset, and cut to a length that can be read.
fn brief(value: &Value) -> String {
    const LONGEST: usize = 1000;
    let text = Scanner::default().hide(&sparse(value).to_string());
    match text.char_indices().nth(LONGEST) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text,
    }
}

pub(super) fn succeeded(Resource { name, .. }: &Resource, id: &str) -> Diagnostic {
    Diagnostic::warning(format!("Another {name} has taken this one's place")).detail(format!(
        "What is at `{id}` has another id or creation time, and other values, so ours counts as \
         deleted. An import would adopt the new one."
    ))
}

pub(super) fn still_pending(Resource { name, .. }: &Resource, status: &str) -> Diagnostic {
    let detail = format!(
        "Its status is still `{status}`, which may be a wait for you, so the apply goes on."
    );
    Diagnostic::warning(format!("The {name} is not ready yet")).detail(detail)
}

pub(super) fn order_kept(node: &Node) -> Diagnostic {
    Diagnostic::warning(format!("`{}` keeps its order", node.path))
        .detail(
            "The API takes this argument only on create, and a new order of the same elements is \
             no reason to destroy the object. If the order matters, use `-replace`.",
        )
        .at(node.attribute_path())
}

pub(super) fn left_out(path: &str, call: &Call) -> Diagnostic {
    let detail = format!(
        "{call} replaces the whole object, and the API does not show `{path}`, so there was no \
         value to send back. If it had one, the server may have cleared it. Set it in the \
         configuration to keep it."
    );
    Diagnostic::warning(format!("The update was sent without `{path}`")).detail(detail)
}

pub(super) fn not_cleared(path: &str) -> Diagnostic {
    let detail = format!(
        "`{path}` was removed from the configuration, but the API still has its value, and the \
         provider makes up none. That may simply be the server's default. If it is not, set the \
         value that you want."
    );
    Diagnostic::warning(format!("`{path}` may not have been cleared")).detail(detail)
}

pub(super) fn overwritten(pointer: &str) -> Diagnostic {
    let detail = "It changed during the update, so the provider put it back to see whether the \
                  API had reset it, and could not take that back. If someone meant the change, \
                  they must make it again.";
    let field = pointer.trim_start_matches('/');
    Diagnostic::warning(format!("The field `{field}` has its earlier value again")).detail(detail)
}

fn was_blanked(name: &str) -> Diagnostic {
    Diagnostic::warning(format!("The API blanked `{name}`"))
        .detail("The update was not meant to change it, but a read right after it showed no value.")
        .at(name)
}

/// `lacking` says what no call does.
pub(super) fn no_call(node: &Node, lacking: &str) -> Diagnostic {
    Diagnostic::warning(format!("`{}` stays as it is", node.path))
        .detail(format!("The API has no call to {lacking}."))
        .at(node.attribute_path())
}

pub(super) fn replaces(node: &Node, note: &str) -> Diagnostic {
    Diagnostic::warning(format!("`{}` is not changed in place", node.stem_path()))
        .detail(format!("{note} So the object is replaced."))
        .at(node.attribute_path())
}

pub(super) fn taken_on_trust(node: &Node, refusal: &Diagnostic) -> Diagnostic {
    Diagnostic::warning(format!("`{}` could not be checked", node.path))
        .detail(format!(
            "Reads do not show it, and the API refused to set it, as it would if the imported \
             object had that value already. {}. {}",
            refusal.summary, refusal.detail
        ))
        .at(node.attribute_path())
}

/// A failure after a create. An error would have the client destroy the object.
pub(super) fn unfinished(resource: &Resource, unsent: &[&Node], failure: Diagnostic) -> Diagnostic {
    let mut names = Vec::from_iter(unsent.iter().map(|it| it.stem()));
    names.dedup();
    let (but, next) = match names.join("`, `") {
        names if names.is_empty() => ("could not be checked".into(), "refresh fills in"),
        names => (format!("lacks `{names}`"), "plan shows"),
    };
    let cause = format!("{}. {}", failure.summary, failure.detail);
    Diagnostic::warning(format!("The {} was made, but {but}", resource.name)).detail(format!(
        "{}\n\nIt is in state, and the next {next} the rest.",
        cause.trim()
    ))
}

/// For a plan that has no refresh to show it.
pub(super) fn unsent(node: &Node) -> Diagnostic {
    Diagnostic::warning(format!("`{}` has not been set yet", node.stem()))
        .detail("State has the configured value until it is refreshed.")
        .at(node.stem())
}
