//! Schemas as inference sees them: `allOf` joined, and each union reduced to the simplest form that holds its values.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use indexmap::IndexMap;
use serde_json::Value;

use super::words::snake;
use crate::spec::{Additional, Limits, Schema, SchemaId, Schemas, Type, document};

/// How deep `allOf` and unions may nest before the rest is taken as any value.
const MAX_COMPOSITION: usize = 48;
/// A union with more variants is merged into one object.
const MAX_VARIANTS: usize = 64;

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

    fn union(&self, listed: Vec<Rc<Shape<'a>>>) -> Shape<'a> {
        let (nullable, count) = (listed.iter().any(|variant| variant.nullable), listed.len());
        let mut variants = Vec::new();
        for variant in listed {
            if variant.fields.is_empty() && !variant.variants.is_empty() {
                variants.extend(variant.variants.iter().cloned());
            } else if variant.form != Form::Any
                && !(variant.is_vague() && !variant.required.is_empty())
            {
                variants.push(variant);
            }
        }
        let is_empty_text =
            |variant: &Rc<Shape>| matches!(variant.values[..], [value] if value == "");
        let clears_empty = count > 1
            && variants.iter().any(is_empty_text)
            && variants.iter().any(|v| v.values.is_empty());
        variants.retain(|variant| !(clears_empty && is_empty_text(variant)));
        if variants.iter().any(|variant| variant.is_record()) {
            variants.retain(|variant| !variant.is_vague());
        }
        let same_fields = |a: &Shape, b: &Shape| {
            let same = |(a, b): (&Field, &Field)| {
                a.field == b.field
                    && (a.source == b.source
                        || self.of(a).form.is_scalar() && self.of(a).form == self.of(b).form)
            };
            a.form == b.form
                && a.fields.len() == b.fields.len()
                && a.fields.iter().zip(&*b.fields).all(same)
        };
        let is_choice = variants.len() <= MAX_VARIANTS
            && variants.iter().any(|variant| variant.is_record())
            && variants
                .windows(2)
                .any(|pair| !same_fields(&pair[0], &pair[1]))
            && self.one_or_many(&variants).is_none();
        let shape = if is_choice {
            let all_objects = variants.iter().all(|variant| variant.form == Form::Object);
            let origin = variants.iter().find_map(|variant| variant.origin);
            Shape {
                form: if all_objects {
                    Form::Object
                } else {
                    Form::Mixed
                },
                origin,
                variants,
                ..Shape::default()
            }
        } else {
            self.merge(&variants)
        };
        Shape {
            nullable: nullable || shape.nullable,
            clears_empty: clears_empty || shape.clears_empty,
            ..shape
        }
    }

    /// In "one, or a list of them", the list holds both.
    fn one_or_many(&self, variants: &[Rc<Shape<'a>>]) -> Option<Rc<Shape<'a>>> {
        let [a, b] = variants else { return None };
        let holds = |list: &Shape, one: &Shape| {
            let element = self.element(list);
            list.form == Form::Array && element.form == one.form && element.origin == one.origin
        };
        [(a, b), (b, a)]
            .into_iter()
            .find(|(list, one)| holds(list, one))
            .map(|(list, _)| Rc::clone(list))
    }

    /// One shape that holds the values of all of these, and of their variants.
    pub fn merge(&self, shapes: &[Rc<Shape<'a>>]) -> Shape<'a> {
        let flatten = |shape: &Rc<Shape<'a>>| {
            if shape.variants.is_empty() {
                return Rc::clone(shape);
            }
            let common = Shape {
                variants: Vec::new(),
                form: Form::Any,
                ..(**shape).clone()
            };
            let variants = shape.variants.iter().map(|variant| {
                Rc::new(Shape {
                    variants: Vec::new(),
                    ..(**variant).clone()
                })
            });
            let mut variants: Vec<_> = variants.collect();
            variants.extend(
                shape
                    .variants
                    .iter()
                    .flat_map(|variant| &variant.variants)
                    .take(MAX_VARIANTS)
                    .filter(|v| v.variants.is_empty())
                    .cloned(),
            );
            Rc::new(join(self.merge(&variants), &common))
        };
        let shapes: Vec<_> = shapes.iter().map(flatten).collect();
        let Some(first) = shapes.first() else {
            return Shape::default();
        };
        if let Some(list) = self
            .one_or_many(&shapes)
            .or_else(|| (shapes.len() == 1).then(|| Rc::clone(first)))
        {
            return (*list).clone();
        }
        let all = |test: fn(&Shape) -> bool| shapes.iter().all(|shape| test(shape));
        let any = |test: fn(&Shape) -> bool| shapes.iter().any(|shape| test(shape));
        // An id that the API may expand into its object is an id.
        let is_id = any(|shape| shape.form == Form::String)
            && all(|shape| shape.form == Form::String || shape.field("id").is_some());
        let form = match first.form {
            form if shapes.iter().all(|shape| shape.form == form) => form,
            _ if all(|shape| matches!(shape.form, Form::Integer | Form::Number)) => Form::Number,
            _ if is_id => Form::String,
            _ if all(|shape| shape.form.is_scalar()) => Form::Mixed,
            _ => Form::Any,
        };
        let mut merged = Shape {
            form,
            description: if form == Form::Object {
                ""
            } else {
                first.description
            },
            example: first.example.filter(|_| form == first.form),
            nullable: any(|shape| shape.nullable),
            read_only: all(|shape| shape.read_only),
            write_only: any(|shape| shape.write_only),
            marked_secret: any(|shape| shape.marked_secret || shape.format == "password"),
            ..Shape::default()
        };
        if all(|shape| !shape.values.is_empty()) {
            merged.values = shapes
                .iter()
                .flat_map(|shape| shape.values.iter().copied())
                .collect();
        }
        if matches!(form, Form::Array | Form::Object) {
            merged.origin = first.origin;
            merged.fields = Rc::new(merge_fields(&shapes));
            merged.element = combine(
                Source::Merged,
                shapes
                    .iter()
                    .filter_map(|shape| shape.element.clone())
                    .collect(),
            );
        }
        merged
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

fn merge_fields(shapes: &[Rc<Shape>]) -> Vec<Field> {
    let mut by_key: IndexMap<&str, Vec<&Field>> = IndexMap::new();
    for field in shapes.iter().flat_map(|shape| shape.fields.iter()) {
        by_key.entry(&field.field).or_default().push(field);
    }
    let merge = |fields: Vec<&Field>| {
        let required = fields.len() == shapes.len() && fields.iter().all(|field| field.required);
        let source = combine(
            Source::Merged,
            fields.iter().map(|field| field.source.clone()).collect(),
        )?;
        Some(Field {
            source,
            required,
            ..fields[0].clone()
        })
    };
    by_key.into_values().filter_map(merge).collect()
}

/// What a schema says itself, leaving out what it is composed of.
fn own(id: SchemaId, schema: &Schema) -> Shape<'_> {
    let required: std::collections::HashSet<_> = schema.required.iter().collect();
    let field = |(key, id): (&String, &SchemaId)| {
        Field::new(key, Source::Schema(*id), required.contains(key))
    };
    let map_values = match schema.additional {
        Additional::Schema(values) => Some(values),
        _ => None,
    };
    let mut limits = schema.limits.clone();
    limits.unique_items |= schema
        .extensions
        .iter()
        .any(|(key, value)| key.ends_with("list-type") && value == "set");
    let mutability = schema
        .extensions
        .iter()
        .find(|(key, _)| key.ends_with("mutability"));
    let mutability = mutability.and_then(|(_, stages)| stages.as_array());
    Shape {
        form: match schema.kind {
            None => Form::Any,
            Some(Type::String) if schema.format == "int-or-string" => Form::Mixed,
            Some(Type::String) => Form::String,
            Some(Type::Integer) => Form::Integer,
            Some(Type::Number) => Form::Number,
            Some(Type::Boolean) => Form::Bool,
            Some(Type::Array) => Form::Array,
            Some(Type::Object) => Form::Object,
        },
        origin: (!schema.properties.is_empty()).then_some(id),
        name: schema.name.as_deref().unwrap_or(&schema.title),
        description: &schema.description,
        format: &schema.format,
        nullable: schema.nullable,
        read_only: schema.read_only,
        write_only: schema.write_only,
        deprecated: schema.deprecated,
        marked_secret: is_marked(schema, &["sensitive", "secret"]),
        immutable: is_marked(schema, &["immutable", "forcenew", "createonly"])
            || mutability.is_some_and(|stages| {
                stages.contains(&"create".into()) && !stages.contains(&"update".into())
            }),
        default: schema.default.as_ref(),
        example: schema.example.as_ref(),
        values: schema.values.iter().collect(),
        limits,
        fields: Rc::new(schema.properties.iter().map(field).collect()),
        required: schema
            .required
            .iter()
            .filter(|name| !schema.properties.contains_key(*name))
            .map(String::as_str)
            .collect(),
        element: if schema.kind == Some(Type::Array) {
            schema.items
        } else {
            map_values
        }
        .map(Source::Schema),
        ..Shape::default()
    }
}

/// Whether an extension, or a key inside one, ends in one of these words and is true.
fn is_marked(schema: &Schema, words: &[&str]) -> bool {
    let inner = schema
        .extensions
        .values()
        .filter_map(Value::as_object)
        .flatten();
    schema
        .extensions
        .iter()
        .chain(inner)
        .filter(|(_, value)| **value == true)
        .any(|(key, _)| {
            let key = key.to_ascii_lowercase().replace(['-', '_'], "");
            words.iter().any(|word| key.ends_with(word))
        })
}

/// Both hold. Where they disagree, the more definite wins, and then the later.
fn join<'a>(mut shape: Shape<'a>, later: &Shape<'a>) -> Shape<'a> {
    let text = |earlier: &'a str, later: &'a str| if later.is_empty() { earlier } else { later };
    let keeps_form = later.form == Form::Any
        || (later.is_vague() && shape.form != Form::Any)
        || (shape.is_record() && !later.is_record() && later.form != Form::Array);
    if !keeps_form && shape.form != later.form {
        (shape.form, shape.variants, shape.element) = (later.form, Vec::new(), None);
    }
    if !later.variants.is_empty() {
        shape.variants.clone_from(&later.variants);
    }
    if !later.values.is_empty() {
        shape.values.clone_from(&later.values);
    }
    if shape.fields.is_empty() && shape.required.is_empty() {
        shape.fields = Rc::clone(&later.fields);
    } else if !later.fields.is_empty() || !later.required.is_empty() {
        let mut fields: IndexMap<_, _> = shape
            .fields
            .iter()
            .map(|field| (Rc::clone(&field.field), field.clone()))
            .collect();
        for field in later.fields.iter() {
            let known = fields
                .entry(Rc::clone(&field.field))
                .or_insert_with(|| field.clone());
            known.required |= field.required;
            if known.source != field.source {
                known.source = Source::All([known.source.clone(), field.source.clone()].into());
            }
        }
        for name in shape.required.iter().chain(&later.required) {
            fields
                .get_mut(*name)
                .into_iter()
                .for_each(|field| field.required = true);
        }
        shape.fields = Rc::new(fields.into_values().collect());
    }
    shape.required.extend(&later.required);
    shape.required.sort_unstable();
    shape.required.dedup();
    let (old, new) = (shape.limits, later.limits.clone());
    Shape {
        origin: later.origin.or(shape.origin),
        name: text(shape.name, later.name),
        description: text(shape.description, later.description),
        format: text(shape.format, later.format),
        nullable: shape.nullable || later.nullable,
        read_only: shape.read_only || later.read_only,
        write_only: shape.write_only || later.write_only,
        deprecated: shape.deprecated || later.deprecated,
        marked_secret: shape.marked_secret || later.marked_secret,
        immutable: shape.immutable || later.immutable,
        clears_empty: shape.clears_empty || later.clears_empty,
        default: later.default.or(shape.default),
        example: later.example.or(shape.example),
        limits: Limits {
            exclusive_minimum: if new.minimum.is_some() {
                new.exclusive_minimum
            } else {
                old.exclusive_minimum
            },
            exclusive_maximum: if new.maximum.is_some() {
                new.exclusive_maximum
            } else {
                old.exclusive_maximum
            },
            minimum: new.minimum.or(old.minimum),
            maximum: new.maximum.or(old.maximum),
            min_length: new.min_length.or(old.min_length),
            max_length: new.max_length.or(old.max_length),
            min_items: new.min_items.or(old.min_items),
            max_items: new.max_items.or(old.max_items),
            unique_items: new.unique_items || old.unique_items,
            pattern: new.pattern.or(old.pattern),
        },
        element: combine(
            Source::All,
            shape
                .element
                .iter()
                .chain(&later.element)
                .cloned()
                .collect(),
        ),
        ..shape
    }
}
