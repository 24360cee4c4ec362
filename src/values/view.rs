//! Reads the schemas that hold for one value as if they were one.

use std::cmp::Reverse;
use std::collections::VecDeque;
use std::ptr;

use indexmap::{IndexMap, IndexSet};
use serde_json::Value as Json;
use tfgen_generator::spec::{Additional, Schema, SchemaId, Schemas, Type};
use tfgen_runtime::rest::resolved::Field;

use super::json::is_of;

/// How many unions may lie inside one another before the rest are passed over.
const MAX_UNIONS: usize = 6;
const MAX_ALTERNATIVES: usize = 256;

static NO_SCHEMAS: Schemas = Schemas::EMPTY;

/// Schemas that all hold for one value. With none, any value will do.
#[derive(Clone)]
pub struct View<'a> {
    schemas: &'a Schemas,
    pub(super) parts: Vec<&'a Schema>,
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
        let mut waiting: VecDeque<_> = ids.into_iter().collect();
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
        self.any(|part| ptr::eq(part, &self.schemas[id]))
    }

    pub(super) fn any(&self, test: impl Fn(&Schema) -> bool) -> bool {
        self.parts.iter().any(|part| test(part))
    }

    /// The ways to choose one variant of each of its unions. Without unions, that is itself.
    pub fn alternatives(&self) -> Vec<Self> {
        let mut found = Vec::new();
        self.choose_variants(MAX_UNIONS, &mut found);
        found
    }

    fn choose_variants(&self, depth: usize, found: &mut Vec<Self>) {
        if found.len() >= MAX_ALTERNATIVES {
            return;
        }
        let mut unions = self.parts.iter().flat_map(|it| [&it.one_of, &it.any_of]);
        let open = unions.find(|it| !it.is_empty() && !it.iter().any(|&id| self.has(id)));
        match open {
            Some(variants) if depth > 0 => {
                for &id in variants {
                    self.clone().and_all([id]).choose_variants(depth - 1, found);
                }
            }
            _ => found.push(self.clone()),
        }
    }

    /// The alternative that is most like `json`.
    pub fn nearest(&self, json: &Json) -> Self {
        let mut alternatives = self.alternatives();
        if alternatives.len() > 1 {
            alternatives.sort_by_cached_key(|view| Reverse(view.likeness(json, 3)));
        }
        alternatives.swap_remove(0)
    }

    /// A score for how well `json` suits this alternative, down to `depth` levels of objects.
    fn likeness(&self, json: &Json, depth: usize) -> i64 {
        const MISMATCH: i64 = -100;
        match json {
            Json::Null => 0,
            _ if self.kind().is_some_and(|kind| !is_of(kind, json)) => MISMATCH / 10,
            Json::Object(entries) if depth > 0 => {
                let entry = |(key, json): (&String, &Json)| match self.property(key) {
                    _ if json.is_null() => 0,
                    _ if self.tag().is_some_and(|it| it.0 == key && json == it.1) => -MISMATCH,
                    Some(view) => {
                        let views = view.alternatives().into_iter();
                        let best = views.map(|it| it.likeness(json, depth - 1)).max();
                        2 + best.unwrap_or(0)
                    }
                    None => 0,
                };
                let has_required = self.required().iter().all(|it| entries.contains_key(*it));
                entries.iter().map(entry).sum::<i64>() + i64::from(has_required)
            }
            _ if self.values().is_empty() || self.values().contains(json) => 0,
            _ => MISMATCH,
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
        let distinct: IndexSet<_> = all.map(String::as_str).collect();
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

    /// Whether no alternative declares a property.
    pub fn is_free_form(&self) -> bool {
        !self.alternatives().iter().any(Self::has_properties)
    }

    pub fn is_write_only(&self) -> bool {
        self.any(|part| part.write_only)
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
    pub(super) fn is_open(&self) -> bool {
        !self.has_properties()
            || self.any(|it| matches!(it.additional, Additional::Any | Additional::Schema(_)))
    }

    /// Whether it forbids keys beside its properties.
    pub(super) fn is_closed(&self) -> bool {
        self.any(|part| part.additional == Additional::Forbidden)
    }

    /// What lies under one key or index, in the first alternative that declares it.
    pub fn below(&self, step: &str) -> Option<Self> {
        self.alternatives().iter().find_map(|it| match it.kind() {
            Some(Type::Array) if step == "*" || step == "0" => Some(it.element()),
            _ => it.property(step),
        })
    }

    pub fn at(&self, field: &Field) -> Option<Self> {
        let mut steps = field.keys().iter();
        steps.try_fold(self.clone(), |view, step| view.below(step))
    }

    /// The value that a discriminator's mapping asks of this alternative.
    pub(super) fn tag(&self) -> Option<(&'a str, &'a str)> {
        self.parts.iter().find_map(|part| {
            let discriminator = part.discriminator.as_ref()?;
            let (tag, _) = discriminator.mapping.iter().find(|(_, id)| self.has(*id))?;
            Some((discriminator.property.as_str(), tag.as_str()))
        })
    }
}
