//! Keeps track of a union's variants through `allOf` and unions of unions.

use std::rc::Rc;

use super::{Alternative, Alternatives, Field, Form, Shape};
use crate::words::snake;

/// Unions of unions multiply, and finding a tag compares every pair.
const MAX_ALTERNATIVES: usize = 256;

impl<'a> Alternative<'a> {
    pub(super) fn untagged(shape: Rc<Shape<'a>>) -> Self {
        let tags = Vec::new();
        Self { shape, tags }
    }

    /// The names of the fields that it requires, whether or not it declares them.
    pub fn required(&self) -> impl Iterator<Item = String> {
        let declared = self.shape.fields.iter().filter(|it| it.required);
        let declared = declared.map(|it| it.name.to_string());
        declared.chain(self.shape.required.iter().map(|it| snake(it)))
    }
}

impl<'a> Alternatives<'a> {
    /// Spreads out plain unions and drops null. Gives nothing unless several objects are left.
    pub(super) fn simplified(mut self) -> Option<Rc<Self>> {
        let is_null = |it: &Shape| it.nullable && it.form == Form::Any && it.required.is_empty();
        self.all.retain(|it| !is_null(&it.shape));
        if let [only] = &self.all[..] {
            return only.shape.alternatives.clone();
        }
        for listed in std::mem::take(&mut self.all) {
            match &listed.shape.alternatives {
                Some(inner) if inner.common.is_empty() && listed.tags.is_empty() => {
                    self.are_exclusive &= inner.are_exclusive;
                    self.all.extend(inner.all.iter().cloned());
                }
                _ => self.all.push(listed),
            }
        }
        let is_object = |it: &Shape| it.is_record() || !it.required.is_empty();
        let are_objects = self.all.iter().all(|it| is_object(&it.shape));
        (are_objects && (2..=MAX_ALTERNATIVES).contains(&self.all.len())).then(|| Rc::new(self))
    }

    /// The same, for a union that has these fields beside it.
    pub(super) fn beside(self: &Rc<Self>, fields: &[Field]) -> Rc<Self> {
        let mut joined = Rc::clone(self);
        for field in fields {
            let common = &mut Rc::make_mut(&mut joined).common;
            common.push(Rc::clone(&field.name));
        }
        joined
    }
}
