//! Commands that add to a list and remove from it, or attach and detach a single value.

use tfgen_runtime::rest::model::Change;

use super::command::Command;
use super::elements::Elements;
use super::finder::{Finder, Standing, slot_ref};
use super::names::{fits, has_name_of, is_about, is_head, is_named, may_hold};
use super::setters::new_reference;
use super::verb::Kind;
use crate::infer::operation::{parameter_name, purpose};
use crate::infer::shape::{Field, Form, Shapes};
use crate::infer::vocabulary::{COMMON_FIELDS, ELEMENT_REMOVALS, ELEMENT_WRITES};
use crate::words::{among, fold};

type Found = Option<(Change, Vec<(usize, Field)>)>;

pub fn find<'a>(finder: &mut Finder<'a, '_, '_>, commands: &[Command<'a>]) {
    for (at, standing) in finder.open() {
        if finder.shape(at).form != Form::Array {
            continue;
        }
        // An object in a list that only reads have is a child, with a resource of its own.
        if standing == Standing::Output && !Elements::of(finder, at).shape.form.is_scalar() {
            continue;
        }
        let _ = commands.iter().any(|it| {
            finder.attempt(|finder| of_list(finder, at, it, commands))
                || finder.attempt(|finder| of_marked_elements(finder, at, it))
        });
    }
    let attaching = |it: &&Command| it.verb.kind == Kind::Add && !it.verb.word.is_empty();
    for attach in commands.iter().filter(attaching) {
        finder.attempt(|finder| of_reference(finder, attach, commands));
    }
}

/// The commands of this kind that are about the same thing as `add`.
fn partners<'s, 'a>(
    add: &'s Command,
    kind: Kind,
    all: &'s [Command<'a>],
) -> impl Iterator<Item = &'s Command<'a>> {
    let is_partner =
        move |it: &&Command| it.verb.kind == kind && it.verb.subject == add.verb.subject;
    all.iter().filter(is_partner).filter(|it| !it.is_on_item)
}

fn of_list<'a>(
    finder: &mut Finder<'a, '_, '_>,
    at: usize,
    add: &Command<'a>,
    all: &[Command<'a>],
) -> Found {
    let (name, elements) = (&finder.slot(at).name.clone(), Elements::of(finder, at));
    let is_in_field =
        !add.verb.word.is_empty() && add.fields.iter().any(|it| is_named(&it.name, name));
    let (subject, is_fixed) = (&add.verb.subject, finder.standing(at)? == Standing::Fixed);
    let is_subject = is_named(subject, name)
        || (is_fixed && is_head(subject, name) && !finder.has_slot_named(subject));
    // Removing such an element destroys an object. That is the lesser harm only where the create
    // makes those objects too, and the alternative is to replace them all.
    let is_record = elements.shape.is_record();
    let makes_child =
        add.makes_child() || (is_record && add.verb.word.is_empty() && add.key.is_none());
    let is_too_bold = makes_child && !(is_fixed && is_record);
    if add.verb.kind != Kind::Add || !(is_subject || is_in_field) || is_too_bold {
        return None;
    }
    let mut change = Change::new().attributes(&[&slot_ref(at)]);
    let mut call = |command: &Command<'a>| {
        let draft = elements.draft(finder, command)?;
        finder.complete(draft, &mut change, false)
    };
    let added = call(add)?;
    let remove = partners(add, Kind::Remove, all).find_map(&mut call);
    let has_keys = remove.is_some() && is_record;
    let edit = partners(add, Kind::Set, all)
        .filter(|_| has_keys)
        .find_map(&mut call);
    // With no call that removes, a POST of a list may as well replace it.
    if remove.is_none() && !(add.verb.is_said && is_fixed) {
        return None;
    }
    (change.add, change.edit, change.remove) = (Some(added), edit, remove);
    Some((change, vec![(at, finder.slot(at).any()?.clone())]))
}

