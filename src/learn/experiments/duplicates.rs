//! Whether a second create of the same name is refused, makes another object, or overwrites the first.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Method;

use super::deletion;
use super::notes::Notes;
use crate::acceptance::neighbours::Neighbours;
use crate::learn::engine::Outcome;
use crate::learn::subject::{Object, Subject};

/// How many other arguments are tried as a part of the key.
const MAX_PARTS: usize = 5;

#[derive(PartialEq)]
enum Second {
    Refused,
    Another,
    /// With the status of the answer.
    Same(Option<u16>),
    Unknown,
}

/// Stops avoiding the values of other people's objects, if a create with a new name and the same values
/// leaves `first` alone.
pub fn clear_shared_values(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    first: &Object,
) -> Outcome<()> {
    if subject.neighbours.is_empty() || !subject.can_renew() {
        return Ok(());
    }
    let mut config = first.first_config.clone();
    subject.rename(&mut config)?;
    match second(subject, notes, first, &config, false)? {
        Second::Another => subject.neighbours = Neighbours::default(),
        Second::Same(_) => _ = second(subject, notes, first, &first.first_config, false)?,
        Second::Refused | Second::Unknown => {}
    }
    Ok(())
}

pub fn create_again(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    first: &Object,
) -> Outcome<()> {
    let (resource, config) = (subject.resource, &first.first_config);
    let (create, stated) = (resource.first_call(), &resource.model.unique);
    let is_at_own_address = resource.identity().all(|it| !config[it.name()].is_null());
    // There the engine already takes the worst for granted.
    let is_guarded =
        create.model.method == Method::Put || resource.identity().all(|it| create.uses(it.name()));
    let case = subject.case(config);
    let names = Vec::from_iter(case.own_texts().map(|it| it.0.to_owned()));
    if (is_at_own_address && is_guarded) || names.is_empty() || resource.model.adopt {
        return Ok(());
    }
    let status = match second(subject, notes, first, config, is_at_own_address)? {
        Second::Same(status) => status,
        Second::Unknown => return Ok(()),
        outcome => {
            if !stated.is_empty() && stated.iter().all(|it| !config[it].is_null()) {
                let what = if outcome == Second::Refused {
                    "was refused"
                } else {
                    "made another object"
                };
                subject.learn(
                    &[],
                    "unique",
                    json!([]),
                    &format!("A second create with the same values {what}."),
                );
            }
            return Ok(());
        }
    };
    let key = match is_at_own_address {
        true => Vec::from_iter(resource.own_key().map(|it| it.name().to_owned())),
        false => find_key(subject, notes, first, names)?,
    };
    if key.is_empty() {
        subject.study.leave_open(
            "",
            "a second create gave the first object, and nothing showed by what",
        );
    } else if key.len() != stated.len() || key.iter().any(|it| !stated.contains(it)) {
        subject.learn(
            &[],
            "unique",
            json!(key),
            "A second create with the same values gave the first object.",
        );
    }
    let existed = &create.model.existed;
    if let Some(status) = status.filter(|it| Some(*it) != first.status && !existed.contains(it)) {
        let evidence = "A create answered so only when the object was there before.";
        subject.learn(
            &[],
            "create.existed",
            json!([&existed[..], &[status]].concat()),
            evidence,
        );
    }
    Ok(())
}

/// The arguments of which another value is enough for another object.
fn find_key(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    first: &Object,
    names: Vec<String>,
) -> Outcome<Vec<String>> {
    let (config, fresh) = (&first.first_config, subject.bare_config()?);
    let mut others = Vec::from_iter(names.iter().map(|it| (it.clone(), fresh[it].clone())));
    let parts = notes
        .records
        .iter()
        .filter(|it| it.argument.is_top())
        .filter_map(|record| {
            let (name, own) = (record.argument.top().name(), record.argument.get(config));
            let mut taken = record
                .attempts()
                .filter(|it| it.effect.has_changed() && it.value != *own);
            let is_open = !own.is_null() && !names.iter().any(|it| it == name);
            Some((
                name.to_owned(),
                taken.next().filter(|_| is_open)?.value.clone(),
            ))
        });
    others.extend(parts.take(MAX_PARTS));
    let mut key = Vec::new();
    for (name, value) in others {
        let mut config = config.clone();
        config[&name] = value;
        subject.neighbours.avoid(&mut config);
        if second(subject, notes, first, &config, false)? == Second::Another {
            key.push(name);
        }
    }
    Ok(key)
}

/// Sends a create past the looks with which the engine would keep it from `first`.
fn second(
    subject: &mut Subject<'_, '_>,
    notes: &mut Notes<'_>,
    first: &Object,
    config: &Json,
    adopts: bool,
) -> Outcome<Second> {
    let probe = subject.supposing(&json!({"unique": [], "adopt": adopts}))?;
    Ok(match subject.make(config, &probe)? {
        Ok(object) if object.handle == first.handle => Second::Same(object.status),
        Ok(object) => deletion::discard(subject, notes, object).map(|()| Second::Another)?,
        Err((setback, _)) if setback.is_refusal => Second::Refused,
        Err(_) => Second::Unknown,
    })
}
