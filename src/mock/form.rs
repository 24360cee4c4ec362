//! Reads forms and queries into trees of text.

use serde_json::{Value as Json, json};

/// Brackets that nest deeper are part of the last key.
const MAX_DEPTH: usize = 32;

/// Names with values, decoded and in order.
pub(super) type Pairs = Vec<(String, String)>;

/// A part of a multipart body.
pub(super) struct Part {
    pub name: String,
    /// In lower case, without parameters.
    pub media_type: String,
    pub is_file: bool,
    pub text: String,
}

pub(super) fn url_encoded(bytes: &[u8]) -> Pairs {
    form_urlencoded::parse(bytes).into_owned().collect()
}

pub(super) fn multipart(bytes: &[u8], content_type: &str) -> Vec<Part> {
    let boundary = content_type.split_once("boundary=").map_or("", |it| it.1);
    let text = String::from_utf8_lossy(bytes);
    let delimiter = format!("--{}", boundary.trim_matches('"'));
    let part = |part: &str| {
        let (headers, value) = part.split_once("\r\n\r\n")?;
        let name = headers.split_once(" name=\"")?.1.split('"').next()?;
        let headers = headers.to_ascii_lowercase();
        let media_type = headers
            .lines()
            .find_map(|it| it.strip_prefix("content-type:"));
        let media_type = media_type.and_then(|it| it.split(';').next());
        Some(Part {
            name: name.to_owned(),
            media_type: media_type.unwrap_or("text/plain").trim().to_owned(),
            is_file: headers.contains(" filename="),
            text: value.strip_suffix("\r\n").unwrap_or(value).to_owned(),
        })
    };
    text.split(&delimiter).filter_map(part).collect()
}

/// `a[b][0]` nests objects, and a repeated key makes an array.
pub(super) fn tree(pairs: impl Iterator<Item = (String, impl Into<Json>)>) -> Json {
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
            Json::Null => *place = value.into(),
            Json::Array(repeats) => repeats.push(value.into()),
            first => *first = json!([first.take(), value.into()]),
        }
    }
    tree
}
