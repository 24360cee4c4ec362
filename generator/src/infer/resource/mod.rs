//! Managed resources: finds each object's operations, then builds its attributes, identity and
//! calls.
//!
//! `lifecycle` proposes sets of operations, `bodies` works out what they send and return, and
//! `build` makes a resource of them or says why there can be none.

mod ancestors;
mod attributes;
mod bodies;
mod build;
mod calls;
mod changes;
mod draft;
mod facts;
mod fields;
mod identity;
mod lifecycle;
mod parameters;
mod roles;
mod stated;
mod upsert;

use std::collections::HashMap;
use std::ptr;

pub use draft::Found;

use super::context::Context;
use super::findings::Findings;
use super::payload;
use super::route::{Route, Segment, outline};
use super::shape::Field;
use super::vocabulary::COMMON_FIELDS;
use crate::annotations::Entity;
use crate::report::{Diagnostic, Report};
use crate::spec::{Method, Operation};
use crate::words::among;
use build::build;
use lifecycle::Lifecycle;

/// Makes the resources that annotations state, then finds those that are created, and then the singletons, which
/// may lie under them.
pub fn find<'a>(
    context: &Context<'a>,
    findings: &mut Findings<'a>,
    report: &mut Report,
) -> Result<Vec<Found<'a>>, Diagnostic> {
    let mut finder = Finder {
        context,
        findings,
        found: Vec::new(),
        by_path: HashMap::new(),
    };
    let stated = Vec::from_iter(context.entities.iter().filter(|it| it.is_resource()));
    Diagnostic::refuse(
        stated
            .iter()
            .filter_map(|it| finder.add_entity(it, report).err()),
    )?;
    let is_free =
        |it: &&Route| stated.is_empty() || !finder.by_path.contains_key(&outline(&it.segments));
    let routes = context.routes.iter().filter(is_free);
    let (mut items, mut rest): (Vec<_>, Vec<_>) = routes.partition(|it| it.is_item());
    // Where two paths address one object, the one that is current and can be read has the first
    // claim to its create.
    items.sort_by_key(|item| {
        let is_deprecated = item.operations.iter().all(|it| it.deprecated);
        (is_deprecated, !item.has(Method::Get))
    });
    for item in items {
        let lifecycles = lifecycle::of_item(context, item);
        if lifecycles.is_empty() {
            rest.push(item);
        }
        finder.add_item(lifecycles);
    }
    rest.sort_by_key(|route| route.segments.len());
    for route in rest {
        if let Some(life) = lifecycle::of_singleton(context, route) {
            finder.add_singleton(life);
        }
    }
    Ok(finder.found)
}

struct Finder<'a, 'c> {
    context: &'c Context<'a>,
    findings: &'c mut Findings<'a>,
    found: Vec<Found<'a>>,
    /// The resource that owns each path, by outline.
    by_path: HashMap<String, usize>,
}

