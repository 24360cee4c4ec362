//! Reads an answer into a value. Descriptions are often untrue, so nothing here fails: what
//! cannot be made to fit its type reads as null.

use std::collections::{BTreeMap, HashSet};

use serde_json::Value as Json;

use super::{canonical, is_blank_json, mixed, scalar_text};
use crate::rest::model::{Encoding, Kind, Role};
use crate::rest::resolved::{Call, Field, Node, Shape};
use crate::rest::vocabulary::{ENVELOPES, REFERENCE_KEYS};
use crate::value::Value;

/// A body, and the place in it where an object's fields lie.
#[derive(Debug)]
pub(crate) struct Payload<'a> {
    body: &'a Json,
    base: Field,
}

impl<'a> Payload<'a> {
    /// The whole of `body`.
    fn whole(body: &'a Json) -> Self {
        let base = Field::default();
        Self { body, base }
    }

    /// Looks at `unwrap` first. If the object does not seem to be there, it tries the whole body
    /// and one envelope deeper, and takes the place that has the most of `root`'s fields.
    pub fn find(root: &Node, body: &'a Json, unwrap: &Field) -> Self {
        let declared = Self {
            body,
            base: unwrap.clone(),
        };
        // An object inside this one, such as its owner, must never lend it an id.
        if declared.has_id(root) {
            return declared;
        }
        let mut most = declared.fields_present(root);
        let envelopes = declared.envelopes(root);
        let mut best = declared;
        for base in [Field::default()].into_iter().chain(envelopes) {
            let other = Self { body, base };
            let present = other.fields_present(root);
            if present > most {
                best = other;
                most = present;
            }
        }
        best
    }

    fn has_id(&self, root: &Node) -> bool {
        let keys = root.children_where(|node| node.identity || node.has_role(Role::Id));
        let mut found = keys.filter_map(|node| self.get(node.answer()?));
        found.any(|json| scalar_text(json).is_some())
    }

    /// The objects in this one that could be envelopes: those with a usual name or, if it has none
    /// of `root`'s fields itself, all, and any that is alone in a list.
    fn envelopes(&self, root: &Node) -> Vec<Field> {
        let Some(Json::Object(entries)) = self.json() else {
            return Vec::new();
        };
        let has_no_fields = self.fields_present(root) == 0;
        let is_envelope = |key: &&String| {
            let inner = &entries[*key];
            let mut fields = root.children.iter().filter_map(|child| child.answer());
            let is_attribute = fields.any(|field| field.keys().first() == Some(*key));
            // An attribute called `data` can lie in an envelope of the same name.
            let is_usual = ENVELOPES.contains(key) && (!is_attribute || inner.get(key).is_some());
            let is_list_of_one = inner[0].is_object() && inner.get(1).is_none();
            (inner.is_object() && is_usual)
                || ((inner.is_object() || is_list_of_one) && has_no_fields)
        };
        let mut keys: Vec<_> = entries.keys().filter(is_envelope).collect();
        keys.sort();
        let inside = |key: &String| {
            let first = entries[key].is_array().then(|| "0".to_owned());
            Field::of_keys([key.clone()].into_iter().chain(first).collect()).under(&self.base)
        };
        keys.into_iter().map(inside).collect()
    }

    /// The payload itself.
    pub fn json(&self) -> Option<&'a Json> {
        self.base.get(self.body)
    }

    /// Where `field` lies in the whole body.
    pub fn place_of(&self, field: &Field) -> Field {
        field.under(&self.base)
    }

    pub fn get(&self, field: &Field) -> Option<&'a Json> {
        if field.climbs() {
            field.under(&self.base).get(self.body)
        } else {
            field.get(self.json()?)
        }
    }

    /// The object that it holds.
    pub fn decode(&self, root: &Node) -> Value {
        let variants = self.json().map(|json| choose_variants(root, json));
        let variants = variants.unwrap_or_default();
        let attributes = root.children.iter().map(|child| {
            let chosen = !child.model.variant || variants.iter().any(|it| it.path == child.path);
            let found = if chosen { self.attribute(child) } else { None };
            (child.name().to_owned(), found.unwrap_or(Value::Null))
        });
        Value::object(attributes)
    }

    fn attribute(&self, node: &Node) -> Option<Value> {
        let field = node.answer()?;
        let json = self.get(field)?;
        let spread = field.spread(json);
        Some(decode(node.shape(), spread.as_ref().unwrap_or(json)))
    }

    /// How many of `root`'s attributes it has a value for.
    pub fn fields_present(&self, root: &Node) -> usize {
        let present = |child: &Node| match child.answer() {
            Some(_) if child.model.variant => self.fields_present(child),
            Some(field) => usize::from(self.get(field).is_some_and(|json| !json.is_null())),
            None => 0,
        };
        root.children.iter().map(present).sum()
    }
}

