//! An argument at any depth, and how to give it a value in a configuration.

use std::collections::VecDeque;

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Node, Resource};

use crate::acceptance::arguments::{ObjectSchemas, Sampler, Slot, first_element, keeps_mode};
use crate::acceptance::prepare::{is_status, is_untestable};

/// The attributes that lead to it. Through a collection, the way goes by the first element.
#[derive(Clone)]
pub struct Argument<'a>(pub Vec<&'a Node>);

impl<'a> Argument<'a> {
    /// Those that an experiment may change in an object that has `config`: first the ones in what
    /// that sets, and of each sort the outer ones first.
    pub fn all(resource: &'a Resource, bodies: &ObjectSchemas<'a>, config: &Json) -> Vec<Self> {
        let mut waiting = VecDeque::from([Self(Vec::new())]);
        let mut all = Vec::new();
        while let Some(holder) = waiting.pop_front() {
            let object = holder.0.last().copied().unwrap_or(&resource.root);
            let configured = first_object(holder.get(config), object);
            let configured = configured.as_object().cloned().unwrap_or_default();
            let inner = (!holder.0.is_empty()).then(|| object_in(holder.slot(bodies)));
            for node in object.arguments().filter(|it| is_open(resource, it)) {
                let belongs = configured.contains_key(node.name())
                    || (!node.model.variant
                        && inner.as_ref().unwrap_or(bodies).takes(node)
                        && keeps_mode(node, object, &configured));
                let argument = Self([&holder.0[..], &[node]].concat());
                if belongs && node.shape().is_nested() {
                    waiting.push_back(argument.clone());
                }
                let is_leaf = node.model.kind != Kind::Object && !node.model.selects_mode;
                all.extend((belongs && is_leaf).then_some(argument));
            }
        }
        all.sort_by_key(|it| it.holder().get(config).is_null());
        all
    }

    pub fn node(&self) -> &'a Node {
        self.0[self.0.len() - 1]
    }

    pub fn top(&self) -> &'a Node {
        self.0[0]
    }

    pub fn is_top(&self) -> bool {
        self.0.len() == 1
    }

    pub fn holder(&self) -> Self {
        Self(self.0[..self.0.len() - 1].to_vec())
    }

    /// What it lies in, from the top, and then itself.
    pub fn and_holders(&self) -> impl Iterator<Item = Self> {
        (1..=self.0.len()).map(|depth| Self(self.0[..depth].to_vec()))
    }

    pub fn is_in_collection(&self) -> bool {
        (self.holder().0.iter()).any(|it| it.model.kind != Kind::Object)
    }

    /// Whether the provider replaces the object when it changes.
    pub fn replaces(&self) -> bool {
        self.0.iter().any(|it| it.model.replace)
    }

    pub fn is_secret(&self) -> bool {
        self.0.iter().any(|it| it.is_secret())
    }

    /// Its value in a configuration, or in what a read showed.
    pub fn get<'j>(&self, object: &'j Json) -> &'j Json {
        let steps = self.0.iter().enumerate();
        steps.fold(object, |at, (depth, node)| match depth {
            0 => &at[node.name()],
            _ => &first_object(at, self.0[depth - 1])[node.name()],
        })
    }

    /// Whether an answer has its field, if only as null.
    pub fn is_in(&self, payload: &Json) -> bool {
        let step = |at: &'_ Json, node: &&Node| {
            let found = node.read.get(at)?;
            Some(match node.shape().is_nested() {
                true => first_object(found, node).clone(),
                false => found.clone(),
            })
        };
        (self
            .0
            .iter()
            .try_fold(payload.clone(), |at, node| step(&at, node)))
        .is_some()
    }

    pub fn slot(&self, bodies: &ObjectSchemas<'a>) -> Slot<'a> {
        let inner = self.0[1..].iter();
        inner.fold(slot_in(bodies, self.top()), |slot, node| {
            slot_in(&object_in(slot), node)
        })
    }

    /// `config`, with the smallest objects that it takes to hold the argument.
    pub fn with_room(
        &self,
        config: &Json,
        bodies: &ObjectSchemas<'a>,
        sampler: &Sampler,
    ) -> Option<Json> {
        let mut config = config.clone();
        for holder in self.holder().and_holders() {
            if holder.get(&config).is_null() {
                config = holder.set(
                    &config,
                    sampler.make(&holder.slot(bodies), false, &|_| true)?,
                )?;
            }
        }
        Some(config)
    }

    /// `config`, which must have room for it, with this value. Null leaves it out.
    pub fn set(&self, config: &Json, value: Json) -> Option<Json> {
        let mut config = config.clone();
        let mut at = &mut config;
        for node in &self.holder().0 {
            at = at.get_mut(node.name())?;
            if node.model.kind != Kind::Object {
                at = first_element(at)?;
            }
        }
        let (object, name) = (at.as_object_mut()?, self.node().name());
        match value {
            Json::Null => object.shift_remove(name),
            value => object.insert(name.to_owned(), value),
        };
        Some(config)
    }

    /// An entry of `tfgen.yaml` for its resource, which gives it these keys.
    pub fn entry(&self, keys: Json) -> Json {
        let outwards = self.0.iter().rev();
        outwards.fold(keys, |inner, it| json!({"attributes": {it.name(): inner}}))
    }
}

/// What the engine or the server uses to find or follow an object is left alone. A name may change.
fn is_open(resource: &Resource, node: &Node) -> bool {
    let model = &node.model;
    let is_own_name = resource.own_key().is_some_and(|it| it.path == node.path) && !model.replace;
    let is_address = (node.identity || model.parameter) && !is_own_name;
    let change = resource
        .change_of(node)
        .filter(|_| node.top() == node.name());
    !(is_address
        || model.modifier
        || model.file
        || model.setting.is_some()
        || node.is_bookkeeping()
        || is_status(resource, node)
        || change.is_some_and(|it| is_untestable(it, node)))
}

/// The object that `node` is, or the first of those that it is a collection of.
fn first_object<'j>(json: &'j Json, node: &Node) -> &'j Json {
    match (&node.model.kind, json) {
        (Kind::Object, _) => json,
        (_, Json::Object(entries)) => entries.values().next().unwrap_or(&Json::Null),
        _ => &json[0],
    }
}

fn slot_in<'a>(outer: &ObjectSchemas<'a>, node: &'a Node) -> Slot<'a> {
    match node.model.variant {
        true => outer.of_variant(node),
        false => outer.of(node),
    }
}

fn object_in(slot: Slot<'_>) -> ObjectSchemas<'_> {
    match slot.shape.kind {
        Kind::Object => slot.object(),
        _ => slot.element().object(),
    }
}
