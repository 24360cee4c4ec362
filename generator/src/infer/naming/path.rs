//! The words of a path that could go into a name, and how many of them a name needs to be clear.

use crate::infer::context::Context;
use crate::infer::route::{Route, Segment, is_lookup, is_noise, is_version, outline};
use crate::infer::vocabulary::{API_ROOTS, MOUNT_ENDINGS, VAGUE_NOUNS};
use crate::words::{among, is_plural, singular, snake};

/// The most words that vagueness alone puts into a name.
const MAX_VAGUE_WORDS: usize = 4;

/// A word of a path.
struct Part {
    word: String,
    /// The next word follows it directly.
    runs_on: bool,
    /// It is a parent, and not one that much of the API lies under.
    is_minor: bool,
    has_items: bool,
    /// Several words can follow it.
    has_family: bool,
    /// It names a product, as a mount does, and so is no plural whatever its last letter.
    is_proper: bool,
}

/// A path's words, from the last to the first.
pub(super) struct Parts(Vec<Part>);

impl Parts {
    pub fn of(context: &Context, route: &Route) -> Self {
        let stem = route.stem();
        let common = stem.iter().zip(&context.prefix).take_while(|(a, b)| a == b);
        let start = common.count().min(stem.len().saturating_sub(1));
        let mut parts = Vec::new();
        for (at, segment) in stem.iter().enumerate().skip(start) {
            let next = stem.get(at + 1);
            let is_only_word = next.is_none() && parts.is_empty();
            match segment {
                Segment::Word(word) if !is_only_word && is_filler(word, next, route) => {}
                Segment::Word(word) => {
                    let is_heading = is_noise(word) && parts.is_empty();
                    let next_word = next.and_then(Segment::word);
                    let is_parent = next.is_some_and(Segment::is_parameter);
                    parts.push(Part {
                        word: word.clone(),
                        runs_on: !is_heading && next_word.is_some_and(|next| !is_version(next)),
                        is_minor: is_parent && !context.routes.is_container(&stem[..=at]),
                        has_items: context.routes.count_under(&stem[..=at]) > 0,
                        is_proper: !is_parent && !word.contains(['a', 'e', 'i', 'o', 'u']),
                        has_family: next_word.is_some() && has_family(context, &stem[..=at]),
                    });
                }
                Segment::Parameter(name) if at == 0 || is_mount(context, name) => {
                    parts.extend(Part::of_parameter(name));
                }
                Segment::Parameter(_) => {}
            }
        }
        parts.reverse();
        Self(parts)
    }

    /// How many of the last words a name needs.
    pub fn least(&self) -> usize {
        let is_vague = |part: &Part| among(&singular(&part.word), VAGUE_NOUNS);
        let mut least = 1 + self.run().min(1).max(self.noun());
        while let Some(before) = self.0.get(least)
            && least < MAX_VAGUE_WORDS
            && !is_noise(&before.word)
            && (self.0[..least].iter().all(is_vague) || (before.is_minor && least == 1))
        {
            least += 1;
        }
        least
    }

    /// The outline of the parent, if the route is right under one.
    pub fn parent(&self, context: &Context, route: &Route) -> Option<String> {
        let (_, above) = route.stem().split_last()?;
        let is_tenant = |it: &Segment| {
            (it.parameter()).is_some_and(|name| context.tenants.contains_key(&snake(name)))
        };
        let has_parent = above
            .last()
            .is_some_and(|it| it.is_parameter() && !is_tenant(it));
        (has_parent && self.0.len() > 1).then(|| outline(above))
    }

    pub fn has_items(&self) -> bool {
        self.0.first().is_some_and(|it| it.has_items)
    }

    /// The words as a name has them, from the root on. All but the last are in the singular.
    pub fn words(&self) -> Vec<String> {
        let noun = self.noun();
        let word = |(at, part): (usize, &Part)| {
            if at == 0 || part.is_proper || self.heads_family(at, noun) {
                spell_out(&part.word)
            } else {
                spell_out(&singular(&part.word))
            }
        };
        self.0.iter().enumerate().map(word).rev().collect()
    }

    /// How many words lead up to the last with no parameter between.
    fn run(&self) -> usize {
        self.0.iter().skip(1).take_while(|it| it.runs_on).count()
    }

    /// Where the noun is. In `/providers/oauth2` or `/policies/acl` it is not the last word.
    fn noun(&self) -> usize {
        let mut run = self.0.iter().take(self.run() + 1);
        run.position(|part| is_plural(&part.word)).unwrap_or(0)
    }

    /// A plural that only heads a family of paths stays so: `actions_secret`.
    fn heads_family(&self, at: usize, noun: usize) -> bool {
        let part = &self.0[at];
        part.runs_on
            && !part.has_items
            && part.has_family
            && at > noun
            && is_plural(&self.0[noun].word)
            && !part.word.ends_with(&self.0[at - 1].word)
    }
}

impl Part {
    /// What a parameter says of a path that has no word for it: `{pki_mount_path}` gives `pki`.
    fn of_parameter(name: &str) -> Option<Self> {
        let name = snake(name);
        let words = name.split('_').take_while(|it| !among(it, MOUNT_ENDINGS));
        let word = words.collect::<Vec<_>>().join("_");
        (!word.is_empty()).then_some(Self {
            word,
            runs_on: true,
            is_minor: false,
            has_items: false,
            is_proper: true,
            has_family: false,
        })
    }
}

/// Whether it is no collection itself, and several lie right under it.
fn has_family(context: &Context, path: &[Segment]) -> bool {
    let next = context
        .routes
        .under(path)
        .filter_map(|it| it.segments[path.len()].word());
    let mut collections = next.filter(|it| is_plural(it));
    let first = collections.next();
    context.routes.at(path).is_none() && collections.any(|it| Some(it) != first)
}

/// A version, `api` on the way, or `by_id` before the key.
fn is_filler(word: &str, next: Option<&Segment>, route: &Route) -> bool {
    match next {
        _ if is_version(word) => true,
        Some(_) => among(word, API_ROOTS),
        None => route.is_item() && is_lookup(word),
    }
}

/// A parameter that stands for a part of the path, and has a default.
fn is_mount(context: &Context, name: &str) -> bool {
    let has_default = || {
        context
            .tenants
            .get(&snake(name))
            .is_some_and(|it| it.fallback.is_some())
    };
    name.ends_with("path") && has_default()
}

fn spell_out(word: &str) -> String {
    match word {
        "repo" => "repository",
        "repos" => "repositories",
        "org" => "organization",
        "orgs" => "organizations",
        other => other,
    }
    .into()
}
