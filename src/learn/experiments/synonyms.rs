//! Which choices read back as another word.
//!
//! A server that ignores a choice, or falls back to its default, also shows another word. To call that
//! a synonym would make an empty plan lie, so the choice has to be seen to do something.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::probe::Shown;

use super::{values, writes};
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::reading::{is_literal, is_time, reads_alike, shows};
use crate::learn::subject::{Object, Subject};

/// Writes a choice in some way, and reads the object; `None` if the write failed.
pub type Observe<'o, 'l, 'a> =
    dyn FnMut(&mut Subject<'l, 'a>, &Json) -> Outcome<Option<Shown>> + 'o;

/// What one choice led to.
struct Reading {
    choice: Json,
    shown: Json,
    payload: Json,
}

pub fn by_update<'a>(
    subject: &mut Subject<'_, 'a>,
    object: &mut Object,
    argument: &Argument<'a>,
    room: &Json,
) -> Outcome<()> {
    find(subject, argument, &mut |subject, choice| {
        let config = argument.set(room, choice.clone()).unwrap_or_default();
        let outcome = writes::write(subject, object, argument, &config, &json!({}))?;
        Ok(outcome.ok().map(|()| object.shown.clone()))
    })
}

pub fn find<'l, 'a>(
    subject: &mut Subject<'l, 'a>,
    argument: &Argument<'a>,
    observe: &mut Observe<'_, 'l, 'a>,
) -> Outcome<()> {
    let mut read = |subject: &mut Subject<'l, 'a>, choice: &Json| {
        Ok(observe(subject, choice)?.map(|it| Reading {
            choice: choice.clone(),
            shown: argument.get(&it.object).clone(),
            payload: it.payload,
        }))
    };
    let mut first = Vec::new();
    for choice in values::choices(argument.node())
        .iter()
        .filter(|_| !argument.is_secret())
    {
        first.extend(read(subject, choice)?);
    }
    if !first.iter().any(|it| other_word(it).is_some()) {
        return Ok(());
    }
    // Each again, and from a value that reads otherwise, which an ignored one would leave in place.
    let mut pairs = Vec::new();
    for earlier in &first {
        let anchors = first
            .iter()
            .filter(|it| !reads_alike(&it.shown, &earlier.shown));
        if let Some(anchor) = anchors.min_by_key(|it| other_word(it).is_some()) {
            read(subject, &anchor.choice)?;
        }
        pairs.extend(read(subject, &earlier.choice)?.map(|later| (earlier, later)));
    }
    conclude(subject, argument, &pairs);
    Ok(())
}

/// The choice and the word that is shown in its place.
fn other_word(it: &Reading) -> Option<(String, String)> {
    let word = |json: &Json| match json {
        Json::Array(all) if all.len() == 1 => text_of(&all[0]),
        json => text_of(json),
    };
    let is_other = !shows(&it.choice, &it.shown) && is_literal(&it.shown) && it.shown != "";
    word(&it.choice).zip(word(&it.shown)).filter(|_| is_other)
}

fn conclude(subject: &mut Subject<'_, '_>, argument: &Argument<'_>, pairs: &[(&Reading, Reading)]) {
    let (node, steady) = (
        argument.node(),
        pairs.iter().filter(|it| it.0.shown == it.1.shown),
    );
    let steady = Vec::from_iter(steady);
    let has_trace = leaves_trace(argument, &steady);
    let is_heeded = has_trace || steady.iter().any(|it| it.0.shown != steady[0].0.shown);
    let unset = subject
        .samples
        .iter()
        .find(|it| argument.get(&it.first_config).is_null());
    let unset = unset.map(|it| argument.get(&it.first_shown.object).clone());
    let fallback = unset
        .or(values::choices(node).first().cloned())
        .unwrap_or_default();
    let mut synonyms = node.model.synonyms.clone();
    for (reading, _) in &steady {
        let Some((choice, word)) = other_word(reading) else {
            continue;
        };
        if is_cap(&node.model.values, &steady, &choice, &word) {
            let reason = format!(
                "`{choice}` reads back as `{word}`, which may be as far as this account can go"
            );
            subject.study.leave_open(&node.path, &reason);
        } else if is_heeded
            && (has_trace || !node.model.values.contains(&word) || reading.shown != fallback)
        {
            synonyms.insert(choice, word);
        } else if synonyms.get(&choice) != Some(&word) {
            let reason = format!("`{choice}` reads back as `{word}`, and may just be ignored");
            subject.study.leave_open(&node.path, &reason);
        }
    }
    if synonyms != node.model.synonyms {
        let evidence = match synonyms.values().any(|it| node.model.values.contains(it)) {
            true => {
                "Each of these read back as another choice, twice. Check that the two mean the same."
            }
            false => "Each of these was written twice, and read back as the other word.",
        };
        subject.learn(&argument.0, "synonyms", json!(synonyms), evidence);
    }
}

/// Whether `word` lies amid the choices, and all beyond it on the side of `choice` read as `word`. A sandbox
/// that allows no plan above `pro` answers so.
fn is_cap(choices: &[String], pairs: &[&(&Reading, Reading)], choice: &str, word: &str) -> bool {
    let Some(at) = choices.iter().position(|it| it == word) else {
        return false;
    };
    let (before, after) = (&choices[..at], &choices[at + 1..]);
    let reads_as_word = |choice: &String| {
        let mut words = pairs.iter().filter_map(|it| other_word(it.0));
        words.any(|it| it.0 == *choice && it.1 == word)
    };
    let beyond = if before.iter().any(|it| it == choice) {
        before
    } else {
        after
    };
    let is_shortened = choice.starts_with(word) || word.starts_with(choice);
    !is_shortened && !before.is_empty() && !after.is_empty() && beyond.iter().all(reads_as_word)
}

/// Whether some other field has a value for each choice, and not the same for all.
fn leaves_trace(argument: &Argument<'_>, pairs: &[&(&Reading, Reading)]) -> bool {
    let mut by_field = BTreeMap::<&String, Vec<Option<&Json>>>::new();
    for (earlier, later) in pairs {
        for (field, value) in earlier.payload.as_object().into_iter().flatten() {
            let is_steady = reads_alike(value, &later.payload[field]) && !is_time(value);
            by_field
                .entry(field)
                .or_default()
                .push(is_steady.then_some(value));
        }
    }
    let own = argument.top().read.keys().first();
    by_field
        .iter()
        .filter(|it| Some(*it.0) != own)
        .any(|(_, values)| {
            let values: Option<Vec<&Json>> = values.iter().copied().collect();
            values.is_some_and(|all| all.iter().any(|it| !reads_alike(it, all[0])))
        })
}
