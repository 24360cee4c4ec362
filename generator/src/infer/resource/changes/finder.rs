//! What the rules share: which slots are open to a call, and how a command becomes a call.

use std::rc::Rc;

use serde_json::json;
use tfgen_runtime::rest::model::{Call, Change, Encoding, Method};

use super::command::Command;
use super::names::{fits, has_name_of, is_named, surely_fits};
use super::verb::Kind;
use crate::infer::attribute::{Slot, slot_constant, traits};
use crate::infer::call::{self, always};
use crate::infer::key::is_id;
use crate::infer::operation::{parameter_name, path_parameters};
use crate::infer::resource::facts::Facts;
use crate::infer::resource::fields::{Fields, slot_named};
use crate::infer::resource::identity::{Bound, Keys};
use crate::infer::shape::{Field, Form, Shape, Shapes};
use crate::infer::vocabulary::{
    COMMON_FIELDS, DISCARDS, KEEPS, MAKES_ANOTHER, REMOVES, REVISION_ENDINGS, STATUS_NAMES,
};
use crate::infer::waiting;
use crate::spec::Location;
use crate::words::{among, has_word, last_word};

/// What stands for a slot's attribute until that has a name.
pub fn slot_ref(at: usize) -> String {
    format!("@{at}")
}

/// The same for the attribute that fills a placeholder of the item's path.
pub fn key_ref(at: usize) -> String {
    format!("@key{at}")
}

/// What writes a slot so far.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Standing {
    /// Only the create does.
    Fixed,
    /// An update that reuses another schema lists it, and so may ignore it.
    Doubtful,
    Output,
}

pub struct Finder<'a, 'c, 's> {
    pub facts: &'s Facts<'a, 'c>,
    pub shapes: &'c Shapes<'a>,
    fields: &'s mut Fields<'a, 'c>,
    keys: &'s Keys<'s>,
    parameters: &'s [Bound],
    found: Vec<Change>,
}

/// A command on its way to being a call.
pub struct Draft<'d, 'a> {
    pub command: &'d Command<'a>,
    pub call: Call,
    /// The command's fields that have a source.
    filled: Vec<Rc<str>>,
}

impl Draft<'_, '_> {
    /// Makes the call take `source` in a field of the command, at `place` inside its body.
    pub fn put_at(&mut self, source: &str, field: &Field, place: &str) {
        self.filled.push(Rc::clone(&field.field));
        match field.field.strip_prefix('?') {
            Some(name) => self.call.query.insert(name.into(), format!("{{{source}}}")),
            None => self.call.fields.insert(source.into(), place.into()),
        };
    }

    pub fn put(&mut self, source: &str, field: &Field) {
        self.put_at(source, field, &field.field);
    }

    /// Notes that a field has its value in some other way.
    pub fn cover(&mut self, field: &Field) {
        self.filled.push(Rc::clone(&field.field));
    }

    /// Makes the call send `source` though it does not change.
    pub fn carry(&mut self, source: &str, field: &Field) {
        match field.field.strip_prefix('?') {
            Some(_) => self.put(source, field),
            None => self.call.always.push(always(&field.field, source)),
        }
    }
}

impl<'a, 'c, 's> Finder<'a, 'c, 's> {
    pub fn new(
        facts: &'s Facts<'a, 'c>,
        fields: &'s mut Fields<'a, 'c>,
        keys: &'s Keys<'s>,
        parameters: &'s [Bound],
    ) -> Self {
        Self {
            facts,
            shapes: facts.shapes,
            fields,
            keys,
            parameters,
            found: Vec::new(),
        }
    }

    pub fn slot(&self, at: usize) -> &Slot {
        &self.fields.slots[at]
    }