/// The object in the answer to `call`; null if the answer says nothing about it.
pub(crate) fn decode_answer(root: &Node, call: &Call, payload: &Payload<'_>) -> Value {
    if call.model.encoding == Encoding::Bare {
        let mut values = root.children_where(|child| child.answer().is_some() && !child.identity);
        let json = call.unwrap.get(payload.body).filter(|json| !json.is_null());
        let Some((node, json)) = values.next().zip(json) else {
            return Value::Null;
        };
        // A key that the server chooses lies inside a free-form object.
        let keys = root.children_where(|child| child.identity && child.is_output());
        let keys = keys.filter_map(|key| Some((key, key.answer()?.get(json)?)));
        let all = keys.chain([(node, json)]);
        return Value::object(all.map(|(node, json)| (node.name(), decode(node.shape(), json))));
    }
    match payload.json() {
        Some(Json::Array(elements)) if elements.len() == 1 => object(root, &elements[0]),
        // An empty object is one whose every value is blank and left out.
        Some(Json::Object(_)) => payload.decode(root),
        _ => Value::Null,
    }
}

/// Reads `json` as a value of `shape`.
pub(crate) fn decode(shape: Shape<'_>, json: &Json) -> Value {
    if json.is_null() {
        return Value::Null;
    }
    match shape.kind {
        Kind::String => string(json),
        Kind::Integer | Kind::Number => number(json),
        Kind::Bool => flag(json),
        Kind::Any => Value::dynamic_from_json(json).unwrap_or_default(),
        Kind::Json => Value::String(mixed::spelling(shape.node, json)),
        Kind::Object => object(shape.node, json),
        Kind::List(_) => Value::List(elements(shape, json)),
        Kind::Set(_) => {
            let mut seen = HashSet::new();
            let mut elements = elements(shape, json);
            elements.retain(|element| seen.insert(element.to_json().to_string()));
            Value::List(elements)
        }
        Kind::Map(_) => match json {
            Json::Object(entries) => {
                let entry = |(key, json)| (key, decode(shape.element(), json));
                Value::object(entries.iter().map(entry))
            }
            _ if is_blank_json(json) => Value::Map(BTreeMap::new()),
            _ => Value::Null,
        },
    }
}

/// The scalar that `json` is, refers to or is a list of.
fn scalar(json: &Json) -> Option<String> {
    match json {
        Json::Object(entries) => REFERENCE_KEYS
            .iter()
            .find_map(|key| scalar_text(entries.get(key)?)),
        Json::Array(elements) if elements.len() == 1 => scalar_text(&elements[0]),
        _ => scalar_text(json),
    }
}

fn string(json: &Json) -> Value {
    match scalar(json) {
        Some(text) => Value::String(text),
        None if is_blank_json(json) => Value::Null,
        None => Value::String(canonical(json)),
    }
}

fn number(json: &Json) -> Value {
    let text = scalar(json).unwrap_or_default();
    // The parser would also take `1.`, which is no number in JSON.
    match text.trim().parse() {
        Ok(number) if text.trim().ends_with(|c: char| c.is_ascii_digit()) => Value::Number(number),
        _ => Value::Null,
    }
}

fn flag(json: &Json) -> Value {
    match scalar(json).unwrap_or_default().to_lowercase().as_str() {
        "true" | "1" | "yes" | "on" => Value::Bool(true),
        "false" | "0" | "no" | "off" => Value::Bool(false),
        _ => Value::Null,
    }
}