impl<'a> Finder<'a, '_> {
    /// Takes the first way to manage an item that works. If that creates it at another path, each
    /// other listed collection that does so gives a resource too, and so does each kind.
    fn add_item(&mut self, lifecycles: Vec<Lifecycle<'a, '_>>) {
        let mut is_made = false;
        for mut life in lifecycles {
            let is_kind = !life.other_kinds.is_empty();
            let Some(create) = life.create.filter(|it| !self.findings.is_used(it)) else {
                continue;
            };
            let origin = self.context.routes.of(create);
            let is_elsewhere = !origin.is_item() && origin.stem() != life.item.stem();
            let is_alternative = is_elsewhere && origin.has(Method::Get) && !create.deprecated;
            if is_made && !is_alternative && !is_kind {
                continue;
            }
            life.is_secondary = is_made && !is_kind;
            let twins = lifecycle::twins(self.context, life);
            let made = Vec::from_iter(twins.iter().filter_map(|it| self.attempt(it)));
            if let Some(&at) = made.first() {
                self.by_path
                    .entry(self.found[at].item.clone())
                    .or_insert(at);
                if !is_elsewhere {
                    return;
                }
                is_made = true;
            }
        }
    }

    fn add_singleton(&mut self, mut life: Lifecycle<'a, '_>) {
        life.updates.retain(|it| !self.findings.is_used(it));
        let Some(first) = life.first_write().filter(|it| !self.findings.is_used(it)) else {
            return;
        };
        if self.repeats_owner(life.item, first) {
            let reason = "what it sets is an argument of the resource above it, and two \
                owners would undo each other";
            for write in life
                .item
                .operations
                .iter()
                .filter(|it| it.method != Method::Get)
            {
                self.findings.refuse(write, reason);
            }
        } else if let Some(at) = self.attempt(&life) {
            self.by_path.insert(self.found[at].item.clone(), at);
        }
    }

    /// Whether a path only sets arguments of the resource just above it.
    fn repeats_owner(&self, route: &Route, write: &Operation) -> bool {
        let [above @ .., Segment::Word(word)] = &route.segments[..] else {
            return false;
        };
        let arguments = match self.by_path.get(&outline(above)) {
            Some(&owner) if !above.is_empty() => &self.found[owner].arguments,
            _ => return false,
        };
        let is_owners =
            |field: &Field| arguments.contains(&*field.name) && !among(&field.name, COMMON_FIELDS);
        let request = payload::request(&self.context.shapes, write);
        let fields = request.unwrap_or_default().payload.fields;
        arguments.contains(word) || (!fields.is_empty() && fields.iter().all(is_owners))
    }

    /// What `x-tfgen` states and does not work is an error. Another's mark costs only its entity.
    fn add_entity(&mut self, entity: &Entity<'a>, report: &mut Report) -> Result<(), Diagnostic> {
        let (name, place) = (entity.name, &entity.duties[0].place);
        let mut fault = |code, message: String| match entity.is_own {
            true => Err(Diagnostic::new(code, message).at(place)),
            false => {
                report.warn("annotation", place, message, "describe it in tfgen.yaml");
                Ok(())
            }
        };
        let mut added = Err(None);
        for life in lifecycle::of_entity(self.context, entity).map_err(|it| match it.place {
            Some(_) => it,
            None => it.at(place),
        })? {
            added = added.or_else(|first| self.add(&life).map_err(|error| first.or(Some(error))));
        }
        let found = match added {
            Ok(at) => {
                self.by_path
                    .entry(self.found[at].item.clone())
                    .or_insert(at);
                &self.found[at]
            }
            Err(error) => {
                let (code, why) = error.map(|it| (it.code, it.message)).unwrap_or_default();
                return fault(code, format!("the resource `{name}` cannot be made: {why}"));
            }
        };
        for operation in &found.unused {
            fault(
                "wrong-operation",
                format!(
                    "the resource `{name}` cannot use `{operation}`, which must say which object is meant, and need nothing that it lacks"
                ),
            )?;
        }
        Ok(())
    }

    /// Builds a resource and returns its place, or records why its writes are not used.
    fn attempt(&mut self, life: &Lifecycle<'a, '_>) -> Option<usize> {
        let mut added = self.add(life);
        // An upsert whose body cannot say which object it means is still a create.
        if added.is_err()
            && life
                .create
                .is_some_and(|it| life.updates.iter().any(|own| ptr::eq(*own, it)))
        {
            let mut life = life.clone();
            life.updates
                .retain(|it| self.context.routes.of(it).is_item());
            added = self.add(&life).or(added);
        }
        if let Err(Diagnostic { message, .. }) = &added {
            let item = &life.item.operations[0].key;
            for write in life.create.iter().chain(&life.updates).chain(&life.delete) {
                self.findings
                    .refuse(write, format!("`{item}` cannot be managed: {message}"));
            }
        }
        added.ok()
    }

    fn add(&mut self, life: &Lifecycle<'a, '_>) -> Result<usize, Diagnostic> {
        let life = &life.without_ignored();
        let (draft, found) = build(self.context, life, self.findings.drafts.len())?;
        self.findings.add(draft);
        self.found.push(found);
        for update in &life.updates {
            self.findings
                .refuse(update, "another operation is this resource's update");
        }
        Ok(self.found.len() - 1)
    }
}
