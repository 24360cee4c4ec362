//! Where a command takes one element of a list.

use std::rc::Rc;

use super::command::Command;
use super::finder::{Draft, Finder, slot_ref};
use super::names::{fits, is_named};
use super::verb::Kind;
use crate::infer::key::is_id;
use crate::infer::operation::parameter_name;
use crate::infer::shape::{Field, Form, Shape, shared};
use crate::infer::vocabulary::NAMES;
use crate::words::{among, last_word, singular};

/// The elements of the list in one slot.
pub struct Elements<'a> {
    at: usize,
    name: String,
    /// As they are written.
    pub shape: Rc<Shape<'a>>,
    /// As they are read, which may be with an id.
    shown: Rc<Shape<'a>>,
}

impl<'a> Elements<'a> {
    pub fn of(finder: &Finder<'a, '_, '_>, at: usize) -> Self {
        let (shapes, slot) = (finder.shapes, finder.slot(at));
        let shown = slot.read.as_ref().filter(|_| !slot.is_reference);
        Self {
            at,
            name: slot.name.clone(),
            shape: shapes.element(&finder.shape(at)),
            shown: shown
                .map(|it| shapes.element(&shapes.flat_of(it)))
                .unwrap_or_default(),
        }
    }

    pub fn whole(&self) -> String {
        slot_ref(self.at)
    }

    pub fn part(&self, field: &Field) -> String {
        format!("{}.{}", slot_ref(self.at), field.name)
    }

    fn child(&self, name: &str) -> Option<&Field> {
        self.shape.field(name).or(self.shown.field(name))
    }

    /// What gives a key of this name: the element itself, or its field.
    pub fn key(&self, name: &str) -> Option<String> {
        if !self.shape.is_record() {
            return Some(self.whole());
        }
        let usual = match is_id(name) {
            true => self.child("id").or(self.child("uuid")),
            false => self.child(last_word(name)).or(self.child("name")),
        };
        let only = || match &self.shape.fields[..] {
            [only] => Some(only),
            _ => None,
        };
        Some(self.part(self.child(name).or(usual).or_else(only)?))
    }

    /// The command's call, if it has a place for an element.
    pub fn draft<'d>(
        &self,
        finder: &Finder<'a, '_, '_>,
        command: &'d Command<'a>,
    ) -> Option<Draft<'d, 'a>> {
        let Some(key) = command.key else {
            let mut draft = finder.draft(command, &[]);
            let is_placed = self.put_in_field(finder, &mut draft) || self.spread(&mut draft);
            return is_placed.then_some(draft);
        };
        let mut draft = finder.draft_at(command, self.key(&parameter_name(key))?);
        if command.verb.kind != Kind::Remove {
            self.spread(&mut draft);
        }
        Some(draft)
    }

    /// Finds a field that takes an element, several of them, or the key of either.
    fn put_in_field(&self, finder: &Finder<'a, '_, '_>, draft: &mut Draft) -> bool {
        let (shapes, command) = (finder.shapes, draft.command);
        let is_own = |it: &&Field| self.child(&it.name).is_some();
        let named = command
            .fields
            .iter()
            .find(|it| is_named(&it.name, &self.name));
        let Some(field) = named.or(command.only_field()).filter(|it| !is_own(it)) else {
            return false;
        };
        let outer = shapes.flat_of(field);
        let is_array = outer.form == Form::Array;
        let taken = if is_array {
            shapes.element(&outer)
        } else {
            outer
        };
        let pointer = if field.field.is_empty() {
            String::new()
        } else {
            field.pointer()
        };
        let (each, one) = match is_array {
            true => (format!("{pointer}/*"), format!("{pointer}/0")),
            false => (field.field.to_string(), field.field.to_string()),
        };
        let is_key = |it: &&Field| is_id(&it.name) || among(&it.name, NAMES);
        match (self.shape.is_record(), taken.is_record()) {
            (true, true) if shared(&self.shape.fields, &taken.fields) == 0 => return false,
            (false, true) => match taken.fields.iter().find(is_key) {
                Some(key) if !is_array => {
                    draft.put_at(&self.whole(), field, &format!("{pointer}{}", key.pointer()))
                }
                Some(key) => {
                    draft.put_at(&self.whole(), field, &format!("{each}{}", key.pointer()))
                }
                None => return false,
            },
            (true, false) if command.verb.kind != Kind::Remove && self.shape.fields.len() > 1 => {
                return false;
            }
            (true, false) => match self.key(&singular(&field.name)) {
                Some(key) => draft.put_at(&key, field, &one),
                None => return false,
            },
            _ if fits(shapes, &self.shape, &taken) => draft.put_at(&self.whole(), field, &each),
            _ => return false,
        }
        true
    }

    /// Finds an object's own fields in the body: all of it, or those that the command takes.
    fn spread(&self, draft: &mut Draft) -> bool {
        let command = draft.command;
        let own = Vec::from_iter(
            command
                .fields
                .iter()
                .filter(|it| self.child(&it.name).is_some()),
        );
        let is_taken = |it: &Field| own.iter().any(|own| own.field == it.field);
        if command.verb.kind != Kind::Remove
            && !own.is_empty()
            && self.shape.fields.iter().all(is_taken)
        {
            own.iter().for_each(|it| draft.cover(it));
            draft.call.fields.insert(self.whole(), String::new());
        } else {
            own.iter().for_each(|it| draft.put(&self.part(it), it));
        }
        !own.is_empty()
    }
}
