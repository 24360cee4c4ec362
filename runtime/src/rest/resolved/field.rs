//! Where a value lies in a JSON body: the model's fields, parsed.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::{Map, Value as Json};

use crate::rest::vocabulary::folded;

/// A path through a JSON document, which may first climb out of the payload.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Field {
    up: usize,
    /// Shared, since nearly every attribute has the same field in all its bodies.
    steps: Arc<[String]>,
    /// A plain key is never an index or a wildcard.
    literal: bool,
}

impl Field {
    /// Parses any of the forms that [the model](crate::rest::model) lists. The empty text is the payload itself.
    pub fn parse(text: &str) -> Self {
        let mut rest = text;
        while let Some(inner) = rest.strip_prefix("../") {
            rest = inner;
        }
        let up = (text.len() - rest.len()) / "../".len();
        let literal = up == 0 && !text.is_empty() && !text.starts_with('/');
        let pointer = rest.strip_prefix('/').unwrap_or(rest);
        let unescape = |step: &str| step.replace("~1", "/").replace("~0", "~");
        let steps = match text {
            "" => Arc::default(),
            _ if literal => [text.to_owned()].into(),
            _ => pointer.split('/').map(unescape).collect(),
        };
        Self { up, steps, literal }
    }

    /// The field under these keys, none of which is an index or a wildcard.
    pub fn of_keys(steps: Vec<String>) -> Self {
        Self {
            up: 0,
            steps: steps.into(),
            literal: true,
        }
    }

    /// Parses the keys of a map of values by field.
    pub(super) fn parse_keys(values: &BTreeMap<String, Json>) -> Vec<(Self, Json)> {
        let parse = |(field, json): (&String, &Json)| (Self::parse(field), json.clone());
        values.iter().map(parse).collect()
    }

    /// This field, seen from the root of a document whose payload is at `base`.
    pub fn under(&self, base: &Self) -> Self {
        let kept = base.steps.len().saturating_sub(self.up);
        Self {
            up: 0,
            steps: [&base.steps[..kept], &self.steps].concat().into(),
            literal: self.literal && kept == 0,
        }
    }

    /// The object that it lies in.
    pub fn holder(&self) -> Self {
        let steps = self.steps[..self.steps.len().saturating_sub(1)].into();
        Self { steps, ..*self }
    }

    /// Whether it lies outside the payload.
    pub fn climbs(&self) -> bool {
        self.up > 0
    }

    /// Its keys, up to any wildcard.
    pub fn keys(&self) -> &[String] {
        &self.steps[..self.wildcard().unwrap_or(self.steps.len())]
    }

    /// Its keys, as a JSON pointer.
    pub fn pointer(&self) -> String {
        let escape = |key: &String| format!("/{}", key.replace('~', "~0").replace('/', "~1"));
        self.keys().iter().map(escape).collect()
    }

    /// Whether it stands for each element of an array.
    pub fn has_wildcard(&self) -> bool {
        self.wildcard().is_some()
    }

    fn wildcard(&self) -> Option<usize> {
        self.steps
            .iter()
            .position(|step| !self.literal && step == "*")
    }

    /// The value at [`Self::keys`]. A key that is missing is looked for in any other spelling.
    pub fn get<'a>(&self, document: &'a Json) -> Option<&'a Json> {
        walk(document, self.keys())
    }

    /// Follows what comes after the wildcard through each element of `array`, if there is one.
    pub fn spread(&self, array: &Json) -> Option<Json> {
        let rest = &self.steps[self.wildcard()? + 1..];
        let pick = |element| walk(element, rest).unwrap_or(element).clone();
        Some(array.as_array()?.iter().map(pick).collect())
    }

    /// Puts `value` in its place, making containers on the way and merging objects that meet.
    pub fn set(&self, document: &mut Json, value: Json) {
        place(document, &self.steps, self.literal, value);
    }
}

fn walk<'a>(document: &'a Json, steps: &[String]) -> Option<&'a Json> {
    steps.iter().try_fold(document, |at, step| match at {
        Json::Object(entries) => entries.get(step).or_else(|| respelled(entries, step)),
        Json::Array(elements) => elements.get(step.parse::<usize>().ok()?),
        _ => None,
    })
}

/// Only words are respelled: `+1` is not `-1`, and `_links` is not `links`.
fn respelled<'a>(entries: &'a Map<String, Json>, key: &str) -> Option<&'a Json> {
    let is_word = |text: &str| text.starts_with(char::is_alphabetic);
    let mut found = entries
        .iter()
        .filter(|(other, _)| is_word(key) && is_word(other) && folded(other).eq(folded(key)));
    let (_, value) = found.next()?;
    found.next().is_none().then_some(value)
}

fn place(at: &mut Json, steps: &[String], literal: bool, value: Json) {
    let Some((step, rest)) = steps.split_first() else {
        return merge(at, value);
    };
    if !literal && step == "*" {
        let wrap = |element| {
            let mut wrapped = Json::Null;
            place(&mut wrapped, rest, false, element);
            wrapped
        };
        *at = match value {
            Json::Array(elements) => elements.into_iter().map(wrap).collect(),
            other => other,
        };
    } else if !literal && step == "0" && !at.is_object() {
        if at.get(0).is_none() {
            *at = Json::Array(vec![Json::Null]);
        }
        place(&mut at[0], rest, false, value);
    } else {
        if !at.is_object() {
            *at = Json::Object(Map::new());
        }
        place(&mut at[step.as_str()], rest, literal, value);
    }
}

fn merge(at: &mut Json, value: Json) {
    match (at, value) {
        (Json::Object(entries), Json::Object(more)) => {
            for (key, value) in more {
                merge(entries.entry(key).or_insert(Json::Null), value);
            }
        }
        (at, value) => *at = value,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn fields_that_share_a_prefix_are_merged() {
        let base = Field::parse("/data/0/attributes");
        let mut body = Json::Null;
        for (field, value) in [
            ("/metadata/name", json!("a")),
            ("metadata", json!({"labels": {}})),
            ("../type", json!("widgets")),
            ("a/b", json!(1)),
            ("/tags/*/id", json!([7, 8])),
        ] {
            Field::parse(field).under(&base).set(&mut body, value);
        }
        let attributes = json!({
            "metadata": {"name": "a", "labels": {}}, "a/b": 1, "tags": [{"id": 7}, {"id": 8}],
        });
        assert_eq!(
            body,
            json!({"data": [{"type": "widgets", "attributes": attributes}]})
        );
    }

    #[test]
    fn keys_are_found_in_another_spelling_only_when_that_is_unambiguous() {
        let body = json!({"displayName": 1, "-1": 2, "a_b": 3, "aB": 4});
        let get = |field| Field::parse(field).get(&body).cloned();
        assert_eq!(get("display_name"), Some(json!(1)));
        assert_eq!(get("+1"), None);
        assert_eq!(get("AB"), None);
    }
}
