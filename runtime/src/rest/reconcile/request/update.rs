//! Builds the body of one attempt at an update: what changes, and what it repeats to keep it.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::Entry;
use super::clear::{mark_removed_keys, ways_to_clear};
use crate::rest::codec::{Writing, encode, encode_object};
use crate::rest::model::{Encoding, Kind, Role};
use crate::rest::reconcile::secrets::{has_mask, is_comparable};
use crate::rest::reconcile::tree::{elements, object, paired, rewrite};
use crate::rest::reconcile::{BeforeWrite, Origin, Private, is_blank, pairing, same};
use crate::rest::resolved::{Effect, Form, Node, Shape, VERSION, WRITE_ONLY, Write};
use crate::rest::validate;
use crate::value::Value;

/// How much of what the user left alone an update repeats, lest the server blank it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Repeat {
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
    pub private: &'a Private,
    pub write: &'a Write,
    pub repeat: Repeat,
    /// For each top-level argument, how many ways to clear it have failed.
    pub failed_clears: BTreeMap<String, usize>,
}

/// An update's entries, and what it could not do.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub entries: Vec<Entry>,
    /// Attributes that a whole write leaves out, because their values are hidden from us.
    pub left_out: Vec<String>,
    /// Top-level arguments for which there is another way to clear left to try.
    pub clearing: Vec<String>,
}

impl Update<'_> {
    pub fn body(&self, root: &Node, versions: BeforeWrite<'_>) -> Body {
        let mut body = Body::default();
        body.entries = self.entries(root, versions, &mut body);
        body
    }

    /// Whether the server resets what the body leaves out.
    pub fn is_whole(&self) -> bool {
        self.write.effect == Effect::Whole
    }

    /// Whether the server is known to take null as "remove".
    fn is_merge_patch(&self) -> bool {
        self.write.call.model.encoding == Encoding::MergePatch
    }

    fn entries(&self, parent: &Node, versions: BeforeWrite<'_>, body: &mut Body) -> Vec<Entry> {
        let is_own = |node: &Node| !parent.path.is_empty() || self.write.sets(node);
        let updatable = parent.children_where(|it| is_updatable(it) && is_own(it));
        let entry = |node| self.entry(parent, node, versions, body);
        let mut entries = Vec::from_iter(updatable.filter_map(entry));
        // Variants share fields, and what the new one sets must win over what the old one clears.
        entries.sort_by_key(|entry| !clears_variant(parent, entry, versions));
        entries
    }

    /// Sets, clears or repeats one of `parent`'s arguments. `versions` are the parent's.
    fn entry(
        &self,
        parent: &Node,
        node: &Node,
        versions: BeforeWrite<'_>,
        body: &mut Body,
    ) -> Option<Entry> {
        let own = versions.get(node.name());
        let twin = parent.child(&format!("{}{WRITE_ONLY}", node.name()));
        let write_only = twin.filter(|twin| {
            node.has_write_only_form && !versions.configured.get(twin.name()).is_null()
        });
        let version = versions.get(&format!("{}{VERSION}", node.name()));
        let is_bumped = write_only.is_some() && version.planned != version.prior;
        let changed = changes(versions, node) || is_bumped;
        // A nested object may be replaced as a whole even by a partial update.
        let must_repeat = self.is_whole() || (!parent.path.is_empty() && !self.is_merge_patch());
        let due = changed || must_repeat || !node.is_secret();

        let value = match write_only {
            Some(twin) if due => {
                let secret = versions.configured.get(twin.name());
                Some(encode(twin.shape(), secret, Writing::Update))
            }
            None if due && !own.configured.is_null() => Some(self.set(node.shape(), own, body)),
            None if own.planned.is_null() && !own.prior.is_null() => {
                self.choose(node, ways_to_clear(self.write, node, own.prior), body)
            }
            _ if is_alias(parent, node, versions) && !self.is_whole() => None,
            _ => self.repeat(node, own, body),
        };
        (value.is_some() || changed).then(|| Entry {
            field: node.update.clone(),
            value,
            changed,
            exists: !own.before.is_null(),
        })
    }

    /// What to send for an argument that the user has set.
    fn set(&self, shape: Shape<'_>, versions: BeforeWrite<'_>, body: &mut Body) -> Json {
        if *shape.kind == Kind::Object {
            let entries = self.entries(shape.node, versions, body);
            let sent = entries
                .iter()
                .filter_map(|entry| Some((&entry.field, entry.value.clone()?)));
            return encode_object(shape.node, sent);
        }
        let complete = self.complete(shape, versions);
        let plain = encode(shape, &complete, Writing::Update);
        let has_keys = matches!(shape.kind, Kind::Map(_) | Kind::Any | Kind::Json);
        if !has_keys || versions.prior.is_null() {
            return plain;
        }
        // A server that merges keeps the keys that are only left out.
        let mut removing = plain.clone();
        let prior = encode(shape, versions.prior, Writing::Update);
        mark_removed_keys(&mut removing, &prior);
        if self.is_merge_patch() || plain == removing {
            return removing;
        }
        self.choose(shape.node, vec![plain, removing], body)
    }

    /// The first of `ways` to clear something that has not failed yet, or else the last.
    fn choose<T>(&self, node: &Node, mut ways: Vec<T>, body: &mut Body) -> T {
        let top = node.path.split('.').next().unwrap_or_default();
        let failed = self.failed_clears.get(top).copied().unwrap_or(0);
        if failed + 1 < ways.len() {
            body.clearing.push(top.to_owned());
        }
        ways.swap_remove(failed.min(ways.len() - 1))
    }

    /// A collection is replaced whole, so each element also repeats what the plan says it keeps.
    fn complete(&self, shape: Shape<'_>, own: BeforeWrite<'_>) -> Value {
        let element = shape.element();
        match (shape.kind, own.configured) {
            _ if !shape.is_nested() || self.repeat < Repeat::Safe => own.configured.clone(),
            (Kind::Object, Value::Map(_)) => object(shape, |child| match own.get(child.name()) {
                it if it.configured.is_null() && self.can_repeat(child, it.planned) => {
                    it.planned.clone()
                }
                it => self.complete(child.shape(), it),
            }),
            (_, Value::List(wanted)) => {
                let planned = elements(own.planned);
                let pairs = match shape.kind {
                    Kind::Set(_) => pairing::by_subset(element, wanted, planned),
                    _ => (0..wanted.len()).map(Some).collect(),
                };
                Value::list(wanted.iter().zip(pairs).map(|(configured, index)| {
                    let mut own = BeforeWrite::default();
                    (own.configured, own.planned) = (configured, paired(planned, index));
                    self.complete(element, own)
                }))
            }
            (_, Value::Map(wanted)) => {
                let keys = wanted.keys();
                Value::object(keys.map(|key| (key, self.complete(element, own.get(key)))))
            }
            _ => own.configured.clone(),
        }
    }

    /// What to send for an argument that the user left alone: the server's own value, if that is
    /// safe to send back.
    fn repeat(&self, node: &Node, versions: BeforeWrite<'_>, body: &mut Body) -> Option<Json> {
        let model = &node.model;
        let before = versions.before;
        let is_shown =
            node.is_secret() && self.private.returns_as_written(node) && !has_mask(before);
        if !is_shown && (node.is_secret() || has_mask(before)) {
            let maybe_set = self.private.origin != Origin::Written
                || self.private.secrets.contains_key(&node.path)
                || !is_blank(before);
            if self.is_whole() && maybe_set && versions.configured.is_null() {
                body.left_out.push(node.path.clone());
            }
            return None;
        }
        let wanted = match (self.repeat, before) {
            (_, Value::Null) | (Repeat::Nothing, _) => false,
            // An alias that is on its way out could override the argument that replaces it.
            _ if model.variant || (model.deprecated && !self.is_whole()) => false,
            (Repeat::Simple, Value::String(_) | Value::Bool(_)) => !is_blank(before),
            (Repeat::Simple, _) => false,
            (Repeat::Safe, Value::List(_)) if !self.is_whole() && has_ids(node) => false,
            (_, Value::Bool(_) | Value::Number(_)) => true,
            _ => !is_blank(before) || model.default.is_some(),
        };
        (wanted && self.may_send(node, before)).then(|| {
            let public = rewrite(node.shape(), before, &mut |child, _| {
                (child.model.replace
                    || !(is_comparable(child) || self.private.returns_as_written(child)))
                .then_some(Value::Null)
            });
            encode(node.shape(), &public, Writing::Update)
        })
    }

    fn can_repeat(&self, node: &Node, kept: &Value) -> bool {
        let says_something = !is_blank(kept) || matches!(kept, Value::Bool(_) | Value::Number(_));
        says_something && kept.is_known() && !has_mask(kept) && self.may_send(node, kept)
    }

    /// The server's own value may break the description, as a new member of an enumeration does.
    fn may_send(&self, node: &Node, value: &Value) -> bool {
        (self.repeat == Repeat::Everything && !is_blank(value)) || validate::accepts(node, value)
    }
}

