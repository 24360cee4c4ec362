//! Makes up values that a schema allows.

use fastrand::Rng;
use serde_json::{Map, Number, Value as Json, json};

use super::{Nulls, View};
use crate::catalog::text_matching;
use crate::spec::{Limits, Type};
use crate::words::{last_word, snake};

/// How deep required objects are followed, since they may be recursive.
const MAX_DEPTH: usize = 8;
/// No bound makes a sample larger than this.
const MAX_SIZE: u64 = 4096;
/// How many values one sample may hold.
const BUDGET: usize = 2000;
pub const TOKEN_LENGTH: usize = 6;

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
        let mut rng = Rng::with_seed(how.seed);
        let token = draw_token(&mut rng);
        let name = snake(how.name);
        let hints = [self.format(), last_word(&name)];
        let mut texts: Vec<_> = hints
            .iter()
            .filter_map(|hint| formatted(hint, &token, &mut rng))
            .collect();
        let least = self.most_of(|it| it.min_length).unwrap_or(0).min(MAX_SIZE) as usize;
        let limits = || self.parts.iter().map(|part| &part.limits);
        let longest = limits().filter_map(|it| it.max_length).min();
        let plain = format!("{:x<least$}", format!("tfgen{token}"));
        let excess = (plain.len() as u64).saturating_sub(longest.unwrap_or(MAX_SIZE));
        texts.push(plain[excess as usize..].to_owned());
        for pattern in limits().filter_map(|it| it.pattern.as_ref()) {
            let stretches = [8, least as u32, 3, 2, 1, 0, 8, 1].into_iter();
            texts.extend(stretches.filter_map(|it| text_matching(pattern, it, rng.u64(..))));
        }
        texts
    }
}

/// The random part of the texts that are made up from `seed`.
pub fn token(seed: u64) -> String {
    draw_token(&mut Rng::with_seed(seed))
}

fn draw_token(rng: &mut Rng) -> String {
    (0..TOKEN_LENGTH).map(|_| rng.digit(36)).collect()
}

/// Text of a well-known format. Its hosts and addresses are ones that are reserved for examples.
fn formatted(format: &str, token: &str, rng: &mut Rng) -> Option<String> {
    let (day, host) = (rng.u8(10..29), rng.u8(1..255));
    let mut hex = |length| (0..length).map(|_| rng.digit(16)).collect::<String>();
    Some(match format {
        "date-time" | "at" => format!("2040-01-{day}T00:00:00Z"),
        "date" => format!("2040-01-{day}"),
        "uuid" => {
            let [a, b, c, d, e] = [8, 4, 3, 3, 12].map(&mut hex);
            format!("{a}-{b}-4{c}-8{d}-{e}")
        }
        "email" => format!("tfgen{token}@example.com"),
        "uri" | "url" | "uris" | "urls" => format!("https://example.com/{token}"),
        "hostname" | "domain" => format!("tfgen{token}.example.com"),
        "ipv4" | "ip" => format!("192.0.2.{host}"),
        "ipv6" => format!("2001:db8::{host}"),
        "cidr" => format!("10.{host}.0.0/24"),
        "byte" => hex(8),
        "password" => format!("Tfgen-{token}-{}", hex(8)),
        _ => return None,
    })
}
