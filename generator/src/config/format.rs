//! How a value is written in `tfgen.yaml`, read from it, and described to editors.
//!
//! Reading changes a value in place, so one reader serves a whole model and overrides alike. It
//! carries on past a mistake, so that one run reports them all.

use std::collections::BTreeMap;

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::model::{Encoding, Grant, KeyPlace, Kind, Method, Poll, Role, Style};

use super::reader::Reader;
use crate::text::text_of;

pub(super) trait Format {
    /// Whether null is a value of it, rather than a way to reset it.
    const TAKES_NULL: bool = false;

    fn write(&self) -> Json;
    fn read(&mut self, json: &Json, reader: &mut Reader);
    fn schema(definitions: &mut Definitions) -> Json;
}

/// A value as `tfgen.yaml` has it.
pub trait Written {
    fn written(&self) -> Json;
}

impl<T: Format> Written for T {
    fn written(&self) -> Json {
        self.write()
    }
}

/// The named parts of the JSON Schema.
pub(super) type Definitions = Map<String, Json>;

/// A new value, read from `json`.
pub(super) fn read_new<T: Format + Default>(json: &Json, reader: &mut Reader) -> T {
    let mut value = T::default();
    value.read(json, reader);
    value
}

macro_rules! scalars {
    ($($type:ty: $what:literal, $schema:tt, $parse:expr;)*) => {$(
        impl Format for $type {
            fn write(&self) -> Json {
                json!(self)
            }

            fn read(&mut self, json: &Json, reader: &mut Reader) {
                match $parse(json) {
                    Some(value) => *self = value,
                    None => reader.expected($what, json),
                }
            }

            fn schema(_: &mut Definitions) -> Json {
                json!($schema)
            }
        }
    )*};
}

scalars! {
    bool: "`true` or `false`", {"type": "boolean"}, Json::as_bool;
    // People leave numbers and booleans unquoted where text is meant: `per_page: 100`.
    String: "text", {"type": ["string", "number", "boolean"]}, text_of;
    f64: "a number", {"type": "number"}, Json::as_f64;
    u64: "a whole number", {"type": "integer", "minimum": 0}, Json::as_u64;
    u32: "a whole number", {"type": "integer", "minimum": 0}, whole;
    u16: "an HTTP status", {"type": "integer", "minimum": 100, "maximum": 599}, status;
}

fn whole<T: TryFrom<u64>>(json: &Json) -> Option<T> {
    json.as_u64()?.try_into().ok()
}

fn status(json: &Json) -> Option<u16> {
    whole(json).filter(|status| (100..600).contains(status))
}

impl Format for Json {
    const TAKES_NULL: bool = true;

    fn write(&self) -> Json {
        self.clone()
    }

    fn read(&mut self, json: &Json, _: &mut Reader) {
        self.clone_from(json);
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({})
    }
}

impl Format for Kind {
    fn write(&self) -> Json {
        self.to_string().into()
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        match json.as_str().map(str::parse::<Self>) {
            Some(Ok(kind)) => *self = kind,
            Some(Err(error)) => reader.complain("wrong-value", &error.to_string(), ""),
            None => reader.expected("a type, such as `string` or `list(object)`", json),
        }
    }

    fn schema(_: &mut Definitions) -> Json {
        let pattern = r"^((list|set|map)\()*(string|integer|number|bool|any|json|object)\)*$";
        json!({"type": "string", "pattern": pattern})
    }
}

/// A change of type.
impl Format for (Kind, Kind) {
    fn write(&self) -> Json {
        format!("{} to {}", self.0, self.1).into()
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        match json.as_str().and_then(|text| text.split_once(" to ")) {
            Some((from, to)) => {
                *self = (read_new(&from.into(), reader), read_new(&to.into(), reader))
            }
            None => reader.expected("two types, as in `string to integer`", json),
        }
    }

    fn schema(_: &mut Definitions) -> Json {
        json!({"type": "string", "pattern": " to "})
    }
}

macro_rules! words {
    ($($type:ident { $($variant:ident $word:literal),* })*) => {$(
        impl Format for $type {
            fn write(&self) -> Json {
                match self {
                    $(Self::$variant => $word.into(),)*
                }
            }

            fn read(&mut self, json: &Json, reader: &mut Reader) {
                match json.as_str() {
                    $(Some($word) => *self = Self::$variant,)*
                    _ => reader.expected_one_of(&[$($word),*], json),
                }
            }

            fn schema(_: &mut Definitions) -> Json {
                json!({"enum": [$($word),*]})
            }
        }
    )*};
}

words! {
    Encoding {
        Json "json", MergePatch "merge_patch", JsonPatch "json_patch", Form "form",
        DeepForm "deep_form", Multipart "multipart", Bare "bare", Bytes "bytes", Empty "empty"
    }
    Method { Get "GET", Head "HEAD", Post "POST", Put "PUT", Patch "PATCH", Delete "DELETE" }
    KeyPlace { Header "header", Query "query", Cookie "cookie" }
    Role {
        Id "id", Name "name", CreatedAt "created_at", Status "status", Revision "revision",
        None "none"
    }
    Style {
        Simple "simple", SimpleExploded "simple_exploded", Label "label",
        LabelExploded "label_exploded", Matrix "matrix", MatrixExploded "matrix_exploded",
        Form "form", FormExploded "form_exploded", SpaceDelimited "space_delimited",
        PipeDelimited "pipe_delimited", TabDelimited "tab_delimited", DeepObject "deep_object",
        Json "json"
    }
    Grant { ClientCredentials "client_credentials", Password "password" }
}

impl<T: Format + Default> Format for Option<T> {
    const TAKES_NULL: bool = T::TAKES_NULL;

    fn write(&self) -> Json {
        self.as_ref().map_or(Json::Null, T::write)
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        self.get_or_insert_default().read(json, reader);
    }

    fn schema(definitions: &mut Definitions) -> Json {
        T::schema(definitions)
    }
}

impl Format for Box<Poll> {
    fn write(&self) -> Json {
        Poll::write(self)
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        Poll::read(self, json, reader);
    }

    fn schema(definitions: &mut Definitions) -> Json {
        Poll::schema(definitions)
    }
}

/// A list replaces the one before it. One element may stand for a list of one.
impl<T: Format + Default> Format for Vec<T> {
    fn write(&self) -> Json {
        self.iter().map(T::write).collect()
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        *self = match json {
            Json::Array(elements) => elements
                .iter()
                .enumerate()
                .map(|(index, it)| reader.at(&index.to_string(), |reader| read_new(it, reader)))
                .collect(),
            one => vec![read_new(one, reader)],
        };
    }

    fn schema(definitions: &mut Definitions) -> Json {
        let element = T::schema(definitions);
        json!({"anyOf": [{"type": "array", "items": element}, element]})
    }
}

/// A plain mapping replaces the one before it.
impl<T: Format + Default> Format for BTreeMap<String, T> {
    fn write(&self) -> Json {
        self.iter()
            .map(|(key, it)| (key.clone(), it.write()))
            .collect()
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        let entries = reader.mapping(json).into_iter().flatten();
        *self = entries
            .map(|(key, it)| (key.clone(), reader.at(key, |reader| read_new(it, reader))))
            .collect();
    }

    fn schema(definitions: &mut Definitions) -> Json {
        json!({"type": "object", "additionalProperties": T::schema(definitions)})
    }
}
