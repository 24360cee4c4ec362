//! Puts to a create the values that updates did not take, and then those that they did.
//!
//! The refusal of a made-up value says nothing about its argument. Only a create that takes the same
//! value shows that it was the change which the server would not have.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;

use super::notes::{Attempt, Fixity, Notes, Record};
use super::{deletion, synonyms, values, writes};
use crate::acceptance::advice::is_named_in;
use crate::acceptance::compare::is_blank;
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::reading::{Effect, reads_alike, shows};
use crate::learn::subject::{Object, Subject};

const MAX_VALUES: usize = 2;
/// How many creates look for a choice under which something is otherwise.
const MAX_CHOICES: usize = 12;
/// How many arguments are created alone, when a create with all of them is refused.
const MAX_SUSPECTS: usize = 20;

pub fn try_what_updates_did_not_take<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
) -> Outcome<()> {
    for index in 0..notes.records.len() {
        let record = &notes.records[index];
        let (argument, values) = (record.argument.clone(), untaken(record));
        if argument.top().model.update_only || argument.is_in_collection() {
            continue;
        }
        for value in values {
            let Some(mut object) = create_with(subject, notes, index, &value)? else {
                continue;
            };
            let record = &notes.records[index];
            let is_shown = record
                .creates
                .last()
                .is_some_and(|it| it.effect == Effect::Taken);
            if is_shown && !argument.replaces() && !record.updates.is_empty() {
                notes.records[index].fixity = change_back(subject, notes, index, &mut object)?;
            }
            deletion::discard(subject, notes, object)?;
            break;
        }
        let mut samples = subject.samples.iter();
        let is_shown = samples.any(|it| !argument.get(&it.first_shown.object).is_null());
        if is_shown && !notes.records[index].has_changed() {
            find_synonyms(subject, notes, &argument)?;
        }
    }
    Ok(())
}

/// A choice may need arguments that have defaults under the others, so a create that is refused is
/// sent again with those spelled out.
fn find_synonyms<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    argument: &Argument<'a>,
) -> Outcome<()> {
    let first = subject.samples[0].clone();
    let has_default = |it: &Argument<'_>| {
        let (node, shown) = (it.node(), it.get(&first.first_shown.object));
        let mut samples = subject
            .samples
            .iter()
            .filter(|sample| it.get(&sample.first_config).is_null());
        let is_steady = samples.all(|sample| it.get(&sample.first_shown.object) == shown);
        let is_open =
            it.is_top() && it.get(&first.first_config).is_null() && !node.model.update_only;
        is_open && is_steady && node.model.kind.is_scalar() && !is_blank(shown)
    };
    let all = notes.records.iter().map(|it| it.argument.clone());
    let others = Vec::from_iter(all.filter(has_default));
    synonyms::find(subject, argument, &mut |subject, choice| {
        let mut made = create(subject, &[(argument, choice)])?;
        if made.is_err() && !others.is_empty() {
            let defaults = others
                .iter()
                .map(|it| (it, it.get(&first.first_shown.object)));
            made = create(
                subject,
                &Vec::from_iter(defaults.chain([(argument, choice)])),
            )?;
        }
        let Ok(object) = made else { return Ok(None) };
        let shown = object.shown.clone();
        deletion::discard(subject, notes, object).map(|()| Some(shown))
    })
}

/// The values that are still in question. Text that took its first value may have taken only that.
fn untaken(record: &Record<'_>) -> Vec<Json> {
    let node = record.argument.node();
    let is_text = node.model.kind == Kind::String && values::choices(node).is_empty();
    let rebuffed = record.updates.iter().filter(|it| it.effect.is_rebuff());
    let values = match &record.updates[..] {
        [] => record.values.clone(),
        [first, rest @ ..] if record.has_changed() => {
            let is_once =
                first.effect == Effect::Taken && !rest.iter().any(|it| it.effect.has_changed());
            let rebuffed = rebuffed.filter(|_| is_once && is_text && record.argument.is_top());
            rebuffed.map(|it| it.value.clone()).collect()
        }
        _ => rebuffed.map(|it| it.value.clone()).collect(),
    };
    values.into_iter().take(MAX_VALUES).collect()
}

