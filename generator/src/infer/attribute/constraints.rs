//! An argument's default and example, and the checks that its schema asks for.

use std::collections::HashSet;

use std::rc::Rc;

use indexmap::IndexSet;
use serde_json::{Number, Value};
use tfgen_runtime::rest::model::{Attribute, Kind};
use tfgen_runtime::rest::resolved::{Pattern, Unchecked};

use super::kind::Sides;
use crate::infer::shape::Shape;
use crate::spec::Limits;

/// Copies an argument's default, example and limits. `inner` are the shapes inside its collections.
pub(super) fn constrain(attribute: &mut Attribute, shape: &Shape, inner: &Sides) {
    let kind = &attribute.kind;
    attribute.default = shape.default.map(|it| unquoted(it, kind));
    attribute.default.take_if(|value| !fits(value, kind));
    if *kind.innermost() != Kind::Object && !attribute.sensitive {
        attribute.example = shape.example.filter(|value| fits(value, kind)).cloned();
    }
    attribute.clear = shape.clears_empty.then(|| "".into());
    if matches!(
        kind.innermost(),
        Kind::String | Kind::Integer | Kind::Number
    ) {
        let element = inner.main().map_or(shape, Rc::as_ref);
        let distinct: IndexSet<_> = element.choices().collect();
        attribute.values = distinct.into_iter().collect();
        let is_text = *kind.innermost() == Kind::String && !attribute.sensitive;
        attribute.format = Some(element.format.to_owned()).filter(|it| is_text && !it.is_empty());
    }
    let limits = &shape.limits;
    match kind {
        Kind::Integer | Kind::Number => bound(attribute, limits),
        Kind::String => {
            attribute.min_length = limits.min_length.filter(|&length| length > 0);
            attribute.max_length = limits.max_length;
            attribute.pattern = limits.pattern.clone().filter(|it| is_checkable(it));
        }
        Kind::List(_) | Kind::Set(_) => {
            attribute.min_items = limits.min_items.filter(|&count| count > 0);
            attribute.max_items = limits.max_items;
            attribute.distinct =
                limits.unique_items && matches!(kind, Kind::List(it) if it.is_scalar());
        }
        _ => {}
    }
}

/// Widens an attribute's enum, if it has one, by that of another shape.
pub(super) fn allow_more(attribute: &mut Attribute, other: &Shape) {
    if !attribute.values.is_empty() {
        let known = HashSet::<_>::from_iter(&attribute.values);
        let more = Vec::from_iter(other.choices().filter(|it| !known.contains(it)));
        attribute.values.extend(more);
    }
}

/// The engine's bounds are inclusive, so an exclusive one moves to the next integer.
fn bound(attribute: &mut Attribute, limits: &Limits) {
    // A bound that only restates the width of a machine's integer tells users nothing.
    let telling = |bound: &Option<Number>| bound.as_ref()?.as_f64().filter(|it| it.abs() < 9e15);
    attribute.minimum = telling(&limits.minimum);
    attribute.maximum = telling(&limits.maximum);
    if attribute.kind == Kind::Integer && limits.exclusive_minimum {
        attribute.minimum = attribute.minimum.map(|bound| bound.floor() + 1.0);
    }
    if attribute.kind == Kind::Integer && limits.exclusive_maximum {
        attribute.maximum = attribute.maximum.map(|bound| bound.ceil() - 1.0);
    }
}

/// Some write a pattern between slashes, as JavaScript does; checked as it stands it would refuse
/// everything. A malformed one would be an error in `tfgen.yaml`.
fn is_checkable(pattern: &str) -> bool {
    let has_slashes =
        pattern.starts_with("/^") || (pattern.starts_with('/') && pattern.ends_with("$/"));
    let is_malformed = matches!(Pattern(pattern).translated(), Err(Unchecked::Malformed(_)));
    !pattern.is_empty() && !has_slashes && !is_malformed
}

/// A flag's or a number's value, where the description writes it as text.
fn unquoted(value: &Value, kind: &Kind) -> Value {
    let is_plain = matches!(kind, Kind::Bool | Kind::Integer | Kind::Number);
    let text = value.as_str().filter(|_| is_plain);
    let parsed = text.and_then(|it| it.to_ascii_lowercase().parse().ok());
    parsed.unwrap_or_else(|| value.clone())
}

fn fits(value: &Value, kind: &Kind) -> bool {
    match (kind, value) {
        (Kind::List(element) | Kind::Set(element), Value::Array(items)) => {
            items.iter().all(|item| fits(item, element))
        }
        (Kind::Integer, Value::Number(number)) => number.is_i64() || number.is_u64(),
        (Kind::Any | Kind::Json, _)
        | (Kind::String, Value::String(_))
        | (Kind::Number, Value::Number(_))
        | (Kind::Bool, Value::Bool(_))
        | (Kind::Object | Kind::Map(_), Value::Object(_)) => true,
        _ => false,
    }
}
