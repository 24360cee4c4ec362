//! Makes up values that a schema allows.

use serde_json::{Map, Number, Value as Json, json};
use tfgen_generator::catalog::TextForm;
use tfgen_generator::spec::{Limits, Type};
use tfgen_generator::words::{last_word, singular, snake};

use super::{Nulls, View};

/// How deep required objects are followed, since they may be recursive.
const MAX_DEPTH: usize = 8;
/// No bound makes a sample larger than this.
const MAX_SIZE: u64 = 4096;
/// How many values one sample may hold.
const BUDGET: usize = 2000;

/// How to make up a value.
#[derive(Clone, Copy)]
pub struct Sampling<'a> {
    /// The field's name, which hints at a format where the schema states none.
    pub name: &'a str,
    /// Equal seeds give equal values.
    pub seed: u64,
    /// It should differ from seed to seed, so the description's example is the last resort.
    pub unique: bool,
}

impl<'a> Sampling<'a> {
    /// For a value that may be the same as others.
    pub fn any(name: &'a str, seed: u64) -> Self {
        Self {
            name,
            seed,
            unique: false,
        }
    }

    pub fn unique(name: &'a str, seed: u64) -> Self {
        Self {
            name,
            seed,
            unique: true,
        }
    }
}

impl View<'_> {
    /// The best value that it allows, with only what is required inside.
    pub fn sample(&self, how: Sampling<'_>) -> Option<Json> {
        self.sample_where(how, &|_| true)
    }

    /// The best value that it allows and that passes `test`.
    pub fn sample_where(&self, how: Sampling<'_>, test: &dyn Fn(&Json) -> bool) -> Option<Json> {
        let mut budget = BUDGET;
        self.find_sample(how, MAX_DEPTH, &mut budget, test)
    }

    fn find_sample(
        &self,
        how: Sampling<'_>,
        depth: usize,
        budget: &mut usize,
        test: &dyn Fn(&Json) -> bool,
    ) -> Option<Json> {
        *budget = budget.checked_sub(1)?;
        self.alternatives().iter().find_map(|view| {
            let examples = view.parts.iter().filter_map(|part| part.example.clone());
            let given: Vec<_> = examples.chain(view.default_value().cloned()).collect();
            let invented = view.invent(how, depth, budget);
            let (first, second) = if how.unique {
                (invented, given)
            } else {
                (given, invented)
            };
            first.into_iter().chain(second).find(|json| {
                !json.is_null()
                    && view.check_alternative(json, Nulls::AreValues).is_ok()
                    && test(json)
            })
        })
    }

    /// Candidates, best first, which are yet to be checked.
    fn invent(&self, how: Sampling<'_>, depth: usize, budget: &mut usize) -> Vec<Json> {
        let mut listed = self.values().to_vec();
        if !listed.is_empty() {
            let turn = if how.unique { how.seed } else { 0 } % listed.len() as u64;
            listed.rotate_left(turn as usize);
            return listed;
        }
        match self.kind() {
            Some(Type::String) => self.texts(how).into_iter().map(Json::from).collect(),
            Some(Type::Integer | Type::Number) => self.numbers(how),
            Some(Type::Boolean) => vec![false.into(), true.into()],
            _ if depth == 0 => vec![json!([]), json!({})],
            Some(Type::Array) => {
                let filled = self.array(how, depth - 1, budget);
                filled.into_iter().chain([json!([])]).collect()
            }
            None if self.required().is_empty() => {
                let texts = self.texts(how).into_iter().map(Json::from);
                texts.chain([json!({})]).collect()
            }
            None | Some(Type::Object) => vec![self.object(how, depth - 1, budget)],
        }
    }

    /// The shortest array that is not empty.
    fn array(&self, mut how: Sampling<'_>, depth: usize, budget: &mut usize) -> Option<Json> {
        let length = self
            .most_of(|it| it.min_items)
            .unwrap_or(0)
            .clamp(1, MAX_SIZE);
        how.unique |= length > 1;
        let view = self.element();
        let element = |seed| view.find_sample(Sampling { seed, ..how }, depth, budget, &|_| true);
        (how.seed..how.seed + length).map(element).collect()
    }

    /// An object with the required keys, and its discriminator's.
    fn object(&self, how: Sampling<'_>, depth: usize, budget: &mut usize) -> Json {
        let mut object = Map::new();
        for name in self.required() {
            let view = self.property(name).unwrap_or_else(|| self.element());
            let json = view.find_sample(Sampling { name, ..how }, depth, budget, &|_| true);
            object.insert(name.to_owned(), json.unwrap_or_default());
        }
        if let Some((key, tag)) = self.tag() {
            object.insert(key.into(), tag.into());
        }
        object.into()
    }

    fn most_of(&self, limit: fn(&Limits) -> Option<u64>) -> Option<u64> {
        self.parts.iter().filter_map(|it| limit(&it.limits)).max()
    }

    fn numbers(&self, how: Sampling<'_>) -> Vec<Json> {
        let limits = self.parts.iter().map(|part| &part.limits);
        let bounds = limits.flat_map(|it| [&it.minimum, &it.maximum]).flatten();
        let bounds: Vec<_> = bounds.filter_map(Number::as_f64).collect();
        let own = if how.unique { how.seed % 30_000 } else { 1 } as f64;
        let mut near = vec![own, own + 1.0];
        for bound in &bounds {
            near.extend([own, own % 50.0, 0.0, 1.0, -1.0].map(|offset| bound.round() + offset));
        }
        let between = bounds
            .windows(2)
            .map(|pair| json!(pair[0].midpoint(pair[1])));
        let whole = near.into_iter().map(|it| json!(it as i64));
        whole.chain(between).collect()
    }

    fn texts(&self, how: Sampling<'_>) -> Vec<String> {
        let limits = || self.parts.iter().map(|part| &part.limits);
        let name = singular(&snake(how.name));
        let form = TextForm {
            formats: [self.format(), last_word(&name)],
            min_length: self.most_of(|it| it.min_length),
            max_length: limits().filter_map(|it| it.max_length).min(),
            patterns: limits().filter_map(|it| it.pattern.as_deref()).collect(),
        };
        form.unique(how.seed)
    }
}
