//! Schemas as inference sees them: `allOf` joined, and each union reduced to the simplest form that
//! holds its values.

mod alternatives;
mod cache;
mod compose;
mod discriminator;
mod field;
mod join;
mod marks;
mod merge;
mod traced;
mod union;
mod untyped;

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use serde_json::Value;

pub use cache::Shapes;
pub use compose::shapes_of;
pub use field::{Field, Source, shared};
pub use traced::Traced;

use crate::annotations::{self, Fact, OWN_KEY};
use crate::report::Place;
use crate::spec::{Limits, Schema, SchemaId};
use crate::text::text_of;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Form {
    #[default]
    Any,
    String,
    Integer,
    Number,
    Bool,
    Array,
    Object,
    /// Variants of different forms.
    Mixed,
}

impl Form {
    pub fn is_scalar(self) -> bool {
        matches!(
            self,
            Self::String | Self::Integer | Self::Number | Self::Bool
        )
    }

    pub fn is_numeric(self) -> bool {
        matches!(self, Self::Integer | Self::Number)
    }

    pub fn may_be_text(self) -> bool {
        matches!(self, Self::String | Self::Any | Self::Mixed)
    }
}

/// What a value looks like, with everything that its schemas say about it.
#[derive(Clone, Debug, Default)]
pub struct Shape<'a> {
    pub form: Form,
    /// The schema that gave it its fields. Equal origins mean the same kind of object.
    pub origin: Option<SchemaId>,
    pub name: &'a str,
    pub title: &'a str,
    pub description: &'a str,
    /// Its description is that of a named schema, and so may speak of another use.
    pub has_shared_description: bool,
    /// Its fields are those of a named schema, which other objects may use too.
    pub has_shared_fields: bool,
    pub format: &'a str,
    pub nullable: bool,
    pub read_only: bool,
    pub write_only: bool,
    pub deprecated: bool,
    /// An extension marks it as sensitive.
    pub marked_secret: bool,
    /// An extension says that it cannot change after create.
    pub immutable: bool,
    /// An extension says that the order of its elements means nothing.
    pub is_set: bool,
    /// Those of its schemas that have annotations, the one that decides last.
    annotated: Vec<&'a Schema>,
    /// It expressly allows keys beside its fields.
    pub is_open: bool,
    /// The empty string is a variant of its own, which clears it.
    pub clears_empty: bool,
    /// A variant that says little or nothing allows values which this shape does not.
    pub is_loose: bool,
    /// The forms that its values have, if it is a union of scalars.
    pub scalars: Vec<Form>,
    pub default: Option<&'a Value>,
    pub example: Option<&'a Value>,
    pub values: Vec<&'a Value>,
    pub limits: Limits,
    pub fields: Rc<Vec<Field>>,
    /// Names required of fields that another part of an `allOf` declares.
    required: Vec<&'a str>,
    /// The elements of an array, or the values of a map.
    pub element: Option<Source>,
    pub variants: Vec<Rc<Shape<'a>>>,
    /// The union that it is, or that it was merged from.
    pub alternatives: Option<Rc<Alternatives<'a>>>,
    /// For a variant, the field and value that identify it.
    pub tag: Option<(Rc<str>, Value)>,
    /// For a variant, a value may fit others too, as under `anyOf`.
    pub is_inclusive: bool,
    pub secrecy: Secrecy,
}

/// Why a shape is secret under each name that was asked about. Hundreds of types may share it.
#[derive(Debug, Default)]
pub struct Secrecy(RefCell<HashMap<String, Option<&'static str>>>);

impl Secrecy {
    pub fn under(
        &self,
        name: &str,
        judge: impl Fn() -> Option<&'static str>,
    ) -> Option<&'static str> {
        if let Some(known) = self.0.borrow().get(name) {
            return *known;
        }
        let verdict = judge();
        self.0.borrow_mut().insert(name.into(), verdict);
        verdict
    }
}

/// A shape is copied in order to be changed, so the copy is judged anew.
impl Clone for Secrecy {
    fn clone(&self) -> Self {
        Self::default()
    }
}

/// The variants of a union of objects as they were listed, which outlast its merging into one.
#[derive(Clone, Debug, Default)]
pub struct Alternatives<'a> {
    pub all: Vec<Alternative<'a>>,
    /// A value may fit only one of them, as under `oneOf`.
    pub are_exclusive: bool,
    /// The name of the discriminator's field.
    pub discriminator: Option<String>,
    /// The names of the fields that are declared beside the union, and so for all of them.
    pub common: Vec<Rc<str>>,
}

#[derive(Clone, Debug)]
pub struct Alternative<'a> {
    pub shape: Rc<Shape<'a>>,
    /// The discriminator's values for it.
    pub tags: Vec<String>,
}

impl<'a> Shape<'a> {
    pub fn shares_a_value_with(&self, other: &Self) -> bool {
        let own = HashSet::<_>::from_iter(&self.values);
        other.values.iter().any(|it| own.contains(it))
    }

    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.name == name)
    }

    /// What annotations state of `fact`, the one that decides first.
    pub fn all_stated(&self, fact: Fact) -> impl Iterator<Item = &'a Value> {
        let schemas = self.annotated.iter().rev();
        schemas.filter_map(move |it| annotations::stated(&it.extensions, fact))
    }

    pub fn stated(&self, fact: Fact) -> Option<&'a Value> {
        self.all_stated(fact).next()
    }

    /// The value of each `x-tfgen` on it, and its place.
    pub fn own_keys(&self) -> impl Iterator<Item = (&'a Value, Place)> {
        self.annotated.iter().rev().filter_map(|it| {
            let keys = annotations::stated(&it.extensions, Fact::Keys)?;
            Some((keys, it.place.as_ref()?.child(OWN_KEY)))
        })
    }

    /// The field with this key, as the API spells it.
    pub fn field_at(&self, key: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.field == key)
    }

    /// Its fields, less those that it has only in some cases.
    pub fn steady_fields(&self) -> impl Iterator<Item = &Field> + Clone {
        self.fields.iter().filter(|it| !it.is_conditional())
    }

    /// The value, if its enum has just one.
    pub fn only_value(&self) -> Option<&'a Value> {
        match self.values[..] {
            [only] => Some(only),
            _ => None,
        }
    }

    /// Its enum's values, as text.
    pub fn choices(&self) -> impl Iterator<Item = String> {
        self.values.iter().copied().filter_map(text_of)
    }

    /// Whether both come from one schema.
    pub fn has_origin_of(&self, other: &Shape) -> bool {
        self.origin.is_some() && self.origin == other.origin
    }

    /// An object whose fields are known.
    pub fn is_record(&self) -> bool {
        let has_fields = self.steady_fields().next().is_some();
        self.form == Form::Object && (has_fields || !self.variants.is_empty())
    }

    pub fn is_file(&self) -> bool {
        self.format == "binary" && self.form == Form::String
    }

    /// It says nothing of what is inside it.
    pub fn is_vague(&self) -> bool {
        match self.form {
            Form::Any => true,
            Form::Object => !self.is_record() && self.element.is_none(),
            _ => false,
        }
    }
}
