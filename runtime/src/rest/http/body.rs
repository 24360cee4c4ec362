//! Assembles a request's body from its entries, in the call's encoding.

use std::collections::{BTreeMap, BTreeSet};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value as Json, json};

use super::upload::Upload;
use crate::rest::codec::{canonical, scalar_text};
use crate::rest::model::{Encoding, Method};
use crate::rest::reconcile::request::Entry;
use crate::rest::resolved::{Call, Field, Parameter};

/// The body as a tree, if there is to be one.
pub(super) fn assemble(call: &Call, entries: &[Entry]) -> Option<Json> {
    let (base, constants) = (&call.wrap, call.constants.iter().cloned());
    let is_file = |entry: &&Entry| entry.value.as_ref().is_some_and(Upload::is_token);
    let is_one_file =
        call.model.encoding == Encoding::Bytes && entries.iter().any(|it| is_file(&it));
    let sent = entries
        .iter()
        .filter(|entry| !is_one_file || is_file(entry))
        .filter_map(|entry| Some((entry.field.clone(), entry.value.clone()?)));
    let mut fields = constants.chain(sent).peekable();
    let bodiless = [Method::Get, Method::Head, Method::Delete].contains(&call.model.method);
    match call.model.encoding {
        Encoding::Empty => None,
        Encoding::JsonPatch => {
            let steps = entries.iter().filter_map(|entry| patch_step(entry, base));
            Some(steps.collect())
        }
        _ if bodiless && fields.peek().is_none() => None,
        encoding => {
            let mut body = Json::Null;
            base.set(&mut body, Json::Object(Map::new()));
            for (field, json) in fields {
                let field = if matches!(encoding, Encoding::Bare | Encoding::Bytes) {
                    Field::default()
                } else {
                    field
                };
                field.under(base).set(&mut body, json);
            }
            if let Some(Parameter::Body(field)) = &call.mask {
                field.under(base).set(&mut body, mask(entries).into());
            }
            Some(body)
        }
    }
}

/// The fields that change, as an update mask lists them.
pub(super) fn mask(entries: &[Entry]) -> String {
    let changed = entries.iter().filter(|entry| entry.changed);
    let names = changed.flat_map(|entry| match (entry.field.keys(), &entry.value) {
        ([], Some(Json::Object(variant))) => variant.keys().cloned().collect(),
        (keys, _) => vec![keys.join(".")],
    });
    Vec::from_iter(BTreeSet::from_iter(names)).join(",")
}

fn patch_step(entry: &Entry, base: &Field) -> Option<Json> {
    let field = entry.field.under(base);
    let path = field.pointer();
    match entry.value.as_ref().filter(|json| !json.is_null()) {
        _ if !entry.changed => None,
        Some(json) => {
            // Setting it once applies any wildcard.
            let mut body = Json::Null;
            field.set(&mut body, json.clone());
            let op = if entry.exists { "replace" } else { "add" };
            Some(json!({"op": op, "path": path, "value": field.get(&body)}))
        }
        None => entry.exists.then(|| json!({"op": "remove", "path": path})),
    }
}

/// The media type and the bytes of `body`.
pub(super) fn serialize(
    encoding: Encoding,
    content_type: Option<&str>,
    body: &Json,
    uploads: &[Upload],
) -> (String, Vec<u8>) {
    let (usual, text) = match encoding {
        Encoding::Multipart => return multipart(body, uploads),
        Encoding::Bytes => {
            let file = Upload::find(uploads, body);
            let usual = file.map_or("application/octet-stream", Upload::media_type);
            let text = || scalar_text(body).unwrap_or_default().into_bytes();
            let bytes = file.map_or_else(text, |it| it.bytes.to_vec());
            return (content_type.unwrap_or(usual).to_owned(), bytes);
        }
        Encoding::Form | Encoding::DeepForm => {
            let mut pairs = Vec::new();
            flatten("", body, encoding == Encoding::DeepForm, &mut pairs);
            ("application/x-www-form-urlencoded", form(&pairs))
        }
        Encoding::Bare if content_type.is_some_and(|name| !name.contains("json")) => (
            "text/plain",
            scalar_text(body).unwrap_or_else(|| canonical(body)),
        ),
        Encoding::MergePatch => ("application/merge-patch+json", canonical(body)),
        Encoding::JsonPatch => ("application/json-patch+json", canonical(body)),
        Encoding::Json | Encoding::Bare | Encoding::Empty => ("application/json", canonical(body)),
    };
    (content_type.unwrap_or(usual).to_owned(), text.into_bytes())
}

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC
    .remove(b'-')
    .remove(b'.')
    .remove(b'_')
    .remove(b'~');

