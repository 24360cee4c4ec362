//! Decides what a create or an update sends.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};

use super::compare::{equivalent, is_blank, same, satisfied};
use super::conceal::{has_mask, is_comparable};
use super::{Memory, Origin, elements, known_part, object, paired, pairing, rewrite};
use crate::rest::codec::{Writing, decode, encode, encode_object};
use crate::rest::field::Field;
use crate::rest::model::{Encoding, Kind};
use crate::rest::tree::{Node, Role, Shape, VERSION, WRITE_ONLY};
use crate::rest::validate;
use crate::value::Value;

/// One top-level field of a body.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Entry {
    pub field: Field,
    /// Nothing, for an argument that is cleared by leaving it out.
    pub value: Option<Json>,
    /// It differs from prior state.
    pub changed: bool,
    /// The server has a value there now.
    pub exists: bool,
}

/// What the user set, as planned. The configuration alone will not do, since at apply it no
/// longer reflects `ignore_changes`; nor the plan, which has no write-only values.
pub(crate) fn intent(shape: Shape<'_>, config: &Value, planned: &Value) -> Value {
    match (shape.kind, config, planned) {
        (_, Value::Null, _) | (_, _, Value::Null) => Value::Null,
        (Kind::Object, ..) => object(shape, |child| match child.role {
            Role::WriteOnly => config.get(child.name()).clone(),
            _ => intent(
                child.shape(),
                config.get(child.name()),
                planned.get(child.name()),
            ),
        }),
        _ if shape.is_nested() && satisfied(shape, config, planned) => config.clone(),
        _ => known_part(shape, planned),
    }
}

/// The entries of a create, or of any call that has no prior state.
pub(crate) fn for_create(root: &Node, intent: &Value) -> Vec<Entry> {
    let sent = root.children.iter().filter(|node| {
        let is_set = !matches!(intent.get(node.name()), Value::Null | Value::Unknown);
        is_set && is_sent(node) && !node.model.parameter && !node.model.update_only
    });
    let entry = |node: &Node| Entry {
        field: node.create.clone(),
        value: Some(encode(
            node.shape(),
            intent.get(node.name()),
            Writing::Create,
        )),
        changed: true,
        exists: false,
    };
    sent.map(entry).collect()
}

fn is_sent(node: &Node) -> bool {
    !node.is_output() && matches!(node.role, Role::Plain | Role::WriteOnly)
}

/// How much of what the user left alone an update repeats, lest the server blank it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Carry {
    Nothing,
    /// Strings that are not empty, and flags that are set.
    Simple,
    /// What the description allows; in a partial update, no list of objects that have ids, since a
    /// server may make each of them anew.
    Safe,
    Everything,
}

/// One attempt at an update.
#[derive(Debug)]
pub(crate) struct Update<'a> {
    pub memory: &'a Memory,
    /// The server resets what the body leaves out.
    pub whole: bool,
    pub encoding: Encoding,
    pub carry: Carry,
    /// For each top-level argument, how many ways to clear it have failed.
    pub failed_clears: &'a BTreeMap<String, usize>,
}

/// An update's entries, and what it could not do.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub entries: Vec<Entry>,
    /// Attributes that a whole write leaves out, because their values are hidden from us.
    pub uncarried: Vec<String>,
    /// Top-level arguments for which there is another way to clear left to try.
    pub clearing: Vec<String>,
}

/// One attribute, in each of the values that an update is made from.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Sides<'a> {
    pub intent: &'a Value,
    pub planned: &'a Value,
    pub prior: &'a Value,
    /// A read just before the write.
    pub current: &'a Value,
}

impl Sides<'_> {
    fn get(self, name: &str) -> Self {
        let [intent, planned, prior, current] =
            [self.intent, self.planned, self.prior, self.current].map(|value| value.get(name));
        Self {
            intent,
            planned,
            prior,
            current,
        }
    }

    fn changes(self, node: &Node) -> bool {
        let Self { planned, prior, .. } = self.get(node.name());
        !same(node.shape(), planned, prior)
    }
}

