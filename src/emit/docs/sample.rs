//! Values for examples: the description's own where they are valid, and otherwise made up.

use serde_json::{Value as Json, json};
use tfgen_runtime::Value;
use tfgen_runtime::rest::model::{Attribute, Kind};
use tfgen_runtime::rest::resolved::Limits;

const LONGEST_SAMPLE: usize = 200;

/// A value that the attribute accepts, if one can be found or made.
pub fn sample(attribute: &Attribute) -> Option<Json> {
    let given = attribute.example.iter().chain(&attribute.default).cloned();
    let mut candidates = given.chain(invent(attribute, &attribute.kind));
    candidates.find(|json| fits(attribute, &attribute.kind, json))
}

/// Whether the description gives an example that the attribute accepts.
pub fn has_valid_example(attribute: &Attribute) -> bool {
    let example = attribute.example.as_ref();
    example.is_some_and(|json| fits(attribute, &attribute.kind, json))
}

fn invent(attribute: &Attribute, kind: &Kind) -> Option<Json> {
    let limits = Limits::of(attribute);
    Some(match (kind, limits.values.first()) {
        (Kind::List(element) | Kind::Set(element), _) => json!([invent(attribute, element)?]),
        (Kind::Map(element), _) => json!({"example": invent(attribute, element)?}),
        (Kind::Any | Kind::Json, _) if attribute.text_or.is_empty() => json!({}),
        (Kind::Any | Kind::Json, _) => json!("example"),
        (Kind::String, Some(value)) => json!(value),
        (Kind::String, None) => json!("example"),
        (_, Some(value)) => value.parse().ok()?,
        (Kind::Bool, None) => json!(true),
        (Kind::Integer | Kind::Number, None) => {
            let least = limits.number.least.map_or(1.0, |it| it.ceil().max(1.0));
            json!(limits.number.most.map_or(least, |it| it.floor().min(least)) as i64)
        }
        _ => return None,
    })
}

/// `kind` is the attribute's own, or that of its elements.
fn fits(attribute: &Attribute, kind: &Kind, json: &Json) -> bool {
    if json.to_string().len() > LONGEST_SAMPLE {
        return false;
    }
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
