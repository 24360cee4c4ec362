//! The shapes of one description's schemas, each worked out once.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::{Field, Shape, Source};
use crate::annotations::has_marks;
use crate::spec::{SchemaId, Schemas};

/// How deep `allOf` and unions may nest before the rest is taken as any value.
const MAX_COMPOSITION: usize = 48;

pub struct Shapes<'a> {
    pub schemas: &'a Schemas,
    /// `additionalProperties: true` is on nearly every object, and so says nothing of any.
    pub(super) are_habitually_open: bool,
    /// Some schema has an annotation.
    pub have_marks: bool,
    /// Makes a shape that is not known yet, and asks this cache for its parts.
    work_out: fn(&Self, &Source) -> Shape<'a>,
    /// `None` while a shape is being worked out.
    cache: RefCell<HashMap<Source, Option<Rc<Shape<'a>>>>>,
    depth: Cell<usize>,
}

impl<'a> Shapes<'a> {
    pub(super) fn new(
        schemas: &'a Schemas,
        are_habitually_open: bool,
        work_out: fn(&Self, &Source) -> Shape<'a>,
    ) -> Self {
        Self {
            schemas,
            are_habitually_open,
            have_marks: schemas.iter().any(|it| has_marks(&it.extensions)),
            work_out,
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

    pub fn flat_of(&self, field: &Field) -> Rc<Shape<'a>> {
        self.flat(&field.source)
    }

    /// A field of the object in `outer`, seen from outside it.
    pub fn inside(&self, outer: &Field, name: &str) -> Option<Field> {
        Some(self.flat_of(outer).field(name)?.under(&outer.pointer()))
    }

    /// All the fields of the object in `outer`, seen from outside it.
    pub fn all_inside(&self, outer: &Field) -> Vec<Field> {
        let pointer = outer.pointer();
        let inner = self.flat_of(outer);
        inner.fields.iter().map(|it| it.under(&pointer)).collect()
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
        let shape = Rc::new((self.work_out)(self, source));
        self.depth.set(self.depth.get() - 1);
        self.cache
            .borrow_mut()
            .insert(source.clone(), Some(Rc::clone(&shape)));
        shape
    }
}
