//! Commands that take an argument's new value: `resize`, `PUT …/password`, a second update.

use tfgen_runtime::rest::model::{Change, Encoding, Method};

use super::command::{self, Command};
use super::finder::{Draft, Finder, Standing, is_same_schema, slot_ref};
use super::names::{core, fits, has_name_of, is_about, is_named, may_hold, surely_fits};
use super::verb::Kind;
use crate::infer::attribute::{Slot, reference};
use crate::infer::key::is_id;
use crate::infer::operation::purpose;
use crate::infer::shape::{Field, Form, Source};
use crate::infer::vocabulary::{
    COMMON_FIELDS, ORIGINS, OWN_SETTINGS, REPLACES, RESHAPES, SAYS_INCREMENT, SAYS_ONLY_GROWS,
    VERBS, WRITTEN_PARTS,
};
use crate::spec;
use crate::words::{Prose, among, has_word, last_word};

/// A list is changed by a call that surely replaces it, or else by calls that add and remove.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Certainty {
    Sure,
    Likely,
}

/// A slot, and where a command takes it.
struct Tie {
    at: usize,
    /// The command's field; for an object whose fields are spread over the body, all of those.
    fields: Vec<Field>,
    is_spread: bool,
}

pub fn find<'a>(finder: &mut Finder<'a, '_, '_>, commands: &[Command<'a>], certainty: Certainty) {
    for command in commands {
        let verb = &command.verb;
        if command.key.is_some() {
            finder.attempt(|finder| {
                in_path(finder, command).filter(|_| certainty == Certainty::Likely)
            });
            continue;
        }
        let replaces = among(&verb.word, REPLACES)
            || (verb.word.is_empty() && command.operation.method == spec::Method::Put);
        let is_its_turn = (certainty == Certainty::Sure) == replaces;
        // What turns something on with a value, or attaches it for good, also sets it.
        let gives = certainty == Certainty::Likely
            && !verb.word.is_empty()
            && ((verb.kind == Kind::Add && verb.word != "add") || verb.word == "enable");
        if (verb.kind == Kind::Set && is_its_turn) || gives {
            let _ = finder.attempt(|finder| rename(finder, command))
                || finder.attempt(|finder| setter(finder, command, commands));
        }
    }
}

/// Any other write to a part of the object that has an argument's field: a PATCH, a PUT of what can be
/// read, or the object's settings. What can be deleted is an object of its own.
pub fn worth_a_try<'a>(finder: &mut Finder<'a, '_, '_>, commands: &[Command<'a>]) {
    let routes = &finder.facts.context.routes;
    let is_plain = |it: &&Command| {
        let (route, verb) = (routes.of(it.operation), &it.verb);
        let is_part = match it.operation.method {
            spec::Method::Patch => verb.kind == Kind::Set,
            spec::Method::Put => verb.kind == Kind::Set && route.has(spec::Method::Get),
            _ => matches!(verb.kind, Kind::Set | Kind::Add) && among(&verb.subject, OWN_SETTINGS),
        };
        let is_verb = !verb.word.is_empty() || has_word(&verb.subject, VERBS);
        is_part && !is_verb && it.key.is_none() && !route.has(spec::Method::Delete)
    };
    for command in commands.iter().filter(is_plain) {
        let mut ties = by_name(finder, command);
        ties.retain(|it| {
            finder.standing(it.at) == Some(Standing::Fixed) && !is_origin(finder, it.at)
        });
        finder.attempt(|finder| change_of(finder, command, commands, ties));
    }
}

