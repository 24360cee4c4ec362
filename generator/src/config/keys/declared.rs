//! The keys that the model declares. Each has its field's name and form, except those listed here.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{self, Attribute, Call, Kind, Method, Presence};

use super::changes;
use crate::config::format::{Format, read_new};
use crate::config::named;
use crate::config::reader::Reader;
use crate::config::record::{Fields, Key, key};

/// The keys of one field.
macro_rules! keys {
    // An attribute's name is the key of its entry.
    (Attribute.name $($_:tt)*) => {
        []
    };
    (Attribute.kind $_:ident $meaning:expr) => {
        [Key {
            name: "type",
            meaning: $meaning,
            write: |it| Some(it.kind.write()),
            read: |it, json, reader| it.kind.read(json, reader),
            schema: Kind::schema,
        }]
    };
    (Attribute.presence $($_:tt)*) => {
        [
            presence!("required", Required, "The user must set it."),
            presence!(
                "computed",
                Computed,
                "Only the server sets it. With neither this nor `required`, it is optional."
            ),
        ]
    };
    // `write_only` implies it, so there `false` must be written too.
    (Attribute.sensitive $_:ident $meaning:expr) => {
        [Key {
            write: |it| (it.sensitive || it.write_only).then_some(it.sensitive.into()),
            schema: bool::schema,
            ..key!(sensitive, $meaning)
        }]
    };
    // One key has the flag and the message.
    ($record:ident.deprecation $($_:tt)*) => {
        []
    };
    ($record:ident.deprecated $_:ident $meaning:expr) => {
        [Key {
            name: "deprecated",
            meaning: $meaning,
            write: |it| (it.deprecation.clone().map(Json::from)).or(it.deprecated.then_some(true.into())),
            read: |it, json, reader| (it.deprecated, it.deprecation) = read_deprecated(json, reader),
            schema: |_| json!({"type": ["boolean", "string", "null"]}),
        }]
    };
    (Resource.changes $_:ident $meaning:expr) => {
        [Key {
            read: changes::read,
            ..key!(changes, $meaning)
        }]
    };
    (Call.method $($_:tt)*) => {
        [OPERATION]
    };
    (Call.path $($_:tt)*) => {
        []
    };
    // Their defaults say something, and so are written.
    (ApiKey.place $_:ident $meaning:expr) => {
        [Key {
            write: |it| Some(it.place.write()),
            ..key!(place, $meaning)
        }]
    };
    (OAuth2.grant $_:ident $meaning:expr) => {
        [Key {
            write: |it| Some(it.grant.write()),
            ..key!(grant, $meaning)
        }]
    };
    ($record:ident.$field:ident attributes $meaning:expr) => {
        [Key {
            name: stringify!($field),
            meaning: $meaning,
            write: |it| named::write_attributes(&it.$field),
            read: |it, json, reader| named::read_attributes(&mut it.$field, json, reader),
            schema: named::schema::<Attribute>,
        }]
    };
    ($record:ident.$field:ident $_:ident $meaning:expr) => {
        [key!($field, $meaning)]
    };
}

macro_rules! presence {
    ($name:literal, $presence:ident, $meaning:literal) => {
        Key {
            name: $name,
            meaning: $meaning,
            write: |it| (it.presence == Presence::$presence).then_some(true.into()),
            read: |it, json, reader| {
                if read_new(json, reader) {
                    it.presence = Presence::$presence;
                } else if it.presence == Presence::$presence {
                    it.presence = Presence::Optional;
                }
            },
            schema: bool::schema,
        }
    };
}

macro_rules! fields {
    ($record:ident $new:tt $($field:ident: $shape:ident $method:tt, $diff:ident, $meaning:expr;)*) => {
        impl Fields for model::$record {
            const KEYS: &[&[Key<Self>]] = &[$(&keys!($record.$field $shape $meaning)),*];
        }
    };
}

tfgen_runtime::each_record!(fields);

const OPERATION: Key<Call> = Key {
    name: "call",
    meaning: "`METHOD /path`. Naming another operation than the inferred one discards what was \
              inferred for the call.",
    write: |it| Some(it.to_string().into()),
    read: read_operation,
    schema: |_| json!({"type": "string", "pattern": "^[A-Za-z]+ +/"}),
};

pub(super) fn operation(json: &Json) -> Option<(Method, &str)> {
    let (word, path) = json.as_str()?.trim_start().split_once(' ')?;
    let named = |method: &&Method| method.as_str().eq_ignore_ascii_case(word);
    Some((*Method::ALL.iter().find(named)?, path.trim_start()))
}

fn read_operation(call: &mut Call, json: &Json, reader: &mut Reader) {
    match operation(json) {
        Some((method, path)) => (call.method, call.path) = (method, path.to_owned()),
        None => reader.expected("a method and a path, such as `GET /widgets/{id}`", json),
    }
}

fn read_deprecated(json: &Json, reader: &mut Reader) -> (bool, Option<String>) {
    match json {
        Json::String(message) => (
            true,
            Some(message.clone()).filter(|it| !it.trim().is_empty()),
        ),
        Json::Null => (false, None),
        other => (read_new(other, reader), None),
    }
}
