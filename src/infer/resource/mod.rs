//! Managed resources: finds each object's operations, then builds its attributes, identity and calls.

mod bodies;
mod calls;
mod identity;
pub mod key;
mod lifecycle;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use tfgen_runtime::rest::model::{Presence, Resource};

pub use lifecycle::is_query;

use super::attribute::{Budget, Scope, Slot, Tree, constant, pair, traits};
use super::call::{always, path_parameters};
use super::context::{Context, Definition, Draft, describe, purpose};
use super::naming::Proposal;
use super::payload::{Payload, parameter_field};
use super::route::{Route, outline};
use super::secrets::secret;
use super::shape::Field;
use super::waiting::{Started, is_accepted};
use super::words::{Prose, abridge, among};
use super::{Explanation, Findings};
use crate::spec::Operation;
use bodies::Bodies;
use lifecycle::Lifecycle;

/// What the other kinds of type take from a resource, so that they agree with it.
pub struct Managed<'a> {
    /// Its place among the drafts.
    pub draft: usize,
    /// The outline of its own path.
    pub item: String,
    pub read: Option<&'a Operation>,
    pub list: Option<&'a Operation>,
    /// The attribute for each parameter of its own path, in order.
    pub path: Vec<String>,
    /// What a read returns, from the requests where the answer is not described.
    pub object: Payload<'a>,
    /// The names of its arguments.
    arguments: HashSet<Rc<str>>,
}

pub fn find<'a>(context: &Context<'a>, findings: &mut Findings<'a>) -> Vec<Managed<'a>> {
    let mut all = Vec::new();
    let mut items: Vec<_> = context
        .routes
        .iter()
        .filter(|route| route.is_item())
        .collect();
    // Where two paths address one object, the one that is current and can be read has the first claim to its create.
    items.sort_by_key(|item| {
        (
            item.operations.iter().all(|operation| operation.deprecated),
            !item.has(crate::spec::Method::Get),
        )
    });
    let mut rest: Vec<_> = context
        .routes
        .iter()
        .filter(|route| !route.is_item())
        .collect();
    for item in items {
        let mut is_made = false;
        for mut life in context.item_lifecycles(item) {
            let Some(create) = life.create.filter(|create| !findings.is_used(create)) else {
                continue;
            };
            life.is_secondary = is_made;
            let origin = context.routes.of(create);
            let is_alternative = !origin.is_item()
                && origin.stem() != item.stem()
                && origin.has(crate::spec::Method::Get)
                && !create.deprecated;
            if !is_made || is_alternative {
                is_made |= attempt(context, life, findings, &mut all);
            }
        }
        rest.extend((!is_made).then_some(item));
    }
    rest.sort_by_key(|route| route.segments.len());
    let mut owners: HashMap<_, _> = all
        .iter()
        .enumerate()
        .rev()
        .map(|(at, managed)| (managed.item.clone(), at))
        .collect();
    for route in rest {
        let Some(mut life) = context.singleton_lifecycle(route) else {
            continue;
        };
        life.updates.retain(|update| !findings.is_used(update));
        let Some(first) = life
            .create
            .or(life.updates.first().copied())
            .filter(|first| !findings.is_used(first))
        else {
            continue;
        };
        let fields = context
            .request(first)
            .map(|request| request.payload.fields)
            .unwrap_or_default();
        let owner = Context::owners(route)
            .take(1)
            .find_map(|path| owners.get(&path))
            .map(|&at| &all[at]);
        let repeats = |owner: &Managed| match &fields[..] {
            _ if owner.arguments.contains(route.last_word()) => true,
            fields => {
                !fields.is_empty()
                    && fields.iter().all(|field| {
                        owner.arguments.contains(&field.name)
                            && !among(&field.name, "enabled name description value")
                    })
            }
        };
        if !route.is_item() && owner.is_some_and(repeats) {
            let writes = route
                .operations
                .iter()
                .filter(|operation| operation.method != crate::spec::Method::Get);
            writes.for_each(|write| findings.refuse(write, "what it sets is an argument of the resource above it, and two owners would undo each other".into()));
        } else if attempt(context, life, findings, &mut all) {
            owners.insert(outline(&route.segments), all.len() - 1);
        }
    }
    all
}

