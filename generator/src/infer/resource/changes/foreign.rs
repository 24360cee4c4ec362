//! A list of other objects that changes from their side: `POST /tags/{tag}/resources` with our id.

use serde_json::Value;
use tfgen_runtime::rest::model::{Call, Change};

use super::command::{self, Command};
use super::elements::Elements;
use super::finder::{Finder, Standing, key_ref};
use super::names::{core, fits, is_named};
use super::verb::Kind;
use crate::infer::key::is_id;
use crate::infer::operation::{parameter_name, path_parameters};
use crate::infer::payload::Payload;
use crate::infer::route::{Route, outline};
use crate::infer::shape::{Field, Form, Shapes};
use crate::infer::vocabulary::ANY_OBJECTS;
use crate::words::among;

/// How deep in a body the object's id is looked for.
const MAX_DEPTH: usize = 3;
/// The most paths of one noun that are tried.
const MAX_NAMESAKES: usize = 8;

pub fn find(finder: &mut Finder) {
    let (context, item) = (finder.facts.context, finder.facts.life.item);
    let is_fixed = |(_, it): &(usize, Standing)| *it == Standing::Fixed;
    for (at, _) in finder.open().into_iter().filter(is_fixed) {
        let elements = Elements::of(finder, at);
        let is_reference = elements.shape.form.is_scalar() || elements.shape.fields.len() == 1;
        if finder.shape(at).form != Form::Array || !is_reference {
            continue;
        }
        // Its parents must be ours, since nothing else could fill its path.
        let is_reachable = |other: &&Route| {
            let above = &other.stem()[..other.stem().len().saturating_sub(1)];
            let parents = above
                .iter()
                .rposition(|it| it.is_parameter())
                .map_or(0, |it| it + 1);
            let ours = item.stem().get(..parents).map(outline);
            other.own_parameters().len() == 1 && ours == Some(outline(&above[..parents]))
        };
        let noun = core(&finder.slot(at).name);
        let others = context.routes.about(&noun);
        let _ = others
            .filter(is_reachable)
            .take(MAX_NAMESAKES)
            .any(|other| {
                let commands = command::under(context, other, &Payload::default());
                finder.attempt(|finder| {
                    let mut change = Change::new().attributes(&[&elements.whole()]);
                    let [add, remove] = [Kind::Add, Kind::Remove].map(|kind| {
                        let mut all = commands.iter().filter(|it| it.verb.kind == kind);
                        all.find_map(|it| call(finder, &elements, other, it, &mut change))
                    });
                    let written = finder.slot(at).any()?.clone();
                    Some((change.add(add?).remove(remove?), vec![(at, written)]))
                })
            });
    }
}

fn call<'a>(
    finder: &mut Finder<'a, '_, '_>,
    elements: &Elements<'a>,
    other: &Route<'a>,
    command: &Command<'a>,
    change: &mut Change,
) -> Option<Call> {
    let (shapes, noun, subject) = (finder.shapes, finder.facts.noun, &command.verb.subject);
    let (own, own_name) = finder.own_key()?;
    let parents = other.parameters().len() - 1;
    let key = *path_parameters(command.operation).get(parents)?;
    let is_scalar = elements.shape.form.is_scalar();
    let is_other_form = is_scalar && !fits(shapes, &elements.shape, &shapes.schema(key.schema));
    let is_about_us = is_named(subject, noun) || subject.is_empty() || among(subject, ANY_OBJECTS);
    if is_other_form || !is_about_us {
        return None;
    }
    let mut sources = Vec::from_iter((0..parents).map(key_ref));
    sources.extend([elements.key(&parameter_name(key))?, own.clone()]);
    let mut draft = finder.draft(command, &sources);
    if let Some(ours) = command.key {
        let is_same_key = is_id(&parameter_name(ours)) == is_id(&own_name);
        let is_ours = is_named(subject, noun) && is_same_key;
        return finder.complete(draft, change, false).filter(|_| is_ours);
    }
    let found = |it| Some((it, Place::of(shapes, noun, it, &command.fields, MAX_DEPTH)?));
    let (field, place) = command
        .fields
        .iter()
        .find_map(found)
        .filter(|_| is_id(&own_name))?;
    draft.cover(field);
    let is_spelled = place.form == Form::String && finder.own_key_shape().form != Form::String;
    let source = if is_spelled {
        format!("{{{own}}}")
    } else {
        own
    };
    draft
        .call
        .always
        .push(format!("{}={source}", place.pointer));
    if let Some((field, kind)) = place.kind {
        draft.cover(&field);
        draft.call.constants.insert(field.pointer(), kind);
    }
    finder.complete(draft, change, false)
}

/// Where a body takes the id of an object of our kind.
struct Place {
    pointer: String,
    form: Form,
    /// The field beside it that names the kind, and our word in that.
    kind: Option<(Field, Value)>,
}

impl Place {
    fn of(
        shapes: &Shapes,
        noun: &str,
        field: &Field,
        siblings: &[Field],
        depth: usize,
    ) -> Option<Self> {
        let (mut shape, mut pointer) = (shapes.flat_of(field), field.pointer());
        if shape.form == Form::Array {
            (shape, pointer) = (shapes.element(&shape), pointer + "/0");
        }
        let kind = siblings.iter().find_map(|it| {
            let is_ours = |word: &&&Value| word.as_str().is_some_and(|it| is_named(it, noun));
            let word = shapes.of(it).values.iter().find(is_ours).copied()?;
            Some((it.clone(), word.clone()))
        });
        let is_ours = is_named(&field.name, noun)
            || (kind.is_some() && is_id(&field.name) && among(&core(&field.name), ANY_OBJECTS));
        let id = shape.field("id").filter(|_| is_ours);
        if field.field.starts_with('?') || field.field.is_empty() {
            None
        } else if let Some(id) = id {
            let (pointer, form) = (pointer + &id.pointer(), shapes.of(id).form);
            Some(Self {
                pointer,
                form,
                kind,
            })
        } else if is_ours && shape.form.is_scalar() {
            let form = shape.form;
            Some(Self {
                pointer,
                form,
                kind,
            })
        } else {
            let inside = Vec::from_iter(shape.fields.iter().map(|it| it.under(&pointer)));
            let mut deeper = inside.iter().filter(|_| depth > 1);
            deeper.find_map(|it| Self::of(shapes, noun, it, &inside, depth - 1))
        }
    }
}
