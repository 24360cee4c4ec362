//! Whether an object shows what was configured, for telling whose it is.

use serde_json::Value as Json;

use super::compare::{free_form, is_blank, loosely_same, same};
use super::secrets::is_comparable;
use crate::rest::codec::canonical;
use crate::rest::model::Kind;
use crate::rest::resolved::{Form, Shape};
use crate::value::{Value, normalize};

/// What may differ. Each allows what those before it do.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Leniency {
    /// The order of a list that is not declared to be ordered, or that state may hold as a set.
    Order,
    /// Whatever reads do not show, and keys that the server adds.
    Reading,
    /// Case and punctuation.
    Spelling,
}

/// Whether `found` has all that `wanted` sets, collections included.
pub(crate) fn shows(shape: Shape<'_>, wanted: &Value, found: &Value, leniency: Leniency) -> bool {
    let is_read = leniency >= Leniency::Reading;
    let element = |wanted, found| shows(shape.element(), wanted, found, leniency);
    match (shape.kind, wanted, found) {
        (_, Value::Null, _) => true,
        (_, Value::Unknown, _) => false,
        (_, _, Value::Null) if shape.node.model.variant => false,
        (Kind::Object, ..) => shape.children().iter().all(|child| {
            let (wanted, found) = (wanted.get(child.name()), found.get(child.name()));
            let is_unseen = child.form == Form::WriteOnly || (is_read && !is_comparable(child));
            is_unseen || shows(child.shape(), wanted, found, leniency)
        }),
        (_, _, Value::Null) => is_blank(wanted),
        (Kind::Map(_), Value::Map(wanted), Value::Map(all)) => {
            (is_read || wanted.len() == all.len())
                && wanted.iter().all(|(key, it)| element(it, found.get(key)))
        }
        (Kind::List(_) | Kind::Set(_), Value::List(wanted), Value::List(found)) => {
            let mut left = Vec::from_iter(found);
            let reach = if shape.node.model.ordered && !shape.node.model.distinct {
                1
            } else {
                left.len()
            };
            let take = |wanted| {
                let at = left.iter().take(reach).position(|it| element(wanted, it));
                at.map(|at| left.remove(at)).is_some()
            };
            wanted.len() == found.len() && wanted.iter().all(take)
        }
        (Kind::Any | Kind::Json, ..) if is_read => {
            contains(&free_form(shape, found), &free_form(shape, wanted))
        }
        (Kind::String, Value::String(a), Value::String(b)) if is_read => {
            normalize(a) == normalize(b)
                || (leniency == Leniency::Spelling && loosely_same(wanted, found))
        }
        _ => same(shape, wanted, found),
    }
}

fn contains(found: &Json, wanted: &Json) -> bool {
    match wanted.as_object() {
        Some(entries) if found.is_object() => {
            entries.iter().all(|(key, it)| contains(&found[key], it))
        }
        _ => canonical(found) == canonical(wanted),
    }
}
