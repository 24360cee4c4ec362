//! The engine's private state. It is stored in the clear, so it holds no secret and no hash of
//! one. Its values are shaped like state, in a JSON object with a format version.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};

use super::compare::equivalent;
use super::conceal::comparable;
use super::{object, rewrite};
use crate::rest::codec::{decode, is_blank_json};
use crate::rest::model::{Kind, Upgrade};
use crate::rest::resolved::{Form, Node, Shape};
use crate::rest::upgrade;
use crate::value::Value;

const FORMAT: u64 = 1;

/// What the engine remembers about one object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Memory {
    pub origin: Origin,
    /// The object was made on tfgen's mock.
    pub mock: bool,
    /// What the user had set at the last write: an object in which every other attribute is
    /// null. See [`marks`].
    pub marks: Attributes,
    /// What the server says for the attributes that state spells differently.
    pub echoes: Attributes,
    /// For attributes that have drifted, the user's spelling and its echo, so that state can go
    /// back to that spelling when the server does.
    pub spellings: Attributes,
    pub spelling_echoes: Attributes,
    /// Values that address the object where those in state do not.
    pub address: Attributes,
    /// The secrets that have a value, by path, and whether reads return it as it was written.
    pub secrets: BTreeMap<String, bool>,
    /// Attributes in which the server repeats a secret, by path. They are never read.
    pub withheld: BTreeSet<String>,
    /// Top-level attributes whose last write seemed to have no effect.
    pub ignored: BTreeSet<String>,
}

type Attributes = BTreeMap<String, Value>;

/// How the object came into state.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Origin {
    /// This provider has written it.
    #[default]
    Written,
    /// It is being imported, and has not been read yet.
    Importing,
    /// It was imported, and never written since.
    Imported,
}

impl Memory {
    /// Of an object whose import has begun, and that has not been read yet.
    pub fn importing() -> Self {
        Self {
            origin: Origin::Importing,
            ..Self::default()
        }
    }

    /// Reads private state. Anything unreadable is an error, since guessing could lose an address.
    pub fn load(root: &Node, upgrades: &[Upgrade], bytes: &[u8]) -> Result<Self, String> {
        let mut stored = match serde_json::from_slice(bytes) {
            Ok(Json::Object(stored)) if stored.contains_key("tfgen") => stored,
            // State from another provider has been written by nothing that we know.
            _ => {
                return Ok(Self {
                    origin: Origin::Imported,
                    ..Self::default()
                });
            }
        };
        if stored["tfgen"].as_u64() != Some(FORMAT) {
            return Err(format!(
                "This object's private state has format {}, and this provider reads format \
                 {FORMAT}. Use the version of the provider that wrote it, or a later one.",
                stored["tfgen"]
            ));
        }
        upgrade::private(upgrades, &mut stored);
        Ok(Self::from_stored(root, &stored))
    }

    /// Reads the current format, shaped for the current schema.
    fn from_stored(root: &Node, stored: &Map<String, Json>) -> Self {
        let entries = |key| {
            stored
                .get(key)
                .and_then(Json::as_object)
                .into_iter()
                .flatten()
        };
        let attributes = |key| {
            let typed = entries(key).filter_map(|(name, json)| {
                Some((name.clone(), restore(root.child(name)?.shape(), json)))
            });
            typed.collect()
        };
        let names = |key| {
            let names = stored
                .get(key)
                .and_then(Json::as_array)
                .into_iter()
                .flatten();
            names
                .filter_map(|name| Some(name.as_str()?.to_owned()))
                .collect()
        };
        Self {
            origin: match stored.get("origin").and_then(Json::as_str) {
                Some("importing") => Origin::Importing,
                Some("imported") => Origin::Imported,
                _ => Origin::Written,
            },
            mock: stored.get("mock") == Some(&Json::Bool(true)),
            marks: entries("marks")
                .map(|(k, json)| (k.clone(), Value::from_json(json).unwrap_or_default()))
                .collect(),
            echoes: attributes("echoes"),
            spellings: attributes("spellings"),
            spelling_echoes: attributes("spelling_echoes"),
            address: attributes("address"),
            secrets: entries("secrets")
                .map(|(path, json)| (path.clone(), *json == true))
                .collect(),
            withheld: names("withheld"),
            ignored: names("ignored"),
        }
    }