/// One call that takes the list, in which a field of each element says what to do with it.
fn of_marked_elements<'a>(
    finder: &mut Finder<'a, '_, '_>,
    at: usize,
    command: &Command<'a>,
) -> Found {
    let (shapes, elements) = (finder.shapes, Elements::of(finder, at));
    let name = &finder.slot(at).name;
    let list = command.fields.iter().find(|it| has_name_of(it, name))?;
    let is_about_it =
        is_named(&command.verb.subject, name) || purpose(command.operation).has(&fold(name));
    let element = shapes.element(&shapes.flat_of(list));
    let (mark, [write, removal]) =
        (element.fields.iter()).find_map(|it| Some((it, marks(shapes, it)?)))?;
    let is_key =
        |it: &&Field| it.required && it.name != mark.name && shapes.of(it).form == Form::String;
    let keys = Vec::from_iter(element.fields.iter().filter(is_key));
    if !is_about_it || keys.is_empty() {
        return None;
    }
    let place = format!("{}/0", list.pointer());
    let [mut add, mut remove] = [write, removal].map(|word| {
        let call = finder.draft(command, &[]).call;
        call.constants(&format!("{place}{}", mark.pointer()), word.into())
    });
    add.fields.insert(elements.whole(), place.clone());
    for key in keys {
        remove
            .fields
            .insert(elements.part(key), format!("{place}{}", key.pointer()));
    }
    let change = Change::new().attributes(&[&elements.whole()]);
    let change = change.add(add.clone()).edit(add).remove(remove);
    Some((change, vec![(at, list.clone())]))
}

/// A field's words for "write this element" and "remove it": in its enum, or in capitals in its prose.
fn marks(shapes: &Shapes, field: &Field) -> Option<[String; 2]> {
    let shape = shapes.of(field);
    let words = shape.description.split(|c: char| !c.is_ascii_alphabetic());
    let mut choices = Vec::from_iter(shape.choices());
    if choices.is_empty() && shape.form == Form::String {
        choices.extend(
            words
                .filter(|it| !it.contains(char::is_lowercase))
                .map(str::to_owned),
        );
    }
    let first_of = |words: &str| {
        let mut words = words.split_ascii_whitespace();
        words.find_map(|word| {
            choices
                .iter()
                .find(|it| it.eq_ignore_ascii_case(word))
                .cloned()
        })
    };
    Some([first_of(ELEMENT_WRITES)?, first_of(ELEMENT_REMOVALS)?])
}

fn of_reference<'a>(
    finder: &mut Finder<'a, '_, '_>,
    attach: &Command<'a>,
    all: &[Command<'a>],
) -> Found {
    let detach =
        partners(attach, Kind::Remove, all).find(|it| it.key.is_none() || attach.key.is_some())?;
    let tie = |(at, _): (usize, Standing)| {
        let (name, shape) = (&finder.slot(at).name, finder.shape(at));
        let is_about_it = attach.verb.subject.is_empty() || is_about(&attach.verb.subject, name);
        let is_its = |it: &&Field| {
            it.required || attach.only_field().is_some_and(|only| only.name == it.name)
        };
        let mut named = attach
            .fields
            .iter()
            .filter(is_its)
            .filter(|it| is_named(&it.name, name));
        let only = attach
            .only_field()
            .filter(|it| is_named(&attach.verb.subject, name) && may_hold(it, name));
        let in_path = attach.key.filter(|it| is_named(&parameter_name(it), name));
        let field = named
            .next()
            .or(only)
            .or(in_path.and(finder.slot(at).any()))?;
        // The `name` that an attach takes is the other object's.
        let is_single =
            !matches!(shape.form, Form::Array | Form::Bool) && !among(name, COMMON_FIELDS);
        let fits = fits(finder.shapes, &shape, &finder.shapes.flat_of(field));
        (is_about_it && is_single && fits).then(|| (at, field.clone()))
    };
    let known = finder.open().into_iter().find_map(tie);
    let (at, field) = known.or_else(|| new_reference(finder, attach))?;
    let mut change = Change::new().attributes(&[&slot_ref(at)]);
    let [add, remove] = [attach, detach].map(|command| {
        let mut draft = match command.key {
            Some(_) => finder.draft_at(command, slot_ref(at)),
            None => finder.draft(command, &[]),
        };
        if let Some(own) = command.fields.iter().find(|it| it.name == field.name) {
            draft.put(&slot_ref(at), own);
        }
        finder.complete(draft, &mut change, false)
    });
    Some((change.add(add?).remove(remove?), vec![(at, field)]))
}