fn attempt<'a>(
    context: &Context<'a>,
    life: Lifecycle<'a, '_>,
    findings: &mut Findings<'a>,
    all: &mut Vec<Managed<'a>>,
) -> bool {
    let writes: Vec<_> = life
        .create
        .into_iter()
        .chain(life.updates.iter().copied())
        .chain(life.delete)
        .collect();
    let (item, updates) = (life.item.operations[0].key.clone(), life.updates.clone());
    match Builder::new(context, life).and_then(|builder| builder.build(findings.drafts.len())) {
        Ok((draft, managed)) => {
            findings.add(draft);
            all.push(managed);
            updates.iter().for_each(|update| {
                findings.refuse(update, "another operation is this resource's update".into())
            });
            true
        }
        Err(reason) => {
            writes.iter().for_each(|write| {
                findings.refuse(write, format!("`{item}` cannot be managed: {reason}"))
            });
            false
        }
    }
}

fn is_mask(name: &str) -> bool {
    among(name, "update_mask field_mask")
}

/// A query parameter or header that an attribute fills.
struct Bound {
    name: Rc<str>,
    attribute: String,
    only_where_required: bool,
}

struct Builder<'a, 'c> {
    context: &'c Context<'a>,
    life: Lifecycle<'a, 'c>,
    /// The create, or a singleton's update.
    first: &'a Operation,
    bodies: Bodies<'a>,
    /// What create starts, if its answer is only that.
    started: Option<Started>,
    /// A slot that has become a parameter or a constant is left empty, so that indices hold.
    slots: Vec<Slot>,
    tree: Tree<'a, 'c>,
    /// The attribute for each placeholder of the item's and the first write's paths.
    paths: Vec<(&'c Route<'a>, &'a str, String)>,
    parameters: Vec<Bound>,
    constants: HashSet<Rc<str>>,
    /// The fields that an element of a list needs, to say which object it is.
    listed_keys: Vec<Rc<str>>,
    always_create: Vec<String>,
    always_update: Vec<String>,
    mutable_identity: bool,
    explanation: Explanation,
}

impl<'a, 'c> Builder<'a, 'c> {
    fn new(context: &'c Context<'a>, life: Lifecycle<'a, 'c>) -> Result<Self, String> {
        let mut bodies = context.bodies(&life)?;
        let first = life
            .create
            .or(bodies.update.as_ref().map(|(update, _)| *update))
            .ok_or("nothing writes it")?;
        let mut explanation = context.explanation("resource", first);
        explanation.because(life.reason);
        explanation.reasons.append(&mut bodies.reasons);
        let started = context
            .started(first, &|name| Some(name.into()))
            .filter(|started| started.is_whole_answer);
        let noun = life.item.noun();
        let update = bodies
            .update
            .as_ref()
            .map(|(_, update)| update.fields())
            .unwrap_or_default();
        let mut slots = pair(
            &context.shapes,
            &bodies.create.fields(),
            &update,
            &bodies.read.fields,
            &noun,
        );
        slots.retain(|slot| !is_mask(&slot.name));
        if let Some(whole) = bodies.create.whole.clone().filter(|_| bodies.is_bare) {
            let side = Some(Field {
                name: "value".into(),
                field: "value".into(),
                ..whole
            });
            slots = vec![Slot {
                name: "value".into(),
                create: side.clone(),
                update: side.clone(),
                read: side,
            }];
        }
        let (paths, parameters, constants, listed_keys, always_create, always_update) =
            Default::default();
        let tree = Tree::new(&context.shapes, &noun, true);
        Ok(Self {
            context,
            life,
            first,
            bodies,
            started,
            slots,
            tree,
            paths,
            parameters,
            constants,
            listed_keys,
            always_create,
            always_update,
            mutable_identity: false,
            explanation,
        })
    }

