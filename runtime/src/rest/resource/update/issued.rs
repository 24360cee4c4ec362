//! Keeps the secrets that an update's answer issues, since no read may show them again.

use crate::rest::model::Kind;
use crate::rest::reconcile::{
    AfterWrite, Screen, Stored, Withheld, is_blank, stands_for, without_masks,
};
use crate::rest::resolved::Node;
use crate::{Diagnostic, Value};

const UNFORESEEN: &str = "The update is done, and state has the new value. The plan had promised \
    the old one, so apply again to hand the new one to whatever uses it. Later plans will expect this.";

/// Puts them into state, and returns their attributes. What a read shows as well is left to the next
/// refresh, which can tell it from a mask.
pub(super) fn keep<'a>(
    root: &'a Node,
    stored: &mut Stored,
    write: AfterWrite<'_>,
) -> Vec<&'a Node> {
    let issued = Screen::after(root, write).apply(write.answer, &mut Withheld::default());
    let answer = &without_masks(root.shape(), &stored.private.without_withheld(root, issued));
    keep_inside(root, &mut stored.state, AfterWrite { answer, ..write })
}

/// The same after an update that went well. Returns an error for each, since the client takes a broken
/// promise only from a failed apply, and whatever was planned with the old value must not go ahead.
pub(super) fn keep_unforeseen(
    root: &Node,
    stored: &mut Stored,
    write: AfterWrite<'_>,
) -> Vec<Diagnostic> {
    let kept = keep(root, stored, write);
    let error = |node: &Node| {
        let arguments = root.arguments().map(|it| it.name().to_owned());
        (stored.private.followers).insert(node.path.clone(), arguments.collect());
        let summary = format!("The server issued a new `{}`", node.path);
        Diagnostic::error(summary)
            .detail(UNFORESEEN)
            .at(node.attribute_path())
    };
    kept.into_iter().map(error).collect()
}

fn keep_inside<'a>(parent: &'a Node, state: &mut Value, write: AfterWrite<'_>) -> Vec<&'a Node> {
    let mut kept = Vec::new();
    for node in parent.declared() {
        let (own, old) = (write.get(node.name()), state.get(node.name()));
        if node.model.kind == Kind::Object && !old.is_null() {
            let mut inner = old.clone();
            kept.extend(keep_inside(node, &mut inner, own));
            state.set(node.name(), inner);
        } else if node.is_output() && (node.is_secret() || node.in_secret) {
            let is_new = ![old, own.before, own.after].contains(&own.answer);
            // A collection may come with its secrets left out.
            let may_be_partial = !is_blank(old) && old.as_str().is_none();
            if is_new && !is_blank(own.answer) && !may_be_partial && !stands_for(own.answer, old) {
                state.set(node.name(), own.answer);
                kept.push(node);
            }
        }
    }
    kept
}
