//! Values for examples: the description's own where they are valid, and otherwise made up.

use serde_json::{Value as Json, json};
use tfgen_runtime::Value;
use tfgen_runtime::rest::model::{Attribute, Kind};
use tfgen_runtime::rest::resolved::Limits;

use crate::catalog::{TextForm, accepts};
use crate::words::{last_word, singular};

const LONGEST_SAMPLE: usize = 200;

/// A value that the attribute accepts, if one can be found or made.
pub fn sample(attribute: &Attribute) -> Option<Json> {
    let given = attribute.example.iter().chain(&attribute.default).cloned();
    let mut candidates = given.chain(invent(attribute, &attribute.kind));
    candidates.find(|json| fits(attribute, json))
}

/// Whether the description gives an example that the attribute accepts.
pub fn has_valid_example(attribute: &Attribute) -> bool {
    let example = attribute.example.as_ref();
    example.is_some_and(|json| fits(attribute, json))
}

fn invent(attribute: &Attribute, kind: &Kind) -> Option<Json> {
    let limits = Limits::of(attribute);
    Some(match (kind, limits.values.first()) {
        (Kind::List(element) | Kind::Set(element), _) => json!([invent(attribute, element)?]),
        (Kind::Map(element), _) => json!({"example": invent(attribute, element)?}),
        (Kind::Any | Kind::Json, _) if attribute.text_or.is_empty() => json!({}),
        (Kind::Any | Kind::Json, _) => json!("example"),
        (Kind::String, Some(value)) => json!(value),
        (Kind::String, None) => json!(text(attribute)),
        (_, Some(value)) => value.parse().ok()?,
        (Kind::Bool, None) => json!(true),
        (Kind::Integer | Kind::Number, None) => {
            let least = limits.number.least.map_or(1.0, |it| it.ceil().max(1.0));
            json!(limits.number.most.map_or(least, |it| it.floor().min(least)) as i64)
        }
        _ => return None,
    })
}

/// By its format, or else by its name, or else by its limits.
fn text(attribute: &Attribute) -> String {
    let name = singular(&attribute.name);
    let form = TextForm {
        formats: [
            attribute.format.as_deref().unwrap_or_default(),
            last_word(&name),
        ],
        min_length: attribute.min_length,
        max_length: attribute.max_length,
        patterns: attribute.pattern.as_deref().into_iter().collect(),
    };
    let is_allowed = |it: &String| {
        let value = Value::from(it.as_str());
        !it.is_empty() && Limits::of(attribute).unmet(&Kind::String, &value).is_none()
    };
    form.plain()
        .into_iter()
        .find(is_allowed)
        .unwrap_or("example".into())
}

fn fits(attribute: &Attribute, json: &Json) -> bool {
    json.to_string().len() <= LONGEST_SAMPLE && accepts(attribute, json)
}
