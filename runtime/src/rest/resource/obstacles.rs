//! Finds at plan time what the calls of `changes`, and an update of what is set once, will not be able
//! to do.

use super::warnings;
use crate::rest::Client;
use crate::rest::modes::is_set;
use crate::rest::reconcile::request::Course;
use crate::rest::reconcile::{BeforeWrite, Change, Private, plan};
use crate::rest::resolved::{Call, Node, Resource};
use crate::{Context, Diagnostic};

/// Reports each obstacle, and returns those that only a new object gets past, with the reasons.
pub(super) fn review<'a>(
    context: &Context<Client>,
    resource: &'a Resource,
    change: Change<'_>,
    private: &Private,
) -> Vec<(&'a Node, Option<String>)> {
    let versions = BeforeWrite {
        configured: change.configured,
        planned: change.planned,
        prior: change.prior,
        before: change.prior,
    };
    let is_set_again = |node: &&Node| {
        let name = node.name();
        let has_value = private.marks.contains_key(name) && !private.edited.contains(name);
        node.model.set_once && has_value && !change.planned.get(name).is_null()
    };
    let set_again = plan::to_write(&resource.root, change).filter(is_set_again);
    let note = || Some("The API takes only its first value.".to_owned());
    let set_again = set_again.filter_map(|it| resource.root.child(it.name()));
    let mut replacing = Vec::from_iter(set_again.map(|it| (it, note())));
    for calls in resource.changes.iter().filter(|it| !it.is_fallback) {
        let first = plan::to_write(&calls.root, change).next();
        let Some(node) = first.and_then(|it| calls.root.child(it.name())) else {
            continue;
        };
        let course = Course::of(calls, versions);
        let made = match &course {
            Some(course) => course.steps.iter().map(|it| it.call).collect(),
            None => Vec::from_iter(calls.calls().into_iter().take(1)),
        };
        if let Some(error) = made
            .iter()
            .find_map(|it| unset_modifier(resource, it, node, change))
        {
            context.report(error);
        }
        let Some(lacking) = course.and_then(|it| it.lacking) else {
            continue;
        };
        // Only a changed configuration replaces, and removing an argument never does.
        if change.planned.get(node.name()).is_null() || private.edited.contains(node.name()) {
            context.report(warnings::no_call(node, lacking));
        } else if node.model.update_only || resource.create.is_none() {
            let error = Diagnostic::error(format!("`{}` cannot be changed so", node.path));
            let detail = format!(
                "The API has no call to {lacking}. Write the value that it has, or run \
                 `terraform taint` to get a new object."
            );
            context.report(error.detail(detail).at(node.attribute_path()));
        } else {
            replacing.push((node, Some(format!("The API has no call to {lacking}."))));
        }
    }
    replacing
}

/// The error for a modifier that `call` must send, and has no value for.
fn unset_modifier(
    resource: &Resource,
    call: &Call,
    changing: &Node,
    change: Change<'_>,
) -> Option<Diagnostic> {
    // The engine adds the optional ones after those that the model lists.
    let mut required = call.always.iter().take(call.model.always.len());
    let modifier = required.find_map(|it| {
        let node = resource.root.child(&it.source)?;
        let field = it.field.as_ref().unwrap_or(&node.update);
        let has_default =
            node.model.default.is_some() || call.constants.iter().any(|(it, _)| it == field);
        (node.model.modifier && !has_default && !is_set(node, change.configured)).then_some(node)
    })?;
    let (name, path) = (modifier.name(), changing.stem_path());
    let detail = format!("Set `{name}`, which {call} needs to change `{path}`.");
    Some(
        Diagnostic::error("Missing required argument")
            .detail(detail)
            .at(name),
    )
}
