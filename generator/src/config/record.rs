//! Mappings with fixed keys. One table of [`Key`]s gives a record's reader, writer and schema.

use serde_json::{Map, Value as Json, json};

use super::format::{Definitions, Format};
use super::hint::suggest;
use super::reader::Reader;

/// The keys that stand for a record's fields. A field may have several, or none.
pub(super) trait Fields: Sized + 'static {
    const KEYS: &[&[Key<Self>]];
}

pub(super) trait Record: Fields + Default + PartialEq {
    /// Its name in the JSON Schema and the reference page.
    const NAME: &str;
    /// Further keys, which steer reading.
    const DIRECTIVES: &[Key<Self>] = &[];
    /// The keys that it needs when there is nothing to override.
    const REQUIRED: &[&str] = &[];
    /// The key whose value alone may stand for the whole record.
    const SHORTHAND: Option<&str> = None;

    /// Prepares for the keys in `map`, before any of them is read.
    fn prepare(&mut self, _map: &Map<String, Json>, _reader: &mut Reader) {}

    /// Draws the consequences of the keys in `map`, once all of them are read.
    fn finish(&mut self, _map: &Map<String, Json>) {}

    fn keys() -> impl Iterator<Item = &'static Key<Self>> {
        Self::KEYS.iter().copied().flatten().chain(Self::DIRECTIVES)
    }
}

pub(super) struct Key<T> {
    pub name: &'static str,
    pub meaning: &'static str,
    /// Gives nothing where the key can be left out.
    pub write: fn(&T) -> Option<Json>,
    pub read: fn(&mut T, &Json, &mut Reader),
    pub schema: fn(&mut Definitions) -> Json,
}

impl<T> Key<T> {
    /// A key that steers reading, and so is no part of the model.
    pub const fn directive(
        name: &'static str,
        meaning: &'static str,
        schema: fn(&mut Definitions) -> Json,
    ) -> Self {
        Self {
            name,
            meaning,
            write: |_| None,
            read: |_, _, _| {},
            schema,
        }
    }
}

/// The key for the field of the same name.
macro_rules! key {
    ($field:ident, $meaning:expr) => {
        $crate::config::record::Key {
            name: stringify!($field),
            meaning: $meaning,
            write: |it| $crate::config::record::write_field(&it.$field),
            read: |it, json, reader| {
                $crate::config::record::read_field(&mut it.$field, json, reader);
            },
            schema: |all| $crate::config::record::field_schema(|it: &Self| &it.$field, all),
        }
    };
}
pub(super) use key;

pub(super) fn write_field<T: Format + Default + PartialEq>(value: &T) -> Option<Json> {
    (*value != T::default()).then(|| value.write())
}

/// Null resets a field.
pub(super) fn read_field<T: Format + Default>(value: &mut T, json: &Json, reader: &mut Reader) {
    if json.is_null() && !T::TAKES_NULL {
        *value = T::default();
    } else {
        value.read(json, reader);
    }
}

pub(super) fn field_schema<R, T: Format>(_: fn(&R) -> &T, definitions: &mut Definitions) -> Json {
    match T::schema(definitions) {
        any if T::TAKES_NULL => any,
        schema => json!({"anyOf": [schema, {"type": "null"}]}),
    }
}

impl<T: Record> Format for T {
    fn write(&self) -> Json {
        let written = |key: &Key<T>| Some((key.name.to_owned(), (key.write)(self)?));
        let map: Map<_, _> = T::keys().filter_map(written).collect();
        match T::SHORTHAND.and_then(|key| map.get(key)) {
            Some(alone) if map.len() == 1 => alone.clone(),
            _ => map.into(),
        }
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        if let (Some(key), Json::String(_)) = (T::SHORTHAND, json) {
            return self.read(&json!({key: json}), reader);
        }
        let Some(map) = reader.mapping(json) else {
            return;
        };
        let is_new = *self == T::default();
        let known = reader.errors.len();
        for name in map.keys() {
            if !T::keys().any(|key| key.name == name) {
                let (message, hint) = (format!("unknown key `{name}`"), key_hint::<T>(name));
                reader.complain_at("unknown-key", name, &message, &hint);
            }
        }
        // A misspelt key explains a missing one.
        if is_new && reader.errors.len() == known {
            for name in T::REQUIRED {
                if map.get(*name).is_none_or(Json::is_null) {
                    reader.missing(name);
                }
            }
        }
        self.prepare(map, reader);
        for key in T::keys() {
            if let Some(json) = map.get(key.name) {
                reader.at(key.name, |reader| (key.read)(self, json, reader));
            }
        }
        self.finish(map);
    }

    fn schema(definitions: &mut Definitions) -> Json {
        if !definitions.contains_key(T::NAME) {
            // The entry stands in while the keys are described, since records nest in themselves.
            definitions.insert(T::NAME.into(), Json::Null);
            let describe = |key: &Key<T>| {
                let mut schema = (key.schema)(definitions);
                schema["description"] = key.meaning.trim().into();
                (key.name.to_owned(), schema)
            };
            let properties: Map<_, _> = T::keys().map(describe).collect();
            let kinds = match T::SHORTHAND {
                Some(_) => json!(["object", "string"]),
                None => json!("object"),
            };
            definitions[T::NAME] =
                json!({"type": kinds, "additionalProperties": false, "properties": properties});
        }
        json!({"$ref": format!("#/$defs/{}", T::NAME)})
    }
}

/// What to write instead of a key that `T` does not have.
fn key_hint<T: Record>(unknown: &str) -> String {
    let names: Vec<_> = T::keys().map(|key| key.name).collect();
    if unknown == "optional" && names.contains(&"required") {
        return "an attribute is optional unless it is `required` or `computed`; set that key to \
                `false`"
            .into();
    }
    match suggest(unknown, names.iter().copied()) {
        hint if hint.is_empty() => format!("the keys here are `{}`", names.join("`, `")),
        hint => hint,
    }
}
