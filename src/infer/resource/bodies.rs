//! What a resource's operations send and return, and which of several updates to use.

use std::rc::Rc;

use tfgen_runtime::rest::model::Encoding;

use super::lifecycle::Lifecycle;
use crate::infer::context::{Context, purpose};
use crate::infer::payload::{Listing, Payload, Request, shared};
use crate::infer::shape::{Field, Form};
use crate::spec::{Method, Operation};
use crate::words::{Prose, among, fold};

pub struct Bodies<'a> {
    /// For a singleton, the update's.
    pub create: Request<'a>,
    pub update: Option<(&'a Operation, Request<'a>)>,
    pub read: Payload<'a>,
    /// The read's fields are described, by itself or by another answer.
    pub read_known: bool,
    /// The object in create's answer.
    pub created: Payload<'a>,
    pub list: Option<(&'a Operation, Listing<'a>)>,
    /// The body is one value, not an object of attributes.
    pub is_bare: bool,
    pub reasons: Vec<String>,
}

impl<'a> Context<'a> {
    pub(super) fn bodies(&self, life: &Lifecycle<'a, '_>) -> Result<Bodies<'a>, String> {
        let noun = life.item.noun();
        let first = life
            .create
            .or(life.updates.first().copied())
            .ok_or("nothing writes it")?;
        let create = self.request(first)?;
        let list = life.lists.iter().find_map(|&list| {
            Some((
                list,
                self.listing(list)
                    .or_else(|| self.unmarked_list(list, &create))?,
            ))
        });
        let mut read = match (life.read, &list) {
            (Some(get), _) => self.response(get, &noun, &create.payload.fields),
            (None, Some((_, listing))) => listing.element.clone(),
            (None, None) => {
                return Err(
                    "nothing reads the object back: there is no GET for it and no list".into(),
                );
            }
        };
        if let Some(media_type) = life
            .read
            .and_then(|get| self.foreign_answer(get))
            .filter(|_| create.encoding != Encoding::Bare)
        {
            return Err(format!("the object is read as `{media_type}`, not JSON"));
        }
        let created = life
            .create
            .map(|create| self.response_like(create, &noun, &read))
            .unwrap_or_default();
        // Taking the first of several for the new object could end in destroying another.
        let answers_many = |post: &'a Operation| {
            !created.is_like(&read)
                && self
                    .listing(post)
                    .is_some_and(|listing| listing.element.is_like(&read))
        };
        let on_collection = life
            .create
            .filter(|create| !self.routes.of(create).is_item() && life.item.is_item());
        if on_collection.is_some_and(|post| {
            create.payload.shape.form != Form::Array
                && (created.pointer.ends_with("/0") || answers_many(post))
        }) {
            return Err(
                "its POST answers with a list, so the new object cannot be told from the others"
                    .into(),
            );
        }
        if read.shape.form == Form::Array && life.create.is_some() {
            let element = self.payload(
                format!("{}/0", read.pointer),
                self.shapes.element(&read.shape),
            );
            if read.pointer.is_empty() && shared(&element.fields, &create.payload.fields) == 0 {
                return Err("its GET answers with a list, not with one object".into());
            }
            read = element;
        }
        let mut reasons = Vec::new();
        let is_link = create.encoding == Encoding::Empty
            && life.read.is_some_and(|get| self.answer(get).is_none());
        let mut read_known = !read.fields.is_empty();
        if !read_known && !is_link {
            let others = list
                .iter()
                .map(|(_, listing)| &listing.element)
                .chain([&created]);
            if let Some(other) = others
                .max_by_key(|other| other.fields.len())
                .filter(|other| shared(&other.fields, &create.payload.fields) > 0)
            {
                read = Payload {
                    pointer: read.pointer,
                    ..other.clone()
                };
                reasons.push("the read's answer is not described, so its fields are taken from another answer".into());
            }
        }
        let mut create = self.unwrapped(create, &noun, &read);
        // What is written beside the payload may be read back there too.
        let written = create.fields();
        let is_written =
            |sibling: &&Field| written.iter().any(|field| field.field == sibling.field);
        read.fields
            .extend(read.siblings.iter().filter(is_written).cloned());
        if let Some(inner) = self.written_part(&create.payload, &read) {
            reasons.push(format!(
                "what is written is read back inside `{}`",
                inner.field
            ));
            let lifted = self
                .shapes
                .flat(&inner.source)
                .fields
                .iter()
                .filter(|field| read.field(&field.name).is_none())
                .map(|field| field.under(&inner.pointer()))
                .collect::<Vec<_>>();
            read.fields.retain(|field| field.field != inner.field);
            read.fields.extend(lifted);
        }
        let mut update = self.best_update(life, &create, &read, &mut reasons);
        let mut is_bare = false;
        if create.is_opaque() {
            let described = update
                .as_ref()
                .map(|(_, update)| &update.payload)
                .filter(|payload| !payload.fields.is_empty());
            let is_own_path = life
                .create
                .is_none_or(|create| std::ptr::eq(self.routes.of(create), life.item));
            let is_object =
                create.payload.shape.is_vague() || create.payload.shape.format == "binary";
            match described.or(Some(&read).filter(|_| read_known)) {
                _ if create.payload.shape.form == Form::Object
                    && is_object
                    && (life.create.is_some()
                        || !read_known
                        || !life.item.parameters().is_empty())
                    && !first.body.as_ref().is_some_and(|body| body.required)
                    && described.is_none() => {}
                Some(payload) if is_object => {
                    create.payload = Payload {
                        pointer: String::new(),
                        siblings: Vec::new(),
                        ..payload.clone()
                    };
                    reasons.push("create's body is not described, so its fields are taken from another operation".into());
                }
                _ if is_own_path && !read_known && life.read.is_some() => {
                    (is_bare, read_known) = (true, false)
                }
                _ if is_own_path && is_object => {}
                _ => {
                    return Err(format!(
                        "the body of `{first}` is not an object with described fields"
                    ));
                }
            }
        }
        if let Some((_, request)) = update
            .as_mut()
            .filter(|(_, request)| request.is_opaque() && !is_bare)
        {
            request.payload = Payload {
                siblings: Vec::new(),
                ..create.payload.clone()
            };
            request
                .payload
                .fields
                .iter_mut()
                .for_each(|field| field.required = false);
        }
        if life.create.is_none() {
            create = update.as_ref().map_or(create, |(_, update)| update.clone());
        }
        Ok(Bodies {
            create,
            update,
            read,
            read_known,
            created,
            list,
            is_bare,
            reasons,
        })
    }

    /// The object in a read, such as `spec`, that holds most of what create takes where the top holds less of it.
    fn written_part(&self, create: &Payload<'a>, read: &Payload<'a>) -> Option<Field> {
        let at_top = shared(&create.fields, &read.fields);
        let holds_most = |field: &&Field| {
            let inside = shared(&create.fields, &self.shapes.flat(&field.source).fields);
            inside > at_top
                && inside * 2 > create.fields.len()
                && create.field(&field.name).is_none()
        };
        let mut parts = read.fields.iter().filter(|field| {
            among(
                &field.name,
                "spec config configuration properties attributes settings definition",
            )
        });
        parts.find(holds_most).cloned()
    }

    /// A collection's GET that is described as returning one object of the kind that is posted to it.
    fn unmarked_list(&self, list: &'a Operation, create: &Request<'a>) -> Option<Listing<'a>> {
        let element = self.payload(String::new(), self.answer(list)?);
        element.is_like(&create.payload).then(|| Listing {
            items: String::new(),
            element,
            whole: Rc::default(),
        })
    }

    /// The update that can change the most; on a tie, PATCH.
    fn best_update(
        &self,
        life: &Lifecycle<'a, '_>,
        create: &Request<'a>,
        read: &Payload<'a>,
        reasons: &mut Vec<String>,
    ) -> Option<(&'a Operation, Request<'a>)> {
        let usable = |&operation: &&'a Operation| {
            let request = self.request(operation).ok()?;
            let mut request = self.unwrapped(request, &life.item.noun(), read);
            // An envelope whose inside is not described holds what create's does.
            let is_envelope = |field: &Field| {
                field.pointer() == create.payload.pointer && self.shapes.of(field).is_vague()
            };
            if request.payload.fields.iter().any(is_envelope) {
                request.payload = create.payload.clone();
                request
                    .payload
                    .fields
                    .iter_mut()
                    .for_each(|field| field.required = false);
            }
            let is_on_collection =
                self.routes.of(operation).segments.len() < life.item.segments.len();
            let is_bulk = request.payload.pointer == "/0"
                || shared(&request.payload.fields, &read.fields) * 2 < read.fields.len().max(1);
            let is_stranger = !create.payload.fields.is_empty()
                && !request.payload.fields.is_empty()
                && !read.fields.is_empty()
                && shared(&request.payload.fields, &create.payload.fields)
                    + shared(&request.payload.fields, &read.fields)
                    == 0;
            let is_unfit =
                (is_on_collection && is_bulk) || (is_stranger && operation.method == Method::Post);
            (!is_unfit).then_some((operation, request))
        };
        let mut candidates: Vec<_> = life.updates.iter().filter_map(usable).collect();
        if let [(patch, partial), (put, whole), ..] = &candidates[..]
            && patch.method == Method::Patch
            && partial.payload.shape.origin == whole.payload.shape.origin
            && let Some(part) = whole
                .payload
                .fields
                .iter()
                .find(|field| self.is_only_subject(field, patch, put))
        {
            reasons.push(format!(
                "`{patch}` is not the update: it says that it edits `{}`",
                part.name
            ));
            candidates.remove(0);
        }
        let reach = |(operation, request): &(&Operation, Request<'a>)| {
            let count = if request.is_opaque() {
                create.payload.fields.len()
            } else {
                shared(&create.payload.fields, &request.payload.fields)
            };
            // An upsert is known to take everything that create does.
            let is_upsert = life.create.is_some_and(|create| {
                std::ptr::eq(create, *operation) && create.method == Method::Post
            });
            (
                !operation.deprecated,
                count,
                request.encoding != Encoding::JsonPatch,
                is_upsert,
            )
        };
        let (operation, mut request) = candidates.into_iter().rev().max_by_key(reach)?;
        if let Some(named) = only_fields(operation, &request.payload.fields) {
            request
                .payload
                .fields
                .retain(|field| field.required || named.contains(&field.name));
            reasons.push(format!(
                "`{operation}` lists the only fields that it changes"
            ));
        }
        Some((operation, request))
    }

    fn is_only_subject(&self, field: &Field, patch: &Operation, put: &Operation) -> bool {
        let names = |operation| {
            purpose(operation)
                .words()
                .any(|word| word == fold(&field.name))
        };
        self.shapes.element(&self.shapes.of(field)).is_record() && names(patch) && !names(put)
    }
}

/// The fields in a sentence such as "The only fields that can be modified are: a, b and c".
fn only_fields(update: &Operation, fields: &[Field]) -> Option<Vec<Rc<str>>> {
    update
        .description
        .split(". ")
        .map(Prose::new)
        .find_map(|sentence| {
            let is_list = sentence.has("only")
                && sentence.has("fields properties attributes")
                && sentence.has("modified updated changed")
                && sentence.has("can may");
            let listed: Vec<_> = sentence
                .words()
                .skip_while(|word| !matches!(*word, "are" | "following"))
                .collect();
            let named: Vec<_> = fields
                .iter()
                .filter(|field| listed.contains(&field.field.to_ascii_lowercase().as_str()))
                .map(|field| Rc::clone(&field.name))
                .collect();
            (is_list && named.len() > 1).then_some(named)
        })
}
