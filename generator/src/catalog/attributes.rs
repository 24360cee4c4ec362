//! What several stages ask of attributes.

use serde_json::Value as Json;
use tfgen_runtime::Value;
use tfgen_runtime::rest::model::{Attribute, Kind};
use tfgen_runtime::rest::resolved::{Limits, Node, VERSION, WRITE_ONLY};

/// What one of the description's schemas is to an attribute.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum SchemaRole {
    /// It has the attribute among its properties.
    Owner,
    /// It describes the attribute's value.
    Value,
    /// It describes some of that value, for which there is no attribute of its own.
    Part,
}

/// An argument stands for an attribute with each of these endings.
pub fn name_suffixes(has_write_only_form: bool) -> &'static [&'static str] {
    match has_write_only_form {
        true => &["", WRITE_ONLY, VERSION],
        false => &[""],
    }
}

/// Whether two attributes stand for the same thing in the API, whatever they are called.
pub fn is_same_field(one: &Node, other: &Node) -> bool {
    // A variant has no field, so only its name tells it from its siblings.
    one.create == other.create && (!one.model.variant || one.name() == other.name())
}

/// Whether a configuration could give the attribute this value. It knows no objects.
pub fn accepts(attribute: &Attribute, json: &Json) -> bool {
    fits(attribute, &attribute.kind, json)
}

/// `kind` is the attribute's own, or that of its elements.
fn fits(attribute: &Attribute, kind: &Kind, json: &Json) -> bool {
    match (kind, json) {
        (Kind::Any | Kind::Json, _) => !json.is_null(),
        (Kind::Bool, Json::Bool(_))
        | (Kind::String, Json::String(_))
        | (Kind::Integer | Kind::Number, Json::Number(_)) => {
            Value::from_json(json).is_ok_and(|it| Limits::of(attribute).unmet(kind, &it).is_none())
        }
        (Kind::List(element) | Kind::Set(element), Json::Array(elements)) => {
            elements_fit(attribute, element, &Vec::from_iter(elements))
        }
        (Kind::Map(element), Json::Object(map)) => {
            elements_fit(attribute, element, &Vec::from_iter(map.values()))
        }
        _ => false,
    }
}

fn elements_fit(attribute: &Attribute, kind: &Kind, elements: &[&Json]) -> bool {
    // Free-form elements would have to be JSON strings.
    let are_plain = kind.innermost().is_scalar() || elements.is_empty();
    let are_distinct = (1..elements.len()).all(|at| !elements[..at].contains(&elements[at]));
    let unmet = Limits::of(attribute).items.unmet(elements.len() as u64);
    unmet.is_none()
        && are_plain
        && are_distinct
        && elements.iter().all(|it| fits(attribute, kind, it))
}
