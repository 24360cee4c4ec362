//! What the server gives an argument that is not set.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::Effect;

use super::creates;
use super::notes::{Notes, Record};
use crate::acceptance::arguments::Risk;
use crate::acceptance::compare::is_blank;
use crate::learn::engine::Outcome;
use crate::learn::reading::{is_literal, is_made_up, reads_alike};
use crate::learn::subject::Subject;

/// How many objects have to agree, since a server may pick one of a few values at random.
const WITNESSES: usize = 16;

/// Makes objects with other values in the arguments on which a default may depend: those that it needs,
/// its choices, and its flags.
pub fn vary_the_rest<'a>(subject: &mut Subject<'_, 'a>, notes: &mut Notes<'a>) -> Outcome<()> {
    let bare = subject.bare_config()?;
    let is_varied = |it: &&Record<'_>| {
        let own = it.argument.get(&bare);
        let is_flag = it.argument.node().model.kind == Kind::Bool && it.argument.is_top();
        is_flag || (!own.is_null() && !is_made_up(&own.to_string()))
    };
    let with_other = |it: &Record<'_>| {
        let own = it.argument.get(&subject.samples[0].first_shown.object);
        let other = it.taken().find(|value| *value != own)?;
        it.argument.set(&bare, other.clone())
    };
    let varied = notes.records.iter().filter(is_varied);
    let mut configs = Vec::from_iter(varied.filter_map(with_other));
    if has_candidates(subject, notes) {
        configs.extend(creates::under_each_choice(subject, notes, &bare));
        creates::sample(subject, notes, configs)?;
    }
    Ok(())
}

pub fn gather_witnesses(subject: &mut Subject<'_, '_>, notes: &mut Notes<'_>) -> Outcome<()> {
    let lacking = |it: &Record<'_>| WITNESSES.saturating_sub(unset_in_samples(subject, it).len());
    let is_open = |it: &&Record<'_>| when_unset(subject, it).is_some_and(|it| !is_blank(&it));
    let count = notes.records.iter().filter(is_open).map(lacking).max();
    let bare = subject.bare_config()?;
    creates::sample(subject, notes, vec![bare; count.unwrap_or(0)])
}

fn has_candidates(subject: &Subject<'_, '_>, notes: &Notes<'_>) -> bool {
    (notes.records.iter()).any(|it| when_unset(subject, it).is_some())
}

pub fn conclude(subject: &mut Subject<'_, '_>, notes: &Notes<'_>) {
    // What no write has changed is in truth an output.
    let is_settable = |it: &&Record<'_>| it.attempts().any(|it| it.effect.has_changed());
    for record in notes.records.iter().filter(is_settable) {
        let (about, model) = (&record.argument.0, &record.argument.node().model);
        let unset = when_unset(subject, record);
        let is_needed = record.clearing.as_ref().is_some_and(|it| it.0 == "default");
        let is_news = |it: &&Json| match &model.default {
            Some(stated) => !reads_alike(stated, it),
            None => is_needed || !is_blank(it),
        };
        let is_witnessed = |it: &&Json| {
            is_blank(it)
                || !subject.can_renew()
                || unset_in_samples(subject, record).len() >= WITNESSES
        };
        if let Some(default) = unset.as_ref().filter(is_news).filter(is_witnessed) {
            let evidence = "Every object that was made without it had this.";
            subject.learn(about, "default", default.clone(), evidence);
        }
        let was_null = record
            .argument
            .get(&subject.samples[0].first_shown.object)
            .is_null();
        let update = subject.writer.resource().update.as_ref();
        let has_become_partial = update.is_some_and(|it| it.effect == Effect::Partial)
            && (subject.resource.update.as_ref()).is_some_and(|it| it.effect == Effect::Whole);
        match &record.clearing {
            // A partial update tries that by itself.
            Some(("clear", Json::Null))
                if has_become_partial && !subject.has_own_call(record.argument.top()) => {}
            Some(("clear", value)) if unset.is_some() || was_null => {
                let evidence = "Only this took it back to what a new object has.";
                subject.learn(about, "clear", value.clone(), evidence);
            }
            Some(_) if unset.is_none() => {
                let reason = "its default differs from one object to another, so nothing clears it";
                subject
                    .study
                    .leave_open(&record.argument.node().path, reason);
            }
            _ => {}
        }
    }
}

fn unset_in_samples<'s>(subject: &'s Subject<'_, '_>, record: &Record<'_>) -> Vec<&'s Json> {
    let (argument, samples) = (&record.argument, subject.samples.iter());
    let unset = samples.filter(|it| argument.get(&it.first_config).is_null());
    unset
        .map(|it| argument.get(&it.first_shown.object))
        .collect()
}

/// What all the objects that were made without it have, if that is fit to stand in a file.
fn when_unset(subject: &Subject<'_, '_>, record: &Record<'_>) -> Option<Json> {
    let (argument, shown) = (&record.argument, unset_in_samples(subject, record));
    let value = *shown.first()?;
    let is_steady =
        shown.iter().all(|it| reads_alike(it, value)) && (shown.len() > 1 || !subject.can_renew());
    let is_own = subject.sampler().others.risk(argument.node()) == Risk::None
        && !argument.is_secret()
        && !argument.is_in_collection();
    let text = value.to_string();
    let has_secret = || {
        subject
            .lab
            .engine
            .run(0, async |it| subject.reader.has_secret(it, &text))
    };
    let mut value =
        Some(value.clone()).filter(|it| is_steady && is_own && is_literal(it) && !has_secret())?;
    // A server that shuffles a list would otherwise give another file each time.
    if let Some(elements) = value
        .as_array_mut()
        .filter(|_| !argument.node().model.ordered)
    {
        elements.sort_by_key(Json::to_string);
    }
    Some(value)
}
