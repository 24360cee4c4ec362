//! The fields of a read that no attribute stands for. A write that replaces what holds them has to
//! carry them back.

use std::collections::HashSet;

use serde_json::Value as Json;

use crate::rest::codec::{Writing, decode, encode};
use crate::rest::model::{Kind, Role};
use crate::rest::reconcile::compare::{changes, is_free_form};
use crate::rest::reconcile::masks::{has_mask, unmasked};
use crate::rest::reconcile::{BeforeWrite, pairing};
use crate::rest::resolved::{Field, Node, Shape};
use crate::rest::vocabulary::{BOOKKEEPING, OBJECT_IDS, folded, suggests};
use crate::value::Value;

/// Those of `raw`, which is an object of `parent`'s attributes. What is masked is left out.
pub(super) fn fields(parent: &Node, raw: &Json) -> Vec<(Field, Json)> {
    let mut described = Described::default();
    described.add(parent);
    let mut found = Vec::new();
    let mut pending = vec![(Vec::new(), raw)];
    while let Some((holder, json)) = pending.pop() {
        for (key, json) in json.as_object().into_iter().flatten() {
            let keys = [&holder[..], std::slice::from_ref(key)].concat();
            if described.holders.contains(&spelled(&keys)) {
                pending.push((keys, json));
            } else if !described.places.contains(&spelled(&keys)) {
                found.extend(sendable(json).map(|json| (Field::of_keys(keys), json)));
            }
        }
    }
    found
}

/// Whether such a field of the object itself is plainly the server's.
pub(super) fn is_servers(field: &Field) -> bool {
    let key = field.keys().last().map_or("", String::as_str);
    OBJECT_IDS.contains(key) || BOOKKEEPING.contains(key) || suggests(key, Role::CreatedAt)
}

/// Whether one may be a second name for an argument that is changing, whose old value it would
/// bring back.
pub(super) fn may_be_alias(root: &Node, json: &Json, objects: BeforeWrite<'_>) -> bool {
    root.arguments().any(|node| {
        let own = objects.get(node.name());
        json.as_str()
            .is_some_and(|it| !it.is_empty() && own.before.as_str() == Some(it))
            && changes(node, objects.planned, objects.prior)
    })
}

#[derive(Default)]
struct Described {
    /// Each attribute's fields, and the objects on the way to them.
    places: HashSet<String>,
    /// Those objects that requests and answers have in the same place.
    holders: HashSet<String>,
}

impl Described {
    fn add(&mut self, parent: &Node) {
        let ways = |field: &Field| {
            Vec::from_iter((1..=field.keys().len()).map(|n| spelled(&field.keys()[..n])))
        };
        self.places
            .extend(parent.constants.iter().flat_map(|(field, _)| ways(field)));
        for node in parent.declared() {
            if node.model.variant {
                self.add(node);
            }
            self.places.extend(
                [&node.read, &node.create, &node.update]
                    .into_iter()
                    .flat_map(ways),
            );
            if node.is_sent() && node.read == node.update && !node.read.climbs() {
                self.holders.extend(ways(&node.read.holder()));
            }
        }
        for node in parent.declared() {
            self.holders.remove(&spelled(node.read.keys()));
        }
    }
}

/// Answers may spell a key in another case.
fn spelled(keys: &[String]) -> String {
    keys.iter()
        .flat_map(|key| folded(key).chain(['/']))
        .collect()
}

fn sendable(json: &Json) -> Option<Json> {
    let value = Value::from_json(json).ok()?;
    if has_mask(&value) {
        Some(unmasked(&value)?.to_json())
    } else {
        Some(json.clone())
    }
}

/// Adds them, at any depth, to what is `sent` for a value that the server has as `raw`.
pub(super) struct Graft {
    /// The server replaces objects and maps. It replaces a list in any case.
    pub is_replaced: bool,
}

impl Graft {
    /// `prior` is what state had, whose keys are the user's to remove.
    pub fn onto(&self, shape: Shape<'_>, sent: &mut Json, raw: &Json, prior: &Value) {
        match (shape.kind, sent) {
            (Kind::Object, sent @ Json::Object(_)) => self.object(shape.node, sent, raw, prior),
            (_, Json::Array(sent)) if shape.is_nested() => elements(shape.element(), sent, raw),
            (_, Json::Object(sent)) if shape.is_nested() => {
                for (key, sent) in sent {
                    self.onto(shape.element(), sent, &raw[key], prior.get(key));
                }
            }
            (kind, sent)
                if self.is_replaced && (is_free_form(shape) || matches!(kind, Kind::Map(_))) =>
            {
                servers_keys(sent, raw, &encode(shape, prior, Writing::Update));
            }
            _ => {}
        }
    }

    fn object(&self, parent: &Node, sent: &mut Json, raw: &Json, prior: &Value) {
        let mut variants = Vec::from_iter(parent.children_where(|it| it.model.variant));
        if !variants.is_empty() {
            let shape = Shape {
                node: parent,
                kind: &Kind::Object,
            };
            let objects = [&*sent, raw].map(|it| decode(shape, it));
            let holding = |node: &Node| {
                objects
                    .iter()
                    .filter(|it| !it.get(node.name()).is_null())
                    .count()
            };
            let has_any = variants.iter().any(|it| holding(it) > 0);
            variants.retain(|it| holding(it) == objects.len());
            if has_any && variants.is_empty() {
                return;
            }
        }
        let inside = variants
            .into_iter()
            .flat_map(|it| it.declared().map(|node| (node, prior.get(it.name()))));
        let beside = parent
            .declared()
            .filter(|it| !it.model.variant)
            .map(|node| (node, prior));
        for (node, prior) in beside.chain(inside) {
            if let Some((sent, raw)) = sent
                .pointer_mut(&node.update.pointer())
                .zip(node.read.get(raw))
            {
                self.onto(node.shape(), sent, raw, prior.get(node.name()));
            }
        }
        for (field, json) in fields(parent, raw).into_iter().filter(|_| self.is_replaced) {
            field.set(sent, json);
        }
    }
}

/// Each element gets those of the element that it is.
fn elements(element: Shape<'_>, sent: &mut [Json], raw: &Json) {
    let raw = raw.as_array().map_or(&[][..], Vec::as_slice);
    let decoded = |list: &[Json]| Vec::from_iter(list.iter().map(|it| decode(element, it)));
    let held = decoded(raw);
    let pairs = pairing::for_edits(element, &decoded(sent), &held);
    for (sent, at) in sent.iter_mut().zip(pairs) {
        if let Some(at) = at {
            // Nothing here tells the server's keys in an element's maps from those that were removed.
            Graft { is_replaced: true }.onto(element, sent, &raw[at], &held[at]);
        }
    }
}

/// Adds the keys of a map that state never had.
fn servers_keys(sent: &mut Json, raw: &Json, prior: &Json) {
    let (Json::Object(sent), Json::Object(raw), Json::Object(prior)) = (sent, raw, prior) else {
        return;
    };
    for (key, raw) in raw {
        match (sent.get_mut(key), prior.get(key)) {
            (Some(sent), Some(prior)) => servers_keys(sent, raw, prior),
            (None, None) if !raw.is_null() => {
                sent.extend(sendable(raw).map(|it| (key.clone(), it)))
            }
            _ => {}
        }
    }
}