/// Makes an object that has these values, with no update to insist on them.
fn create<'a>(
    subject: &mut Subject<'_, 'a>,
    values: &[(&Argument<'a>, &Json)],
) -> Outcome<Result<Object, Effect>> {
    let (mut config, mut entry) = (Some(subject.bare_config()?), json!({}));
    for (argument, value) in values {
        let room =
            config.and_then(|it| argument.with_room(&it, &subject.bodies, subject.sampler()));
        config = room.and_then(|it| argument.set(&it, (*value).clone()));
        entry["attributes"][argument.top().name()] = json!({"replace": true});
    }
    let Some(config) = config else {
        return Ok(Err(Effect::Failed));
    };
    let made = subject.make(&config, &*subject.supposing(&entry)?)?;
    Ok(made.map_err(|it| writes::effect_of(it.0)))
}

/// Notes what a create makes of one value. Where the configuration has an argument's value twice, as a
/// selector has that of labels, the server may want them to change together.
fn create_with<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    index: usize,
    value: &Json,
) -> Outcome<Option<Object>> {
    let (argument, first) = (&notes.records[index].argument, subject.samples[0].clone());
    let own = argument.get(&first.first_config);
    let is_twin =
        |it: &&Record<'_>| it.has_changed() && it.argument.get(&first.first_config) == own;
    let twins = notes
        .records
        .iter()
        .filter(is_twin)
        .filter(|_| !own.is_null());
    let together = Vec::from_iter(
        twins
            .map(|it| (&it.argument, value))
            .chain([(argument, value)]),
    );
    let mut made = create(subject, &[(argument, value)])?;
    if made.is_err() && together.len() > 1 {
        made = create(subject, &together)?;
    }
    let (effect, payload) = match &made {
        Ok(object) => {
            let [unset, shown] =
                [&first.first_shown, &object.shown].map(|it| argument.get(&it.object));
            (
                Effect::of(value, unset, shown),
                object.shown.payload.clone(),
            )
        }
        Err(effect) => (effect.clone(), Json::Null),
    };
    let value = value.clone();
    notes.records[index].creates.push(Attempt {
        value,
        effect,
        status: None,
        payload,
    });
    Ok(made.ok())
}

/// Tries the other direction, since a size may only grow.
fn change_back<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    index: usize,
    object: &mut Object,
) -> Outcome<Option<Fixity>> {
    let (record, first) = (&notes.records[index], &subject.samples[0]);
    let (argument, created) = (&record.argument.clone(), object.config.clone());
    let flag = (argument.node().model.kind == Kind::Bool).then_some(&Json::Bool(false));
    let earlier = [&first.first_config, &first.first_shown.object].map(|it| argument.get(it));
    let other = (record.taken().chain(earlier))
        .chain(&record.values)
        .chain(flag)
        .find(|it| !it.is_null() && *it != argument.get(&created));
    let Some(config) = other.and_then(|it| argument.set(&created, it.clone())) else {
        return Ok(None);
    };
    let before = argument.get(&object.shown.object).clone();
    let Attempt { effect, status, .. } = writes::change(subject, notes, object, argument, &config)?;
    if !effect.is_rebuff() || !reads_alike(&before, argument.get(&object.shown.object)) {
        let reason = "an update took only some of the changes that were tried";
        subject.study.leave_open(&argument.node().path, reason);
        return Ok(None);
    }
    let mut can_be_repeated = true;
    if effect != Effect::Ignored {
        object.config = argument.set(&created, Json::Null).unwrap_or_default();
        let repeated = writes::write(subject, object, argument, &created, &json!({}))?;
        can_be_repeated = repeated.is_ok();
    }
    Ok(Some(Fixity {
        effect,
        status,
        can_be_repeated,
    }))
}

