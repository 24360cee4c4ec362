//! The further operations that an entity has for one step: each write sets the arguments that it
//! takes, and each read supplies those that it shows.

use std::ptr;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Call, Change, FurtherRead, Resource};

use super::command::{Command, of_operation};
use super::finder::{Finder, key_ref, slot_ref};
use crate::annotations::{Entity, Fact, Step, pointer_of};
use crate::infer::attribute::Slot;
use crate::infer::operation::{parameter_name, path_parameters};
use crate::infer::payload;
use crate::infer::shape::Field;
use crate::spec::{Method, Operation};

/// Ties the writes to slots. Returns the reads and the other calls, in a resource that has only
/// those, and the operations that cannot be used.
pub fn find<'a>(
    finder: &mut Finder<'a, '_, '_>,
    entity: &Entity<'a>,
) -> (Resource, Vec<&'a Operation>) {
    let (life, bodies) = (finder.facts.life, &finder.facts.bodies);
    let main = [
        life.create,
        life.read,
        bodies.update_operation(),
        life.delete,
        bodies.list_operation(),
    ];
    let mut seen = Vec::from_iter(main.into_iter().flatten());
    let (mut further, mut unused) = (Resource::default(), Vec::new());
    for step in [Step::Update, Step::Create, Step::Read, Step::Delete] {
        let mut is_past_delete = false;
        for operation in entity.operations(step) {
            is_past_delete |= life.delete.is_some_and(|it| ptr::eq(it, operation));
            let only_waits = operation.method == Method::Get && step != Step::Read;
            if only_waits || seen.iter().any(|it| ptr::eq(*it, operation)) {
                continue;
            }
            seen.push(operation);
            let used = match step {
                Step::Read => read(finder, operation).map(|it| further.reads.push(it)),
                Step::Delete if is_past_delete => None,
                Step::Delete => plain(finder, operation).map(|it| further.before_delete.push(it)),
                // To make such a call again could make something a second time.
                Step::Create
                    if operation.method == Method::Post && !brings_arguments(finder, operation) =>
                {
                    plain(finder, operation).map(|it| further.after_create.push(it))
                }
                _ => write(finder, operation).or_else(|| {
                    let call = plain(finder, operation).filter(|_| step == Step::Create);
                    call.map(|it| further.after_create.push(it))
                }),
            };
            unused.extend(used.is_none().then_some(operation));
        }
    }
    (further, unused)
}

/// The operation as a command, and what fills each placeholder of its path.
fn command<'a>(
    finder: &Finder<'a, '_, '_>,
    operation: &'a Operation,
) -> Option<(Command<'a>, Vec<String>)> {
    let facts = finder.facts;
    let (item, own) = (facts.life.item, facts.item_parameters());
    let aligned = facts.context.routes.of(operation).aligned(item);
    let source = |parameter: &crate::spec::Parameter| {
        let (name, in_place) = (
            parameter_name(parameter),
            aligned.iter().find(|it| it.0 == parameter.name),
        );
        let is_same = |it: &&crate::spec::Parameter| match in_place {
            Some((_, in_item)) => it.name == *in_item,
            None => parameter_name(it) == name,
        };
        own.iter()
            .position(is_same)
            .map(key_ref)
            .or_else(|| finder.source_named(&name))
    };
    let sources = path_parameters(operation)
        .into_iter()
        .map(source)
        .collect::<Option<_>>()?;
    Some((
        of_operation(facts.context, item, operation, &facts.bodies.read).pop()?,
        sources,
    ))
}

fn brings_arguments<'a>(finder: &Finder<'a, '_, '_>, operation: &'a Operation) -> bool {
    let fields = command(finder, operation).map_or(Vec::new(), |it| it.0.fields);
    fields
        .iter()
        .any(|it| finder.source_named(&it.name).is_none())
}

/// A call that takes nothing but what the resource has already.
fn plain<'a>(finder: &mut Finder<'a, '_, '_>, operation: &'a Operation) -> Option<Call> {
    let (command, sources) = command(finder, operation)?;
    let mut draft = finder.draft(&command, &sources);
    for field in &command.fields {
        match finder.source_named(&field.name) {
            Some(source) => draft.carry(&source, field),
            None if field.required => return None,
            None => {}
        }
    }
    Some(draft.call)
}

fn write<'a>(finder: &mut Finder<'a, '_, '_>, operation: &'a Operation) -> Option<()> {
    let (command, sources) = command(finder, operation)?;
    let rule = |finder: &mut Finder<'a, '_, '_>| {
        let (mut draft, mut change, mut taken) =
            (finder.draft(&command, &sources), Change::new(), Vec::new());
        let is_wanted = |it: &&Field| finder.shapes.of(it).stated(Fact::Ignored).is_none();
        for field in Vec::from_iter(command.fields.iter().filter(is_wanted)) {
            let known = finder.slot_named(&field.name);
            let open = match known {
                Some(at) => finder.standing(at).map(|_| at),
                None => finder.add_slot(Slot::named(&field.name)),
            };
            let Some(at) = open else { continue };
            draft.put(&slot_ref(at), field);
            change.attributes.push(slot_ref(at));
            let named = Field::named(&field.name, field.source.clone(), false);
            taken.push((at, named));
        }
        change.call = Some(finder.complete(draft, &mut change, false)?);
        (!taken.is_empty()).then_some((change, taken))
    };
    finder.attempt(rule).then_some(())
}

fn read<'a>(finder: &mut Finder<'a, '_, '_>, operation: &'a Operation) -> Option<FurtherRead> {
    let (command, sources) =
        command(finder, operation).filter(|_| operation.method == Method::Get)?;
    let shapes = finder.shapes;
    let answer = payload::response(shapes, operation, finder.facts.noun, &[]);
    let mut read = FurtherRead::new(
        finder
            .draft(&command, &sources)
            .call
            .unwrap(&answer.pointer),
    );
    for mut field in answer.fields {
        let shape = shapes.of(&field);
        let source = shape
            .stated(Fact::Source)
            .and_then(Json::as_str)
            .and_then(pointer_of);
        if let Some((pointer, element)) = source.zip(shape.element.clone()) {
            (field.field, field.source) = (pointer.into(), element);
        }
        if shape.stated(Fact::Ignored).is_none() {
            read.attributes.extend(finder.supply(field).map(slot_ref));
        }
    }
    (!read.attributes.is_empty()).then_some(read)
}
