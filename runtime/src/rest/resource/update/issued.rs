//! Keeps the secrets that an update's answer issues, since no read may show them again.

use crate::rest::reconcile::{
    AfterWrite, Screen, Stored, Withheld, is_blank, stands_for, without_masks,
};
use crate::rest::resolved::Node;
use crate::{Diagnostic, Value};

/// Puts them into state. A mask never takes a secret's place.
pub(super) fn keep(root: &Node, stored: &mut Stored, write: AfterWrite<'_>) {
    for (name, value) in find(root, stored, write) {
        stored.state.set(name, value);
    }
}

/// The same for those that the plan promised would stay. Returns an error for each, since the client takes
/// a broken promise only from a failed apply, and whatever was planned with the old value must not go ahead.
pub(super) fn keep_unforeseen(
    root: &Node,
    stored: &mut Stored,
    write: AfterWrite<'_>,
) -> Vec<Diagnostic> {
    let mut errors = Vec::new();
    for (name, value) in find(root, stored, write) {
        let length = |it: &Value| it.as_str().map(str::len);
        let old = stored.state.get(name);
        // What has another form may be a hash or a hint, and the old one still good.
        let is_its_like = is_blank(old) || length(old) == length(&value);
        if value != *old && value != *write.after.get(name) && is_its_like {
            stored.state.set(name, value);
            let arguments = root.arguments().map(|it| it.name().to_owned());
            (stored.private.followers).insert(name.to_owned(), arguments.collect());
            let detail = "The update is done, and state has the new value. The plan had promised the \
                          old one, so apply again to hand the new one to whatever uses it. Later plans \
                          will expect this.";
            let summary = format!("The server issued a new `{name}`");
            errors.push(Diagnostic::error(summary).detail(detail).at(name));
        }
    }
    errors
}

fn find<'a>(root: &'a Node, stored: &Stored, write: AfterWrite<'_>) -> Vec<(&'a str, Value)> {
    let issued = Screen::after(root, write).apply(write.answer, &mut Withheld::default());
    let issued = without_masks(root.shape(), &stored.private.without_withheld(root, issued));
    let secrets = root.children_where(|it| it.is_output() && it.is_secret());
    let new = |name: &'a str| {
        let value = issued.get(name);
        let is_mask = value == write.before.get(name) || stands_for(value, stored.state.get(name));
        (!is_blank(value) && !is_mask).then(|| (name, value.clone()))
    };
    secrets.map(Node::name).filter_map(new).collect()
}
