//! What the description says about one resource. Every pass reads it, and none changes it.

use tfgen_runtime::rest::model::Attribute;

use super::bodies::Bodies;
use super::lifecycle::Lifecycle;
use crate::fail;
use crate::infer::attribute::Slot;
use crate::infer::context::Context;
use crate::infer::key::{Search, is_id};
use crate::infer::operation::path_parameters;
use crate::infer::shape::Shapes;
use crate::infer::vocabulary::COPIED_KEYS;
use crate::infer::waiting::{self, StartedJob};
use crate::report::Diagnostic;
use crate::spec::{Method, Operation, Parameter, Response, Status};
use crate::words::{among, last_word};

pub struct Facts<'a, 'c> {
    pub context: &'c Context<'a>,
    pub shapes: &'c Shapes<'a>,
    pub life: &'c Lifecycle<'a, 'c>,
    pub noun: &'c str,
    /// The create, or a singleton's update.
    pub first: &'a Operation,
    pub bodies: Bodies<'a>,
    /// What create starts, if its answer is only that.
    pub started: Option<StartedJob>,
}

impl<'a, 'c> Facts<'a, 'c> {
    pub fn of(context: &'c Context<'a>, life: &'c Lifecycle<'a, 'c>) -> Result<Self, Diagnostic> {
        let bodies = life
            .first_write()
            .map(|it| Bodies::of(context, life, it))
            .transpose()?;
        let first = life.create.or_else(|| bodies.as_ref()?.update_operation());
        let Some((bodies, first)) = bodies.zip(first) else {
            fail!("missing-operation", "nothing writes it");
        };
        let started = waiting::started(context, first, &|name| Some(name.into()));
        Ok(Self {
            context,
            shapes: &context.shapes,
            life,
            noun: &life.item.noun,
            first,
            bodies,
            started: started.filter(|started| started.is_whole_answer),
        })
    }

    /// The parameters of the item's path, as its read declares them.
    pub fn item_parameters(&self) -> Vec<&'a Parameter> {
        let item = self.life.item;
        // Several kinds may share the path, each with operations of its own.
        let is_on_item = |it: &&Operation| {
            self.life.entity.is_some() && std::ptr::eq(self.context.routes.of(it), item)
        };
        let stated = [self.life.read, self.life.delete]
            .into_iter()
            .flatten()
            .find(is_on_item);
        let operation = stated
            .or(item.get(Method::Get))
            .or(item.get(Method::Delete));
        path_parameters(operation.unwrap_or(item.operations[0]))
    }

    pub fn search<'s>(&'s self, slots: &'s [Slot], parameter: &'s Parameter) -> Search<'a, 's> {
        Search::new(self.shapes, slots, parameter, self.noun)
    }

    /// The update resets what it is not sent: it is a PUT, or the create again.
    pub fn has_whole_update(&self) -> bool {
        let update = self.bodies.update.as_ref();
        update.is_some_and(|it| it.operation.method == Method::Put || it.switch.is_some())
    }

    /// Whether a key in the update's body is a new name, rather than a copy of the path's.
    pub fn renames(&self, slot: &Slot) -> bool {
        let Some(field) = &slot.update else {
            return false;
        };
        let is_copy = is_id(&slot.name)
            || slot.name == "kind"
            || field.field.starts_with("/metadata/")
            || (field.required && among(last_word(&slot.name), COPIED_KEYS));
        self.life.create.is_some() && !is_copy
    }

    /// Create declares `Location`, or answers 201 with no body, which leaves no other way to say
    /// what was made.
    pub fn gives_location(&self) -> bool {
        let is_location = |header: &String| header.eq_ignore_ascii_case("location");
        let is_bare = |it: &Response| it.status == Status::Code(201) && it.content.is_empty();
        let mut responses = self.first.responses.iter();
        responses.any(|it| it.headers.iter().any(is_location) || is_bare(it))
    }

    /// Those that the resource has in the lock.
    pub fn former_attributes(&self) -> &'a [Attribute] {
        let key = self.context.explanation("resource", self.first).key;
        self.context.guidance.former_attributes(&key)
    }
}
