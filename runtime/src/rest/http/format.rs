//! Writes a request's body in the call's encoding.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json};

use super::Failure;
use super::style::{Escaping, Pair, Styled, flattened, join};
use super::upload::Upload;
use crate::rest::codec::{canonical, scalar_text};
use crate::rest::model::{Call, Encoding, Style};

const JSON: &str = "application/json";

/// The keys of a call that say how its body is written.
#[derive(Clone, Debug, Default)]
pub(crate) struct Format {
    pub encoding: Encoding,
    content_type: Option<String>,
    /// By field.
    styles: BTreeMap<String, Style>,
    part_types: BTreeMap<String, String>,
}

impl From<Encoding> for Format {
    fn from(encoding: Encoding) -> Self {
        Self {
            encoding,
            ..Self::default()
        }
    }
}

impl Format {
    pub(super) fn of(call: &Call) -> Self {
        let of_field =
            |(key, style): (&String, &Style)| Some((key.strip_prefix("body.")?.to_owned(), *style));
        Self {
            encoding: call.encoding,
            content_type: call.content_type.clone(),
            styles: call.styles.iter().filter_map(of_field).collect(),
            part_types: call.part_types.clone(),
        }
    }

    /// The media type and the bytes of `body`.
    pub(super) fn write(
        &self,
        body: &Json,
        uploads: &[Upload],
    ) -> Result<(String, Vec<u8>), Failure> {
        let stated = self.content_type.as_deref();
        let (usual, text) = match self.encoding {
            Encoding::Multipart => return self.multipart(body, uploads),
            Encoding::Bytes => {
                let file = Upload::find(uploads, body);
                let usual = file.map_or("application/octet-stream", Upload::media_type);
                let text = || scalar_text(body).unwrap_or_default().into_bytes();
                let bytes = file.map_or_else(text, |it| it.bytes.to_vec());
                return Ok((stated.unwrap_or(usual).to_owned(), bytes));
            }
            Encoding::Form | Encoding::DeepForm => {
                ("application/x-www-form-urlencoded", self.form(body)?)
            }
            Encoding::Bare if stated.is_some_and(|name| !name.contains("json")) => (
                "text/plain",
                scalar_text(body).unwrap_or_else(|| canonical(body)),
            ),
            Encoding::MergePatch => ("application/merge-patch+json", canonical(body)),
            Encoding::JsonPatch => ("application/json-patch+json", canonical(body)),
            Encoding::Json | Encoding::Bare | Encoding::Empty => (JSON, canonical(body)),
        };
        Ok((stated.unwrap_or(usual).to_owned(), text.into_bytes()))
    }

    fn form(&self, body: &Json) -> Result<String, Failure> {
        let is_indexed = self.encoding == Encoding::DeepForm;
        let mut pairs = Vec::new();
        for (name, json) in BTreeMap::from_iter(fields(body)) {
            let styled = self.styled(name, json, Escaping::Url)?;
            pairs
                .extend(styled.unwrap_or_else(|| flattened(name, json, is_indexed, Escaping::Url)));
        }
        Ok(join(&pairs, "&"))
    }

    /// A field that has a style of its own.
    fn styled(
        &self,
        name: &str,
        json: &Json,
        escaping: Escaping,
    ) -> Result<Option<Vec<Pair>>, Failure> {
        let styled = self.styles.get(name).map(|&style| Styled {
            name,
            json,
            style,
            escaping,
        });
        styled.map(Styled::pairs).transpose()
    }

    fn multipart(&self, body: &Json, uploads: &[Upload]) -> Result<(String, Vec<u8>), Failure> {
        let mut parts = Parts {
            boundary: format!("tfgen-{:032x}", fastrand::u128(..)),
            bytes: Vec::new(),
        };
        // Servers that stream a file want the other fields first.
        let mut fields = Vec::from_iter(fields(body));
        fields.sort_by_key(|(name, json)| (Upload::find(uploads, json).is_some(), *name));
        for (name, json) in fields {
            let stated = self.part_types.get(name).map(String::as_str);
            if let Some(file) = Upload::find(uploads, json) {
                let media_type = stated.unwrap_or(file.media_type());
                parts.add(name, Some(&file.name), Some(media_type), &file.bytes);
            } else if let Some(pairs) = self.styled(name, json, Escaping::None)? {
                for (name, text) in pairs {
                    parts.add(&name, None, stated, text.as_bytes());
                }
            } else if let Some(texts) = scalars(json)
                && !stated.is_some_and(|it| it.contains("json"))
            {
                for text in texts {
                    parts.add(name, None, stated, text.as_bytes());
                }
            } else {
                parts.add(
                    name,
                    None,
                    stated.or(Some(JSON)),
                    canonical(json).as_bytes(),
                );
            }
        }
        let Parts { boundary, bytes } = parts;
        let media_type = (self.content_type.as_deref()).filter(|it| it.starts_with("multipart/"));
        let media_type = media_type.unwrap_or("multipart/form-data");
        let bytes = [bytes, format!("--{boundary}--\r\n").into_bytes()].concat();
        Ok((format!("{media_type}; boundary={boundary}"), bytes))
    }
}

fn fields(body: &Json) -> impl Iterator<Item = (&String, &Json)> {
    body.as_object().into_iter().flat_map(Map::iter)
}

/// The text of a scalar, or of each in a list of them.
fn scalars(json: &Json) -> Option<Vec<String>> {
    match json {
        Json::Array(list) => list.iter().map(scalar_text).collect(),
        Json::Object(_) => None,
        _ => Some(vec![scalar_text(json).unwrap_or_default()]),
    }
}

/// A multipart body so far.
struct Parts {
    boundary: String,
    bytes: Vec<u8>,
}

impl Parts {
    fn add(&mut self, name: &str, file: Option<&str>, media_type: Option<&str>, content: &[u8]) {
        let (boundary, name) = (&self.boundary, quoted(name));
        let mut head = format!("--{boundary}\r\nContent-Disposition: form-data; name={name}");
        head.extend(file.map(|it| format!("; filename={}", quoted(it))));
        head.extend(media_type.map(|it| format!("\r\nContent-Type: {}", one_line(it))));
        (self.bytes).extend([head.as_bytes(), b"\r\n\r\n", content, b"\r\n"].concat());
    }
}

/// A name that cannot break out of its header.
fn quoted(name: &str) -> String {
    format!("\"{}\"", one_line(&name.replace('"', "%22")))
}

fn one_line(text: &str) -> String {
    text.replace('\r', "%0D").replace('\n', "%0A")
}
