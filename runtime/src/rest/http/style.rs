//! Writes a value in one of OpenAPI's styles, for a path, a query, a header, a cookie or a form.

use std::collections::BTreeMap;

use percent_encoding::{AsciiSet, CONTROLS, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::Value as Json;

use super::Failure;
use crate::rest::codec::{canonical, scalar_text};
use crate::rest::model::Style;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');
/// What RFC 6265 keeps out of a cookie, and the sign that escapes it.
const NOT_IN_COOKIES: &AsciiSet = &CONTROLS
    .add(b' ')
    .add(b'"')
    .add(b',')
    .add(b';')
    .add(b'\\')
    .add(b'%');

/// How text is kept from meaning anything in its place.
#[derive(Clone, Copy)]
pub(super) enum Escaping {
    Url,
    Cookie,
    /// A header, or a part of a multipart body.
    None,
}

/// A name and a value, both escaped.
pub(super) type Pair = (String, String);

impl Escaping {
    pub fn apply(self, text: &str) -> String {
        match self {
            Self::Url => utf8_percent_encode(text, RESERVED).to_string(),
            Self::Cookie => utf8_percent_encode(text, NOT_IN_COOKIES).to_string(),
            Self::None => text.to_owned(),
        }
    }

    pub fn pair(self, name: &str, value: &str) -> Pair {
        (self.apply(name), self.apply(value))
    }
}

/// One named value, and the way to write it.
#[derive(Clone, Copy)]
pub(super) struct Styled<'a> {
    pub name: &'a str,
    pub json: &'a Json,
    pub style: Style,
    pub escaping: Escaping,
}

impl Styled<'_> {
    /// As one text, for a path or a header.
    pub fn text(self) -> Result<String, Failure> {
        let matrix = |(name, value): Pair| match value.is_empty() {
            true => format!(";{name}"),
            false => format!(";{name}={value}"),
        };
        Ok(match self.style {
            Style::Label | Style::LabelExploded => format!(".{}", self.joined()?),
            Style::Matrix | Style::MatrixExploded => {
                self.pairs()?.into_iter().map(matrix).collect()
            }
            _ => self.joined()?,
        })
    }

    /// As names with values, for a query, a form or cookies.
    pub fn pairs(self) -> Result<Vec<Pair>, Failure> {
        let (name, is_indexed) = match self.style {
            Style::FormExploded | Style::MatrixExploded if self.json.is_object() => ("", false),
            Style::FormExploded | Style::MatrixExploded => (self.name, false),
            Style::DeepObject => (self.name, true),
            _ => return Ok(vec![(self.escaping.apply(self.name), self.joined()?)]),
        };
        Ok(flattened(name, self.json, is_indexed, self.escaping))
    }

    /// Its parts with the style's delimiter between them, which none of them may then hold.
    fn joined(self) -> Result<String, Failure> {
        let text = |json| scalar_text(json).unwrap_or_else(|| canonical(json));
        let escape = |text: &str| match self.style {
            Style::LabelExploded => self.escaping.apply(text).replace('.', "%2E"),
            _ => self.escaping.apply(text),
        };
        let is_exploded = matches!(self.style, Style::SimpleExploded | Style::LabelExploded);
        let parts = match self.json {
            _ if self.style == Style::Json => return Ok(escape(&canonical(self.json))),
            Json::Array(elements) => Vec::from_iter(elements.iter().map(|it| escape(&text(it)))),
            Json::Object(entries) => (BTreeMap::from_iter(entries).into_iter())
                .map(|(key, it)| (escape(key), escape(&text(it))))
                .flat_map(|(key, it)| match is_exploded {
                    true => vec![format!("{key}={it}")],
                    false => vec![key, it],
                })
                .collect(),
            scalar => {
                return Ok(self
                    .escaping
                    .apply(&scalar_text(scalar).unwrap_or_default()));
            }
        };
        let (delimiter, called) = match self.style {
            Style::SpaceDelimited => (self.escaping.apply(" "), "a space"),
            Style::PipeDelimited => (self.escaping.apply("|"), "`|`"),
            Style::TabDelimited => (self.escaping.apply("\t"), "a tab"),
            Style::LabelExploded => (".".to_owned(), "`.`"),
            _ => (",".to_owned(), "a comma"),
        };
        if parts.iter().any(|part| part.contains(&delimiter)) {
            let detail = format!("The API parts its elements with {called}, so none can hold one.");
            let summary = format!("`{}` cannot be sent", self.name);
            return Err(Failure::new(summary, detail));
        }
        Ok(parts.join(&delimiter))
    }
}

/// The scalars in `json`, each named by the way to it: `name[key][0]`. Unless it `is_indexed`, a
/// list of scalars repeats its name. A form has no null and no empty collection: each is an empty
/// value.
pub(super) fn flattened(
    name: &str,
    json: &Json,
    is_indexed: bool,
    escaping: Escaping,
) -> Vec<Pair> {
    let inner = |(name, json): (String, &Json)| flattened(&name, json, is_indexed, escaping);
    match json {
        Json::Object(entries) if !entries.is_empty() || name.is_empty() => {
            (BTreeMap::from_iter(entries).into_iter())
                .map(|(key, json)| match name {
                    "" => (key.clone(), json),
                    _ => (format!("{name}[{key}]"), json),
                })
                .flat_map(inner)
                .collect()
        }
        Json::Array(elements) if !elements.is_empty() => (elements.iter().enumerate())
            .map(|(index, json)| match scalar_text(json) {
                Some(_) if !is_indexed => (name.to_owned(), json),
                _ => (format!("{name}[{index}]"), json),
            })
            .flat_map(inner)
            .collect(),
        _ => vec![escaping.pair(name, &scalar_text(json).unwrap_or_default())],
    }
}

/// `a=1&b=2`, or with another `separator`.
pub(super) fn join(pairs: &[Pair], separator: &str) -> String {
    Vec::from_iter(pairs.iter().map(|(name, value)| format!("{name}={value}"))).join(separator)
}
