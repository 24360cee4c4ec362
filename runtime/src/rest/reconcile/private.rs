//! The engine's private state. It is stored in the clear, so it holds no secret and no hash of
//! one. Its values are shaped like state, in a JSON object with a format version.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value as Json, json};

use super::screen::Withheld;
use super::strays::Sightings;
use super::tree::{object, rewrite};
use crate::rest::code::MAY_BE_OLDER;
use crate::rest::codec::{decode, is_blank_json};
use crate::rest::model::{Kind, Upgrade};
use crate::rest::resolved::{Node, Shape};
use crate::rest::upgrade;
use crate::{Diagnostic, Result, Value};

const FORMAT: u64 = 1;

/// Reads a part that is stored as it is held.
macro_rules! plain {
    ($json:expr) => {
        serde_json::from_value($json.clone()).unwrap_or_default()
    };
}

/// What the engine remembers about one object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Private {
    pub origin: Origin,
    /// Another provider stored the object, and this one has yet to find it.
    pub is_foreign: bool,
    /// Another provider stored it first.
    pub is_taken_over: bool,
    /// The object was made on tfgen's mock.
    pub mock: bool,
    /// What the user had set at the last write: an object in which every other attribute is
    /// null. See [`super::marks`].
    pub marks: Attributes,
    /// What the server says for the attributes that state spells differently.
    pub echoes: Attributes,
    /// For attributes that have drifted, the user's spelling and its echo, so that state can go
    /// back to that spelling when the server does.
    pub spellings: Attributes,
    pub spelling_echoes: Attributes,
    /// Values that address the object where those in state do not.
    pub address: Attributes,
    /// The same for where it may be instead, after a rename that no read has confirmed or ruled out.
    pub other_address: Attributes,
    /// The secrets that have a value, by path, and whether reads return it as it was written.
    pub secrets: BTreeMap<String, bool>,
    /// Attributes and keys in which the server repeats a write-only value, by path. They are never read.
    pub withheld: BTreeSet<String>,
    /// Attributes, by path, of which the user has been told that a secret is left out.
    pub screened: BTreeSet<String>,
    /// The texts that an import left out of arguments, by path, each with its secrets masked.
    pub outlines: BTreeMap<String, String>,
    /// Top-level arguments for which the last write left another value, until a refresh shows that.
    pub ignored: BTreeSet<String>,
    /// The echoes tell an empty value from null.
    pub has_exact_blanks: bool,
    /// What the server gave to arguments that were left unset, by path.
    pub defaults: BTreeMap<String, Json>,
    /// Its create was seen, so no such value is missing.
    pub knows_defaults: bool,
    /// Its lists of distinct elements were written in order, and not as the sets that they once were.
    pub is_in_order: bool,
    pub omissions: Omissions,
    pub strays: Sightings,
    /// The outputs that an update was seen to change, and the arguments that it was for.
    pub followers: BTreeMap<String, BTreeSet<String>>,
    /// What the server has for the create-only arguments that have drifted, by path. State keeps
    /// what they were.
    pub drifted: BTreeMap<String, Json>,
    /// Top-level arguments that have drifted since they were last written, and that calls of their
    /// own may be unable to put back.
    pub edited: BTreeSet<String>,
    /// Top-level arguments that the calls after a create did not get to write. State has them as
    /// planned all the same, until it is next used.
    pub unsent: BTreeSet<String>,
    /// The elements that those calls did add.
    pub partly_sent: Attributes,
    /// Arguments, by path, that were set and that an upgrade then took out of state.
    pub unrecorded: BTreeSet<String>,
    pub fingerprint: Fingerprint,
    /// What the object was called before, by attribute, for children that have yet to follow.
    pub former_names: BTreeMap<String, Vec<String>>,
    /// The status that its list gave when it was made, and that therefore says nothing of an outage.
    pub list_refusal: Option<u16>,
    /// Nothing showed that the object which the create answered with was new.
    pub may_be_older: bool,
}

/// What updates were seen to do with the top-level fields that they leave out, by pointer.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Omissions {
    /// A partial update resets them all the same, but for those that it `kept`.
    pub is_reset: bool,
    pub lost: BTreeSet<String>,
    pub kept: BTreeSet<String>,
    /// Those that changed for another reason, and that a probe then showed it to keep.
    pub merged: BTreeSet<String>,
}

/// What tells an object from another at the same address, as reads showed it.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Fingerprint {
    /// Its ids and its creation time, by field. One that was seen to change by itself is empty.
    pub fields: BTreeMap<String, String>,
    /// Its own key, as the server spelled it.
    pub key: Option<String>,
    /// The endpoint that it was last seen at.
    pub endpoint: Option<String>,
}

