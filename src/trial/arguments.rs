//! Makes up arguments that both the attributes and the description's schemas allow.

use std::cell::Cell;

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use crate::spec::Type;
use crate::values::{View, Wish, demands, field_of};
use crate::words::{among, last_word};

/// The last words of arguments whose values usually have to be unique.
const NAMES: &str = "name key slug title username login label email identifier code path id";

pub(super) type Arguments = Map<String, Json>;

/// Where a value goes: the schemas that the create and the update give it.
#[derive(Clone, Default)]
pub(super) struct Slot<'a> {
    pub create: Option<View<'a>>,
    pub update: Option<View<'a>>,
}

/// An object in both calls' bodies. At the top, each is a whole body and the place of its payload.
#[derive(Clone, Default)]
pub(super) struct Holder<'a> {
    pub slot: Slot<'a>,
    pub wraps: [Field; 2],
    /// A union was narrowed to one alternative.
    pub is_narrowed: bool,
}

impl<'a> Slot<'a> {
    pub fn element(&self) -> Self {
        let element = |view: &View<'a>| {
            view.below("*")
                .unwrap_or_else(|| view.nearest(&json!({})).element())
        };
        Self {
            create: self.create.as_ref().map(element),
            update: self.update.as_ref().map(element),
        }
    }

    pub fn first(&self) -> View<'a> {
        (self.create.clone().or(self.update.clone())).unwrap_or_default()
    }

    /// The object that `attribute` is, or is one of.
    pub fn holder(&self, attribute: &Attribute) -> Holder<'a> {
        let slot = self.clone();
        Holder {
            slot,
            ..Holder::default()
        }
        .settled(&attribute.attributes, Some(attribute))
    }
}

impl<'a> Holder<'a> {
    fn fields(&self, attribute: &Attribute) -> [Field; 2] {
        [
            field_of(attribute, &None).under(&self.wraps[0]),
            field_of(attribute, &attribute.update_field).under(&self.wraps[1]),
        ]
    }

    fn views(&self) -> [&Option<View<'a>>; 2] {
        [&self.slot.create, &self.slot.update]
    }

    pub fn slot_of(&self, attribute: &Attribute) -> Slot<'a> {
        let fields = self.fields(attribute);
        let [create, update] = [0, 1].map(|side| {
            let view = self.views()[side].as_ref()?.at(&fields[side]);
            // The schema is that of the elements, and not of what the wildcard picks from them.
            view.filter(|_| fields[side].spread(&json!([])).is_none())
        });
        Slot {
            create: create.filter(|_| !attribute.update_only),
            update: update.filter(|_| !attribute.replace),
        }
    }

    /// Whether it belongs to the chosen alternatives. Where there was no choice, it has to.
    pub fn takes(&self, attribute: &Attribute) -> bool {
        let fields = self.fields(attribute);
        (usize::from(attribute.update_only)..2).all(|side| {
            let Some(view) = self.views()[side] else {
                return true;
            };
            let mut had_choice = self.is_narrowed;
            let declared = fields[side]
                .keys()
                .iter()
                .try_fold(view.clone(), |view, step| {
                    let mut alternatives = view.alternatives();
                    had_choice |= alternatives.len() > 1;
                    let view = alternatives.swap_remove(0);
                    view.below(step)
                        .or((!view.has_properties()).then(View::default))
                });
            !had_choice || declared.is_some_and(|it| !it.is_read_only())
        })
    }

    /// With each union narrowed to the alternative that the attributes can write best.
    pub fn settled(mut self, attributes: &[Attribute], owner: Option<&Attribute>) -> Self {
        if attributes.iter().any(|it| it.variant) {
            return self;
        }
        let constants = || owner.iter().flat_map(|it| &it.constants);
        let mut chosen_keys = Vec::new();
        for side in [0, 1] {
            let first_key = |it: &Attribute| self.fields(it)[side].keys().first().cloned();
            let mut keys: Vec<_> = attributes.iter().filter_map(first_key).collect();
            keys.extend(constants().map(|it| it.0.clone()));
            let merit = |view: &View<'_>| {
                let declares = |key: &&String| view.property(key).is_some();
                (
                    matches!(view.kind(), Some(Type::Object) | None),
                    constants()
                        .all(|(key, it)| view.property(key).is_none_or(|view| view.accepts(it))),
                    view.required()
                        .iter()
                        .all(|it| keys.iter().any(|key| key == it)),
                    keys.iter().filter(declares).count()
                        * usize::from(owner.is_some_and(|it| it.variant)),
                    chosen_keys.iter().filter(declares).count(),
                )
            };
            let alternatives: Vec<_> = self.views()[side]
                .iter()
                .flat_map(View::alternatives)
                .collect();
            self.is_narrowed |= alternatives.len() > 1;
            let best = alternatives.into_iter().rev().max_by_key(merit);
            chosen_keys = best
                .iter()
                .flat_map(|it| it.properties().into_keys().map(str::to_owned))
                .collect();
            *[&mut self.slot.create, &mut self.slot.update][side] = best;
        }
        self
    }

    /// Whether a schema requires it, given that the `sent` attributes are there.
    fn requires(&self, attribute: &Attribute, sent: &[&Attribute], is_live: bool) -> bool {
        // A real server has a value of its own for what only the update requires.
        let sides = if is_live && !attribute.unreturned {
            0..1
        } else {
            0..2
        };
        sides.into_iter().any(|side| {
            let field = &self.fields(attribute)[side];
            let mut view = self.views()[side].clone();
            field.keys().iter().enumerate().all(|(depth, step)| {
                let Some(settled) = view.take().map(|it| it.alternatives().swap_remove(0)) else {
                    return false;
                };
                view = settled.below(step);
                let start = &field.keys()[..=depth];
                let is_sent = || {
                    self.wraps[side].keys().starts_with(start)
                        || sent
                            .iter()
                            .any(|it| self.fields(it)[side].keys().starts_with(start))
                };
                settled.required().contains(&step.as_str())
                    || (depth + 1 < field.keys().len() && is_sent())
            })
        })
    }
}

