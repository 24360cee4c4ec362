//! Reads forms and queries into trees of text.

use serde_json::{Value as Json, json};

use super::http::{Request, query};

/// Brackets that nest deeper are part of the last key.
const MAX_DEPTH: usize = 32;

pub(super) fn url_encoded(bytes: &[u8]) -> Json {
    let pairs = form_urlencoded::parse(bytes);
    tree(pairs.map(|(key, value)| (key.into_owned(), value.into())))
}

/// A query parameter, with its repeats and with whatever is written as `name[key]`.
pub(super) fn parameter(request: &Request, name: &str) -> Option<Json> {
    let own = query(request).filter_map(|(key, value)| {
        let rest = key.strip_prefix(name)?;
        (rest.is_empty() || rest.starts_with('[')).then(|| (format!("it{rest}"), json!(value)))
    });
    tree(own).get("it").cloned()
}

pub(super) fn multipart(bytes: &[u8], content_type: &str) -> Json {
    let boundary = content_type.split_once("boundary=").map_or("", |it| it.1);
    let text = String::from_utf8_lossy(bytes);
    let delimiter = format!("--{}", boundary.trim_matches('"'));
    tree(text.split(&delimiter).filter_map(|part| {
        let (headers, value) = part.split_once("\r\n\r\n")?;
        let name = headers.split_once(" name=\"")?.1.split('"').next()?;
        let value = value.strip_suffix("\r\n").unwrap_or(value);
        let json = match value.parse() {
            Ok(json) if headers.contains("/json") => json,
            _ => json!(value),
        };
        Some((name.to_owned(), json))
    }))
}

/// `a[b][0]` nests objects, and a repeated key makes an array.
fn tree(pairs: impl Iterator<Item = (String, Json)>) -> Json {
    let mut tree = json!({});
    for (key, value) in pairs {
        let steps = key.splitn(MAX_DEPTH, '[');
        let steps = steps.map(|step| step.strip_suffix(']').unwrap_or(step));
        let mut place = &mut tree;
        for step in steps.filter(|it| !it.is_empty()) {
            if !place.is_object() {
                *place = json!({});
            }
            place = &mut place[step];
        }
        match place {
            Json::Null => *place = value,
            Json::Array(repeats) => repeats.push(value),
            first => *first = json!([first.take(), value]),
        }
    }
    tree
}