fn changes(objects: BeforeWrite<'_>, node: &Node) -> bool {
    let own = objects.get(node.name());
    !same(node.shape(), own.planned, own.prior)
}

/// Whether an update's body has a place for it. A write-only form goes with its stored one.
fn is_updatable(node: &Node) -> bool {
    let model = &node.model;
    let is_fixed = model.replace || (model.parameter && model.update_field.is_none());
    node.is_sent() && node.form == Form::Plain && !is_fixed
}

/// Whether `entry` only nulls the fields of a variant that the user has not chosen.
fn clears_variant(parent: &Node, entry: &Entry, versions: BeforeWrite<'_>) -> bool {
    let Some(Json::Object(fields)) = &entry.value else {
        return false;
    };
    let is_its_variant = |node: &Node| {
        node.model.variant
            && node.update == entry.field
            && versions.configured.get(node.name()).is_null()
    };
    fields.values().all(Json::is_null) && parent.children.iter().any(is_its_variant)
}

fn has_ids(node: &Node) -> bool {
    node.with_role(Role::Id).into_iter().any(Node::is_output)
}

/// Whether `node` is the singular of a list that is changing, as `assignee` is of `assignees`.
/// Repeating it would bring back an element that was removed.
fn is_alias(parent: &Node, node: &Node, versions: BeforeWrite<'_>) -> bool {
    let is_plural = |list: &&Node| {
        let singular = list.api_name().and_then(|name| name.strip_suffix('s'));
        singular.is_some() && singular == node.api_name()
    };
    parent.children.iter().find(is_plural).is_some_and(|list| {
        let former = elements(versions.before.get(list.name()));
        changes(versions, list) && former.contains(versions.before.get(node.name()))
    })
}