/// Finds the arguments that only an update takes. Returns the configuration with all the others, if a
/// create took that.
pub fn try_what_updates_took<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
) -> Outcome<Option<Json>> {
    let bare = subject.bare_config()?;
    let is_optional =
        |it: &&Record<'_>| it.argument.get(&bare).is_null() && !it.argument.top().model.update_only;
    let value_of = |it: &Record<'a>| Some((it.argument.clone(), it.taken().next()?.clone()));
    let mut all = Vec::from_iter(notes.pliable().filter(is_optional).filter_map(value_of));
    let (fullest, missed) = try_together(subject, notes, &all)?;
    let mut is_reduced = false;
    for suspect in missed.into_iter().take(MAX_SUSPECTS) {
        if !try_together(subject, notes, std::slice::from_ref(&suspect))?
            .1
            .is_empty()
        {
            let evidence = "A create refused or ignored a value that an update took.";
            subject.learn(&suspect.0.0, "update_only", true.into(), evidence);
            all.retain(|it| it.0.node().path != suspect.0.node().path);
            is_reduced = true;
        }
    }
    match fullest {
        None if is_reduced => Ok(try_together(subject, notes, &all)?.0),
        fullest => Ok(fullest),
    }
}

/// Sets what no read has shown together with all else, and under each choice, since it may count only
/// beside another argument.
pub fn try_unseen<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    fullest: &Json,
) -> Outcome<()> {
    let mut config = fullest.clone();
    for record in &notes.records {
        let (argument, last) = (&record.argument, record.creates.last());
        if let Some(unseen) = last.filter(|it| it.effect == Effect::Unseen) {
            let room = argument.with_room(&config, &subject.bodies, subject.sampler());
            config = room
                .and_then(|it| argument.set(&it, unseen.value.clone()))
                .unwrap_or(config);
        }
    }
    if config == *fullest {
        return Ok(());
    }
    let choices = under_each_choice(subject, notes, &config);
    sample(subject, notes, [vec![config], choices].concat())
}

/// `config` with each other choice of each argument that has some, at any depth of objects.
pub fn under_each_choice<'a>(
    subject: &Subject<'_, 'a>,
    notes: &Notes<'a>,
    config: &Json,
) -> Vec<Json> {
    let mut all = Vec::new();
    for Record { argument, .. } in &notes.records {
        let room = argument.with_room(config, &subject.bodies, subject.sampler());
        if let Some(room) = room.filter(|_| !argument.is_in_collection()) {
            let choices = values::choices(argument.node()).into_iter();
            all.extend(choices.filter_map(|it| argument.set(&room, it)));
        }
    }
    all.into_iter()
        .filter(|it| it != config)
        .take(MAX_CHOICES)
        .collect()
}

/// Makes and removes an object for each configuration that the server takes, for what it will show.
pub fn sample(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    configs: Vec<Json>,
) -> Outcome<()> {
    for mut config in configs {
        subject.rename(&mut config)?;
        if let Ok(object) = subject.make(&config, &subject.writer.clone())? {
            deletion::discard(subject, notes, object)?;
        }
    }
    Ok(())
}

type Valued<'a> = (Argument<'a>, Json);

/// The configuration, if the create went through, and the arguments that it may not have taken.
fn try_together<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    all: &[Valued<'a>],
) -> Outcome<(Option<Json>, Vec<Valued<'a>>)> {
    let those = |test: &dyn Fn(&Valued<'a>) -> bool| {
        Vec::from_iter(all.iter().filter(|it| test(it)).cloned())
    };
    match create(
        subject,
        &Vec::from_iter(all.iter().map(|it| (&it.0, &it.1))),
    )? {
        Ok(object) => {
            let missed = those(&|it| !shows(&it.1, it.0.get(&object.shown.object)));
            let config = object.config.clone();
            deletion::discard(subject, notes, object)?;
            Ok((Some(config), missed))
        }
        Err(Effect::Refused(error)) => {
            let mut suspects = all.to_vec();
            suspects.sort_by_key(|it| !is_named_in(it.0.node(), &error));
            Ok((None, suspects))
        }
        Err(_) => Ok((None, Vec::new())),
    }
}