    /// `version` is that of the resource's schema.
    pub fn save(&self, version: u32) -> Vec<u8> {
        let attributes = |values: &Attributes| {
            Json::Object(
                values
                    .iter()
                    .map(|(name, value)| (name.clone(), sparse(value)))
                    .collect(),
            )
        };
        let origin = match self.origin {
            Origin::Written => "",
            Origin::Importing => "importing",
            Origin::Imported => "imported",
        };
        let parts = [
            ("address", attributes(&self.address)),
            ("echoes", attributes(&self.echoes)),
            ("ignored", json!(self.ignored)),
            ("marks", attributes(&self.marks)),
            ("mock", json!(self.mock)),
            ("origin", json!(origin)),
            ("secrets", json!(self.secrets)),
            ("spelling_echoes", attributes(&self.spelling_echoes)),
            ("spellings", attributes(&self.spellings)),
            ("tfgen", json!(FORMAT)),
            (upgrade::VERSION, json!(version)),
            ("withheld", json!(self.withheld)),
        ];
        let used = parts.into_iter().filter(|(_, json)| !is_blank_json(json));
        let stored: Map<_, _> = used.map(|(key, json)| (key.to_owned(), json)).collect();
        Json::Object(stored).to_string().into_bytes()
    }

    /// What the server last said, given what `state` holds.
    pub(super) fn echo(&self, root: &Node, state: &Value) -> Value {
        let mut echo = comparable(root.shape(), state);
        for (name, value) in &self.echoes {
            echo.set(name, value.clone());
        }
        echo
    }

    /// Keeps of `echo` what `state` does not imply.
    pub(super) fn keep_echo(&mut self, root: &Node, state: &Value, echo: &Value) {
        let state = comparable(root.shape(), state);
        let echo = comparable(root.shape(), echo);
        let differing = root.children.iter().filter(|child| {
            let name = child.name();
            !equivalent(child.shape(), state.get(name), echo.get(name))
        });
        let entry = |child: &Node| (child.name().to_owned(), echo.get(child.name()).clone());
        self.echoes = differing.map(entry).collect();
    }

    /// `read`, without the attributes that repeat a secret.
    pub fn screen(&self, root: &Node, read: Value) -> Value {
        if self.withheld.is_empty() {
            return read;
        }
        let mut withhold =
            |node: &Node, _: &_| self.withheld.contains(&node.path).then_some(Value::Null);
        rewrite(root.shape(), &read, &mut withhold)
    }

    /// Whether reads show this secret as it is.
    pub(super) fn is_faithful(&self, node: &Node) -> bool {
        self.secrets.get(node.stem_path()) == Some(&true)
    }
}

/// Records which attributes `config` sets: `true` stands for each. Only in lists does a plain
/// scalar or an empty collection keep its value, by which its element is recognised later.
pub(super) fn marks(shape: Shape<'_>, config: &Value, in_list: bool) -> Value {
    let in_list = in_list && !shape.node.in_secret;
    let element = |value, in_list| marks(shape.element(), value, in_list);
    match (shape.kind, config) {
        (_, Value::Null) => Value::Null,
        _ if shape.node.is_secret() && !shape.is_nested() => Value::Bool(true),
        (Kind::Object, _) => object(shape, |child| match child.form {
            Form::Plain => {
                let in_list = in_list && child.is_readable();
                marks(child.shape(), config.get(child.name()), in_list)
            }
            _ => Value::Null,
        }),
        (kind, _) if kind.is_scalar() && in_list => config.clone(),
        (_, Value::List(values)) if in_list && values.is_empty() => config.clone(),
        (_, Value::Map(values)) if in_list && values.is_empty() => config.clone(),
        _ if !shape.is_nested() => Value::Bool(true),
        (_, Value::List(values)) => Value::List(values.iter().map(|v| element(v, true)).collect()),
        (_, Value::Map(values)) => Value::Map(
            values
                .iter()
                .map(|(k, v)| (k.clone(), element(v, false)))
                .collect(),
        ),
        _ => Value::Bool(true),
    }
}

/// JSON without null attributes. A free-form value is kept whole.
fn sparse(value: &Value) -> Json {
    match value {
        Value::List(elements) => elements.iter().map(sparse).collect(),
        Value::Map(entries) => {
            let set = entries.iter().filter(|(_, value)| **value != Value::Null);
            Json::Object(
                set.map(|(name, value)| (name.clone(), sparse(value)))
                    .collect(),
            )
        }
        other => other.to_json(),
    }
}

fn restore(shape: Shape<'_>, json: &Json) -> Value {
    let element = |json| restore(shape.element(), json);
    match (shape.kind, json) {
        (_, Json::Null) => Value::Null,
        (Kind::Object, _) => object(shape, |child| restore(child.shape(), &json[child.name()])),
        (Kind::List(_) | Kind::Set(_), Json::Array(elements)) => {
            Value::List(elements.iter().map(element).collect())
        }
        (Kind::Map(_), Json::Object(entries)) => Value::Map(
            entries
                .iter()
                .map(|(key, json)| (key.clone(), element(json)))
                .collect(),
        ),
        (Kind::Json, Json::String(text)) => Value::String(text.clone()),
        _ => decode(shape, json),
    }
}
