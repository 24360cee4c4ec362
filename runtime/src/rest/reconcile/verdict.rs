//! Judges a write by the read after it: what it failed to do, and what it did unasked.

use super::AfterWrite;
use super::compare::{changes, equivalent, is_blank};
use super::disagreement::{Disagreement, judge};
use super::masks::is_masked;
use super::versions::Outcome;
use crate::rest::codec::decode;
use crate::rest::model::Kind;
use crate::rest::modes::uses_write_only;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// The top-level arguments that the write was to leave alone, and that have lost their values.
pub(crate) fn blanked<'a>(root: &'a Node, write: AfterWrite<'a>) -> impl Iterator<Item = &'a Node> {
    root.children_where(move |node| {
        let own = write.get(node.name());
        let is_shown = node.is_readable() && !node.is_output() && !write.after.is_null();
        is_shown && own.planned == own.prior && !is_blank(own.before) && is_blank(own.after)
    })
}

/// The configured values in whose place the server has others.
pub(crate) fn overruled<'a>(
    root: &'a Node,
    write: AfterWrite<'_>,
    marks: &Value,
) -> Vec<Disagreement<'a>> {
    let of = Outcome {
        wanted: write.configured,
        shown: write.after,
        prior: write.prior,
        before: write.before,
    };
    judge(root, of, marks).0
}

/// The arguments, at any depth of objects, that were removed and that the server still has.
pub(crate) fn uncleared<'a>(parent: &'a Node, write: AfterWrite<'_>) -> Vec<&'a Node> {
    let arguments =
        parent.children_where(|it| it.is_readable() && it.is_sent() && !it.model.replace);
    let of_each = |node: &'a Node| match write.get(node.name()) {
        own if own.prior.is_null() || own.after.is_null() || is_masked(own.after) => Vec::new(),
        // A secret that goes over to its write-only form has not been removed.
        _ if uses_write_only(node, write.configured) => Vec::new(),
        own if node.is_secret() && own.after != own.prior => Vec::new(),
        own if own.planned.is_null() => {
            let shape = node.shape();
            let stays = !is_cleared(shape, own.after) && equivalent(shape, own.before, own.after);
            Vec::from_iter(stays.then_some(node))
        }
        own if node.model.kind == Kind::Object => uncleared(node, own),
        _ => Vec::new(),
    };
    arguments.flat_map(of_each).collect()
}

/// The top-level arguments that were to change, and that the read does not show as planned.
pub(crate) fn not_applied<'a>(root: &'a Node, write: AfterWrite<'_>) -> Vec<&'a Node> {
    let mut inner = uncleared(root, write);
    // To be waited for and tried again, whatever was removed counts as the user's.
    inner.extend(
        overruled(root, write, write.prior)
            .into_iter()
            .map(|it| it.node),
    );
    let arguments = root.children_where(|node| {
        let is_written = !node.model.replace && changes(node, write.planned, write.prior);
        is_written && inner.iter().any(|it| it.top() == node.name())
    });
    arguments.collect()
}

/// Whether a read shows an argument as blank, or at its default.
fn is_cleared(shape: Shape<'_>, after: &Value) -> bool {
    let default = shape.node.model.default.as_ref();
    match default.map(|json| decode(shape, json)) {
        // `false` and `0` are values like any other, where the default is something else.
        Some(default) if matches!(after, Value::Bool(_) | Value::Number(_)) => default == *after,
        Some(default) => is_blank(after) || equivalent(shape, &default, after),
        None => is_blank(after),
    }
}