fn elements(shape: Shape<'_>, json: &Json) -> Vec<Value> {
    let element = |json| decode(shape.element(), json);
    let mut elements: Vec<_> = match json {
        Json::Array(elements) => elements.iter().map(element).collect(),
        _ if is_blank_json(json) => Vec::new(),
        Json::Object(entries) => match entries.get("data").or(entries.get("items")) {
            Some(Json::Array(page)) => page.iter().map(element).collect(),
            _ => vec![element(json)],
        },
        _ => vec![element(json)],
    };
    // A client cannot plan around a null in the place of nested attributes.
    elements.retain(|element| !shape.is_nested() || !element.is_null());
    elements
}

fn object(node: &Node, json: &Json) -> Value {
    match json {
        Json::Object(_) => {}
        _ if choose_variant(node, json).is_some() => {}
        Json::Array(elements) if elements.len() == 1 && elements[0].is_object() => {
            return object(node, &elements[0]);
        }
        // Written as an object, and read as its id.
        Json::String(_) | Json::Number(_) if !is_blank_json(json) => {
            let Some(id) = node.with_role(Role::Id).into_iter().next() else {
                return Value::Null;
            };
            let mut whole = Json::Null;
            id.read.set(&mut whole, json.clone());
            return object(node, &whole);
        }
        _ => return Value::Null,
    }
    Payload::whole(json).decode(node)
}

/// The alternative that fits `json` best, and each that combines with it and shows more of `json`.
fn choose_variants<'a>(parent: &'a Node, json: &Json) -> Vec<&'a Node> {
    let mut chosen = Vec::from_iter(choose_variant(parent, json));
    if !chosen.iter().any(|it| it.model.combines) {
        return chosen;
    }
    let shown = |variant: &'a Node| {
        let fields = variant.children.iter().filter_map(Node::answer);
        let fields = fields.chain(variant.constants.iter().map(|it| &it.0));
        fields.filter(|it| it.get(json).is_some_and(|it| !it.is_null()))
    };
    for variant in parent.children_where(|it| it.model.variant && it.model.combines) {
        let is_whole = fit(variant, json).is_some_and(|(.., missing)| missing == 0);
        let is_new = |field| !chosen.iter().any(|it| shown(it).any(|it| it == field));
        if is_whole && shown(variant).any(is_new) {
            chosen.push(variant);
        }
    }
    chosen
}

/// The alternative that fits `json` best, and the first of those that fit equally well.
fn choose_variant<'a>(parent: &'a Node, json: &Json) -> Option<&'a Node> {
    let variants = parent.children_where(|child| child.model.variant).rev();
    let fits = variants.filter_map(|variant| Some((variant, fit(variant, json)?)));
    fits.max_by_key(|(_, fit)| *fit).map(|(variant, _)| variant)
}

/// Tags matched, then fields present, then (negated) required fields missing.
fn fit(variant: &Node, json: &Json) -> Option<(usize, usize, isize)> {
    let payload = Payload::whole(json);
    match (&variant.model.kind, json) {
        (Kind::Object, Json::Object(_)) => {
            let mut tags = 0;
            for (field, expected) in &variant.constants {
                let Some(found) = payload.get(field) else {
                    continue;
                };
                let lower = |json| scalar_text(json).map(|text| text.to_lowercase());
                if lower(found) != lower(expected) {
                    return None;
                }
                tags += 1;
            }
            let missing = variant.children_where(|child| {
                let absent = child.answer().is_some_and(|f| payload.get(f).is_none());
                absent && !child.is_filled()
            });
            let present = payload.fields_present(variant);
            Some((tags, present, -(missing.count() as isize)))
        }
        (Kind::String, Json::String(text)) => {
            let values = &variant.model.values;
            Some((values.contains(text).into(), values.is_empty().into(), 0))
        }
        (Kind::Integer, Json::Number(number)) if number.is_f64() => None,
        (Kind::Integer | Kind::Number, Json::Number(_))
        | (Kind::Bool, Json::Bool(_))
        | (Kind::List(_) | Kind::Set(_), Json::Array(_))
        | (Kind::Map(_), Json::Object(_)) => Some((0, 0, 0)),
        (Kind::Any | Kind::Json, _) => Some((0, 0, isize::MIN)),
        _ => None,
    }
}
