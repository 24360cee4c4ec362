//! The secrets in a value, and the value without them.

use std::collections::BTreeMap;

use super::masks::{is_concealed, is_masked, may_be_concealed};
use super::tree::{Leaf, leaves, rewrite, walk};
use crate::rest::resolved::{Form, Node, Shape};
use crate::rest::scanner::{is_secret_under, placed_secrets};
use crate::value::Value;

/// `value` without its secrets, and without what reads say nothing about: what may be compared
/// with a read, and kept in private state.
pub(super) fn comparable(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |node, _| {
        (!is_comparable(node)).then_some(Value::Null)
    })
}

pub(super) fn is_comparable(node: &Node) -> bool {
    node.is_readable() && !node.is_secret()
}

/// A read as it may enter state for the first time: with no secret argument, and no mask.
pub(crate) fn without_masks(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |node, value| {
        let secret = node.is_secret() && (!node.is_output() || is_concealed(value));
        ((secret && !node.identity) || is_masked(value)).then_some(Value::Null)
    })
}

/// The same for an import, which also takes the secret arguments that the read shows.
pub(super) fn as_imported(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |node, value| {
        let is_hidden = node.is_secret() && !(node.is_readable() && is_shown(node, value));
        ((is_hidden && !node.identity) || is_masked(value)).then_some(Value::Null)
    })
}

/// Whether what a read has for a secret that we never wrote seems to be that secret.
pub(super) fn is_shown(node: &Node, value: &Value) -> bool {
    !value.is_null() && value.as_str() != Some("") && !may_be_concealed(node, value)
}

/// `value` with no secret at all.
pub(crate) fn without_secrets(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |node, _| {
        (node.is_secret() && !node.identity).then_some(Value::Null)
    })
}

/// Whether an update sends each write-only value anew, for a new version. `None` if none is in use.
pub(super) fn sends_write_only(root: &Node, configured: &Value, prior: &Value) -> Option<bool> {
    let of_form = |form, value| {
        let mut found = BTreeMap::<_, Vec<_>>::new();
        walk(root.shape(), value, &mut |node, value| {
            if node.form == form && !value.is_null() {
                let stem = node.stem_path().to_owned();
                found.entry(stem).or_default().push(value.clone());
            }
            true
        });
        found
    };
    let [new, old] = [configured, prior].map(|it| of_form(Form::Version, it));
    let in_use = of_form(Form::WriteOnly, configured);
    (!in_use.is_empty()).then(|| in_use.keys().all(|stem| new.get(stem) != old.get(stem)))
}

/// Calls `visit` on each attribute of `value` that `wanted` picks, with the texts in it.
pub(super) fn each_picked(
    shape: Shape<'_>,
    value: &Value,
    wanted: fn(&Node) -> bool,
    mut visit: impl FnMut(Vec<Leaf>),
) {
    walk(shape, value, &mut |node, value| {
        if wanted(node) {
            let mut found = leaves(value);
            // A server may quote the inside of a secret that is JSON.
            if let Some(Ok(json)) = value.as_str().map(serde_json::from_str) {
                found.extend(leaves(&Value::from_json(&json).unwrap_or_default()));
            }
            visit(found);
        }
        !wanted(node)
    });
}

/// What is secret about a text that nothing marks: all of it, if its key has a secret's name, and
/// else what stands in a secret's place inside it.
pub(super) fn unmarked(Leaf { key, text }: &Leaf) -> Vec<String> {
    if is_secret_under(key, text) {
        return vec![text.clone()];
    }
    placed_secrets(text).map(str::to_owned).collect()
}

/// Every secret in `value`, marked or not, for keeping out of messages.
pub(crate) fn secrets(shape: Shape<'_>, value: &Value) -> Vec<String> {
    let mut secrets = Vec::new();
    each_picked(shape, value, Node::is_secret, |leaves| {
        secrets.extend(leaves.into_iter().map(|it| it.text));
    });
    each_picked(
        shape,
        value,
        |it| !it.shape().is_nested(),
        |leaves| {
            secrets.extend(leaves.iter().flat_map(unmarked));
        },
    );
    secrets
}
