//! What a resource's operations send and return. Where one is not described, the others fill in.

mod update;

use std::{mem, ptr};

use tfgen_runtime::rest::model::Encoding;

pub use update::Update;

use super::lifecycle::Lifecycle;
use crate::fail;
use crate::infer::context::Context;
use crate::infer::operation::{has_status, requires_body};
use crate::infer::payload::{self, Listing, Payload, Request};
use crate::infer::route::Segment;
use crate::infer::shape::{Field, Form, Shapes, shared};
use crate::infer::vocabulary::WRITTEN_PARTS;
use crate::infer::waiting;
use crate::report::Diagnostic;
use crate::spec::{Method, Operation};
use crate::words::among;
use update::{all_optional, written_object};

#[derive(Default)]
pub struct Bodies<'a> {
    /// For a singleton, the update's.
    pub create: Request<'a>,
    pub update: Option<Update<'a>>,
    pub read: Payload<'a>,
    /// The read itself describes its fields.
    pub read_known: bool,
    /// The object in create's answer.
    pub created: Payload<'a>,
    /// `created` lies in a list, which may have other objects too.
    pub is_created_in_list: bool,
    pub list: Option<List<'a>>,
    /// The body is one value, not an object of attributes.
    pub is_bare: bool,
    pub reasons: Vec<String>,
}

pub struct List<'a> {
    pub operation: &'a Operation,
    pub listing: Listing<'a>,
}

impl<'a> Bodies<'a> {
    /// Each body is found by those before it: the read by what is written, and the writes' envelopes
    /// by the read.
    pub fn of(
        context: &Context<'a>,
        life: &Lifecycle<'a, '_>,
        first: &Operation,
    ) -> Result<Self, Diagnostic> {
        let (shapes, noun) = (&context.shapes, &life.item.noun);
        let create = payload::request(shapes, first)?;
        let list = life
            .lists
            .iter()
            .find_map(|it| List::of(context, it, &create.payload));
        let mut bodies = Self {
            create,
            list,
            ..Self::default()
        };
        bodies.read = bodies.read_object(shapes, life)?;
        bodies.read_only_element(context, life);
        bodies.read.entity = life.entity.map(|it| it.name);
        if let Some(create) = life.create {
            bodies.created = payload::response_like(shapes, create, noun, &bodies.read);
            bodies.require_one_created(context, life, create)?;
            bodies.read_first_of_array(shapes)?;
        }
        bodies.read_known = !bodies.read.fields.is_empty();
        let has_no_answer = |get| payload::answer(shapes, get).is_none();
        let is_link =
            bodies.create.encoding == Encoding::Empty && life.read.is_some_and(has_no_answer);
        if !bodies.read_known && !is_link {
            bodies.borrow_read_fields();
        }
        bodies.create = written_object(shapes, mem::take(&mut bodies.create), life, &bodies.read);
        bodies.read_written_siblings();
        bodies.lift_written_part(shapes);
        bodies.update = update::choose(
            context,
            life,
            &bodies.create.payload,
            &bodies.read,
            &mut bodies.reasons,
        );
        bodies.drop_other_kinds_fields(shapes, life);
        if bodies.create.is_opaque() {
            bodies.describe_opaque_create(context, life, first)?;
        }
        if let Some(update) = &mut bodies.update {
            if update.request.is_opaque() && !bodies.is_bare {
                update.request.payload = all_optional(&bodies.create.payload);
                update.request.payload.siblings.clear();
            }
            if life.create.is_none() {
                bodies.create = update.request.clone();
            }
        }
        Ok(bodies)
    }

