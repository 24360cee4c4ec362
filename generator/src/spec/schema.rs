//! Schemas as plain data in one arena. Each is stored once, so the graph may have cycles.

use std::ops::Index;

use indexmap::IndexMap;
use serde_json::{Map, Number, Value};

use crate::report::Place;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SchemaId(pub(super) usize);

#[derive(Debug, Default)]
pub struct Schemas(pub(super) Vec<Schema>);

impl Schemas {
    pub const EMPTY: Self = Self(Vec::new());

    pub fn iter(&self) -> impl Iterator<Item = &Schema> {
        self.0.iter()
    }

    pub fn with_ids(&self) -> impl Iterator<Item = (SchemaId, &Schema)> {
        (0..).map(SchemaId).zip(&self.0)
    }
}

impl Index<SchemaId> for Schemas {
    type Output = Schema;

    fn index(&self, id: SchemaId) -> &Schema {
        &self.0[id.0]
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    String,
    Integer,
    Number,
    Boolean,
    Array,
    Object,
}

/// What an object allows beside its properties.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Additional {
    #[default]
    Unstated,
    Forbidden,
    Any,
    Schema(SchemaId),
}

/// One schema, in OpenAPI 3.0's terms. A `$ref` with siblings is an `all_of` of one, and a list of
/// types is an `any_of`.
#[derive(Clone, Debug, Default)]
pub struct Schema {
    /// Its name among the description's components, or its file's.
    pub name: Option<String>,
    /// `None` for a schema that the reader made up, such as that of an undeclared path parameter.
    pub place: Option<Place>,
    /// Stated, or implied by `properties`, `items` or `enum`.
    pub kind: Option<Type>,
    pub format: String,
    pub title: String,
    pub description: String,
    pub nullable: bool,
    pub read_only: bool,
    pub write_only: bool,
    pub deprecated: bool,
    pub default: Option<Value>,
    pub example: Option<Value>,
    /// `enum` or `const`, without null.
    pub values: Vec<Value>,
    pub limits: Limits,
    pub properties: IndexMap<String, SchemaId>,
    pub required: Vec<String>,
    pub additional: Additional,
    pub items: Option<SchemaId>,
    pub all_of: Vec<SchemaId>,
    pub one_of: Vec<SchemaId>,
    pub any_of: Vec<SchemaId>,
    /// What holds only in some cases: `then`, `else` and each of `dependentSchemas`.
    pub conditional: Vec<SchemaId>,
    pub discriminator: Option<Discriminator>,
    /// The `x-` keys.
    pub extensions: Map<String, Value>,
}

impl Schema {
    /// A schema that says nothing but its type.
    pub(super) fn of_type(kind: Type) -> Self {
        Self {
            kind: Some(kind),
            ..Self::default()
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Limits {
    pub minimum: Option<Number>,
    pub maximum: Option<Number>,
    pub exclusive_minimum: bool,
    pub exclusive_maximum: bool,
    pub min_length: Option<u64>,
    pub max_length: Option<u64>,
    pub min_items: Option<u64>,
    pub max_items: Option<u64>,
    pub unique_items: bool,
    /// In ECMAScript's syntax, unchecked.
    pub pattern: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Discriminator {
    pub property: String,
    /// The explicit mapping only.
    pub mapping: Vec<(String, SchemaId)>,
    /// Where no union lists the variants, the components that extend its schema and are not mapped.
    pub subclasses: Vec<SchemaId>,
}
