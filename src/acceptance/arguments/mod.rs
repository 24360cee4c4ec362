//! Makes up arguments that both the attributes and the description's schemas allow.

mod slot;
mod sort;
mod vary;

use std::cell::Cell;

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

pub(super) use slot::{Holder, Slot};
pub(super) use sort::{Sort, is_hidden, is_id, is_name};

use crate::values::{View, Wish, demands};

/// No bound makes a list longer than this.
const MAX_ELEMENTS: u64 = 100;

pub(super) type Arguments = Map<String, Json>;

/// The source of values. No two of its unique values are alike.
pub(super) struct Maker {
    seed: Cell<u64>,
    is_live: bool,
}

impl Maker {
    /// A run on the mock is the same every time, and one on a live API never is.
    pub fn new(is_live: bool) -> Self {
        let seed = if is_live {
            fastrand::u64(1..1 << 48)
        } else {
            1000
        };
        Self {
            seed: Cell::new(seed),
            is_live,
        }
    }

    fn next_seed(&self) -> u64 {
        self.seed.replace(self.seed.get() + 1)
    }

    /// What `${unique}` stands for.
    pub fn unique_text(&self) -> String {
        let mut rng = fastrand::Rng::with_seed(self.next_seed());
        let token: String = (0..6).map(|_| rng.digit(36)).collect();
        format!("tfgen{token}")
    }

    /// Adds whatever is required and missing. The error is the argument that it cannot make up.
    pub fn complete<'m>(
        &self,
        attributes: impl IntoIterator<Item = &'m Attribute>,
        holder: &Holder<'_>,
        arguments: &mut Arguments,
    ) -> Result<(), &'m Attribute> {
        let all = attributes
            .into_iter()
            .filter(|it| it.presence != Presence::Computed);
        let (mut variants, plain): (Vec<_>, Vec<_>) = all.partition(|it| it.variant);
        if !variants.is_empty() && !variants.iter().any(|it| arguments.contains_key(&it.name)) {
            variants.sort_by_key(|it| it.deprecated);
            let slot = holder.slot();
            let make = |it: &&Attribute| {
                let json = self.make(it, &it.kind, &slot, false, &|_| true)?;
                Some((it.name.clone(), json))
            };
            let (name, json) = variants.iter().find_map(make).ok_or(variants[0])?;
            arguments.insert(name, json);
        }
        // One argument may bring in an object that requires another.
        for _ in 0..2 {
            let (sent, unsent): (Vec<&Attribute>, Vec<_>) = plain
                .iter()
                .partition(|it| arguments.contains_key(&it.name));
            for attribute in unsent {
                if attribute.presence == Presence::Required
                    || holder.requires(attribute, &sent, self.is_live)
                {
                    let json = self.least(attribute, holder).ok_or(attribute)?;
                    arguments.insert(attribute.name.clone(), json);
                }
            }
        }
        Ok(())
    }

    /// The smallest value that will do for an argument of `holder`. A name is unique.
    pub fn least(&self, attribute: &Attribute, holder: &Holder<'_>) -> Option<Json> {
        let slot = holder.slot_of(attribute);
        self.make(
            attribute,
            &attribute.kind,
            &slot,
            is_name(attribute),
            &|_| true,
        )
    }

    /// A value of `kind`, whose scalars pass `test`.
    pub fn make(
        &self,
        attribute: &Attribute,
        kind: &Kind,
        slot: &Slot<'_>,
        unique: bool,
        test: &dyn Fn(&Json) -> bool,
    ) -> Option<Json> {
        let is_described =
            slot.create.is_some() || slot.update.is_some() || attribute.example.is_some();
        match kind {
            Kind::Object => {
                let mut arguments = Map::new();
                let holder = slot.holder(attribute);
                self.complete(&attribute.attributes, &holder, &mut arguments)
                    .ok()?;
                Some(arguments.into())
            }
            Kind::List(element) | Kind::Set(element) => {
                let limits = demands(attribute, kind).limits;
                let size = match limits.max_items {
                    Some(0) => 0,
                    _ => limits.min_items.unwrap_or(0).clamp(1, MAX_ELEMENTS),
                };
                let unique = unique || size > 1;
                let one = |_| self.make(attribute, element, &slot.element(), unique, test);
                (0..size).map(one).collect()
            }
            Kind::Map(element) => {
                let value = self.make(attribute, element, &slot.element(), unique, test)?;
                Some(json!({"tfgen": value}))
            }
            // A whole body that nothing describes is most often an object.
            Kind::Any if !is_described => Some(self.free_form()).filter(test),
            _ => self.sample(attribute, kind, slot, unique, test),
        }
    }

    /// A value that the schemas lead to: one that the update takes too, if there is any.
    fn sample(
        &self,
        attribute: &Attribute,
        kind: &Kind,
        slot: &Slot<'_>,
        unique: bool,
        test: &dyn Fn(&Json) -> bool,
    ) -> Option<Json> {
        let wish = Wish {
            name: &attribute.name,
            seed: self.next_seed(),
            unique,
        };
        let written = |json: &Json| match kind {
            Kind::Json => json.to_string().into(),
            _ => json.clone(),
        };
        let passes = |json: &Json| *json != "" && test(&written(json));
        let suits_both =
            |json: &Json| passes(json) && slot.update.as_ref().is_none_or(|it| it.accepts(json));
        let own = demands(attribute, kind);
        let mut view = slot.first().and(&own);
        // Where tfgen.yaml contradicts the description, it has the last word.
        if view.sample(wish).is_none() {
            view = View::default().and(&own);
        }
        let best = view.sample_where(wish, &suits_both);
        let json = best.or_else(|| view.sample_where(wish, &passes))?;
        Some(written(&json))
    }

    /// A new object, for where any will do.
    fn free_form(&self) -> Json {
        json!({"tfgen": format!("v{}", self.next_seed() % 100_000)})
    }
}
