//! Schemas as inference sees them: `allOf` joined, and each union reduced to the simplest form that holds its values.

mod join;
mod union;

use join::{join, own};
use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use serde_json::Value;

use crate::document;
use crate::spec::{Limits, Schema, SchemaId, Schemas};
use crate::words::snake;

/// How deep `allOf` and unions may nest before the rest is taken as any value.
const MAX_COMPOSITION: usize = 48;

/// A schema, or a combination of schemas.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Source {
    Schema(SchemaId),
    /// All hold; where they disagree, the later wins.
    All(Rc<[Source]>),
    /// One holds, and objects are merged by field name.
    Merged(Rc<[Source]>),
}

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
}

/// A property of an object.
#[derive(Clone, Debug)]
pub struct Field {
    /// In snake_case.
    pub name: Rc<str>,
    /// Where it lies, as the model writes it: a key or a pointer.
    pub field: Rc<str>,
    pub source: Source,
    pub required: bool,
}

impl Field {
    pub fn new(key: &str, source: Source, required: bool) -> Self {
        let mut field = String::new();
        if key.starts_with('/') || key.starts_with("../") || key.is_empty() {
            document::push_key(&mut field, key);
        } else {
            field.push_str(key);
        }
        Self {
            name: snake(key).into(),
            field: field.into(),
            source,
            required,
        }
    }

    /// Where it lies, as a JSON pointer.
    pub fn pointer(&self) -> String {
        if self.field.starts_with('/') || self.field.starts_with("../") {
            return self.field.to_string();
        }
        let mut pointer = String::new();
        document::push_key(&mut pointer, &self.field);
        pointer
    }

    /// The same field, seen from outside the object at `pointer`.
    pub fn under(&self, pointer: &str) -> Self {
        Self {
            field: format!("{pointer}{}", self.pointer()).into(),
            ..self.clone()
        }
    }
}

#[derive(Clone, Debug, Default)]
pub struct Shape<'a> {
    pub form: Form,
    /// The schema that gave it its fields. Equal origins mean the same kind of object.
    pub origin: Option<SchemaId>,
    pub name: &'a str,
    pub description: &'a str,
    pub format: &'a str,
    pub nullable: bool,
    pub read_only: bool,
    pub write_only: bool,
    pub deprecated: bool,
    /// An extension marks it as sensitive.
    pub marked_secret: bool,
    /// An extension says that it cannot change after create.
    pub immutable: bool,
    /// The empty string is a variant of its own, which clears it.
    pub clears_empty: bool,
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
    /// For a variant, the field and value that identify it.
    pub tag: Option<(Rc<str>, Value)>,
}

impl Shape<'_> {
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().find(|field| &*field.name == name)
    }

    /// An object whose fields are known.
    pub fn is_record(&self) -> bool {
        self.form == Form::Object && !(self.fields.is_empty() && self.variants.is_empty())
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

pub struct Shapes<'a> {
    schemas: &'a Schemas,
    /// `None` while a shape is being worked out.
    cache: RefCell<HashMap<Source, Option<Rc<Shape<'a>>>>>,
    depth: Cell<usize>,
}

impl<'a> Shapes<'a> {
    pub fn new(schemas: &'a Schemas) -> Self {
        Self {
            schemas,
            cache: RefCell::default(),
            depth: Cell::new(0),
        }
    }

