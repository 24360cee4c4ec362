//! JSON values against a description's schemas: checking one, making one up, and fitting one.
//!
//! This reads schemas for itself and shares nothing with inference, so that the mock can
//! contradict it.

mod check;
mod fit;
mod pattern;
mod sample;
#[cfg(test)]
mod tests;

use std::ptr;

use indexmap::IndexMap;
use serde_json::{Number, Value as Json};
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Attribute, Kind};

pub use check::Nulls;
pub use fit::folded;
pub use sample::Wish;

use crate::spec::{Additional, Limits, Schema, SchemaId, Schemas, Type};

/// How many unions may lie inside one another before the rest are passed over.
const MAX_UNIONS: usize = 6;
const MAX_ALTERNATIVES: usize = 256;

static NO_SCHEMAS: Schemas = Schemas::EMPTY;

/// Schemas that all hold for one value. With none, any value will do.
#[derive(Clone)]
pub struct View<'a> {
    schemas: &'a Schemas,
    parts: Vec<&'a Schema>,
}

impl Default for View<'_> {
    fn default() -> Self {
        Self::new(&NO_SCHEMAS, None)
    }
}

impl<'a> View<'a> {
    pub fn new(schemas: &'a Schemas, ids: impl IntoIterator<Item = SchemaId>) -> Self {
        let parts = Vec::new();
        Self { schemas, parts }.and_all(ids)
    }

    /// This, and a schema that refers to no other.
    pub fn and(mut self, schema: &'a Schema) -> Self {
        self.parts.push(schema);
        self
    }

    fn and_all(mut self, ids: impl IntoIterator<Item = SchemaId>) -> Self {
        let mut waiting: std::collections::VecDeque<_> = ids.into_iter().collect();
        while let Some(id) = waiting.pop_front() {
            // `binary` stands for any bytes.
            if !self.has(id) && self.schemas[id].format != "binary" {
                self.parts.push(&self.schemas[id]);
                waiting.extend(&self.schemas[id].all_of);
            }
        }
        self
    }

    fn has(&self, id: SchemaId) -> bool {
        (self.parts.iter()).any(|part| ptr::eq(*part, &self.schemas[id]))
    }

    fn any(&self, test: impl Fn(&Schema) -> bool) -> bool {
        self.parts.iter().any(|part| test(part))
    }

    /// The ways to settle all of its unions. Without unions, that is itself.
    pub fn alternatives(&self) -> Vec<Self> {
        let mut found = Vec::new();
        self.settle(MAX_UNIONS, &mut found);
        found
    }

    fn settle(&self, depth: usize, found: &mut Vec<Self>) {
        let mut unions = self.parts.iter().flat_map(|it| [&it.one_of, &it.any_of]);
        let open = unions.find(|it| !it.is_empty() && !it.iter().any(|&id| self.has(id)));
        match open.filter(|_| depth > 0) {
            _ if found.len() >= MAX_ALTERNATIVES => {}
            Some(variants) => variants
                .iter()
                .for_each(|&id| self.clone().and_all([id]).settle(depth - 1, found)),
            None => found.push(self.clone()),
        }
    }

    pub fn kind(&self) -> Option<Type> {
        let mut kinds = self.parts.iter().filter_map(|part| part.kind);
        let first = kinds.next()?;
        Some(kinds.find(|&it| it == Type::Integer).unwrap_or(first))
    }