/// An object that create nests, where the resource's own update takes its fields flat.
pub fn flattened(finder: &mut Finder) {
    let (Some(command), bodies) = (command::of_update(finder.facts), &finder.facts.bodies) else {
        return;
    };
    for (at, standing) in finder.open() {
        // A read that shows a field both inside the object and beside it shows two things.
        let shown = finder.slot(at).read.as_ref();
        let is_free = |it: &&Field| {
            let is_inside =
                shown.is_some_and(|object| finder.shapes.inside(object, &it.name).is_some());
            bodies.create.payload.field(&it.name).is_none()
                && !is_id(&it.name)
                && !(is_inside && bodies.read.field(&it.name).is_some())
        };
        let flat = Vec::from_iter(command.fields.iter().filter(is_free).cloned());
        let is_telling = |tie: &Tie| tie.fields.iter().any(|it| !among(&it.name, COMMON_FIELDS));
        let is_fixed = standing == Standing::Fixed && finder.shape(at).is_record();
        if is_fixed && let Some(tie) = spread(finder, at, &flat, false).filter(is_telling) {
            finder.attempt(|finder| {
                let mut change = Change::new().attributes(&[&slot_ref(at)]);
                let mut draft = finder.draft(&command, &[]);
                put(&mut draft, &tie);
                change.call = Some(finder.complete(draft, &mut change, false)?);
                Some((change, vec![tie.written()]))
            });
        }
    }
}

/// A value that ends the path, as in `PUT …/plan/{plan}`.
fn in_path<'a>(
    finder: &mut Finder<'a, '_, '_>,
    command: &Command<'a>,
) -> Option<(Change, Vec<(usize, Field)>)> {
    let (verb, route) = (
        &command.verb,
        finder.facts.context.routes.of(command.operation),
    );
    let sets = verb.kind == Kind::Set || (verb.kind == Kind::Add && !verb.is_said);
    let is_its = |&(at, standing): &(usize, Standing)| {
        standing == Standing::Fixed
            && is_named(&verb.subject, &finder.slot(at).name)
            && !is_origin(finder, at)
            && finder.shape(at).form.is_scalar()
    };
    let (at, _) = finder.open().into_iter().find(is_its)?;
    if !sets || !command.fields.is_empty() || route.has(spec::Method::Delete) {
        return None;
    }
    let mut change = Change::new().attributes(&[&slot_ref(at)]);
    let draft = finder.draft_at(command, slot_ref(at));
    change.call = Some(finder.complete(draft, &mut change, false)?);
    Some((change, vec![(at, finder.slot(at).any()?.clone())]))
}

/// A new value for the object's own key.
fn rename<'a>(
    finder: &mut Finder<'a, '_, '_>,
    command: &Command<'a>,
) -> Option<(Change, Vec<(usize, Field)>)> {
    let (key, name) = finder.own_key().filter(|(_, name)| !is_id(name))?;
    let is_name = |it: &&Field| has_name_of(it, &name) || has_name_of(it, "name");
    let field = command.fields.iter().find(is_name)?;
    let has_other_name = finder
        .open()
        .iter()
        .any(|(at, _)| has_name_of(field, &finder.slot(*at).name));
    let renames = command.verb.word == "rename" && command.verb.subject.is_empty();
    if !renames || has_other_name || field.field.starts_with('?') {
        return None;
    }
    let mut draft = finder.draft(command, &[]);
    draft.put(&key, field);
    let mut change = Change::new().attributes(&[&key]);
    change.call = Some(finder.complete(draft, &mut change, false)?);
    Some((change, Vec::new()))
}

fn setter<'a>(
    finder: &mut Finder<'a, '_, '_>,
    command: &Command<'a>,
    all: &[Command<'a>],
) -> Option<(Change, Vec<(usize, Field)>)> {
    let mut ties = ties(finder, command);
    ties.retain(|it| may_tie(finder, command, it));
    if ties.is_empty() {
        ties.extend(new_reference(finder, command).map(|(at, field)| Tie::of(at, &field)));
    }
    // An entry is a fallback for all of its arguments, or for none.
    let is_doubtful = |it: &Tie| finder.standing(it.at) == Some(Standing::Doubtful);
    if !ties.iter().all(is_doubtful) {
        ties.retain(|it| !is_doubtful(it));
    }
    change_of(finder, command, all, ties)
}