pub(super) type Attributes = BTreeMap<String, Value>;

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

impl Private {
    /// For state from another provider, which has been written by nothing that we know.
    pub fn foreign() -> Self {
        Self {
            origin: Origin::Imported,
            is_foreign: true,
            ..Self::default()
        }
    }

    /// Reads private state. Anything unreadable is an error, since guessing could lose an address.
    pub fn load(root: &Node, upgrades: &[Upgrade], bytes: &[u8]) -> Result<Self> {
        let mut stored = match serde_json::from_slice(bytes) {
            Ok(Json::Object(stored)) if stored.contains_key("tfgen") => stored,
            _ => return Ok(Self::foreign()),
        };
        if stored["tfgen"].as_u64() != Some(FORMAT) {
            let detail = format!(
                "This object's private state has format {}, and this provider reads format \
                 {FORMAT}. Use the version of the provider that wrote it, or a later one.",
                stored["tfgen"]
            );
            return Err(Diagnostic::error("The stored state is too new").detail(detail));
        }
        upgrade::private(upgrades, &mut stored);
        Ok(Self::from_stored(root, &stored))
    }

    /// Reads the current format, shaped for the current schema.
    fn from_stored(root: &Node, stored: &Map<String, Json>) -> Self {
        let part = |key| stored.get(key).unwrap_or(&Json::Null);
        let entries = |key| part(key).as_object().into_iter().flatten();
        let attributes = |key| {
            let typed = entries(key).filter_map(|(name, json)| {
                Some((name.clone(), restore(root.child(name)?.shape(), json)))
            });
            typed.collect()
        };
        Self {
            origin: match part("origin").as_str() {
                Some("importing") => Origin::Importing,
                Some("imported") => Origin::Imported,
                _ => Origin::Written,
            },
            is_foreign: *part("foreign") == true,
            is_taken_over: *part("taken_over") == true,
            mock: *part("mock") == true,
            marks: entries("marks")
                .map(|(k, json)| (k.clone(), Value::from_json(json).unwrap_or_default()))
                .collect(),
            echoes: attributes("echoes"),
            spellings: attributes("spellings"),
            spelling_echoes: attributes("spelling_echoes"),
            address: attributes("address"),
            other_address: attributes("other_address"),
            secrets: plain!(part("secrets")),
            withheld: plain!(part("withheld")),
            screened: plain!(part("screened")),
            outlines: plain!(part("outlines")),
            ignored: plain!(part("ignored")),
            has_exact_blanks: *part("exact_blanks") == true,
            defaults: plain!(part("defaults")),
            knows_defaults: *part("all_defaults") == true,
            is_in_order: *part("in_order") == true,
            omissions: Omissions::from_json(part("omissions")),
            strays: plain!(part("strays")),
            followers: plain!(part("followers")),
            drifted: plain!(part("drifted")),
            edited: plain!(part("edited")),
            unsent: plain!(part("unsent")),
            partly_sent: attributes("partly_sent"),
            unrecorded: plain!(part(upgrade::UNRECORDED)),
            fingerprint: Fingerprint::from_json(part("fingerprint")),
            former_names: plain!(part("former_names")),
            list_refusal: part("list_refusal")
                .as_u64()
                .and_then(|it| it.try_into().ok()),
            may_be_older: *part(MAY_BE_OLDER) == true,
        }
    }

    /// It is shaped for the schema that follows the `upgrades`.
    pub fn save(&self, upgrades: &[Upgrade]) -> Vec<u8> {
        let attributes = |values: &Attributes| {
            Json::from_iter(values.iter().map(|(name, it)| (name, sparse(it))))
        };
        let origin = match self.origin {
            Origin::Written => "",
            Origin::Importing => "importing",
            Origin::Imported => "imported",
        };
        let parts = [
            ("address", attributes(&self.address)),
            ("all_defaults", json!(self.knows_defaults)),
            ("defaults", json!(self.defaults)),
            ("drifted", json!(self.drifted)),
            ("echoes", attributes(&self.echoes)),
            ("edited", json!(self.edited)),
            ("exact_blanks", json!(self.has_exact_blanks)),
            ("followers", json!(self.followers)),
            ("fingerprint", self.fingerprint.to_json()),
            ("foreign", json!(self.is_foreign)),
            ("former_names", json!(self.former_names)),
            ("ignored", json!(self.ignored)),
            ("in_order", json!(self.is_in_order)),
            ("list_refusal", json!(self.list_refusal)),
            ("marks", attributes(&self.marks)),
            (MAY_BE_OLDER, json!(self.may_be_older)),
            ("mock", json!(self.mock)),
            ("omissions", self.omissions.to_json()),
            ("origin", json!(origin)),
            ("other_address", attributes(&self.other_address)),
            ("outlines", json!(self.outlines)),
            ("partly_sent", attributes(&self.partly_sent)),
            ("screened", json!(self.screened)),
            ("secrets", json!(self.secrets)),
            ("spelling_echoes", attributes(&self.spelling_echoes)),
            ("spellings", attributes(&self.spellings)),
            ("strays", json!(self.strays)),
            ("taken_over", json!(self.is_taken_over)),
            ("tfgen", json!(FORMAT)),
            (upgrade::UNRECORDED, json!(self.unrecorded)),
            ("unsent", json!(self.unsent)),
            (upgrade::VERSION, json!(upgrades.len())),
            ("withheld", json!(self.withheld)),
        ];
        without_blanks(parts).to_string().into_bytes()
    }