pub(super) fn escape(text: &str) -> String {
    utf8_percent_encode(text, RESERVED).to_string()
}

pub(super) fn form(pairs: &[(String, String)]) -> String {
    let pair = |(key, value): &(String, String)| format!("{}={}", escape(key), escape(value));
    Vec::from_iter(pairs.iter().map(pair)).join("&")
}

/// A form has no null and no empty collection: each is an empty value.
pub(super) fn flatten(key: &str, json: &Json, indexed: bool, pairs: &mut Vec<(String, String)>) {
    match json {
        Json::Object(entries) if !entries.is_empty() || key.is_empty() => {
            for (name, json) in BTreeMap::from_iter(entries) {
                let key = if key.is_empty() {
                    name.clone()
                } else {
                    format!("{key}[{name}]")
                };
                flatten(&key, json, indexed, pairs);
            }
        }
        Json::Array(elements) if !elements.is_empty() => {
            for (index, json) in elements.iter().enumerate() {
                let repeats = !indexed && scalar_text(json).is_some();
                let key = if repeats {
                    key.to_owned()
                } else {
                    format!("{key}[{index}]")
                };
                flatten(&key, json, indexed, pairs);
            }
        }
        _ => pairs.push((key.to_owned(), scalar_text(json).unwrap_or_default())),
    }
}

fn multipart(body: &Json, uploads: &[Upload]) -> (String, Vec<u8>) {
    let boundary = format!("tfgen-{:032x}", fastrand::u128(..));
    let mut bytes = Vec::new();
    let mut add = |name: &str, headers: &str, content: &[u8]| {
        let name = quoted(name);
        let start = format!("--{boundary}\r\nContent-Disposition: form-data; name={name}");
        bytes.extend(
            [
                start.as_bytes(),
                headers.as_bytes(),
                b"\r\n\r\n",
                content,
                b"\r\n",
            ]
            .concat(),
        );
    };
    // Servers that stream a file want the other fields first.
    let mut fields = Vec::from_iter(body.as_object().into_iter().flatten());
    fields.sort_by_key(|(name, json)| (Upload::find(uploads, json).is_some(), *name));
    for (name, json) in fields {
        let scalars: Option<Vec<_>> = match json {
            Json::Array(list) => list.iter().map(scalar_text).collect(),
            Json::Object(_) => None,
            _ => Some(vec![scalar_text(json).unwrap_or_default()]),
        };
        if let Some(file) = Upload::find(uploads, json) {
            let (file_name, media_type) = (quoted(&file.name), file.media_type());
            let headers = format!("; filename={file_name}\r\nContent-Type: {media_type}");
            add(name, &headers, &file.bytes);
        } else if let Some(scalars) = scalars {
            scalars.iter().for_each(|it| add(name, "", it.as_bytes()));
        } else {
            add(
                name,
                "\r\nContent-Type: application/json",
                canonical(json).as_bytes(),
            );
        }
    }
    bytes.extend(format!("--{boundary}--\r\n").into_bytes());
    (format!("multipart/form-data; boundary={boundary}"), bytes)
}

/// A name that cannot break out of its header.
fn quoted(name: &str) -> String {
    let escaped = name.replace('"', "%22").replace('\r', "%0D");
    format!("\"{}\"", escaped.replace('\n', "%0A"))
}
