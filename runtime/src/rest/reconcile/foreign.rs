//! Makes up for the private state that another provider did not leave, from the first read.

use super::compare::{is_blank, is_reordering};
use super::disagreement::says_the_same;
use super::marks::marks;
use super::masks::is_concealed;
use super::tree::{elements, object, rewrite};
use super::{Stored, pairing};
use crate::rest::model::Kind;
use crate::rest::resolved::{Node, Shape};
use crate::value::Value;

/// Notes the echoes and marks of an object that `read` shows. `configured` has the paths whose
/// stored values were the user's, and `is_unshown` tells the top-level fields that no read has.
pub(crate) fn accept(
    root: &Node,
    stored: &mut Stored,
    read: &Value,
    configured: &[String],
    is_unshown: impl Fn(&Node) -> bool,
) {
    // Empty text is how a provider stores a secret that was never set.
    stored.state = rewrite(root.shape(), &stored.state, &mut |node, value| {
        (node.is_secret() && value.as_str() == Some("")).then_some(Value::Null)
    });
    let Stored { state, private } = stored;
    for node in root.declared().filter(|it| it.is_secret()) {
        let [own, shown] = [&*state, read].map(|it| it.get(node.name()));
        if !own.is_null() {
            private.secrets.insert(node.path.clone(), own == shown);
        }
    }
    let is_users = |node: &Node| {
        let below = format!("{}.", node.path);
        configured
            .iter()
            .any(|it| *it == node.path || it.starts_with(&below))
    };
    let set = rewrite(root.shape(), state, &mut |node, value| {
        (is_blank(value) || !is_users(node)).then_some(Value::Null)
    });
    if let Value::Map(mut marked) = marks(root.shape(), &set, false) {
        marked.retain(|_, mark| !mark.is_null());
        private.marks = marked;
    }
    let echo = object(root.shape(), |node| match is_unshown(node) {
        true => Value::Null,
        false => echo(node.shape(), state.get(node.name()), read.get(node.name())),
    });
    stored.keep_echo(root, &echo);
}

/// What the server must have shown when `state` was stored: as much of `read` as says the same.
/// The rest counts as drift.
fn echo(shape: Shape<'_>, state: &Value, read: &Value) -> Value {
    let element = shape.element();
    match (shape.kind, state, read) {
        (_, Value::Null, _) => Value::Null,
        (_, _, Value::Null) if shape.node.is_output() => Value::Null,
        (_, _, Value::Null) => state.clone(),
        (Kind::Object, ..) => object(shape, |it| {
            echo(it.shape(), state.get(it.name()), read.get(it.name()))
        }),
        // The other provider left out the keys that are the server's own.
        (Kind::Map(_), Value::Map(own), Value::Map(shown)) => {
            let mut entries = shown.clone();
            for (key, value) in own {
                entries.insert(key.clone(), echo(element, value, read.get(key)));
            }
            Value::Map(entries)
        }
        (Kind::List(_) | Kind::Set(_), ..) => {
            if !shape.node.model.ordered && is_reordering(shape, state, read) {
                return read.clone();
            }
            let (own, shown) = (elements(state), elements(read));
            let pairs = own.iter().zip(pairing::by_any_means(element, own, shown));
            Value::list(
                pairs.map(|(it, at)| at.map_or(it.clone(), |at| echo(element, it, &shown[at]))),
            )
        }
        _ if is_concealed(read) || says_the_same(shape, state, read) => read.clone(),
        _ => state.clone(),
    }
}
