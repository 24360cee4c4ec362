//! Small facts about JSON values.

use serde_json::Value as Json;
use tfgen_generator::spec::Type;
use tfgen_runtime::rest::vocabulary::folded;

/// Equality, with `1` the same as `1.0`.
pub fn is_same(a: &Json, b: &Json) -> bool {
    a == b || (a.is_number() && a.as_f64() == b.as_f64())
}

/// Equality but for case and punctuation.
pub fn is_same_word(a: &str, b: &str) -> bool {
    folded(a).eq(folded(b))
}

pub(super) fn is_of(kind: Type, json: &Json) -> bool {
    match kind {
        Type::String => json.is_string(),
        Type::Integer => json.as_f64().is_some_and(|it| it.fract() == 0.0),
        Type::Number => json.is_number(),
        Type::Boolean => json.is_boolean(),
        Type::Array => json.is_array(),
        Type::Object => json.is_object(),
    }
}
