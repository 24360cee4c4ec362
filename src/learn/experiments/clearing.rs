//! What clears an argument.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;

use super::notes::{Notes, Record};
use super::writes;
use crate::learn::engine::Outcome;
use crate::learn::reading::{is_literal, reads_alike};
use crate::learn::subject::{Object, Subject};

/// Takes the object back to how it was made. `room` is that configuration, with what holds the argument.
pub fn restore(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    object: &mut Object,
    record: &mut Record<'_>,
    room: &Json,
) -> Outcome<()> {
    let (argument, first) = (&record.argument.clone(), object.first_config.clone());
    let is_removal = argument.get(room).is_null() && reads_alike(room, &first);
    if is_removal && !argument.is_in_collection() && !argument.is_secret() {
        record.clearing = find_way(subject, object, record, room)?;
    }
    let mut is_taken_back = true;
    if object.config != first {
        let attempt = writes::change(subject, notes, object, argument, &first)?;
        // The server may hold what was never seen to arrive, and is then not seen to go either.
        is_taken_back =
            object.config == first || (!record.has_changed() && attempt.effect.is_rebuff());
    }
    // Whatever was added to make room has to be gone too.
    let added = argument.and_holders().find(|it| it.get(&first).is_null());
    let [now, then] = [&object.shown, &object.first_shown]
        .map(|it| added.as_ref().unwrap_or(argument).get(&it.object));
    record.is_restored = is_taken_back && reads_alike(now, then);
    object.config = first;
    Ok(())
}

/// Removes the argument as the provider would. If that does not leave it as a create does, returns the
/// first key with which it would.
fn find_way(
    subject: &mut Subject<'_, '_>,
    object: &mut Object,
    record: &Record<'_>,
    room: &Json,
) -> Outcome<Option<(&'static str, Json)>> {
    let argument = &record.argument;
    let unset = argument.get(&object.first_shown.object).clone();
    let value = record.taken().find(|it| !reads_alike(it, &unset));
    let Some(with_value) = value.and_then(|it| argument.set(room, it.clone())) else {
        return Ok(None);
    };
    let ways = ways(&argument.node().model.kind, &unset)
        .into_iter()
        .map(Some);
    for way in [None].into_iter().chain(ways) {
        let shown = |object: &Object| argument.get(&object.shown.object).clone();
        if !reads_alike(&shown(object), argument.get(&with_value)) {
            _ = writes::write(subject, object, argument, &with_value, &json!({}))?;
        }
        if reads_alike(&shown(object), &unset) {
            return Ok(None);
        }
        object.config = with_value.clone();
        let keys = way.iter().map(|(key, it)| (*key, it.clone())).collect();
        let outcome = writes::write(subject, object, argument, room, &keys)?;
        // Zero and `false` are values, and so are no way to have none.
        let is_made_up = way.is_some() && (shown(object).is_number() || shown(object).is_boolean());
        // What stays in a map may be the server's own.
        let mut keys = argument
            .get(&with_value)
            .as_object()
            .into_iter()
            .flatten()
            .peekable();
        let is_emptied = unset.is_null()
            && keys.peek().is_some()
            && keys.all(|it| shown(object)[it.0].is_null());
        let is_cleared = is_emptied || reads_alike(&shown(object), &unset);
        if outcome.is_ok() && is_cleared && (!is_made_up || !unset.is_null()) {
            return Ok(way);
        }
    }
    let reason = "nothing that was tried clears it";
    subject.study.leave_open(&argument.node().path, reason);
    Ok(None)
}

fn ways(kind: &Kind, unset: &Json) -> Vec<(&'static str, Json)> {
    if !unset.is_null() {
        let keys = ["default", "clear"]
            .into_iter()
            .filter(|_| is_literal(unset));
        return keys.map(|key| (key, unset.clone())).collect();
    }
    let blanks = match kind {
        Kind::Integer | Kind::Number => vec![json!(0), json!(-1), json!("")],
        Kind::Bool => vec![json!(false), json!("")],
        Kind::List(_) | Kind::Set(_) => vec![json!([]), json!("")],
        Kind::Map(_) => vec![json!({}), json!("")],
        _ => vec![json!(""), json!("none")],
    };
    let all = [Json::Null].into_iter().chain(blanks);
    all.map(|it| ("clear", it)).collect()
}
