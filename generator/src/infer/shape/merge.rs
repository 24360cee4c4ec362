//! One shape that holds the values of several.

use std::rc::Rc;
use std::slice;

use indexmap::IndexMap;

use super::join::join;

use super::{Field, Form, Shape, Shapes, Source};

/// A union with more variants is merged into one object.
pub(super) const MAX_VARIANTS: usize = 64;

impl<'a> Shapes<'a> {
    /// Like [`Self::flat`], for a shape that has no source.
    pub fn flatten(&self, shape: &Rc<Shape<'a>>) -> Rc<Shape<'a>> {
        if shape.variants.is_empty() {
            Rc::clone(shape)
        } else {
            Rc::new(self.merge(slice::from_ref(shape)))
        }
    }

    /// One shape that holds the values of all of these, and of their variants.
    pub(super) fn merge(&self, shapes: &[Rc<Shape<'a>>]) -> Shape<'a> {
        let shapes: Vec<_> = shapes.iter().map(|it| self.merge_variants(it)).collect();
        if let Some(list) = self.one_or_many(&shapes) {
            return list.clone();
        }
        match &shapes[..] {
            [] => Shape::default(),
            [only] => (**only).clone(),
            several => merge_flat(several),
        }
    }

    /// In "one, or a list of them", the list, which holds both.
    pub(super) fn one_or_many<'s>(&self, variants: &'s [Rc<Shape<'a>>]) -> Option<&'s Shape<'a>> {
        let [a, b] = variants else { return None };
        let holds = |list: &Shape, one: &Shape| {
            let element = self.element(list);
            list.form == Form::Array && element.form == one.form && element.origin == one.origin
        };
        if holds(a, b) {
            Some(a)
        } else {
            holds(b, a).then_some(b)
        }
    }

    /// Makes the fields optional, but for constants, which cost users nothing.
    pub(super) fn require_nothing(&self, shape: &mut Shape<'a>) {
        for field in Rc::make_mut(&mut shape.fields).iter_mut() {
            field.required = field.required && self.of(field).only_value().is_some();
        }
    }

    /// A union's variants, to two levels, merged and joined with what the union itself says.
    fn merge_variants(&self, union: &Rc<Shape<'a>>) -> Rc<Shape<'a>> {
        if union.variants.is_empty() {
            return Rc::clone(union);
        }
        let bare = |shape: &Shape<'a>| Shape {
            variants: Vec::new(),
            ..shape.clone()
        };
        let mut variants: Vec<_> = union.variants.iter().map(|it| Rc::new(bare(it))).collect();
        let nested = union
            .variants
            .iter()
            .flat_map(|it| &it.variants)
            .take(MAX_VARIANTS);
        variants.extend(nested.filter(|it| it.variants.is_empty()).cloned());
        let common = Shape {
            form: Form::Any,
            ..bare(union)
        };
        let mut merged = self.merge(&variants);
        if union.is_loose {
            self.require_nothing(&mut merged);
        }
        Rc::new(Shape {
            alternatives: union.alternatives.clone(),
            ..join(merged, &common)
        })
    }
}

/// Merges two or more shapes that have no variants.
fn merge_flat<'a>(shapes: &[Rc<Shape<'a>>]) -> Shape<'a> {
    let first = &shapes[0];
    let form = common_form(shapes);
    let mut merged = Shape {
        form,
        nullable: shapes.iter().any(|it| it.nullable),
        read_only: shapes.iter().all(|it| it.read_only),
        write_only: shapes.iter().any(|it| it.write_only),
        has_shared_description: first.has_shared_description,
        has_shared_fields: shapes.iter().any(|it| it.has_shared_fields),
        is_loose: shapes.iter().any(|it| it.is_loose),
        is_open: shapes.iter().all(|it| it.is_open),
        annotated: shapes
            .iter()
            .flat_map(|it| &it.annotated)
            .copied()
            .collect(),
        marked_secret: shapes
            .iter()
            .any(|it| it.marked_secret || it.format == "password"),
        ..Shape::default()
    };
    if form != Form::Object {
        merged.description = first.description;
    }
    if !form.is_scalar()
        && shapes
            .iter()
            .all(|it| it.form.is_scalar() || !it.scalars.is_empty())
    {
        let forms = shapes
            .iter()
            .flat_map(|it| it.scalars.iter().chain([&it.form]));
        merged.scalars = forms.copied().filter(|it| it.is_scalar()).collect();
    }
    if form == first.form {
        merged.example = first.example;
    }
    if shapes.iter().all(|it| !it.values.is_empty()) {
        merged.values = shapes.iter().flat_map(|it| &it.values).copied().collect();
    }
    if matches!(form, Form::Array | Form::Object) {
        let elements = shapes.iter().filter_map(|it| it.element.clone());
        merged.origin = first.origin;
        merged.fields = Rc::new(merge_fields(shapes));
        merged.element = Source::combine(Source::Merged, elements);
    }
    merged
}

fn common_form(shapes: &[Rc<Shape>]) -> Form {
    let forms = || shapes.iter().map(|shape| shape.form);
    let is_id_or_object = |it: &Rc<Shape>| it.form == Form::String || it.field("id").is_some();
    if forms().all(|form| form == shapes[0].form) {
        shapes[0].form
    } else if forms().all(Form::is_numeric) {
        Form::Number
    } else if forms().any(|form| form == Form::String) && shapes.iter().all(is_id_or_object) {
        // An id that the API may expand into its object is an id.
        Form::String
    } else if forms().all(Form::is_scalar) {
        Form::Mixed
    } else {
        Form::Any
    }
}

/// Every shape's fields. One is required only if all the shapes require it.
fn merge_fields(shapes: &[Rc<Shape>]) -> Vec<Field> {
    let mut by_key: IndexMap<&str, Vec<&Field>> = IndexMap::new();
    for field in shapes.iter().flat_map(|shape| shape.fields.iter()) {
        by_key.entry(&field.field).or_default().push(field);
    }
    let merge = |fields: Vec<&Field>| {
        let required = fields.len() == shapes.len() && fields.iter().all(|field| field.required);
        let sources = fields.iter().map(|field| field.source.clone());
        Some(Field {
            source: Source::combine(Source::Merged, sources)?,
            required,
            ..fields[0].clone()
        })
    };
    by_key.into_values().filter_map(merge).collect()
}
