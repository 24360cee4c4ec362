//! The requests that turn a flag, clear an argument, or add and remove elements.

use serde_json::Value as Json;

use super::Entry;
use crate::rest::codec::{Writing, decode, encode};
use crate::rest::model::Kind;
use crate::rest::reconcile::compare::equivalent;
use crate::rest::reconcile::tree::{elements, known_part, object, paired, rewrite};
use crate::rest::reconcile::{BeforeWrite, is_blank, pairing, satisfied};
use crate::rest::resolved::{Call, Change, Form, MemberCall, Members, Node, Portion, Shape, Way};
use crate::value::Value;

/// One request.
pub(crate) struct Step<'a> {
    pub call: &'a Call,
    /// What its templates take from an element.
    pub sources: Vec<(String, Value)>,
    pub entries: Vec<Entry>,
    /// The argument's value after it.
    pub leaves: Value,
    pub removes: bool,
    /// A read suggests that there is nothing left for it to do.
    pub seems_done: bool,
}

/// How one argument gets its planned value.
#[derive(Default)]
pub(crate) struct Course<'a> {
    pub steps: Vec<Step<'a>>,
    /// What it would take besides, and no call does.
    pub lacking: Option<&'static str>,
}

impl<'a> Course<'a> {
    /// `None` if it takes a setter's write. `objects` have all of the resource's attributes.
    pub fn of(change: &'a Change, objects: BeforeWrite<'_>) -> Option<Self> {
        let node = change.root.declared().next()?;
        let mut own = objects.get(node.name());
        if !node.is_readable() || node.is_secret() || objects.before.is_null() {
            own.before = own.prior;
        }
        match &change.way {
            Way::Setter { unset, .. } => {
                let mut forms = change.root.children.iter();
                let is_removed = forms.all(|it| objects.configured.get(it.name()).is_null());
                let unset = unset.as_deref().filter(|_| is_removed)?;
                Some(Self::of_one(Step {
                    removes: true,
                    seems_done: own.before.is_null(),
                    ..Step::plain(unset, Value::Null)
                }))
            }
            Way::Switch { set, unset } => Some(Self::of_switch(
                node,
                [set, unset].map(Option::as_deref),
                own,
            )),
            Way::Members(calls) => Some(Self::of_members(node, calls, own)),
        }
    }

    fn of_one(step: Step<'a>) -> Self {
        Self {
            steps: vec![step],
            lacking: None,
        }
    }

    /// A flag that was removed goes back to its default. None is made up.
    fn of_switch(node: &Node, [set, unset]: [Option<&'a Call>; 2], own: BeforeWrite<'_>) -> Self {
        let default = node.model.default.as_ref();
        let default = default.and_then(|it| decode(node.shape(), it).as_bool());
        let has = own.before.as_bool();
        let lacking = match own.planned.as_bool().or(default) {
            _ if own.planned.is_unknown() => None,
            None => has.map(|_| "clear it"),
            wanted if wanted == has => None,
            Some(wanted) => match if wanted { set } else { unset } {
                Some(call) => {
                    return Self::of_one(Step {
                        seems_done: has.is_none() && default.unwrap_or_default() == wanted,
                        ..Step::plain(call, own.planned.clone())
                    });
                }
                None if has.is_none() && default.unwrap_or_default() == wanted => None,
                None if wanted => Some("turn it on"),
                None => Some("turn it off"),
            },
        };
        Self {
            steps: Vec::new(),
            lacking,
        }
    }

    fn of_members(node: &Node, calls: &'a Members, own: BeforeWrite<'_>) -> Self {
        if own.planned.is_unknown() {
            return Self::default();
        }
        let lists = Lists::of(node, own);
        let moves = lists.moves(calls);
        let mut course = Self::default();
        let found = moves
            .found
            .iter()
            .map(|it| paired(&lists.planned, it.wanted));
        let mut has = Vec::from_iter(lists.held.iter().chain(found).cloned().map(Some));
        for (call, moves, lacking) in [
            (&calls.remove, moves.removed, "remove from it"),
            (&calls.edit, moves.edited, ""),
            (&calls.add, moves.added, "add to it"),
        ] {
            let Some(call) = call else {
                course.lacking = course.lacking.or((!moves.is_empty()).then_some(lacking));
                continue;
            };
            let size = if call.is_batch() { usize::MAX } else { 1 };
            for batch in moves.chunks(size) {
                for it in batch {
                    let new = it.wanted.map(|at| lists.planned[at].clone());
                    match it.held {
                        Some(at) => has[at] = new,
                        None => has.push(new),
                    }
                }
                course.steps.push(lists.step(call, batch, &has));
            }
        }
        course
    }
}

impl<'a> Step<'a> {
    fn plain(call: &'a Call, leaves: Value) -> Self {
        Self {
            call,
            sources: Vec::new(),
            entries: Vec::new(),
            leaves,
            removes: false,
            seems_done: false,
        }
    }
}

/// One argument's elements, in each version.
struct Lists<'a> {
    shape: Shape<'a>,
    /// The user's, as state has them. Those that the server added by itself are not among them.
    held: Vec<Value>,
    planned: Vec<Value>,
    /// For each that is planned.
    configured: Vec<Value>,
    shown: Vec<Value>,
}

