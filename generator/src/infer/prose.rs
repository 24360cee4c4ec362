//! What a registry says of each type: the heading that it is listed under, and what a resource is.

use std::collections::HashMap;

use heck::ToTitleCase;

use super::findings::{Definition, Draft};
use super::operation::describe;
use super::vocabulary::{ABOUT_THE_DESCRIPTION, CHANGES, CREATES};
use crate::spec::{Api, Operation, Tag};
use crate::words::{
    Prose, abridge, among, capitalised, is_plural, singular, snake, without_schema_name,
};

/// The descriptions' tags, and how they spell abbreviations.
pub struct Headings<'a> {
    tags: HashMap<&'a str, &'a Tag>,
    /// Such as `SSH` and `IPs`, by their small letters.
    spellings: HashMap<String, &'a str>,
}

impl<'a> Headings<'a> {
    pub fn new(apis: &[&'a Api]) -> Self {
        let tags = apis.iter().flat_map(|it| &it.tags);
        let operations = apis.iter().flat_map(|it| &it.operations);
        let words = operations.flat_map(|it| it.summary.split(|c: char| !c.is_alphanumeric()));
        let mut counts: HashMap<&str, i32> = HashMap::new();
        words.for_each(|it| *counts.entry(it).or_default() += 1);
        let mut usual = Vec::from_iter(counts);
        usual.sort_by_key(|&(word, count)| (count, word));
        let mut spellings =
            HashMap::from_iter(usual.into_iter().map(|(it, _)| (it.to_lowercase(), it)));
        spellings.retain(|_, it| it.chars().take(2).filter(char::is_ascii_uppercase).count() == 2);
        Self {
            tags: tags.map(|(name, it)| (&**name, it)).collect(),
            spellings,
        }
    }

    /// The heading for the tag that comes first in most of a type's operations.
    pub fn of(&self, operations: &[&Operation]) -> String {
        let tags = || {
            operations
                .iter()
                .filter_map(|it| Some(it.tags.first()?.trim()))
        };
        let Some(name) = tags()
            .rev()
            .max_by_key(|own| tags().filter(|it| it == own).count())
        else {
            return String::new();
        };
        let stated = self.tags.get(name).and_then(|it| it.title.as_deref());
        match stated.unwrap_or(name) {
            title if is_for_people(title) => abridge(&capitalised(title), 60),
            title => self.spelled(&snake(title), |it| it.to_title_case()),
        }
    }

    /// A name in snake_case as words, of which `plain` writes those that are no abbreviations.
    fn spelled(&self, name: &str, plain: fn(&str) -> String) -> String {
        let word = |word: &str| {
            let many = self
                .spellings
                .get(&singular(word))
                .filter(|_| is_plural(word));
            let own = self.spellings.get(word).map(|it| (*it).to_owned());
            own.or(many.map(|it| format!("{it}s")))
                .unwrap_or_else(|| plain(word))
        };
        Vec::from_iter(name.split('_').filter(|it| !it.is_empty()).map(word)).join(" ")
    }

    /// Makes a resource's description say what it manages, and then what the API says of that.
    pub fn introduce(&self, name: &str, draft: &mut Draft) {
        let (Definition::Resource(resource), Some(first)) =
            (&mut draft.definition, draft.operations.first())
        else {
            return;
        };
        let is_own = |it: &&String| name.ends_with(&singular(&snake(it)));
        let tag = first
            .tags
            .iter()
            .filter(is_own)
            .find_map(|it| self.tags.get(&**it));
        let about =
            tag.map(|it| abridge(it.description.split("\n\n").next().unwrap_or_default(), 300));
        let about = about.filter(|it| !Prose::new(it).has(ABOUT_THE_DESCRIPTION));
        let noun = self.spelled(name, str::to_owned);
        let article = match resource.create {
            Some(_) if !is_plural(name) => article(&noun),
            _ => "the",
        };
        let (thing, details) = match std::mem::take(&mut resource.description) {
            own if own.is_empty() => (about.unwrap_or_default(), details(first)),
            own => (own, String::new()),
        };
        let adds =
            |word: &str| !among(word, "a an the of") && !name.split('_').any(|it| it == word);
        let thing = Some(thing)
            .filter(|it| Prose::new(it).words().any(adds))
            .unwrap_or_default();
        let lead = format!("Manages {article} {noun}. {thing}");
        resource.description = format!("{}\n\n{details}", lead.trim_end())
            .trim_end()
            .into();
    }
}

/// Whether a tag is written as a heading already, and not as a name in code.
fn is_for_people(tag: &str) -> bool {
    let is_one_word = !snake(tag).contains('_') && tag.starts_with(char::is_uppercase);
    tag.contains(' ') || !tag.is_ascii() || is_one_word
}

fn article(noun: &str) -> &'static str {
    let is_spelled_out = noun
        .chars()
        .nth(1)
        .is_some_and(|it| it.is_ascii_uppercase());
    let starts = |letters: &str| noun.starts_with(|c| letters.contains(c));
    let is_vowel =
        starts("aeio") || (starts("u") && !noun.starts_with("us") && !noun.starts_with("uni"));
    if is_vowel || (is_spelled_out && starts("AEFHILMNORSX")) {
        "an"
    } else {
        "a"
    }
}

/// What a write's description says, beyond that it creates or changes the object.
fn details(operation: &Operation) -> String {
    let text = describe(operation);
    let end = [". ", ".\n", "\n\n"]
        .iter()
        .filter_map(|it| text.find(it))
        .min();
    let (first, rest) = text.split_at(end.map_or(text.len(), |it| it + 1));
    let says = Prose::new(first);
    let is_said = rest.trim().is_empty() || says.has(CREATES) || says.has(CHANGES);
    if is_said { rest.trim().into() } else { text }
}

/// What a schema says that its objects are, if it says anything.
pub fn as_thing(schema: &str, description: &str) -> Option<String> {
    let text = abridge(&without_schema_name(schema, description), 400);
    let says = Prose::new(&text);
    let is_about_call = says.has("response serializer") || says.opens_with(CREATES);
    (text.split(' ').count() > 2 && !is_about_call).then_some(text)
}