    fn build(mut self, index: usize) -> Result<(Draft<'a>, Managed<'a>), String> {
        let context = self.context;
        let keys = self.bind_paths()?;
        self.bind_parameters(&keys);
        for (at, slot) in self.slots.iter_mut().enumerate() {
            let is_fixed = slot
                .written()
                .is_some_and(|field| constant(&context.shapes, field).is_some())
                && slot
                    .update
                    .as_ref()
                    .is_none_or(|field| context.shapes.of(field).values.len() <= 1);
            let is_type = slot.name == "resource_type"
                && self.bodies.read.json_api
                && slot.written().is_none();
            if (is_fixed || is_type) && !keys.iter().any(|key| key.slot == at) {
                self.constants.extend(
                    std::mem::take(slot)
                        .written()
                        .map(|field| Rc::clone(&field.name)),
                );
            }
        }
        self.add_attributes();
        keys.iter().try_for_each(|key| self.settle_key(key))?;
        if self.life.read.is_none()
            && keys.iter().any(|key| self.slots[key.slot].read.is_none())
            && !(self.bodies.read.shape.form.is_scalar() && keys.len() == 1)
        {
            return Err(
                "only a list shows the object, and its elements do not have its key".into(),
            );
        }

        let mut resource = Resource::new(self.read_call()?);
        resource.create = self
            .life
            .create
            .map(|create| self.create_call(create))
            .transpose()?;
        resource.update = self
            .bodies
            .update
            .as_ref()
            .map(|(update, request)| self.update_call(update, request))
            .transpose()?;
        resource.delete = self
            .life
            .delete
            .map(|delete| self.delete_call(delete))
            .transpose()?;
        (resource.list, resource.filters) = self
            .list_call()
            .map_or_else(Default::default, |(list, filters)| (Some(list), filters));
        let item = self.life.item;
        let named = |placeholder| {
            self.paths
                .iter()
                .find(|(route, name, _)| std::ptr::eq(*route, item) && *name == placeholder)
        };
        let path: Vec<_> = path_parameters(self.item_operation())
            .iter()
            .filter_map(|parameter| named(parameter.name.as_str()))
            .map(|(.., name)| name.clone())
            .collect();
        // What a read cannot do without is part of the address, and comes before the key.
        let needed = self
            .life
            .read
            .into_iter()
            .flat_map(|read| context.open_parameters(read))
            .filter(|parameter| parameter.required);
        let needed = needed.filter_map(|parameter| {
            self.parameters
                .iter()
                .find(|known| known.name == parameter_field(parameter).name)
        });
        let identity: indexmap::IndexSet<_> = needed
            .map(|known| &known.attribute)
            .chain(&path)
            .cloned()
            .collect();
        resource.identity = identity.into_iter().collect();
        for name in &resource.identity {
            let attribute = self
                .tree
                .get(name)
                .filter(|attribute| attribute.kind.is_scalar());
            attribute
                .ok_or_else(|| format!("`{name}` addresses it, and is not a single value"))?
                .write_only = false;
        }
        resource.mutable_identity = self.mutable_identity;
        resource.deprecated = self.first.deprecated;
        resource.description = match abridge(self.bodies.read.shape.description, 400) {
            about if about.len() > 40 => about,
            _ => describe(self.first),
        };
        let is_slow = is_accepted(self.first) && self.started.is_none();
        resource.wait = context
            .status(
                &self.bodies.read,
                &self.bodies.create.payload.fields,
                is_slow,
            )
            .filter(|_| self.life.create.is_some());
        let is_serial = Prose::new(&self.first.description).says(&[
            "one at a time",
            "not be run concurrently",
            "not support concurrent",
            "in parallel will conflict",
        ]);
        resource.lock = is_serial.then(|| {
            path[..path.len().saturating_sub(1)]
                .iter()
                .fold(item.noun(), |lock, parent| format!("{lock}/{{{parent}}}"))
        });
        self.explain(&resource);
        self.finish(resource, path, index)
    }

