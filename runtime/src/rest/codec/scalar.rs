//! Values as text.

use serde_json::Value as Json;

use crate::rest::time;
use crate::value::Value;

/// A scalar as it would stand in a URL.
pub(crate) fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        Value::Bool(flag) => Some(flag.to_string()),
        Value::Dynamic(_, inner) => text(inner),
        _ => None,
    }
}

/// The same for JSON.
pub(crate) fn scalar_text(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}

/// Compact JSON with sorted keys and canonical numbers, as `jsonencode` writes it.
pub(crate) fn canonical(json: &Json) -> String {
    Value::from_json(json).map_or_else(|_| json.to_string(), |value| value.to_json().to_string())
}

/// Whether JSON says nothing: null, false, zero or empty.
pub(crate) fn is_blank_json(json: &Json) -> bool {
    match json {
        Json::Null => true,
        Json::Bool(flag) => !flag,
        Json::Number(number) => number.as_f64() == Some(0.0),
        Json::String(text) => text.is_empty(),
        Json::Array(elements) => elements.is_empty(),
        Json::Object(entries) => entries.is_empty(),
    }
}

/// Whether a field's value matches its entry in `gone_when` or `failed_when`.
pub(crate) fn bears_mark(found: &Json, mark: &Json) -> bool {
    if *mark == Json::Bool(true) {
        return says_something(found);
    }
    let texts = scalar_text(found).zip(scalar_text(mark));
    found == mark || texts.is_some_and(|(found, mark)| found.eq_ignore_ascii_case(&mark))
}

/// Whether JSON holds more than blanks, and what stands in for a time that is not set.
fn says_something(json: &Json) -> bool {
    match json {
        Json::Object(entries) => entries.values().any(says_something),
        Json::Array(elements) => elements.iter().any(says_something),
        _ if is_blank_json(json) => false,
        _ => scalar_text(json).is_some_and(|text| text != "false" && !time::is_placeholder(&text)),
    }
}
