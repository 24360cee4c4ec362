//! Makes up the smallest value that will do for an argument.

use std::cell::Cell;

use serde_json::{Map, Value as Json, json};
use tfgen_generator::catalog::token;
use tfgen_runtime::rest::model::{Kind, Presence};
use tfgen_runtime::rest::resolved::Node;

use super::modes::{may_join, mode_of};
use super::{Invented, ObjectSchemas, OtherObjects, Risk, Slot, is_name};
use crate::values::{Sampling, View, field_name, schema_of};

/// No bound makes a list longer than this.
const MAX_ELEMENTS: u64 = 100;

pub type Arguments = Map<String, Json>;

/// The source of values. No two of its unique values are alike.
pub struct Sampler {
    seed: Cell<u64>,
    pub(super) is_live: bool,
    /// It makes up no optional value that a server is likely to refuse.
    pub needs_known_form: bool,
    pub others: OtherObjects,
    pub invented: Invented,
}

impl Sampler {
    /// A run on the mock is the same every time, and one on a live API never is.
    pub fn new(is_live: bool, others: OtherObjects) -> Self {
        let seed = if is_live {
            fastrand::u64(1..1 << 48)
        } else {
            1000
        };
        Self {
            seed: Cell::new(seed),
            is_live,
            needs_known_form: is_live,
            others,
            invented: Invented::default(),
        }
    }

    fn next_seed(&self) -> u64 {
        self.invented.add(self.seed.get());
        self.seed.replace(self.seed.get() + 1)
    }

    /// What `${unique}` stands for.
    pub fn unique_text(&self) -> String {
        format!("tfgen{}", token(self.next_seed()))
    }

    /// Adds whatever is required and missing. The error is the argument that it cannot make up.
    pub fn complete<'m>(
        &self,
        all: impl Iterator<Item = &'m Node>,
        outer: &ObjectSchemas<'_>,
        arguments: &mut Arguments,
    ) -> Result<(), &'m Node> {
        let (mut variants, plain): (Vec<_>, Vec<_>) = all.partition(|it| it.model.variant);
        if !variants.is_empty() && !variants.iter().any(|it| arguments.contains_key(it.name())) {
            variants.sort_by_key(|it| it.model.deprecated);
            let make = |it: &&Node| {
                let json = self.make(&outer.of_variant(it), false, &|_| true)?;
                Some((it.name().to_owned(), json))
            };
            let (name, json) = variants.iter().find_map(make).ok_or(variants[0])?;
            arguments.insert(name, json);
        }
        // One argument may bring in an object that requires another.
        for _ in 0..2 {
            let (sent, unsent): (Vec<&Node>, Vec<_>) = plain
                .iter()
                .partition(|it| arguments.contains_key(it.name()));
            for node in unsent {
                let is_asked = || outer.requires(node, &sent, self.is_live);
                if node.model.presence == Presence::Required
                    || (is_asked() && may_join(node, &plain, arguments))
                {
                    let json = self.smallest(node, outer).ok_or(node)?;
                    arguments.insert(node.name().to_owned(), json);
                }
            }
        }
        let mode = mode_of(&plain, arguments);
        for node in plain.into_iter().filter(|it| mode.requires(it)) {
            if !arguments.contains_key(node.name()) {
                let json = self.smallest(node, outer).ok_or(node)?;
                arguments.insert(node.name().to_owned(), json);
            }
        }
        Ok(())
    }

    /// The smallest value that will do for an argument of `outer`. A name is unique.
    pub fn smallest(&self, node: &Node, outer: &ObjectSchemas<'_>) -> Option<Json> {
        match self.others.risk(node) {
            Risk::Any => None,
            risk => self.make(
                &outer.of(node),
                is_name(node) || risk == Risk::UnlessUnique,
                &|_| true,
            ),
        }
    }

    /// A value for the slot, whose scalars pass `test`.
    pub fn make(
        &self,
        slot: &Slot<'_>,
        unique: bool,
        test: &dyn Fn(&Json) -> bool,
    ) -> Option<Json> {
        let node = slot.shape.node;
        let is_described =
            slot.create.is_some() || slot.update.is_some() || node.model.example.is_some();
        match slot.shape.kind {
            Kind::Object => {
                let mut arguments = Map::new();
                let outer = slot.object();
                self.complete(node.arguments(), &outer, &mut arguments)
                    .ok()?;
                Some(arguments.into())
            }
            Kind::List(_) | Kind::Set(_) => {
                let limits = schema_of(slot.shape).limits;
                let size = match limits.max_items {
                    Some(0) => 0,
                    _ => limits.min_items.unwrap_or(0).clamp(1, MAX_ELEMENTS),
                };
                let unique = unique || size > 1;
                let one = |_| self.make(&slot.element(), unique, test);
                (0..size).map(one).collect()
            }
            // It stands for an object that allows more keys than it declares.
            Kind::Map(_) if !slot.first().required().is_empty() => {
                self.sample(slot, unique, &|_| true)
            }
            Kind::Map(_) => {
                let value = self.make(&slot.element(), unique, test)?;
                Some(json!({"tfgen": value}))
            }
            // A whole body that nothing describes is most often an object.
            Kind::Any if !is_described => Some(self.free_form()).filter(test),
            _ => self.sample(slot, unique, test),
        }
    }

    /// A value that the schemas lead to: one that the update takes too, if there is any.
    fn sample(&self, slot: &Slot<'_>, unique: bool, test: &dyn Fn(&Json) -> bool) -> Option<Json> {
        let how = Sampling {
            name: &field_name(slot.shape.node),
            seed: self.next_seed(),
            unique,
        };
        let written = |json: &Json| match slot.shape.kind {
            // As an import would have it.
            Kind::Json if slot.shape.node.is_plain_text && is_word(json) => json.clone(),
            Kind::Json => json.to_string().into(),
            _ => json.clone(),
        };
        let passes = |json: &Json| *json != "" && test(&written(json));
        let suits_both =
            |json: &Json| passes(json) && slot.update.as_ref().is_none_or(|it| it.accepts(json));
        let own = schema_of(slot.shape);
        let mut view = slot.first().and(&own);
        // Where tfgen.yaml contradicts the description, it has the last word.
        if view.sample(how).is_none() {
            view = View::default().and(&own);
        }
        let best = view.sample_where(how, &suits_both);
        let json = best.or_else(|| view.sample_where(how, &passes))?;
        Some(written(&json))
    }

    /// A new object, for where any will do.
    pub(super) fn free_form(&self) -> Json {
        json!({"tfgen": format!("v{}", self.next_seed() % 100_000)})
    }
}

/// Text that could not be taken for JSON.
fn is_word(json: &Json) -> bool {
    json.as_str().is_some_and(|it| it.parse::<Json>().is_err())
}
