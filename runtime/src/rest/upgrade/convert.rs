//! Converts one stored value from one type to another, or finds that it would lose something.

use serde_json::{Value as Json, json};

use crate::rest::model::Kind;
use crate::{Type, Value};

/// The forms in which attributes are stored.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Form {
    /// As in a state file. A value that cannot convert is an error.
    State,
    /// The engine's notes, as plain JSON. One that cannot convert stays as it is.
    Notes,
    /// The engine's marks, in which `true` stands for any value.
    Marks,
}

pub(super) fn convert(json: &Json, from: &Kind, to: &Kind, form: Form) -> Option<Json> {
    if json.is_null() || from == to || (form == Form::Marks && *json == true) {
        return Some(json.clone());
    }
    match (from, to) {
        (Kind::Any, _) if form == Form::State => fit(json.get("value").unwrap_or(json), to, form),
        // With `text_or`, it may hold plain text.
        (Kind::Json, _) => fit(json.as_str()?.parse().as_ref().unwrap_or(json), to, form),
        (Kind::Any, _) | (_, Kind::Any | Kind::Json) => fit(json, to, form),
        (Kind::List(from) | Kind::Set(from), Kind::List(to) | Kind::Set(to)) => json
            .as_array()?
            .iter()
            .map(|it| convert(it, from, to, form))
            .collect(),
        (Kind::Map(from), Kind::Map(to)) => {
            let entries = json.as_object()?.iter();
            entries
                .map(|(key, it)| Some((key.clone(), convert(it, from, to, form)?)))
                .collect()
        }
        (Kind::List(from) | Kind::Set(from), _) => match json.as_array()?.as_slice() {
            [] => Some(Json::Null),
            [only] => convert(only, from, to, form),
            _ => None,
        },
        (_, Kind::List(to) | Kind::Set(to)) => Some(json!([convert(json, from, to, form)?])),
        _ => fit(json, to, form),
    }
}

/// Whether a stored value has this type. The attributes of an object are not looked at.
pub(super) fn is_of(json: &Json, kind: &Kind, form: Form) -> bool {
    match (kind, json) {
        _ if json.is_null() || form == Form::Marks => true,
        (Kind::Any, _) => {
            form == Form::Notes || (json.get("type").is_some() && json.get("value").is_some())
        }
        (Kind::List(kind) | Kind::Set(kind), Json::Array(all)) => {
            all.iter().all(|it| is_of(it, kind, form))
        }
        (Kind::Map(kind), Json::Object(all)) => all.values().all(|it| is_of(it, kind, form)),
        (Kind::String | Kind::Json, Json::String(_))
        | (Kind::Integer | Kind::Number, Json::Number(_))
        | (Kind::Bool, Json::Bool(_))
        | (Kind::Object, Json::Object(_)) => true,
        _ => false,
    }
}

/// Plain JSON as a stored value of `kind`, if it is one.
fn fit(json: &Json, kind: &Kind, form: Form) -> Option<Json> {
    match (kind, json) {
        (_, Json::Null) => Some(Json::Null),
        (Kind::Any, _) if form == Form::State => Some(
            Value::dynamic_from_json(json)
                .ok()?
                .to_state_json(&Type::Dynamic),
        ),
        (Kind::Any, _) | (Kind::String, Json::String(_)) | (Kind::Bool, Json::Bool(_)) => {
            Some(json.clone())
        }
        (Kind::Json, _) | (Kind::String, Json::Number(_) | Json::Bool(_)) => {
            Some(json.to_string().into())
        }
        (Kind::Bool, Json::String(_) | Json::Number(_)) => match json.to_string().trim_matches('"')
        {
            "true" | "1" => Some(true.into()),
            "false" | "0" => Some(false.into()),
            _ => None,
        },
        (Kind::Integer | Kind::Number, Json::Bool(value)) => Some(u8::from(*value).into()),
        (Kind::Integer | Kind::Number, Json::String(_) | Json::Number(_)) => {
            let number = Value::from_state_json(json, &Type::Number).ok()?.to_json();
            let is_whole = number.as_f64()?.fract() == 0.0;
            (is_whole || *kind == Kind::Number).then_some(number)
        }
        (Kind::List(kind) | Kind::Set(kind), Json::Array(elements)) => {
            elements.iter().map(|it| fit(it, kind, form)).collect()
        }
        (Kind::Map(kind), Json::Object(entries)) => entries
            .iter()
            .map(|(key, it)| Some((key.clone(), fit(it, kind, form)?)))
            .collect(),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn values_convert_exactly_or_not_at_all() {
        let big = "123456789012345678901234567890";
        #[rustfmt::skip]
        let cases = [
            ("string", "integer", format!("\"{big}\""), Some(big)),
            ("string", "integer", r#""1.5""#.into(), None),
            ("string", "number", r#""large""#.into(), None),
            ("string", "bool", r#""true""#.into(), Some("true")),
            ("integer", "bool", "2".into(), None),
            ("bool", "integer", "true".into(), Some("1")),
            ("number", "string", "0.1".into(), Some(r#""0.1""#)),
            ("list(integer)", "set(string)", "[1, null]".into(), Some(r#"["1", null]"#)),
            ("map(string)", "map(bool)", r#"{"a": "false"}"#.into(), Some(r#"{"a": false}"#)),
            ("object", "list(object)", r#"{"a": 1}"#.into(), Some(r#"[{"a": 1}]"#)),
            ("list(object)", "object", "[]".into(), Some("null")),
            ("list(object)", "object", "[{}, {}]".into(), None),
            ("string", "any", r#""a""#.into(), Some(r#"{"value": "a", "type": "string"}"#)),
            ("any", "json", r#"{"value": [1], "type": ["tuple", ["number"]]}"#.into(), Some(r#""[1]""#)),
            ("json", "list(integer)", r#""[1]""#.into(), Some("[1]")),
            ("json", "string", r#""[1]""#.into(), None),
        ];
        for (from, to, old, new) in cases {
            let converted = convert(
                &old.parse().unwrap(),
                &from.parse().unwrap(),
                &to.parse().unwrap(),
                Form::State,
            );
            assert_eq!(
                converted,
                new.map(|it| it.parse().unwrap()),
                "{old} from {from} to {to}"
            );
        }
    }
}