    pub fn format(&self) -> &'a str {
        let mut formats = self.parts.iter().map(|part| part.format.as_str());
        formats.find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub fn values(&self) -> &'a [Json] {
        let mut lists = self.parts.iter().map(|part| part.values.as_slice());
        lists.find(|it| !it.is_empty()).unwrap_or_default()
    }

    pub fn default_value(&self) -> Option<&'a Json> {
        let mut defaults = self.parts.iter().filter_map(|part| part.default.as_ref());
        defaults.find(|it| !it.is_null())
    }

    pub fn is_read_only(&self) -> bool {
        self.any(|part| part.read_only)
    }

    pub fn requires(&self, key: &str) -> bool {
        self.any(|part| part.required.iter().any(|it| it == key))
    }

    /// The keys that a request must have.
    pub fn required(&self) -> Vec<&'a str> {
        let all = self.parts.iter().flat_map(|part| &part.required);
        let distinct: indexmap::IndexSet<_> = all.map(String::as_str).collect();
        let is_asked = |key: &&str| !self.property(key).is_some_and(|it| it.is_read_only());
        distinct.into_iter().filter(is_asked).collect()
    }

    pub fn properties(&self) -> IndexMap<&'a str, Self> {
        let mut ids: IndexMap<_, Vec<_>> = IndexMap::new();
        for (key, id) in self.parts.iter().flat_map(|part| &part.properties) {
            ids.entry(key.as_str()).or_default().push(*id);
        }
        let view = |(key, ids)| (key, Self::new(self.schemas, ids));
        ids.into_iter().map(view).collect()
    }

    pub fn has_properties(&self) -> bool {
        self.any(|part| !part.properties.is_empty())
    }

    pub fn property(&self, key: &str) -> Option<Self> {
        let ids = self.parts.iter().filter_map(|it| it.properties.get(key));
        Some(Self::new(self.schemas, ids.copied())).filter(|it| !it.parts.is_empty())
    }

    /// The elements of an array, or the values of a map.
    pub fn element(&self) -> Self {
        let ids = self.parts.iter().filter_map(|part| match part.additional {
            Additional::Schema(id) if part.items.is_none() => Some(id),
            _ => part.items,
        });
        Self::new(self.schemas, ids)
    }

    /// Whether it declares that it has keys beside its properties, or declares none at all.
    fn is_open(&self) -> bool {
        !self.has_properties()
            || self.any(|it| matches!(it.additional, Additional::Any | Additional::Schema(_)))
    }

    /// What lies under one key or index, in the first alternative that declares it.
    pub fn below(&self, step: &str) -> Option<Self> {
        self.alternatives().iter().find_map(|it| match it.kind() {
            Some(Type::Array) if step == "*" || step == "0" => Some(it.element()),
            _ => it.property(step),
        })
    }

    pub fn at(&self, field: &Field) -> Option<Self> {
        (field.keys().iter()).try_fold(self.clone(), |view, step| view.below(step))
    }

    /// The value that a discriminator's mapping asks of this alternative.
    fn tag(&self) -> Option<(&'a str, &'a str)> {
        self.parts.iter().find_map(|part| {
            let discriminator = part.discriminator.as_ref()?;
            let (tag, _) = (discriminator.mapping.iter()).find(|(_, id)| self.has(*id))?;
            Some((discriminator.property.as_str(), tag.as_str()))
        })
    }
}

/// What an attribute demands of a value of `kind`, which is its own or that of its elements.
pub fn demands(attribute: &Attribute, kind: &Kind) -> Schema {
    let bound = |bound: Option<f64>| bound.and_then(Number::from_f64);
    let listed = |text: &String| match kind {
        Kind::String => Some(text.as_str().into()),
        _ => text.parse().ok().filter(|_| kind.is_scalar()),
    };
    let is_outermost = *kind == attribute.kind;
    let example = attribute
        .example
        .as_ref()
        .and_then(|example| match example {
            Json::Array(elements) if !is_outermost => elements.first(),
            _ => Some(example).filter(|_| is_outermost),
        });
    Schema {
        kind: match kind {
            Kind::String => Some(Type::String),
            Kind::Integer => Some(Type::Integer),
            Kind::Number => Some(Type::Number),
            Kind::Bool => Some(Type::Boolean),
            Kind::List(_) | Kind::Set(_) => Some(Type::Array),
            Kind::Object | Kind::Map(_) => Some(Type::Object),
            _ => None,
        },
        example: example.cloned(),
        default: attribute.default.clone().filter(|_| is_outermost),
        values: attribute.values.iter().filter_map(listed).collect(),
        limits: Limits {
            minimum: bound(attribute.minimum),
            maximum: bound(attribute.maximum),
            min_length: attribute.min_length,
            max_length: attribute.max_length,
            min_items: attribute.min_items.filter(|_| is_outermost),
            max_items: attribute.max_items.filter(|_| is_outermost),
            pattern: attribute.pattern.clone(),
            ..Limits::default()
        },
        ..Schema::default()
    }
}

/// Where an attribute lies in the create's body, or with `other` in an update's or an answer.
pub fn field_of(attribute: &Attribute, other: &Option<String>) -> Field {
    let field = other.as_ref().or(attribute.field.as_ref());
    match attribute.variant {
        true => Field::default(),
        false => Field::parse(field.unwrap_or(&attribute.name)),
    }
}

/// A scalar as it is written in a URL.
pub fn text_of(json: &Json) -> Option<String> {
    match json {
        Json::String(text) => Some(text.clone()),
        Json::Number(_) | Json::Bool(_) => Some(json.to_string()),
        _ => None,
    }
}