fn change_of<'a>(
    finder: &mut Finder<'a, '_, '_>,
    command: &Command<'a>,
    all: &[Command<'a>],
    ties: Vec<Tie>,
) -> Option<(Change, Vec<(usize, Field)>)> {
    let first = ties.first()?.at;
    let (mut draft, mut change) = (finder.draft(command, &[]), Change::new());
    for tie in &ties {
        change.attributes.push(slot_ref(tie.at));
        put(&mut draft, tie);
    }
    if draft.call.method == Method::Put && !command.verb.word.is_empty() {
        draft.call.partial = Some(true);
    }
    let is_fixed = finder.standing(first) == Some(Standing::Fixed);
    change.call = Some(finder.complete(draft, &mut change, is_fixed && command.verb.is_said)?);
    if let Some(undo) = all.iter().find(|it| ties.len() == 1 && undoes(it, command)) {
        change.unset = finder.complete(finder.draft(undo, &[]), &mut change, false);
    }
    Some((change, ties.into_iter().map(Tie::written).collect()))
}

fn put(draft: &mut Draft, tie: &Tie) {
    let source = slot_ref(tie.at);
    if tie.is_spread {
        tie.fields.iter().for_each(|it| draft.cover(it));
        draft.call.fields.insert(source, String::new());
        return;
    }
    draft.put(&source, &tie.fields[0]);
    if tie.fields[0].field.is_empty() && draft.call.encoding == Encoding::Json {
        draft.call.encoding = Encoding::Bare;
    }
}

impl Tie {
    fn of(at: usize, field: &Field) -> Self {
        Self {
            at,
            fields: vec![field.clone()],
            is_spread: false,
        }
    }

    fn written(mut self) -> (usize, Field) {
        match self.is_spread {
            true => (
                self.at,
                Field::named("", Source::Fields(self.fields.into()), false),
            ),
            false => (self.at, self.fields.swap_remove(0)),
        }
    }
}

/// A `disable` or a DELETE that takes nothing, about the same thing.
fn undoes(undo: &Command, command: &Command) -> bool {
    (undo.verb.kind == Kind::Remove || undo.verb.word == "disable")
        && !command.verb.subject.is_empty()
        && undo.verb.subject == command.verb.subject
        && undo.key.is_none()
        && undo.fields.iter().all(|it| !it.required)
}

/// What the command's words say that it sets.
fn ties(finder: &Finder, command: &Command) -> Vec<Tie> {
    let verb = &command.verb;
    let implied = match &*verb.word {
        "rename" => "name",
        "resize" if command.has_others_fields => "size",
        _ => "",
    };
    let subject = if verb.subject.is_empty() {
        implied
    } else {
        &verb.subject
    };
    if let Some(tie) = by_subject(finder, command, subject) {
        return vec![tie];
    }
    let is_about_another = finder.has_slot_named(subject) && !among(&verb.word, RESHAPES);
    if command.has_others_fields
        || is_about_another
        || (verb.kind != Kind::Set && !subject.is_empty())
    {
        return Vec::new();
    }
    let mut named = by_name(finder, command);
    let is_about_object = subject.is_empty() || among(subject, OWN_SETTINGS);
    if is_about_object {
        named.extend(spread_rest(finder, command, &named));
        named.extend(by_mention(finder, command).filter(|_| named.is_empty()));
        return named;
    }
    // Under a word that names nothing, as `resources` does, every field must be an argument.
    let is_telling = |it: &Tie| {
        let slot = finder.slot(it.at);
        slot.read.is_some() && !among(&slot.name, COMMON_FIELDS)
    };
    let summary = purpose(command.operation);
    let is_mentioned = |it: &Tie| summary.has(last_word(&finder.slot(it.at).name));
    let is_whole = named.len() == command.fields.len() && named.iter().all(is_telling);
    let has_read = finder
        .facts
        .context
        .routes
        .of(command.operation)
        .has(spec::Method::Get);
    let is_own = among(&verb.word, RESHAPES)
        || (verb.is_said && subject == "size")
        || (verb.is_said && named.iter().all(is_mentioned) && !summary.has(last_word(subject)))
        || (named.len() > 1 && !has_read && command.operation.method != spec::Method::Post);
    named.retain(|_| is_whole && is_own);
    named
}

fn takes(finder: &Finder, at: usize, field: &Field) -> bool {
    fits(
        finder.shapes,
        &finder.shape(at),
        &finder.shapes.flat_of(field),
    )
}

