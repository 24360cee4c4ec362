//! Builds the body of one attempt at an update: what changes, and what it repeats to keep it.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::clear::mark_removed_keys;
use super::{Entry, is_sent};
use crate::rest::codec::{Writing, encode, encode_object};
use crate::rest::model::{Encoding, Kind, Role};
use crate::rest::resolved::{Form, Node, Shape, VERSION, WRITE_ONLY};
use crate::rest::settle::compare::{is_blank, same};
use crate::rest::settle::conceal::{has_mask, is_comparable};
use crate::rest::settle::{Memory, Origin, elements, object, paired, pairing, rewrite};
use crate::rest::validate;
use crate::value::Value;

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
    pub(super) fn is_merge_patch(&self) -> bool {
        self.encoding == Encoding::MergePatch
    }

    fn entries(&self, parent: &Node, sides: Sides<'_>, body: &mut Body) -> Vec<Entry> {
        let updatable = parent.children.iter().filter(|node| is_updatable(node));
        let mut entries: Vec<_> = updatable
            .filter_map(|node| self.entry(parent, node, sides, body))
            .collect();
        // Variants share fields, and what the new one sets must win over what the old one clears.
        entries.sort_by_key(|entry| !clears_variant(parent, entry, sides));
        entries
    }

    /// Sets, clears or repeats one of `parent`'s arguments. `sides` are the parent's.
    fn entry(
        &self,
        parent: &Node,
        node: &Node,
        sides: Sides<'_>,
        body: &mut Body,
    ) -> Option<Entry> {
        let own = sides.get(node.name());
        let twin = parent.child(&format!("{}{WRITE_ONLY}", node.name()));
        let write_only = twin
            .filter(|twin| node.has_write_only_form && !sides.intent.get(twin.name()).is_null());
        let version = sides.get(&format!("{}{VERSION}", node.name()));
        let is_bumped = write_only.is_some() && version.planned != version.prior;
        let changed = sides.changes(node) || is_bumped;
        // A nested object may be replaced as a whole even by a partial update.
        let must_repeat = self.whole || (!parent.path.is_empty() && !self.is_merge_patch());
        let due = changed || must_repeat || !node.is_secret();

        let value = match write_only {
            Some(twin) if due => {
                let secret = sides.intent.get(twin.name());
                Some(encode(twin.shape(), secret, Writing::Update))
            }
            None if due && !own.intent.is_null() => Some(self.set(node.shape(), own, body)),
            None if own.planned.is_null() && !own.prior.is_null() => self.clear(node, own, body),
            _ if is_alias(parent, node, sides) && !self.whole => None,
            _ => self.carry(node, own, body),
        };
        (value.is_some() || changed).then(|| Entry {
            field: node.update.clone(),
            value,
            changed,
            exists: !own.current.is_null(),
        })
    }

    /// What to send for an argument that the user has set.
    fn set(&self, shape: Shape<'_>, sides: Sides<'_>, body: &mut Body) -> Json {
        if *shape.kind == Kind::Object {
            let entries = self.entries(shape.node, sides, body);
            let sent = entries
                .iter()
                .filter_map(|entry| Some((&entry.field, entry.value.clone()?)));
            return encode_object(shape.node, sent);
        }
        let complete = self.complete(shape, sides.intent, sides.planned);
        let plain = encode(shape, &complete, Writing::Update);
        let has_keys = matches!(shape.kind, Kind::Map(_) | Kind::Any | Kind::Json);
        if !has_keys || sides.prior.is_null() {
            return plain;
        }
        // A server that merges keeps the keys that are only left out.
        let mut removing = plain.clone();
        mark_removed_keys(&mut removing, &encode(shape, sides.prior, Writing::Update));
        if self.is_merge_patch() || plain == removing {
            return removing;
        }
        self.choose(shape.node, vec![plain, removing], body)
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

    /// What to send for an argument that the user left alone: the server's own value, if that is
    /// safe to send back.
    fn carry(&self, node: &Node, sides: Sides<'_>, body: &mut Body) -> Option<Json> {
        let model = &node.model;
        let current = sides.current;
        let faithful = node.is_secret() && self.memory.is_faithful(node) && !has_mask(current);
        if !faithful && (node.is_secret() || has_mask(current)) {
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

/// Whether an update's body has a place for it. A write-only form goes with its stored one.
fn is_updatable(node: &Node) -> bool {
    let model = &node.model;
    let is_fixed = model.replace || (model.parameter && model.update_field.is_none());
    is_sent(node) && node.form == Form::Plain && !is_fixed
}

/// Whether `entry` only nulls the fields of a variant that the user has not chosen.
fn clears_variant(parent: &Node, entry: &Entry, sides: Sides<'_>) -> bool {
    let Some(Json::Object(fields)) = &entry.value else {
        return false;
    };
    let is_its_variant = |node: &Node| {
        node.model.variant && node.update == entry.field && sides.intent.get(node.name()).is_null()
    };
    fields.values().all(Json::is_null) && parent.children.iter().any(is_its_variant)
}

fn has_ids(node: &Node) -> bool {
    node.with_role(Role::Id).into_iter().any(Node::is_output)
}

/// Whether `node` is the singular of a list that is changing, as `assignee` is of `assignees`.
/// Repeating it would bring back an element that was removed.
fn is_alias(parent: &Node, node: &Node, sides: Sides<'_>) -> bool {
    let is_plural = |list: &&Node| {
        let singular = list.api_name().and_then(|name| name.strip_suffix('s'));
        singular.is_some() && singular == node.api_name()
    };
    parent.children.iter().find(is_plural).is_some_and(|list| {
        let former = elements(sides.current.get(list.name()));
        sides.changes(list) && former.contains(sides.current.get(node.name()))
    })
}
