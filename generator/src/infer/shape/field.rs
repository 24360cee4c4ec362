//! A property of an object, and where it lies.

use std::collections::HashSet;
use std::rc::Rc;

use indexmap::IndexSet;

use crate::document::child;
use crate::spec::SchemaId;
use crate::words::{fold, snake};

/// A schema, or a combination of schemas.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Schema(SchemaId),
    /// All hold; where they disagree, the later wins.
    All(Rc<[Source]>),
    /// One holds, and objects are merged by field name.
    Merged(Rc<[Source]>),
    /// It holds only in some cases, as under `then`.
    Conditional(Rc<Source>),
    /// The first, with the fields that the second gives it in some cases.
    Extended(Rc<[Source; 2]>),
    /// An object of just these fields.
    Fields(Rc<[Field]>),
    /// The bytes of a file.
    File,
}

impl Source {
    /// Whether one of these schemas is among those that it is made of.
    pub fn has_any(&self, schemas: &HashSet<SchemaId>) -> bool {
        let any = |parts: &[Self]| parts.iter().any(|it| it.has_any(schemas));
        match self {
            Self::Schema(id) => schemas.contains(id),
            Self::All(parts) | Self::Merged(parts) => any(parts),
            Self::Conditional(part) => part.has_any(schemas),
            Self::Extended(parts) => any(&parts[..]),
            Self::Fields(fields) => fields.iter().any(|it| it.source.has_any(schemas)),
            Self::File => false,
        }
    }

    /// The distinct sources, combined only if there are several.
    pub(super) fn combine(
        how: fn(Rc<[Self]>) -> Self,
        sources: impl Iterator<Item = Self>,
    ) -> Option<Self> {
        let mut sources: IndexSet<_> = sources.collect();
        if sources.len() > 1 {
            Some(how(sources.into_iter().collect()))
        } else {
            sources.pop()
        }
    }
}

/// A property of an object.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Field {
    /// In snake_case.
    pub name: Rc<str>,
    /// Where it lies, as the model writes it: a key or a pointer.
    pub field: Rc<str>,
    pub source: Source,
    pub required: bool,
    /// The schema that lists it among its properties.
    pub declared_in: Option<SchemaId>,
}

impl Field {
    pub fn new(key: &str, source: Source, required: bool) -> Self {
        // A key that could be taken for a pointer is written as one.
        let field = if key.is_empty() || is_pointer(key) {
            child("", key).into()
        } else {
            key.into()
        };
        Self {
            name: snake(key).into(),
            field,
            source,
            required,
            declared_in: None,
        }
    }

    /// A field whose key is its name, which is in snake_case already.
    pub fn named(name: &str, source: Source, required: bool) -> Self {
        Self {
            name: name.into(),
            field: name.into(),
            source,
            required,
            declared_in: None,
        }
    }

    /// Whether only some of its object's values have it, and no variant says which.
    pub fn is_conditional(&self) -> bool {
        matches!(self.source, Source::Conditional(_))
    }

    /// Where it lies, as a JSON pointer.
    pub fn pointer(&self) -> String {
        if is_pointer(&self.field) {
            self.field.to_string()
        } else {
            child("", &self.field)
        }
    }

    /// The same field, seen from outside the object at `pointer`.
    pub fn under(&self, pointer: &str) -> Self {
        Self {
            field: format!("{pointer}{}", self.pointer()).into(),
            ..self.clone()
        }
    }
}

/// How many fields have the same name in both.
pub fn shared(a: &[Field], b: &[Field]) -> usize {
    if a.is_empty() {
        return 0;
    }
    let names: HashSet<_> = b.iter().map(|field| fold(&field.name)).collect();
    a.iter()
        .filter(|field| names.contains(&fold(&field.name)))
        .count()
}

fn is_pointer(text: &str) -> bool {
    text.starts_with('/') || text.starts_with("../")
}
