//! Whether the update keeps what its body leaves out.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Encoding;
use tfgen_runtime::rest::resolved::Effect;

use super::notes::{Notes, Record};
use crate::acceptance::arguments::Category;
use crate::acceptance::compare::is_blank;
use crate::learn::engine::Outcome;
use crate::learn::reading::{reads_alike, shows};
use crate::learn::subject::{Object, Subject};

const MAX_WITNESSES: usize = 6;

/// Sets some arguments, and then changes another in an update that lacks them.
pub fn find_what_is_kept(
    subject: &mut Subject<'_, '_>,
    notes: &Notes<'_>,
    object: &mut Object,
) -> Outcome<()> {
    let resource = subject.resource;
    let Some(update) = &resource.update else {
        return Ok(());
    };
    // These say for themselves what they keep.
    let call = &update.call.model;
    if matches!(call.encoding, Encoding::MergePatch | Encoding::JsonPatch) || call.mask.is_some() {
        return Ok(());
    }
    let mut all = Vec::from_iter(
        notes
            .pliable()
            .filter(|it| !subject.has_own_call(it.argument.top())),
    );
    // The trigger is best a name or prose, which no other argument depends on.
    all.sort_by_key(|it| {
        (
            it.argument.get(&object.first_config).is_null(),
            Category::of(it.argument.node()),
        )
    });
    let at = all
        .iter()
        .position(|it| Category::of(it.argument.node()) <= Some(Category::Name));
    if all.len() < 2 {
        return Ok(());
    }
    let trigger = all.remove(at.unwrap_or(0));
    let witnesses = Vec::from_iter(
        all.into_iter()
            .filter_map(|it| witness(it, object))
            .take(MAX_WITNESSES),
    );
    let Some(kept) = try_without(subject, object, trigger, &witnesses, true)? else {
        return Ok(());
    };
    if kept == (update.effect == Effect::Partial) {
        return Ok(());
    }
    // The provider has to get by with whole writes, too.
    if !kept && try_without(subject, object, trigger, &witnesses, false)? != Some(true) {
        subject.study.leave_open(
            "",
            "the update resets what it leaves out, and takes no whole object",
        );
        return Ok(());
    }
    let what = if kept { "kept all" } else { "reset some" };
    subject.learn(
        &[],
        "update.partial",
        kept.into(),
        &format!("An update {what} of the arguments that it left out."),
    );
    subject.assume(&json!({"update": {"partial": kept}}))
}

/// An optional argument, and a value that could not be mistaken for its having been reset.
fn witness<'r>(record: &'r Record<'_>, object: &Object) -> Option<(&'r str, &'r Json)> {
    let (argument, unset) = (
        &record.argument,
        record.argument.get(&object.first_shown.object),
    );
    let value = record
        .taken()
        .find(|it| !reads_alike(it, unset) && !is_blank(it))?;
    argument
        .get(&object.first_config)
        .is_null()
        .then_some((argument.top().name(), value))
}

/// Whether the witnesses outlast an update that is not told of them, if that can be seen.
fn try_without(
    subject: &mut Subject<'_, '_>,
    object: &mut Object,
    trigger: &Record<'_>,
    witnesses: &[(&str, &Json)],
    is_partial: bool,
) -> Outcome<Option<bool>> {
    let mut config = object.config.clone();
    witnesses
        .iter()
        .for_each(|(name, value)| config[name] = (*value).clone());
    if subject
        .write(object, &config, &subject.writer.clone())?
        .is_err()
    {
        return Ok(None);
    }
    let is_shown =
        |object: &Object, (name, value): &(&str, &Json)| shows(value, &object.shown.object[name]);
    let set = Vec::from_iter(witnesses.iter().filter(|it| is_shown(object, it)));
    let mut entry = json!({"update": {"partial": is_partial}, "attributes": {}});
    for (name, _) in witnesses {
        (config[name], object.config[name]) = (Json::Null, Json::Null);
        // The engine would put back an argument that it saw go, but not an output.
        entry["attributes"][name] = json!({"computed": is_partial});
    }
    let name = trigger.argument.top().name();
    let is_new = |it: &&Json| !it.is_null() && !shows(it, &object.shown.object[name]);
    let other = trigger
        .taken()
        .chain([&object.first_config[name]])
        .find(is_new);
    let Some(other) = other.cloned() else {
        return Ok(None);
    };
    config[name] = other.clone();
    let outcome = subject.write(object, &config, &*subject.supposing(&entry)?)?;
    let is_telling = outcome.is_ok() && is_shown(object, &(name, &other)) && !set.is_empty();
    Ok(is_telling.then(|| set.iter().all(|it| is_shown(object, it))))
}