    /// The shape of a slot's value, as it is written if it is.
    pub fn shape(&self, at: usize) -> Rc<Shape<'a>> {
        let slot = self.slot(at);
        let field = self.writable(slot.written()).or(slot.read.as_ref());
        field.map(|it| self.shapes.flat_of(it)).unwrap_or_default()
    }

    fn writable<'f>(&self, field: Option<&'f Field>) -> Option<&'f Field> {
        field.filter(|it| !self.shapes.of(it).read_only)
    }

    /// The slots that a call may take charge of.
    pub fn open(&self) -> Vec<(usize, Standing)> {
        let all = 0..self.fields.slots.len();
        all.filter_map(|at| Some((at, self.standing(at)?)))
            .collect()
    }

    pub fn standing(&self, at: usize) -> Option<Standing> {
        let (slot, bodies) = (self.slot(at), &self.facts.bodies);
        let field = slot.any()?;
        let is_servers = || {
            among(&slot.name, STATUS_NAMES)
                || traits::server_owned(field, &self.shapes.of(field), true).is_some()
        };
        let is_taken = slot.change.is_some() || self.keys.has(at) || slot.name == "id";
        let is_reused = || {
            let update = bodies.update.as_ref().map(|it| &it.request.payload.shape);
            let others = [&bodies.create.payload.shape, &bodies.read.shape];
            let is_copy = |it: &&Rc<Shape>| update.is_some_and(|own| is_same_schema(own, it));
            others.iter().any(is_copy)
        };
        match [&slot.create, &slot.update].map(|it| self.writable(it.as_ref())) {
            _ if is_taken || slot_constant(self.shapes, slot).is_some() => None,
            [_, Some(_)] if self.facts.context.guidance.seeks_spare_calls => {
                (!is_servers()).then_some(Standing::Fixed)
            }
            [_, Some(_)] => (is_reused() && !is_servers()).then_some(Standing::Doubtful),
            [Some(_), None] => Some(Standing::Fixed),
            [None, None] => (slot.read.is_some() && !is_servers()).then_some(Standing::Output),
        }
    }

    /// Whether a field has the name of any slot but this one.
    pub fn names_other_slot(&self, field: &Field, at: usize) -> bool {
        let mut slots = self.fields.slots.iter().enumerate();
        slots.any(|(other, it)| other != at && !it.is_empty() && has_name_of(field, &it.name))
    }

    /// Whether `subject` is the whole name of any slot.
    pub fn has_slot_named(&self, subject: &str) -> bool {
        let mut slots = self.fields.slots.iter();
        slots.any(|it| !it.is_empty() && is_named(subject, &it.name))
    }

    /// What stands for the object's own key, and its name in the path.
    pub fn own_key(&self) -> Option<(String, String)> {
        let parameters = self.facts.item_parameters();
        let name = match self.keys.fields.last() {
            Some(key) => self.slot(key.slot).name.clone(),
            None => parameter_name(parameters.last()?),
        };
        Some((key_ref(parameters.len().checked_sub(1)?), name))
    }

    /// The shape of the object's own key.
    pub fn own_key_shape(&self) -> Rc<Shape<'a>> {
        match (self.keys.fields.last(), self.facts.item_parameters().pop()) {
            (Some(key), _) => self.shape(key.slot),
            (None, parameter) => parameter
                .map(|it| self.shapes.schema(it.schema))
                .unwrap_or_default(),
        }
    }

    pub fn slot_named(&self, name: &str) -> Option<usize> {
        slot_named(&self.fields.slots, name)
    }

    /// What stands for the slot or the parameter that has this name.
    pub fn source_named(&self, name: &str) -> Option<String> {
        let parameter = self.fields.tree.names.has(name).then(|| name.to_owned());
        self.slot_named(name).map(slot_ref).or(parameter)
    }

    /// Makes `field` the read of the slot that has its name, or of a new one, unless that has one.
    pub fn supply(&mut self, field: Field) -> Option<usize> {
        let at = self
            .slot_named(&field.name)
            .or_else(|| self.add_slot(Slot::named(&field.name)))?;
        let read = &mut self.fields.slots[at].read;
        read.is_none().then(|| *read = Some(field)).map(|()| at)
    }

    /// Adds a slot under a name that no other has.
    pub fn add_slot(&mut self, slot: Slot) -> Option<usize> {
        let Fields { slots, tree, .. } = &mut *self.fields;
        if slot_named(slots, &slot.name).is_some() || tree.names.has(&slot.name) {
            return None;
        }
        slots.push(slot);
        Some(slots.len() - 1)
    }

    /// Starts a call. `sources` fill its path's placeholders in order, and the item's fill the rest.
    pub fn draft<'d>(&self, command: &'d Command<'a>, sources: &[String]) -> Draft<'d, 'a> {
        let (context, operation) = (self.facts.context, command.operation);
        let mut call = call::of(context, operation);
        command.request.apply(&mut call);
        let placeholders = path_parameters(operation);
        let source = |at: usize| sources.get(at).cloned().unwrap_or_else(|| key_ref(at));
        for (at, parameter) in placeholders.iter().enumerate() {
            call::bind(context, &mut call, parameter, &source(at));
        }
        let mut filled = Vec::new();
        for parameter in call::user_parameters(context, operation) {
            let name = parameter_name(parameter);
            let bound = self.parameters.iter().find(|it| it.name == name);
            if let Some(bound) = bound.filter(|it| parameter.required || !it.only_where_required) {
                call::bind(context, &mut call, parameter, &bound.attribute);
                filled.push(format!("?{}", parameter.name).into());
            }
        }
        let attribute = |name: &str| {
            placeholders
                .iter()
                .position(|it| it.name == name)
                .map(source)
        };
        let started = waiting::started_on(context, operation, self.facts.noun, &attribute);
        call.poll = started.map(|it| Box::new(it.poll));
        call.constants.clone_from(&command.constants);
        Draft {
            command,
            call,
            filled,
        }
    }

    /// The same for a command whose path ends in a parameter, which `source` fills.
    pub fn draft_at<'d>(&self, command: &'d Command<'a>, source: String) -> Draft<'d, 'a> {
        let parents = path_parameters(command.operation).len().saturating_sub(1);
        self.draft(
            command,
            &Vec::from_iter((0..parents).map(key_ref).chain([source])),
        )
    }

    /// The call, with a source for each other field that it needs; `None` if one has none.
    /// `change` gains the modifiers. Those that have no harmless default are allowed if `may_ask`.
    pub fn complete(
        &mut self,
        mut draft: Draft,
        change: &mut Change,
        may_ask: bool,
    ) -> Option<Call> {
        let command = draft.command;
        let mut headers = call::user_parameters(self.facts.context, command.operation)
            .filter(|it| it.required && it.location != Location::Query);
        if headers.any(|it| !call::sends(&draft.call, it)) {
            return None;
        }
        for field in &command.fields {
            if !draft.filled.contains(&field.field) && !self.fill(&mut draft, field, change) {
                self.add_modifier(&mut draft, field, change, may_ask)?;
            }
        }
        let call = &mut draft.call;
        let is_silent =
            call.fields.is_empty() && call.always.is_empty() && call.constants.is_empty();
        if is_silent && call.encoding == Encoding::Json && command.request.is_opaque() {
            call.encoding = Encoding::Empty;
        }
        Some(draft.call)
    }

    /// Fills a field from what the resource has. Returns whether that settles it.
    fn fill(&self, draft: &mut Draft, field: &Field, change: &Change) -> bool {
        let (name, slots) = (&*field.name, &self.fields.slots);
        let changed = |name: &str| slot_named(slots, name).map(slot_ref);
        let changed = |name| changed(name).filter(|it| change.attributes.contains(it));
        let former = ["old_", "current_"]
            .iter()
            .find_map(|it| changed(name.strip_prefix(it)?));
        let repeated = name
            .strip_prefix("confirm_")
            .or(name.strip_suffix("_confirmation"));
        let repeated = repeated.and_then(|it| changed(it.trim_start_matches("new_")));
        let expected = self.shapes.flat_of(field);
        let fits = if field.required { fits } else { surely_fits };
        let same = slot_named(slots, name)
            .filter(|&at| !slots[at].is_modifier && fits(self.shapes, &self.shape(at), &expected));
        // A PUT resets what it leaves out, and a value that no read shows may only have this way in.
        let is_whole = draft.call.method == Method::Put && draft.command.verb.word.is_empty();
        let is_option = |at: usize| slots[at].read.is_none() && expected.form != Form::String;
        let is_wanted = |&at: &usize| {
            !draft.command.has_others_fields
                && (is_whole || (is_option(at) && draft.command.verb.kind != Kind::Remove))
        };
        let is_own_id = is_id(name) && name.starts_with(self.facts.noun);
        if let Some(source) = former {
            let fields = &mut draft.call.former_fields;
            fields.extend(field.required.then(|| (source, field.field.to_string())));
        } else if let Some(source) = repeated {
            draft.carry(&source, field);
        } else if let Some(at) = same {
            let is_revision = !slots[at].is_written() && among(last_word(name), REVISION_ENDINGS);
            if field.required || is_revision || is_wanted(&at) {
                draft.carry(&slot_ref(at), field);
            }
        } else if !field.required {
            return expected.form != Form::Bool || draft.command.has_others_fields;
        } else if self.fields.tree.names.has(name) {
            draft.carry(name, field);
        } else if let Some((key, _)) = self.own_key().filter(|_| is_own_id) {
            draft.carry(&key, field);
        } else {
            return false;
        }
        true
    }

    /// Offers a field that only says how the call works. A switch is off, unless it keeps something.
    fn add_modifier(
        &mut self,
        draft: &mut Draft,
        field: &Field,
        change: &mut Change,
        may_ask: bool,
    ) -> Option<()> {
        let (shape, verb) = (self.shapes.of(field), &draft.command.verb);
        let switch = (shape.form == Form::Bool).then(|| json!(has_word(&field.name, KEEPS)));
        let harmless = switch.or(shape.default.cloned());
        let destroys = shape.default == Some(&json!(true))
            && (has_word(&field.name, DISCARDS) || has_word(&field.name, REMOVES));
        let in_query = field.field.starts_with('?');
        if !field.required && (in_query || verb.word.is_empty()) {
            return Some(());
        }
        if !shape.form.is_scalar() || in_query || (harmless.is_none() && !may_ask) {
            return None;
        }
        let at = self.modifier_slot(field, &verb.word, change)?;
        if field.required || destroys {
            draft.carry(&slot_ref(at), field);
            (draft.call.constants).extend(harmless.map(|it| (field.field.to_string(), it)));
        } else {
            draft.put(&slot_ref(at), field);
        }
        Some(())
    }

    fn modifier_slot(&mut self, field: &Field, verb: &str, change: &mut Change) -> Option<usize> {
        let names = [field.name.to_string(), format!("{verb}_{}", field.name)];
        let at = names.iter().find_map(|name| {
            let known =
                slot_named(&self.fields.slots, name).filter(|&at| self.slot(at).is_modifier);
            known.or_else(|| {
                self.add_slot(Slot {
                    change: Some(Field::named(name, field.source.clone(), false)),
                    is_modifier: true,
                    ..Slot::named(name)
                })
            })
        })?;
        if !change.attributes.contains(&slot_ref(at)) {
            change.attributes.push(slot_ref(at));
        }
        Some(at)
    }

    /// Keeps what `rule` makes, or else takes back the slots that it added. The rule gives each slot
    /// that the change is in charge of, with the field that describes what is written.
    pub fn attempt(
        &mut self,
        rule: impl FnOnce(&mut Self) -> Option<(Change, Vec<(usize, Field)>)>,
    ) -> bool {
        let count = self.fields.slots.len();
        let Some((mut change, taken)) = rule(self) else {
            self.fields.slots.truncate(count);
            return false;
        };
        for (at, written) in taken {
            change.fallback |= self.standing(at) == Some(Standing::Doubtful);
            let slot = &mut self.fields.slots[at];
            let own = slot.any().unwrap_or(&written).clone();
            slot.change.get_or_insert(Field {
                source: written.source,
                required: false,
                ..own
            });
        }
        self.found.push(change);
        true
    }

    /// For each slot that still forces replacement, a command that takes it.
    pub fn notes(&self, commands: &[Command]) -> Vec<(usize, String)> {
        let fixed = self
            .open()
            .into_iter()
            .filter(|(_, it)| *it == Standing::Fixed);
        let note = |at: usize| {
            let name = &self.slot(at).name;
            let takes_it = |it: &&Command| {
                let is_about_it = match it.verb.kind {
                    Kind::Discard => true,
                    Kind::Set | Kind::Other => it.key.is_none() && !among(name, COMMON_FIELDS),
                    Kind::Add | Kind::Remove => false,
                };
                let words = format!("{}_{}", it.verb.word, it.verb.subject);
                is_about_it
                    && !has_word(&words, MAKES_ANOTHER)
                    && it.fields.iter().any(|field| has_name_of(field, name))
            };
            let command = commands.iter().find(takes_it)?;
            let why = match command.verb.kind {
                Kind::Discard => "it discards data",
                _ => "the provider cannot tell that it makes this change",
            };
            let operation = command.operation;
            Some((at, format!("`{operation}` takes `{name}` too, but {why}.")))
        };
        fixed.filter_map(|(at, _)| note(at)).collect()
    }

    /// Flags come first, since they turn on what the others set. A new argument comes last, since it
    /// may be a lock.
    pub fn finish(mut self) -> Vec<Change> {
        let slots = &self.fields.slots;
        let is_new = |change: &Change| {
            let mut all = (0..slots.len()).filter(|&at| change.attributes[0] == slot_ref(at));
            all.any(|at| slots[at].create.is_none())
        };
        self.found.sort_by_key(|it| (is_new(it), it.set.is_none()));
        self.found
    }
}

pub fn is_same_schema(one: &Shape, other: &Shape) -> bool {
    let is_shared = |it: &Field| other.field(&it.name).is_some();
    one.has_origin_of(other)
        || (one.fields.len() == other.fields.len() && one.fields.iter().all(is_shared))
}
