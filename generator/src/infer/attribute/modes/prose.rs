//! Modes from sentences such as "Present only if type = Rolling".

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use crate::infer::attribute::Node;
use crate::infer::vocabulary::{APPLIES, CONDITION_LINKS, DEMANDS, NEGATIONS};
use crate::words::{Prose, among, fold, last_word, sentences, snake};

/// An object has one selector at most, so the first that any sentence names is it.
pub(super) fn assign(siblings: &mut [&mut Node]) {
    let mut selector = None;
    for at in 0..siblings.len() {
        let attribute = &siblings[at].attribute;
        if attribute.presence == Presence::Required || selector == Some(at) {
            continue;
        }
        let is_open = |other: &usize| {
            let is_free = selector.is_none_or(|it| it == *other);
            is_free && *other != at && siblings[*other].attribute.kind == Kind::String
        };
        let find = |words: Vec<&str>| {
            (0..siblings.len()).filter(is_open).find_map(|other| {
                Some((
                    other,
                    values(&words, &siblings[other].attribute, attribute)?,
                ))
            })
        };
        let mut conditions = sentences(&attribute.description).filter_map(condition);
        let Some((other, modes)) = conditions.find_map(find) else {
            continue;
        };
        drop(conditions);
        selector = Some(other);
        siblings[other].attribute.selects_mode = true;
        let name = &siblings[other].attribute.name;
        let reason = format!("modes: its description ties it to `{name}`");
        siblings[at].attribute.modes = modes;
        siblings[at].reasons.push(reason);
    }
}

/// The words after "if" or "when", in a sentence which says that the field applies only then.
fn condition(sentence: &str) -> Option<Vec<&str>> {
    if !sentence.contains("nly") || sentence.contains("!=") {
        return None;
    }
    let is_gap = |c: char| !c.is_alphanumeric() && !"_-".contains(c);
    let words = Vec::from_iter(sentence.split(is_gap).filter(|it| !it.is_empty()));
    let at = words.iter().rposition(|it| among(it, "if when"))?;
    let lead = Prose::new(&words[..at].join(" "));
    let is_exclusive = lead.has("only") && lead.has(APPLIES) && !lead.has(DEMANDS);
    (is_exclusive && !Prose::new(sentence).has(NEGATIONS)).then(|| words[at + 1..].to_vec())
}

/// The values that a condition asks of `selector`, if it asks for nothing else instead.
fn values(condition: &[&str], selector: &Attribute, field: &Attribute) -> Option<Vec<String>> {
    let names_it = |word: &&str| last_word(&snake(word)) == last_word(&selector.name);
    let member = |word: &str| {
        if selector.values.is_empty() {
            let is_namesake = selector.name == "type" && fold(&snake(word)) == fold(&field.name);
            return is_namesake.then(|| word.to_owned());
        }
        let mut values = selector.values.iter();
        values.find(|it| it.eq_ignore_ascii_case(word)).cloned()
    };
    let after = &condition[condition.iter().position(names_it)? + 1..];
    let is_link = |word: &&&str| among(word, CONDITION_LINKS) && member(word).is_none();
    let listed = Vec::from_iter(after.iter().filter(|it| !is_link(it)));
    let values = Vec::from_iter(listed.iter().map_while(|it| member(it)));
    let has_other_way = values.len() < listed.len() && after.contains(&"or");
    let before = &condition[..condition.len() - after.len()];
    (!values.is_empty() && !has_other_way && !before.contains(&"or")).then_some(values)
}