    fn add_attributes(&mut self) {
        let (shapes, bodies) = (&self.context.shapes, &self.bodies);
        // What only create's answer has is kept from then on: most often a secret that is shown once.
        let once = bodies
            .created
            .fields
            .iter()
            .chain(&bodies.created.siblings)
            .filter(|field| {
                let is_secret = secret(
                    shapes,
                    &field.name,
                    &shapes.of(field),
                    &self.life.item.noun(),
                )
                .is_some();
                let is_new = !self.slots.iter().any(|slot| slot.name == *field.name)
                    && !self.tree.names.has(&field.name);
                is_new
                    && (is_secret
                        || (bodies.created.is_like(&bodies.read)
                            && !field.field.starts_with("../")
                            && shapes.of(field).form.is_scalar()))
            });
        let once: Vec<_> = once
            .filter(|field| bodies.read.field(&field.name).is_none())
            .map(Slot::output)
            .collect();
        let first_once = self.slots.len();
        self.slots.extend(once);
        self.tree.names.assign(&mut self.slots, true);
        let origin = bodies.read.shape.origin;
        let is_shared = |payload: &Payload| origin.is_some() && payload.shape.origin == origin;
        let update = bodies.update.as_ref();
        let shared = (
            is_shared(&bodies.create.payload),
            update.is_some_and(|(_, update)| is_shared(&update.payload)),
        );
        let scope = Scope {
            managed: true,
            replaces: true,
            read_known: bodies.read_known,
            shared,
        };
        let updated = update
            .map(|(update, _)| {
                self.context
                    .response_like(update, &self.life.item.noun(), &bodies.read)
            })
            .unwrap_or_default();
        let rotates = update.is_some_and(|(update, _)| {
            purpose(update).has("regenerate regenerates regenerating rotate rotates rotating")
        });
        for (at, slot) in self
            .slots
            .iter()
            .enumerate()
            .filter(|(_, slot)| slot.any().is_some())
        {
            // A field that only update takes, and that the server stamps, is sent back rather than configured.
            let is_stamp = |field: &Field| {
                let shape = shapes.of(field);
                let is_count = among(&field.name, "version revision")
                    && shape.form == super::shape::Form::Integer;
                slot.read.is_some()
                    && (slot.create.is_none() || self.life.create.is_none())
                    && (is_count
                        || traits::is_revision(&field.name, &shape)
                        || &*field.name == "id"
                        || (&*field.name == "sha" && field.required))
            };
            let is_revision = slot.update.as_ref().is_some_and(is_stamp);
            let output = Slot {
                create: None,
                update: None,
                ..slot.clone()
            };
            let attribute = self
                .tree
                .add(if is_revision { &output } else { slot }, scope);
            attribute.unreturned |= at >= first_once;
            let is_output = attribute.presence == Presence::Computed;
            let is_reissued = at >= first_once && updated.field(&slot.name).is_some();
            attribute.volatile |= (is_revision && slot.name != "id")
                || (is_output && attribute.sensitive && (rotates || is_reissued));
            let Some(field) = &slot.update else { continue };
            let shape = shapes.of(field);
            let guards = is_output
                && (is_revision && slot.name != "id" || traits::is_revision(&field.name, &shape));
            if (field.required && !shape.read_only && (is_output || !attribute.write_only))
                || guards
            {
                self.always_update.push(always(&field.field, &slot.name));
            }
            if field.required
                && attribute.update_only
                && attribute.unreturned
                && attribute.default.is_none()
            {
                attribute.presence = Presence::Required;
            }
        }
    }

