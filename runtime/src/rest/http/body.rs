//! Assembles a request's body from its entries.

use std::collections::BTreeSet;

use serde_json::{Map, Value as Json, json};

use super::upload::Upload;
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