impl Update<'_> {
    pub fn body(&self, root: &Node, sides: Sides<'_>) -> Body {
        let mut body = Body::default();
        body.entries = self.entries(root, sides, &mut body);
        body
    }

    /// Whether the server is known to take null as "remove".
    fn is_merge_patch(&self) -> bool {
        self.encoding == Encoding::MergePatch
    }

    fn entries(&self, parent: &Node, sides: Sides<'_>, body: &mut Body) -> Vec<Entry> {
        let mut entries = Vec::new();
        for node in parent
            .children
            .iter()
            .filter(|node| is_sent(node) && node.role == Role::Plain)
        {
            let model = &node.model;
            if model.replace || (model.parameter && model.update_field.is_none()) {
                continue;
            }
            let own = sides.get(node.name());
            let write_only = parent.child(&format!("{}{WRITE_ONLY}", node.name()));
            let write_only =
                write_only.filter(|twin| node.twinned && !sides.intent.get(twin.name()).is_null());
            let version = format!("{}{VERSION}", node.name());
            let bumped = node.twinned && sides.planned.get(&version) != sides.prior.get(&version);
            let changed = sides.changes(node) || (bumped && write_only.is_some());
            // A nested object may be replaced as a whole even by a partial update.
            let must_repeat = self.whole || (!parent.path.is_empty() && !self.is_merge_patch());
            let due = changed || must_repeat || !node.is_guarded();

            let value = match write_only {
                Some(twin) if due => Some(encode(
                    twin.shape(),
                    sides.intent.get(twin.name()),
                    Writing::Update,
                )),
                None if due && !own.intent.is_null() => Some(self.set(node.shape(), own, body)),
                None if own.planned.is_null() && !own.prior.is_null() => {
                    self.clear(node, own, body)
                }
                _ if is_alias(parent, node, sides) && !self.whole => None,
                _ => self.carry(node, own, body),
            };
            if value.is_some() || changed {
                let exists = !own.current.is_null();
                entries.push(Entry {
                    field: node.update.clone(),
                    value,
                    changed,
                    exists,
                });
            }
        }
        // Variants share fields, and what the new one sets must win over what the old one clears.
        let clears = |entry: &Entry| {
            let mut removed = parent
                .children
                .iter()
                .filter(|node| sides.intent.get(node.name()).is_null());
            removed.any(|node| node.model.variant && node.update == entry.field)
                && entry
                    .value
                    .as_ref()
                    .and_then(Json::as_object)
                    .is_some_and(|o| o.values().all(Json::is_null))
        };
        entries.sort_by_key(|entry| !clears(entry));
        entries
    }

    fn set(&self, shape: Shape<'_>, sides: Sides<'_>, body: &mut Body) -> Json {
        match (shape.kind, sides.prior) {
            (Kind::Object, _) => {
                let entries = self.entries(shape.node, sides, body);
                let sent = entries
                    .iter()
                    .filter_map(|e| Some((&e.field, e.value.clone()?)));
                encode_object(shape.node, sent)
            }
            (Kind::Map(_) | Kind::Any | Kind::Json, prior) if !prior.is_null() => {
                let plain = encode(
                    shape,
                    &self.complete(shape, sides.intent, sides.planned),
                    Writing::Update,
                );
                let mut removing = plain.clone();
                mark_removed_keys(&mut removing, &encode(shape, prior, Writing::Update));
                let ways = match (self.is_merge_patch(), plain == removing) {
                    (true, _) | (_, true) => vec![removing],
                    _ => vec![plain, removing],
                };
                self.choose(shape.node, ways, body)
            }
            _ => encode(
                shape,
                &self.complete(shape, sides.intent, sides.planned),
                Writing::Update,
            ),
        }
    }

    /// A collection is replaced whole, so each element also repeats what the plan says it keeps.
    fn complete(&self, shape: Shape<'_>, intent: &Value, planned: &Value) -> Value {
        let element = shape.element();
        match (shape.kind, intent) {
            _ if !shape.is_nested() || self.carry < Carry::Safe => intent.clone(),
            (Kind::Object, Value::Map(_)) => object(shape, |child| {
                match (intent.get(child.name()), planned.get(child.name())) {
                    (Value::Null, kept) if self.can_repeat(child, kept) => kept.clone(),
                    (intent, planned) => self.complete(child.shape(), intent, planned),
                }
            }),
            (_, Value::List(wanted)) => {
                let planned = elements(planned);
                let pairs = match shape.kind {
                    Kind::Set(_) => pairing::by_subset(element, wanted, planned),
                    _ => (0..wanted.len()).map(Some).collect(),
                };
                let complete =
                    |(intent, index)| self.complete(element, intent, paired(planned, index));
                Value::List(wanted.iter().zip(pairs).map(complete).collect())
            }
            (_, Value::Map(wanted)) => {
                let complete = |(key, intent): (&String, _)| {
                    (
                        key.clone(),
                        self.complete(element, intent, planned.get(key)),
                    )
                };
                Value::Map(wanted.iter().map(complete).collect())
            }
            _ => intent.clone(),
        }
    }

    /// What to send for an argument that the user removed. Descriptions seldom say how to clear
    /// one, so there is a ladder of ways, climbed while the server refuses or ignores them.
    fn clear(&self, node: &Node, sides: Sides<'_>, body: &mut Body) -> Option<Json> {
        let model = &node.model;
        if model.variant {
            let set = node
                .children
                .iter()
                .filter(|child| !sides.prior.get(child.name()).is_null());
            let nulls = set
                .filter(|child| is_sent(child))
                .map(|child| (&child.update, Json::Null));
            return (self.is_merge_patch() && model.kind == Kind::Object)
                .then(|| encode_object(&Node::default(), nulls));
        }
        if let Some(stated) = &model.clear {
            return Some(stated.clone());
        }
        let mut ways = Vec::new();
        if self.whole || self.encoding == Encoding::JsonPatch {
            ways.push(None);
        }
        if self.is_merge_patch() || (model.nullable && model.default.is_none()) {
            ways.push(Some(Json::Null));
        }
        // After a proper request to reset, a flag or number that stays is probably at its default,
        // and `false` or `0` would turn it off.
        let is_countable = matches!(model.kind, Kind::Bool | Kind::Integer | Kind::Number);
        let further = match model.default.clone() {
            None if is_countable && !ways.is_empty() => Vec::new(),
            default => default
                .or_else(|| emptied(node, sides.prior))
                .into_iter()
                .chain([Json::Null])
                .collect(),
        };
        // Leaving it out comes last, so that the update's other changes still arrive.
        for way in further.into_iter().map(Some).chain([None]) {
            if !ways.contains(&way) {
                ways.push(way);
            }
        }
        self.choose(node, ways, body)
    }

    fn choose<T>(&self, node: &Node, mut ways: Vec<T>, body: &mut Body) -> T {
        let top = node.path.split('.').next().unwrap_or_default();
        let rung = self
            .failed_clears
            .get(top)
            .copied()
            .unwrap_or(0)
            .min(ways.len() - 1);
        if rung + 1 < ways.len() {
            body.clearing.push(top.to_owned());
        }
        ways.swap_remove(rung)
    }

    /// What to send for an argument that the user left alone: the server's own value, if that is
    /// safe to send back.
    fn carry(&self, node: &Node, sides: Sides<'_>, body: &mut Body) -> Option<Json> {
        let model = &node.model;
        let current = sides.current;
        let faithful = node.is_guarded() && self.memory.is_faithful(node) && !has_mask(current);
        if !faithful && (node.is_guarded() || has_mask(current)) {
            let maybe_set = self.memory.origin != Origin::Written
                || self.memory.secrets.contains_key(&node.path)
                || !is_blank(current);
            if self.whole && maybe_set && sides.intent.is_null() {
                body.uncarried.push(node.path.clone());
            }
            return None;
        }
        let wanted = match (self.carry, current) {
            (_, Value::Null) | (Carry::Nothing, _) => false,
            // An alias that is on its way out could override the argument that replaces it.
            _ if model.variant || (model.deprecated && !self.whole) => false,
            (Carry::Simple, Value::String(_) | Value::Bool(_)) => !is_blank(current),
            (Carry::Simple, _) => false,
            (Carry::Safe, Value::List(_)) if !self.whole && has_ids(node) => false,
            (_, Value::Bool(_) | Value::Number(_)) => true,
            _ => !is_blank(current) || model.default.is_some(),
        };
        (wanted && self.dares(node, current)).then(|| {
            let public = rewrite(node.shape(), current, &mut |child, _| {
                (child.model.replace || !(is_comparable(child) || self.memory.is_faithful(child)))
                    .then_some(Value::Null)
            });
            encode(node.shape(), &public, Writing::Update)
        })
    }

    fn can_repeat(&self, node: &Node, kept: &Value) -> bool {
        let says_something = !is_blank(kept) || matches!(kept, Value::Bool(_) | Value::Number(_));
        says_something && kept.is_known() && !has_mask(kept) && self.dares(node, kept)
    }

    /// The server's own value may break the description, as a new member of an enumeration does.
    fn dares(&self, node: &Node, value: &Value) -> bool {
        (self.carry == Carry::Everything && !is_blank(value)) || validate::accepts(node, value)
    }
}