/// The slots that have the names of the command's fields.
fn by_name(finder: &Finder, command: &Command) -> Vec<Tie> {
    let tie = |(at, _): (usize, Standing)| {
        let mut fields = command.fields.iter();
        let field = fields.find(|it| has_name_of(it, &finder.slot(at).name))?;
        let expected = finder.shapes.flat_of(field);
        let is_alone = command.only_field().is_some_and(|it| it.name == field.name);
        let fits = if is_alone { fits } else { surely_fits };
        fits(finder.shapes, &finder.shape(at), &expected).then_some(())?;
        Some(Tie::of(at, field))
    };
    finder.open().into_iter().filter_map(tie).collect()
}

/// The slot that `subject` names: in a field of its own name, spread, or in the only field.
fn by_subject(finder: &Finder, command: &Command, subject: &str) -> Option<Tie> {
    let name = |at: usize| &finder.slot(at).name;
    let mut related = Vec::from_iter(finder.open().into_iter().map(|(at, _)| at));
    related.retain(|&at| is_about(subject, name(at)));
    related.sort_by_key(|&at| !is_named(subject, name(at)));
    let as_object = (related.iter()).find_map(|&at| spread(finder, at, &command.fields, true));
    // Only what would otherwise replace the object is worth a guess from a part of its name.
    let is_worth_a_guess =
        |at| finder.standing(at) == Some(Standing::Fixed) && command.verb.kind == Kind::Set;
    related.retain(|&at| is_named(subject, name(at)) || is_worth_a_guess(at));
    let in_own_field = |&at: &usize| {
        let mut fields = command.fields.iter();
        let field = fields.find(|it| has_name_of(it, name(at)) && takes(finder, at, it))?;
        Some(Tie::of(at, field))
    };
    let in_only_field = || {
        let plain = command.fields.iter().find(|it| &*it.name == "value");
        let (&at, field) = related.first().zip(command.only_field().or(plain))?;
        let is_anothers = finder.names_other_slot(field, at) && !is_about(&field.name, name(at));
        let is_clear = related.len() == 1 || is_named(subject, name(at));
        (is_clear && !is_anothers && may_hold(field, name(at)) && takes(finder, at, field))
            .then(|| Tie::of(at, field))
    };
    (related.iter().find_map(in_own_field))
        .or(as_object)
        .or_else(in_only_field)
}

/// For a verb such as `resize`, the one slot that ends as its only field does: `disk_size`.
fn by_mention(finder: &Finder, command: &Command) -> Option<Tie> {
    let field = command
        .only_field()
        .filter(|_| among(&command.verb.word, RESHAPES))?;
    let leads = ["new", "target", &command.verb.word].map(|it| format!("{it}_"));
    let own = leads.iter().find_map(|it| field.name.strip_prefix(it));
    let is_like = |&(at, standing): &(usize, Standing)| {
        standing == Standing::Fixed
            && is_about(own.unwrap_or(&field.name), &finder.slot(at).name)
            && takes(finder, at, field)
    };
    match Vec::from_iter(finder.open().into_iter().filter(is_like))[..] {
        [(at, _)] if !finder.names_other_slot(field, at) => Some(Tie::of(at, field)),
        _ => None,
    }
}

/// An object whose own fields are among `fields`: most of those, if the command is all about it.
fn spread(finder: &Finder, at: usize, fields: &[Field], is_subject: bool) -> Option<Tie> {
    let object = finder.shape(at);
    let is_child = |it: &&Field| {
        let child = object.field(&it.name).map(|it| finder.shapes.flat_of(it));
        let in_body = !it.field.starts_with(['?', '/', '.']);
        in_body
            && child.is_some_and(|child| fits(finder.shapes, &child, &finder.shapes.flat_of(it)))
    };
    // An object that is not described takes whatever its settings do.
    let is_open = object.form == Form::Object
        && object.is_vague()
        && among(&finder.slot(at).name, WRITTEN_PARTS);
    let own = Vec::from_iter(fields.iter().filter(|it| is_open || is_child(it)).cloned());
    (!own.is_empty() && (!is_subject || own.len() * 2 >= fields.len())).then_some(Tie {
        at,
        fields: own,
        is_spread: true,
    })
}