    pub fn update_operation(&self) -> Option<&'a Operation> {
        self.update.as_ref().map(|update| update.operation)
    }

    /// The name by which an update on the collection says which object it changes.
    pub fn natural_key(&self) -> Option<&str> {
        let update = self.update.as_ref().filter(|it| it.is_on_collection)?;
        let key = update::natural_key(&self.create.payload, &update.request.payload, &self.read)?;
        Some(&key.name)
    }

    pub fn list_operation(&self) -> Option<&'a Operation> {
        self.list.as_ref().map(|list| list.operation)
    }

    /// The object in the GET's answer, or else the list's element.
    fn read_object(
        &self,
        shapes: &Shapes<'a>,
        life: &Lifecycle<'a, '_>,
    ) -> Result<Payload<'a>, Diagnostic> {
        let marked = |operation| {
            let answer = Payload::whole(shapes, payload::answer(shapes, operation)?);
            payload::marked(shapes, &answer, life.entity?.name).filter(|it| !it.is_in_array())
        };
        let written = &self.create.payload.fields;
        let object = |it| {
            marked(it).unwrap_or_else(|| payload::response(shapes, it, &life.item.noun, written))
        };
        if life.is_unread {
            return Ok(life.first_write().map(object).unwrap_or_default());
        }
        let Some(get) = life.read else {
            let Some(list) = &self.list else {
                fail!(
                    "missing-operation",
                    "nothing reads the object back: there is no GET for it and no list"
                );
            };
            return Ok(list.listing.element.clone());
        };
        if !matches!(self.create.encoding, Encoding::Bare | Encoding::Bytes)
            && let Some(media_type) = payload::non_json_answer(shapes, get)
        {
            fail!(
                "response-body",
                "the object is read as `{media_type}`, not JSON"
            );
        }
        Ok(object(get))
    }

    /// Where an item's GET answers with a list of what is written, the object is in that list.
    fn read_only_element(&mut self, context: &Context<'a>, life: &Lifecycle<'a, '_>) {
        let shapes = &context.shapes;
        // A path with items below it lists them.
        let below = [&life.item.segments[..], &[Segment::Parameter("")]].concat();
        let has_items = context.routes.find(&below, Method::Get).is_some();
        if life.read.is_none() || !life.item.is_item() || has_items {
            return;
        }
        let written = &self.create.payload.fields;
        let find = |written: &[Field]| payload::only_element(shapes, &self.read, written);
        let in_envelope = || match &written[..] {
            [only] => find(&shapes.flat_of(only).fields),
            _ => None,
        };
        if let Some(element) = find(written).or_else(in_envelope) {
            self.read = element;
        }
    }

    /// Taking the first of several for the new object could end in destroying another.
    fn require_one_created(
        &mut self,
        context: &Context,
        life: &Lifecycle,
        create: &Operation,
    ) -> Result<(), Diagnostic> {
        let is_on_collection = life.item.is_item() && !context.routes.of(create).is_item();
        if !is_on_collection || self.create.payload.shape.form == Form::Array {
            return Ok(());
        }
        // Where one object is always answered as a list, a list is no sign of the whole collection.
        // Nor is it proof of the contrary, so the call points at the list and picks no element.
        if self.read.is_in_array() && self.created.pointer == self.read.pointer {
            self.is_created_in_list = true;
            return Ok(());
        }
        let lists_objects = || {
            !self.created.is_like(&self.read)
                && payload::listing(context, create)
                    .is_some_and(|it| it.element.is_like(&self.read))
        };
        if self.created.is_in_array() || lists_objects() {
            fail!(
                "response-body",
                "its POST answers with a list, so the new object cannot be told from the others"
            );
        }
        Ok(())
    }

    /// A read may answer with an array that holds the one object.
    fn read_first_of_array(&mut self, shapes: &Shapes<'a>) -> Result<(), Diagnostic> {
        if self.read.shape.form == Form::Array {
            let element = self.read.first_element(shapes);
            if self.read.pointer.is_empty() && element.shared(&self.create.payload) == 0 {
                fail!(
                    "response-body",
                    "its GET answers with a list, not with one object"
                );
            }
            self.read = element;
        }
        Ok(())
    }

    /// Describes the read by the fuller of the list's element and create's answer.
    fn borrow_read_fields(&mut self) {
        let other = match self.list.as_ref().map(|list| &list.listing.element) {
            Some(element) if element.fields.len() > self.created.fields.len() => element,
            _ => &self.created,
        };
        if other.shared(&self.create.payload) > 0 {
            self.read = Payload {
                pointer: mem::take(&mut self.read.pointer),
                ..other.clone()
            };
            self.reasons.push(
                "the read's answer is not described, so its fields are taken from another answer"
                    .into(),
            );
        }
    }

    /// What is written beside the payload may be read back there too.
    fn read_written_siblings(&mut self) {
        let written = self.create.fields();
        for sibling in &self.read.siblings {
            if written.iter().any(|field| field.field == sibling.field) {
                self.read.fields.push(sibling.clone());
            }
        }
    }

    /// A shared update describes every kind at once.
    fn drop_other_kinds_fields(&mut self, shapes: &Shapes<'a>, life: &Lifecycle) {
        let others = life.other_kinds.iter();
        let others = Vec::from_iter(others.filter_map(|it| payload::request(shapes, it).ok()));
        let is_kept = |field: &Field| {
            let has_it = |request: &Request| request.payload.field(&field.name).is_some();
            field.required || has_it(&self.create) || !others.iter().any(has_it)
        };
        if let Some(update) = &mut self.update {
            update.request.payload.fields.retain(is_kept);
        }
    }

    /// Opens the read's object, such as `spec`, that holds most of what create takes where the top
    /// holds less of it.
    fn lift_written_part(&mut self, shapes: &Shapes) {
        let create = &self.create.payload;
        let holds_most = |part: &Field| {
            let inside = shared(&create.fields, &shapes.flat_of(part).fields);
            inside * 2 > create.fields.len()
                && inside > create.shared(&self.read)
                && create.field(&part.name).is_none()
        };
        let mut parts = self
            .read
            .fields
            .iter()
            .filter(|it| among(&it.name, WRITTEN_PARTS));
        let Some(part) = parts.find(|it| holds_most(it)).cloned() else {
            return;
        };
        self.reasons.push(format!(
            "what is written is read back inside `{}`",
            part.field
        ));
        let mut lifted = shapes.all_inside(&part);
        lifted.retain(|field| self.read.field(&field.name).is_none());
        self.read.fields.retain(|field| field.field != part.field);
        self.read.fields.extend(lifted);
    }

    /// A body with no described fields is left empty, takes another operation's fields, or is one
    /// bare value.
    fn describe_opaque_create(
        &mut self,
        context: &Context,
        life: &Lifecycle,
        first: &Operation,
    ) -> Result<(), Diagnostic> {
        let shape = &self.create.payload.shape;
        let may_be_object = shape.is_vague() || shape.format == "binary";
        let update = self.update.as_ref().map(|update| &update.request.payload);
        let update = update.filter(|payload| !payload.fields.is_empty());
        let is_optional_object =
            shape.form == Form::Object && may_be_object && !requires_body(first);
        // Global settings that can be read are there to be written, whatever the body says.
        let is_global_settings =
            life.create.is_none() && self.read_known && life.item.parameters().is_empty();
        if is_optional_object && update.is_none() && !is_global_settings {
            return Ok(());
        }
        if may_be_object && let Some(model) = update.or(self.read_known.then_some(&self.read)) {
            self.create.payload = Payload {
                pointer: String::new(),
                siblings: Vec::new(),
                ..model.clone()
            };
            self.reasons.push(
                "create's body is not described, so its fields are taken from another operation"
                    .into(),
            );
            return Ok(());
        }
        let is_own_path = life
            .create
            .is_none_or(|it| ptr::eq(context.routes.of(it), life.item));
        // The id in the answer to slow work may be the job's, and no field could tell.
        let starts_job = waiting::started(context, first, &|name| Some(name.into())).is_some();
        let is_free_form = may_be_object && !has_status(first, 202) && !starts_job;
        self.is_bare = (is_own_path || is_free_form) && !self.read_known && life.read.is_some();
        if self.is_bare || (is_own_path && may_be_object) {
            return Ok(());
        }
        fail!(
            "request-body",
            "the body of `{first}` is not an object with described fields"
        )
    }
}

impl<'a> List<'a> {
    /// A collection's GET, even one that is described as returning one object of the kind that is
    /// posted.
    fn of(context: &Context<'a>, operation: &'a Operation, posted: &Payload) -> Option<Self> {
        let shapes = &context.shapes;
        let unmarked = || {
            let element = Payload::whole(shapes, payload::answer(shapes, operation)?);
            element.is_like(posted).then(|| Listing {
                element,
                ..Listing::default()
            })
        };
        let listing = payload::listing(context, operation).or_else(unmarked)?;
        Some(Self { operation, listing })
    }
}
