//! Which arguments a create really needs.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Kind, Presence};
use tfgen_runtime::rest::resolved::Node;

use super::notes::Notes;
use super::{creates, deletion, writes};
use crate::acceptance::advice::is_named_in;
use crate::learn::argument::Argument;
use crate::learn::engine::Outcome;
use crate::learn::reading::Effect;
use crate::learn::subject::{Object, Subject};

/// How many creates look for an argument that can stand in for another.
const MAX_STAND_INS: usize = 12;

/// Leaves in `extras` only those without which a create is refused. Returns an object with just those.
pub fn drop_spare_extras(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    object: Object,
) -> Outcome<Object> {
    if subject.extras.len() < 2 || !subject.can_renew() {
        return Ok(object);
    }
    deletion::discard(subject, notes, object)?;
    for index in (0..subject.extras.len()).rev() {
        let extra = subject.extras.remove(index);
        let config = subject.bare_config()?;
        if create(subject, notes, &config)? != Effect::Taken {
            subject.extras.insert(index, extra);
        }
    }
    subject.samples.clear();
    subject.make_bare()
}

/// `fullest` is a configuration that a create took, with every optional argument that it could have.
pub fn leave_each_out<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    fullest: Option<&Json>,
) -> Outcome<()> {
    for argument in set_in(&subject.resource.root, &subject.bare_config()?) {
        let node = argument.node();
        let config = argument
            .set(&subject.bare_config()?, Json::Null)
            .unwrap_or_default();
        let is_required = node.model.presence == Presence::Required;
        if !(is_required || argument.is_top()) || !may_be_left_out(subject, node, &config) {
            continue;
        }
        match create(subject, notes, &config)? {
            Effect::Taken if is_required => {
                subject.learn(
                    &argument.0,
                    "required",
                    false.into(),
                    "A create went through without it.",
                );
            }
            Effect::Refused(error) if !is_required => {
                if is_always_needed(subject, notes, &argument, &error, fullest)? {
                    subject.learn(
                        &argument.0,
                        "required",
                        true.into(),
                        "Every create without it was refused.",
                    );
                } else {
                    subject
                        .study
                        .leave_open(&node.path, "a create needs it, or something in its place");
                }
            }
            _ => {}
        }
    }
    Ok(())
}

/// Where no second object can be made, there is only the server's word for what the first one needed.
pub fn believe_refusals(subject: &mut Subject<'_, '_>) {
    let has_choices = (subject.resource.root.arguments()).any(|it| !it.model.values.is_empty());
    for node in subject
        .demanded
        .clone()
        .into_iter()
        .filter(|_| !has_choices)
    {
        let evidence = "A create was refused with its name, and went through with it.";
        subject.learn(&[node], "required", true.into(), evidence);
    }
}

/// The arguments that `config` sets, at any depth of objects.
fn set_in<'a>(object: &'a Node, config: &Json) -> Vec<Argument<'a>> {
    let mut all = Vec::new();
    for node in object.arguments().filter(|it| !config[it.name()].is_null()) {
        all.push(Argument(vec![node]));
        if node.model.kind == Kind::Object {
            let inner = set_in(node, &config[node.name()]).into_iter();
            all.extend(inner.map(|it| Argument([vec![node], it.0].concat())));
        }
    }
    all
}

/// A create without its key might land on another object, and one that cannot be told to be new would
/// have to stay on the server.
fn may_be_left_out(subject: &Subject<'_, '_>, node: &Node, config: &Json) -> bool {
    let (model, case) = (&node.model, subject.case(config));
    let is_key = |name: &Json| name == node.name();
    let mut keys = subject
        .study
        .facts
        .iter()
        .filter(|it| it.keys == ["unique"]);
    let is_key = subject.resource.model.unique.contains(&node.path)
        || keys.any(|it| {
            it.value
                .as_array()
                .is_some_and(|all| all.iter().any(is_key))
        });
    let is_address = node.identity || model.parameter || model.setting.is_some();
    let is_seen_new = !subject
        .reader
        .may_be_older(subject.lab.specimen(subject.samples[0].handle));
    !(is_key || is_address || model.variant || model.update_only || model.fallback.is_some())
        && (is_seen_new || case.has_made(|| config.clone()))
}

/// Another argument may stand in for it, or a choice make it needless. Unless all of those could be tried,
/// the refusal has to name it, and no other that is unset.
fn is_always_needed<'a>(
    subject: &mut Subject<'_, 'a>,
    notes: &mut Notes<'a>,
    argument: &Argument<'a>,
    error: &str,
    fullest: Option<&Json>,
) -> Outcome<bool> {
    let (root, bare) = (&subject.resource.root, subject.bare_config()?);
    let unset = Vec::from_iter(
        root.arguments()
            .filter(|it| bare[it.name()].is_null() && !it.model.update_only),
    );
    let mut others = Vec::from_iter(fullest.cloned());
    for record in notes.records.iter().filter(|it| it.argument.is_top()) {
        let valid = record.attempts().find(|it| it.effect.has_changed());
        let valid = valid.filter(|_| !record.has_changed() || fullest.is_none());
        others.extend(valid.and_then(|it| record.argument.set(&bare, it.value.clone())));
    }
    others.truncate(MAX_STAND_INS);
    others.extend(creates::under_each_choice(subject, notes, &bare));
    let is_tried = |node: &&Node| others.iter().any(|it| !it[node.name()].is_null());
    let is_named =
        is_named_in(argument.node(), error) && !unset.iter().any(|it| is_named_in(it, error));
    if !(is_named || unset.iter().all(is_tried)) {
        return Ok(false);
    }
    for mut config in others {
        subject.rename(&mut config)?;
        let config = argument.set(&config, Json::Null).unwrap_or_default();
        if create(subject, notes, &config)? == Effect::Taken {
            return Ok(false);
        }
    }
    Ok(true)
}

fn create(subject: &mut Subject<'_, '_>, notes: &mut Notes<'_>, config: &Json) -> Outcome<Effect> {
    match subject.make(config, &subject.writer.clone())? {
        Ok(object) => deletion::discard(subject, notes, object).map(|()| Effect::Taken),
        Err((setback, _)) => Ok(writes::effect_of(setback)),
    }
}