/// An element that comes, goes or changes, by its places among the held and the planned.
#[derive(Clone, Copy)]
struct Move {
    held: Option<usize>,
    wanted: Option<usize>,
}

#[derive(Default)]
struct Moves {
    removed: Vec<Move>,
    edited: Vec<Move>,
    added: Vec<Move>,
    /// Those that were to be added, and are there already.
    found: Vec<Move>,
}

impl<'a> Lists<'a> {
    fn of(node: &'a Node, own: BeforeWrite<'_>) -> Self {
        let (shape, element) = (node.shape(), node.shape().element());
        let is_single = shape.kind.element().is_none();
        let listed = |value: &Value| match value {
            _ if !is_single => elements(value).to_vec(),
            _ if is_blank(value) => Vec::new(),
            _ => vec![value.clone()],
        };
        // There is room for one value only, so the server's own has to go too.
        let is_servers = is_single && own.prior.is_null();
        let (planned, configured) = (listed(own.planned), listed(own.configured));
        let known = Vec::from_iter(planned.iter().map(|it| known_part(element, it)));
        let pairs = match shape.kind {
            Kind::Set(_) => pairing::by_subset(element, &configured, &known),
            _ => (0..configured.len().min(planned.len())).map(Some).collect(),
        };
        let sources = pairing::inverse(&pairs, planned.len()).into_iter();
        Self {
            shape,
            held: listed(if is_servers { own.before } else { own.prior }),
            configured: sources.map(|at| paired(&configured, at).clone()).collect(),
            shown: listed(own.before),
            planned,
        }
    }

    fn moves(&self, calls: &Members) -> Moves {
        let element = self.shape.element();
        let [held, planned] = [&self.held, &self.planned]
            .map(|list| Vec::from_iter(list.iter().map(|it| arguments_of(element, it))));
        let staying = pairing::by_equality(element, &planned, &held);
        let mut leaving = pairing::inverse(&staying, held.len());
        let mut moves = Moves::default();
        for wanted in (0..planned.len()).filter(|&at| staying[at].is_none()) {
            let is_edit = |&at: &usize| leaving[at].is_none() && self.is_edit(calls, at, wanted);
            let edited = (0..held.len()).find(is_edit);
            let step = Move {
                held: edited,
                wanted: Some(wanted),
            };
            match edited {
                Some(at) => {
                    leaving[at] = Some(wanted);
                    moves.edited.push(step);
                }
                None => moves.added.push(step),
            }
        }
        let gone = (0..held.len()).filter(|&at| leaving[at].is_none());
        moves.removed.extend(gone.map(|at| Move {
            held: Some(at),
            wanted: None,
        }));
        // A child resource, or an earlier run that failed, may have added it already.
        let is_there = |it: &Move| {
            let is_like = |other: &Value| it.wanted.is_some_and(|at| self.is_met(at, other));
            self.shown.iter().any(is_like) && !self.held.iter().any(is_like)
        };
        (moves.found, moves.added) = moves.added.into_iter().partition(is_there);
        moves
    }