    pub fn schema(&self, id: SchemaId) -> Rc<Shape<'a>> {
        self.get(&Source::Schema(id))
    }

    pub fn of(&self, field: &Field) -> Rc<Shape<'a>> {
        self.get(&field.source)
    }

    /// The shape with its variants' fields merged by name.
    pub fn flat(&self, source: &Source) -> Rc<Shape<'a>> {
        let shape = self.get(source);
        if shape.variants.is_empty() {
            shape
        } else {
            self.get(&Source::Merged([source.clone()].into()))
        }
    }

    /// The flat shape of an array's elements.
    pub fn element(&self, shape: &Shape) -> Rc<Shape<'a>> {
        shape
            .element
            .as_ref()
            .map_or_else(Rc::default, |element| self.flat(element))
    }

    pub fn get(&self, source: &Source) -> Rc<Shape<'a>> {
        if let Some(known) = self.cache.borrow().get(source) {
            return known.clone().unwrap_or_default();
        }
        if self.depth.get() >= MAX_COMPOSITION {
            return Rc::default();
        }
        self.cache.borrow_mut().insert(source.clone(), None);
        self.depth.set(self.depth.get() + 1);
        let shape = Rc::new(match source {
            Source::Schema(id) => self.compose(*id),
            Source::All(parts) => parts
                .iter()
                .fold(Shape::default(), |all, part| join(all, &self.get(part))),
            Source::Merged(parts) => {
                self.merge(&parts.iter().map(|part| self.get(part)).collect::<Vec<_>>())
            }
        });
        self.depth.set(self.depth.get() - 1);
        self.cache
            .borrow_mut()
            .insert(source.clone(), Some(Rc::clone(&shape)));
        shape
    }

    fn compose(&self, id: SchemaId) -> Shape<'a> {
        let schema = &self.schemas[id];
        let own = own(id, schema);
        let variants = variants_of(schema);
        if schema.all_of.is_empty() && variants.is_empty() {
            return own;
        }
        let mut shape = Shape::default();
        for &part in &schema.all_of {
            // A base that lists this schema among its variants gives it only the common fields.
            shape = if variants_of(&self.schemas[part]).contains(&id) {
                join(shape, &self::own(part, &self.schemas[part]))
            } else {
                join(shape, &self.schema(part))
            };
        }
        if shape.fields.len()
            > schema
                .all_of
                .iter()
                .map(|&part| self.schemas[part].properties.len())
                .max()
                .unwrap_or(0)
            && schema.all_of.len() > 1
        {
            shape.origin = Some(id);
        }
        let tagged = |&variant: &SchemaId| {
            let shape = self.schema(variant);
            let Some(discriminator) = &schema.discriminator else {
                return shape;
            };
            let mut mapped = discriminator
                .mapping
                .iter()
                .filter(|(_, target)| *target == variant);
            let field = shape
                .fields
                .iter()
                .find(|field| *field.field == discriminator.property);
            let tag = match (
                mapped.next(),
                mapped.next(),
                field.map(|field| self.of(field)),
            ) {
                (Some((tag, _)), None, _) => tag.as_str(),
                (None, _, field)
                    if field.as_ref().is_none_or(|field| field.values.is_empty())
                        && !shape.name.is_empty() =>
                {
                    shape.name
                }
                _ => return shape,
            };
            Rc::new(Shape {
                tag: Some((discriminator.property.as_str().into(), tag.into())),
                ..(*shape).clone()
            })
        };
        let variants: Vec<_> = variants
            .iter()
            .filter(|&&variant| variant != id)
            .map(tagged)
            .collect();
        join(join(shape, &self.union(variants)), &own)
    }
}

/// `oneOf`, `anyOf`, or the subclasses that a discriminator names.
fn variants_of(schema: &Schema) -> Vec<SchemaId> {
    let mut variants = if schema.one_of.is_empty() {
        schema.any_of.clone()
    } else {
        schema.one_of.clone()
    };
    if variants.is_empty() {
        variants.extend(
            schema
                .discriminator
                .iter()
                .flat_map(|all| &all.mapping)
                .map(|(_, variant)| *variant),
        );
        variants.dedup();
    }
    variants
}

fn combine(how: fn(Rc<[Source]>) -> Source, sources: Vec<Source>) -> Option<Source> {
    let sources: indexmap::IndexSet<_> = sources.into_iter().collect();
    if sources.len() > 1 {
        Some(how(sources.into_iter().collect()))
    } else {
        sources.into_iter().next()
    }
}