    fn explain(&mut self, resource: &Resource) {
        let polls = [&resource.create, &resource.update, &resource.delete]
            .into_iter()
            .flatten()
            .find_map(|call| call.poll.as_ref());
        let notes = [
            self.life
                .read
                .is_none()
                .then(|| "it has no GET of its own, so it is read from the list".into()),
            resource
                .update
                .is_none()
                .then(|| "nothing updates it, so any change replaces it".into()),
            resource
                .delete
                .is_none()
                .then(|| "nothing deletes it, so destroying only removes it from state".into()),
            (!resource.read.unwrap.is_empty())
                .then(|| format!("answers hold the object at `{}`", resource.read.unwrap)),
            polls.map(|poll| {
                format!(
                    "writes answer with an operation, which `{}` follows",
                    poll.call
                )
            }),
            resource.wait.as_ref().map(|wait| {
                format!(
                    "it is not ready while `{}` is {}",
                    wait.field,
                    wait.pending.join(" or ")
                )
            }),
            resource
                .read
                .gone_when
                .keys()
                .next()
                .map(|field| format!("`{field}` marks an object that was deleted")),
            resource
                .lock
                .is_some()
                .then(|| "its description says that writes cannot overlap".into()),
        ];
        self.explanation.reasons.extend(notes.into_iter().flatten());
    }

    fn finish(
        mut self,
        mut resource: Resource,
        path: Vec<String>,
        index: usize,
    ) -> Result<(Draft<'a>, Managed<'a>), String> {
        resource.attributes = self.tree.finish(Budget::RESOURCE, &mut self.explanation);
        let (life, bodies, routes) = (&self.life, self.bodies, &self.context.routes);
        let is_setting = |attribute: &tfgen_runtime::rest::model::Attribute| {
            attribute.presence != Presence::Computed && !resource.identity.contains(&attribute.name)
        };
        if life.create.is_none() && !resource.attributes.iter().any(is_setting) {
            return Err("it has nothing to configure".into());
        }
        let is_link = life.create.is_some()
            && bodies.create.payload.fields.is_empty()
            && routes.of(self.first).segments == life.item.segments;
        let mut proposal = match life.read {
            _ if life.is_secondary => {
                Proposal::new(self.context, routes.of(self.first)).with_owner()
            }
            Some(read) => Proposal::new(self.context, routes.of(read)),
            None => Proposal::new(self.context, life.item),
        };
        if is_link || !life.item.is_item() {
            proposal = proposal.with_owner();
        }
        proposal = match (life.create, life.item.is_item()) {
            (None, true) if life.item.has(crate::spec::Method::Delete) && life.delete.is_none() => {
                proposal.singular().followed_by("settings")
            }
            (None, false) => proposal,
            _ => proposal.singular(),
        };
        let list = bodies.list.as_ref().map(|(list, _)| *list);
        let used_list = list.filter(|_| resource.list.is_some() || life.read.is_none());
        let operations = [
            life.create,
            life.read,
            bodies.update.as_ref().map(|(update, _)| *update),
            life.delete,
            used_list,
        ];
        let arguments = self
            .slots
            .iter()
            .filter(|slot| slot.update.is_some())
            .map(|slot| slot.name.as_str().into())
            .collect();
        let mut object = bodies.read;
        if object.fields.is_empty() && !bodies.is_bare {
            let is_public = |field: &Field| {
                secret(
                    &self.context.shapes,
                    &field.name,
                    &self.context.shapes.of(field),
                    "",
                )
                .is_none()
            };
            object.fields = bodies
                .create
                .payload
                .fields
                .into_iter()
                .filter(is_public)
                .collect();
        }
        let managed = Managed {
            draft: index,
            item: outline(&life.item.segments),
            read: life.read,
            list,
            path,
            object,
            arguments,
        };
        let (definition, operations) = (
            Definition::Resource(Box::new(resource)),
            operations.into_iter().flatten().collect(),
        );
        Ok((
            Draft {
                definition,
                proposal,
                explanation: self.explanation,
                operations,
            },
            managed,
        ))
    }
}