fn has_ids(node: &Node) -> bool {
    node.child("id").is_some_and(Node::is_output)
}

/// Whether `node` is the singular of a list that is changing, as `assignee` is of `assignees`.
/// Repeating it would bring back an element that was removed.
fn is_alias(parent: &Node, node: &Node, sides: Sides<'_>) -> bool {
    parent
        .child(&format!("{}s", node.name()))
        .is_some_and(|list| {
            let former = elements(sides.current.get(list.name()));
            sides.changes(list) && former.contains(sides.current.get(node.name()))
        })
}

/// The empty value of `node`'s type, if its constraints allow that.
pub(super) fn empty(node: &Node) -> Option<Json> {
    let empty = match node.model.kind {
        Kind::String => json!(""),
        Kind::Integer | Kind::Number => json!(0),
        Kind::Bool => json!(false),
        Kind::List(_) | Kind::Set(_) => json!([]),
        Kind::Map(_) | Kind::Object => json!({}),
        Kind::Any | Kind::Json => return None,
    };
    validate::accepts(node, &decode(node.shape(), &empty)).then_some(empty)
}

/// `prior` with everything in it emptied, for a server that merges objects.
fn emptied(node: &Node, prior: &Value) -> Option<Json> {
    match node.model.kind {
        Kind::Object => {
            let set = node.children.iter().filter(|child| {
                is_sent(child) && !equivalent(child.shape(), prior.get(child.name()), &Value::Null)
            });
            let emptied = set.filter_map(|child| {
                let value = child
                    .model
                    .default
                    .clone()
                    .or_else(|| emptied(child, prior.get(child.name())));
                Some((&child.update, value?))
            });
            Some(encode_object(node, emptied))
        }
        Kind::Any | Kind::Json => match encode(node.shape(), prior, Writing::Update) {
            Json::Object(_) => Some(json!({})),
            Json::Array(_) => Some(json!([])),
            Json::String(_) => Some(json!("")),
            _ => None,
        },
        _ => empty(node),
    }
}

/// Adds a null for each key that `prior` has and `json` lacks.
fn mark_removed_keys(json: &mut Json, prior: &Json) {
    if let (Json::Object(entries), Json::Object(prior)) = (json, prior) {
        for (key, prior) in prior {
            mark_removed_keys(entries.entry(key).or_insert(Json::Null), prior);
        }
    }
}
