//! Keeps the secrets that an update's answer issues, since no read may show them again.

use super::compare::is_blank;
use super::masks::{is_concealed, is_unlike, stands_for};
use super::screen::{Screen, Withheld};
use super::tree::{elements, paired};
use super::{AfterWrite, Stored, pairing};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::{Diagnostic, Value};

const UNFORESEEN: &str = "The update is done, and state has the new value. The plan had promised \
    the old one, so apply again to hand the new one to whatever uses it.";

/// Puts them into state, and returns their attributes. What a read shows as well is left to the next
/// refresh, which can tell it from a mask.
pub(crate) fn keep<'a>(
    root: &'a Node,
    stored: &mut Stored,
    write: AfterWrite<'_>,
) -> Vec<&'a Node> {
    let issued = Screen::after(root, write).apply(write.answer, &mut Withheld::default());
    let answer = &stored.private.without_withheld(root, issued);
    let mut kept = Vec::new();
    keep_in(
        root.shape(),
        &mut stored.state,
        AfterWrite { answer, ..write },
        &mut kept,
    );
    kept.dedup_by_key(|it| &it.path);
    kept
}

/// The same after an update that went well. Returns an error for each, since the client takes a broken
/// promise only from a failed apply, and whatever was planned with the old value must not go ahead.
pub(crate) fn keep_unforeseen(
    root: &Node,
    stored: &mut Stored,
    write: AfterWrite<'_>,
) -> Vec<Diagnostic> {
    let kept = keep(root, stored, write);
    let error = |node: &Node| {
        let mut detail = UNFORESEEN.to_owned();
        if node.is_output() {
            let arguments = root.arguments().map(|it| it.name().to_owned());
            (stored.private.followers).insert(node.path.clone(), arguments.collect());
            detail += " Later plans will expect this.";
        }
        let summary = format!("The server issued a new `{}`", node.path);
        Diagnostic::error(summary)
            .detail(detail)
            .at(root.child(node.top()).unwrap_or(node).attribute_path())
    };
    kept.into_iter().map(error).collect()
}

fn keep_in<'a>(
    shape: Shape<'a>,
    state: &mut Value,
    write: AfterWrite<'_>,
    kept: &mut Vec<&'a Node>,
) {
    match (shape.kind, &mut *state) {
        (Kind::Object, Value::Map(values)) => {
            for node in shape.node.declared() {
                if let Some(value) = values.get_mut(node.name()) {
                    keep_in(node.shape(), value, write.get(node.name()), kept);
                }
            }
        }
        (Kind::Map(_), Value::Map(values)) if shape.is_nested() => {
            for (key, value) in values {
                keep_in(shape.element(), value, write.get(key), kept);
            }
        }
        (_, Value::List(held)) if shape.is_nested() && holds_secrets(shape.node) => {
            let versions =
                [write.configured, write.before, write.answer, write.after].map(elements);
            let pairs = versions.map(|it| pairing::by_likeness(shape.element(), held, it));
            for (at, value) in held.iter_mut().enumerate() {
                let [configured, before, answer, after] =
                    std::array::from_fn(|version| paired(versions[version], pairs[version][at]));
                let write = AfterWrite {
                    configured,
                    before,
                    answer,
                    after,
                    ..AfterWrite::default()
                };
                keep_in(shape.element(), value, write, kept);
            }
        }
        (_, value) if is_issued(shape.node, value, write) => {
            value.clone_from(write.answer);
            kept.push(shape.node);
        }
        _ => {}
    }
}

fn holds_secrets(node: &Node) -> bool {
    node.descendants()
        .iter()
        .any(|it| it.is_secret() || it.in_secret)
}

/// Whether the answer has a new secret of the server's own, where state has `old`.
fn is_issued(node: &Node, old: &Value, write: AfterWrite<'_>) -> bool {
    let answer = write.answer;
    let is_servers =
        node.is_output() || (write.configured.is_null() && !is_blank(old) && !node.identity);
    let is_new = !is_blank(answer) && ![old, write.before, write.after].contains(&answer);
    let is_whole = || match answer.as_str().zip(old.as_str()) {
        Some((text, real)) => !is_unlike(text, real) && !stands_for(answer, old),
        // A collection may come with its secrets left out.
        None => is_blank(old) && !stands_for(answer, old),
    };
    (node.is_secret() || node.in_secret)
        && is_servers
        && is_new
        && !is_concealed(answer)
        && is_whole()
}