    /// Notes what a read was stripped of, and returns what the user has yet to be told.
    pub(super) fn note_withheld(&mut self, found: Withheld) -> Vec<String> {
        self.withheld.extend(found.repeating);
        let new = found
            .all
            .into_iter()
            .filter(|it| self.screened.insert(it.clone()));
        new.collect()
    }

    /// `read`, without the attributes that repeat a secret.
    pub fn without_withheld(&self, root: &Node, read: Value) -> Value {
        if self.withheld.is_empty() {
            return read;
        }
        let mut withhold = |node: &Node, value: &Value| match (&node.model.kind, value) {
            _ if self.withheld.contains(&node.path) => Some(Value::Null),
            (Kind::Map(_), Value::Map(entries)) if !node.shape().is_nested() => {
                let is_kept = |key| !self.withheld.contains(&format!("{}.{key}", node.path));
                Some(Value::object(
                    entries.iter().filter(|(key, _)| is_kept(*key)),
                ))
            }
            _ => None,
        };
        rewrite(root.shape(), &read, &mut withhold)
    }

    /// Whether reads show this secret as it is.
    pub(super) fn returns_as_written(&self, node: &Node) -> bool {
        self.secrets.get(node.stem_path()) == Some(&true)
    }
}

impl Omissions {
    fn from_json(json: &Json) -> Self {
        Self {
            is_reset: json["reset"] == true,
            lost: plain!(json["lost"]),
            kept: plain!(json["kept"]),
            merged: plain!(json["merged"]),
        }
    }

    fn to_json(&self) -> Json {
        without_blanks([
            ("kept", json!(self.kept)),
            ("lost", json!(self.lost)),
            ("merged", json!(self.merged)),
            ("reset", json!(self.is_reset)),
        ])
    }
}

impl Fingerprint {
    fn from_json(json: &Json) -> Self {
        let text = |json: &Json| json.as_str().map(str::to_owned);
        let fields = json["fields"].as_object().into_iter().flatten();
        Self {
            fields: (fields.filter_map(|(field, it)| Some((field.clone(), text(it)?)))).collect(),
            key: text(&json["key"]),
            endpoint: text(&json["endpoint"]),
        }
    }

    fn to_json(&self) -> Json {
        let parts = [
            ("endpoint", json!(self.endpoint)),
            ("fields", json!(self.fields)),
            ("key", json!(self.key)),
        ];
        without_blanks(parts)
    }
}

/// An object of the parts that say something.
fn without_blanks<const N: usize>(parts: [(&str, Json); N]) -> Json {
    (parts.into_iter().filter(|(_, json)| !is_blank_json(json))).collect()
}

/// JSON without null attributes. A free-form value is kept whole.
pub(crate) fn sparse(value: &Value) -> Json {
    match value {
        Value::List(elements) => elements.iter().map(sparse).collect(),
        Value::Map(entries) => {
            let set = entries.iter().filter(|(_, value)| **value != Value::Null);
            set.map(|(name, value)| (name, sparse(value))).collect()
        }
        other => other.to_json(),
    }
}

pub(super) fn restore(shape: Shape<'_>, json: &Json) -> Value {
    let element = |json| restore(shape.element(), json);
    match (shape.kind, json) {
        (_, Json::Null) => Value::Null,
        (Kind::Object, _) => object(shape, |child| restore(child.shape(), &json[child.name()])),
        (Kind::List(_) | Kind::Set(_), Json::Array(elements)) => {
            Value::List(elements.iter().map(element).collect())
        }
        (Kind::Map(_), Json::Object(entries)) => {
            Value::object(entries.iter().map(|(key, json)| (key, element(json))))
        }
        (Kind::Json, Json::String(text)) => Value::String(text.clone()),
        _ => decode(shape, json),
    }
}