    fn is_met(&self, wanted: usize, by: &Value) -> bool {
        let element = self.shape.element();
        satisfied(element, &arguments_of(element, &self.planned[wanted]), by)
    }

    /// Whether `remove` would take the two for one element, and `edit` sends all that differs.
    fn is_edit(&self, calls: &Members, held: usize, wanted: usize) -> bool {
        let (Some(edit), Some(remove)) = (&calls.edit, &calls.remove) else {
            return false;
        };
        let (held, wanted) = (&self.held[held], &self.planned[wanted]);
        let is_same = |node: &Node| {
            let [held, wanted] = [held, wanted].map(|it| it.get(node.name()));
            equivalent(node.shape(), held, &known_part(node.shape(), wanted))
        };
        let is_key = |portion: &Portion| match portion {
            Portion::Whole => false,
            Portion::Child(name) => self.shape.node.child(name).is_some_and(is_same),
        };
        let is_sent = |node: &Node| {
            let own = Portion::Child(node.name().to_owned());
            edit.portions()
                .any(|it| [&Portion::Whole, &own].contains(&it))
        };
        let is_open = |node: &Node| wanted.get(node.name()).is_unknown();
        let mut arguments = self.shape.node.arguments();
        remove.portions().all(is_key)
            && arguments.all(|it| is_sent(it) || is_open(it) || is_same(it))
    }

    /// The element as a request has it: what the user set, and what it keeps from before.
    fn sent(&self, it: Move) -> Value {
        let held = paired(&self.held, it.held);
        let Some(at) = it.wanted else {
            return held.clone();
        };
        let (element, planned) = (self.shape.element(), &self.planned[at]);
        if *element.kind != Kind::Object {
            return planned.clone();
        }
        object(element, |node| {
            let planned = planned.get(node.name());
            match self.configured[at].get(node.name()) {
                _ if node.is_output() => held.get(node.name()).clone(),
                Value::Null if node.form == Form::Plain && planned.is_known() => Some(planned)
                    .filter(|it| !is_blank(it))
                    .cloned()
                    .unwrap_or_default(),
                configured => configured.clone(),
            }
        })
    }

    fn step<'c>(&self, call: &'c MemberCall, batch: &[Move], has: &[Option<Value>]) -> Step<'c> {
        let element = self.shape.element();
        let sent = Vec::from_iter(batch.iter().map(|it| self.sent(*it)));
        let entries = call.in_body.iter().filter_map(|(field, portion)| {
            let mut values = sent.iter().filter_map(|it| encoded(element, it, portion));
            let json = match call.is_batch() {
                true => values.collect(),
                false => values.next()?,
            };
            Some(Entry::new(field, json))
        });
        let sources = call.in_url.iter().map(|(source, portion)| {
            let value = match portion {
                Portion::Whole => &sent[0],
                Portion::Child(name) => sent[0].get(name),
            };
            (source.clone(), value.clone())
        });
        let mut left = has.iter().flatten().cloned();
        let removes = batch.iter().all(|it| it.wanted.is_none());
        let is_shown =
            || (pairing::by_spelling(element, &sent, &self.shown).iter()).any(Option::is_some);
        Step {
            call: &call.call,
            sources: sources.collect(),
            entries: entries.collect(),
            leaves: match self.shape.kind.element() {
                Some(_) => Value::List(left.collect()),
                None => left.next_back().unwrap_or_default(),
            },
            removes,
            seems_done: removes && !is_shown(),
        }
    }
}

fn encoded(element: Shape<'_>, value: &Value, portion: &Portion) -> Option<Json> {
    let (shape, value) = match portion {
        Portion::Whole => (element, value),
        Portion::Child(name) => (element.node.child(name)?.shape(), value.get(name)),
    };
    (!value.is_null()).then(|| encode(shape, value, Writing::Create))
}

/// An element without its outputs, and without what is not known yet.
fn arguments_of(element: Shape<'_>, value: &Value) -> Value {
    rewrite(element, value, &mut |node, value| {
        (node.is_output() || value.is_unknown()).then_some(Value::Null)
    })
}