/// The object that create nests, where the command takes its fields flat.
fn spread_rest(finder: &Finder, command: &Command, named: &[Tie]) -> Option<Tie> {
    let rest = command
        .fields
        .iter()
        .filter(|it| !finder.names_other_slot(it, usize::MAX));
    let rest = Vec::from_iter(rest.cloned());
    let is_free = |&(at, standing): &(usize, Standing)| {
        standing == Standing::Fixed && named.iter().all(|it| it.at != at)
    };
    let objects = finder.open().into_iter().filter(is_free);
    let ties = objects.filter_map(|(at, _)| spread(finder, at, &rest, false));
    ties.max_by_key(|it| it.fields.len())
}

/// Whether the object's contents are made from it, as a server's are from its image.
fn is_origin(finder: &Finder, at: usize) -> bool {
    among(last_word(&core(&finder.slot(at).name)), ORIGINS)
}

/// What would be too bold to conclude from a name.
fn may_tie(finder: &Finder, command: &Command, tie: &Tie) -> bool {
    let (verb, shape, name) = (
        &command.verb,
        finder.shape(tie.at),
        &finder.slot(tie.at).name,
    );
    let (operation, field) = (command.operation, finder.shapes.of(&tie.fields[0]));
    // Nothing could tell a plan which changes of such a text the call allows.
    let only_grows =
        shape.form == Form::String && Prose::new(&operation.description).says(SAYS_ONLY_GROWS);
    let is_increment = shape.form.is_numeric()
        && Prose::new(&format!("{} {}", operation.summary, field.description)).says(SAYS_INCREMENT);
    let has_own_value = !matches!(shape.form, Form::Array | Form::Bool);
    if only_grows
        || is_increment
        || is_origin(finder, tie.at)
        || (verb.kind != Kind::Set && (!has_own_value || among(name, COMMON_FIELDS)))
    {
        return false;
    }
    let update = finder
        .facts
        .bodies
        .update
        .as_ref()
        .filter(|_| command.is_on_item);
    let is_copy = update.is_some_and(|it| {
        is_same_schema(&it.request.payload.shape, &command.request.payload.shape)
    });
    match finder.standing(tie.at) {
        Some(Standing::Fixed) if is_copy => purpose(operation).has(name),
        Some(Standing::Fixed) => true,
        Some(Standing::Doubtful) if command.is_on_item => command.fields.len() <= 2 && !is_copy,
        Some(Standing::Doubtful) => {
            verb.kind == Kind::Set
                && (is_named(&verb.subject, name)
                    || (verb.subject.is_empty() && command.fields.len() <= 2))
        }
        Some(Standing::Output) => {
            let holds_children = finder.shapes.element(&shape).field("id").is_some();
            (verb.is_said || operation.method != spec::Method::Post) && !is_copy && !holds_children
        }
        None => false,
    }
}

/// A new argument for what a command takes by name or id, and reads show as an object.
pub fn new_reference(finder: &mut Finder, command: &Command) -> Option<(usize, Field)> {
    let (shapes, field) = (
        finder.shapes,
        command.only_field().filter(|_| command.verb.is_said)?,
    );
    let is_shown = |&(at, standing): &(usize, Standing)| {
        let name = &finder.slot(at).name;
        standing == Standing::Output
            && is_named(&command.verb.subject, name)
            && is_named(&field.name, name)
    };
    let shown = finder.slot(finder.open().into_iter().find(is_shown)?.0);
    let read = reference(shapes, &field.name, &shapes.of(field), shown.read.as_ref()?)?;
    let name = format!(
        "{}_{}",
        shown.name,
        last_word(&read.field.replace('/', "_"))
    );
    let at = finder.add_slot(Slot {
        change: Some(Field {
            required: false,
            ..field.clone()
        }),
        read: Some(read),
        is_reference: true,
        ..Slot::named(&name)
    })?;
    Some((at, field.clone()))
}