/// The source of values. No two of its unique values are alike.
pub(super) struct Maker {
    seed: Cell<u64>,
    is_live: bool,
}

impl Maker {
    /// A run on the mock is the same every time, and one on a live API never is.
    pub fn new(is_live: bool) -> Self {
        let seed = Cell::new(if is_live {
            fastrand::u64(1..1 << 48)
        } else {
            1000
        });
        Self { seed, is_live }
    }

    pub fn next_seed(&self) -> u64 {
        self.seed.replace(self.seed.get() + 1)
    }

    /// Adds whatever is required and missing. The error is the argument that it cannot make up.
    pub fn complete<'m>(
        &self,
        attributes: &[&'m Attribute],
        holder: &Holder<'_>,
        arguments: &mut Arguments,
    ) -> Result<(), &'m Attribute> {
        let all = attributes
            .iter()
            .copied()
            .filter(|it| it.presence != Presence::Computed);
        let (mut variants, plain): (Vec<_>, Vec<_>) = all.partition(|it| it.variant);
        if !variants.is_empty() && !variants.iter().any(|it| arguments.contains_key(&it.name)) {
            variants.sort_by_key(|it| it.deprecated);
            let made = variants
                .iter()
                .find_map(|it| Some((it.name.clone(), self.least(it, &holder.slot, false)?)));
            arguments.extend([made.ok_or(variants[0])?]);
        }
        // One argument may bring in an object that requires another.
        for _ in 0..2 {
            let sent: Vec<_> = plain
                .iter()
                .copied()
                .filter(|it| arguments.contains_key(&it.name))
                .collect();
            for &attribute in plain
                .iter()
                .filter(|it| !sent.iter().any(|sent| sent.name == it.name))
            {
                let is_needed = attribute.presence == Presence::Required
                    || holder.requires(attribute, &sent, self.is_live);
                if is_needed {
                    let json =
                        self.least(attribute, &holder.slot_of(attribute), is_name(attribute));
                    arguments.insert(attribute.name.clone(), json.ok_or(attribute)?);
                }
            }
        }
        Ok(())
    }

    /// The smallest value that will do.
    pub fn least(&self, attribute: &Attribute, slot: &Slot<'_>, unique: bool) -> Option<Json> {
        self.make(attribute, &attribute.kind, slot, unique, &|_| true)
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
        let own = demands(attribute, kind);
        match kind {
            Kind::Object => {
                let (mut arguments, children) =
                    (Map::new(), attribute.attributes.iter().collect::<Vec<_>>());
                self.complete(&children, &slot.holder(attribute), &mut arguments)
                    .ok()?;
                Some(arguments.into())
            }
            Kind::List(_) | Kind::Set(_) if own.limits.max_items == Some(0) => Some(json!([])),
            Kind::List(element) | Kind::Set(element) => {
                let size = own.limits.min_items.unwrap_or(0).clamp(1, 100);
                let one = |_| {
                    self.make(
                        attribute,
                        element,
                        &slot.element(),
                        unique || size > 1,
                        test,
                    )
                };
                (0..size).map(one).collect()
            }
            Kind::Map(element) => Some(
                json!({"tfgen": self.make(attribute, element, &slot.element(), unique, test)?}),
            ),
            // A whole body that nothing describes is most often an object.
            Kind::Any
                if slot.create.is_none()
                    && slot.update.is_none()
                    && attribute.example.is_none() =>
            {
                Some(json!({"tfgen": format!("v{}", self.next_seed() % 100_000)})).filter(test)
            }
            _ => {
                let (name, seed) = (&*attribute.name, self.next_seed());
                let wish = Wish { name, seed, unique };
                let written = |json: &Json| match kind {
                    Kind::Json => json.to_string().into(),
                    _ => json.clone(),
                };
                let passes = |json: &Json| *json != "" && test(&written(json));
                let suits_both = |json: &Json| {
                    passes(json) && slot.update.as_ref().is_none_or(|it| it.accepts(json))
                };
                // Where tfgen.yaml contradicts the description, it has the last word.
                let both = Some(slot.first().and(&own)).filter(|view| view.sample(wish).is_some());
                let view = both.unwrap_or_else(|| View::default().and(&own));
                let json = (view.sample_where(wish, &suits_both))
                    .or_else(|| view.sample_where(wish, &passes));
                json.as_ref().map(written)
            }
        }
    }
}

pub(super) fn is_name(attribute: &Attribute) -> bool {
    attribute.kind == Kind::String
        && attribute.values.is_empty()
        && among(last_word(&attribute.name), NAMES)
}
