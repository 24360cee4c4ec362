//! Lays the facts of `learned.yaml` under the file's own keys.

use serde_json::{Map, Value as Json, json};
use tfgen_runtime::rest::model::{Presence, Resource};

use super::spread::{Known, Spread, find, underlay};
use crate::catalog::TypeKind;
use crate::config::learned::{Fact, Learned};
use crate::config::stated::overrides;
use crate::document::one_or_many;
use crate::report::{Place, Report};

/// The keys that hold for an output too.
const OF_OUTPUTS: [&str; 2] = ["volatile", "follows"];

/// Why a fact has no place.
enum Misfit {
    /// What it is about is no longer there.
    Stale(String),
    /// `tfgen.yaml` has removed or redefined that.
    Overruled,
}

/// Returns the facts about `changes`, which are for [`add_changes`].
pub(super) fn expand(
    spread: &mut Spread,
    learned: &Learned,
    report: &mut Report,
) -> Vec<(Fact, Place)> {
    let mut changes = Vec::new();
    for (fact, pointer) in learned.facts.iter().flat_map(one_by_one) {
        let place = Place::new(&learned.source, &pointer);
        match under_final_names(spread, &fact) {
            Ok(fact) if fact.is_about_changes() => changes.push((fact, place)),
            Ok(fact) => {
                let holder = pointer.rsplit_once('/').unwrap_or_default().0;
                lay(spread, fact, &Place::new(&learned.source, holder));
            }
            Err(Misfit::Stale(what)) => report.warn(
                "stale-fact",
                &place,
                format!("this fact is left out, since there is no longer {what}"),
                "run `tfgen learn --write` again, or remove it",
            ),
            Err(Misfit::Overruled) => {}
        }
    }
    changes
}

/// A fact with its pointer; or one for each entry of `changes`, since each stands or falls alone.
fn one_by_one(fact: &Fact) -> Vec<(Fact, String)> {
    let entry = |(at, it): (usize, &Json)| {
        let value = json!([it]);
        (
            Fact {
                value,
                ..fact.clone()
            },
            format!("{}/{at}", fact.pointer()),
        )
    };
    match fact.is_about_changes() {
        true => one_or_many(&fact.value)
            .iter()
            .enumerate()
            .map(entry)
            .collect(),
        false => vec![(fact.clone(), fact.pointer())],
    }
}

/// Puts each entry after those from every other source, unless one of them has settled how its argument changes.
pub(super) fn add_changes(spread: &mut Spread, changes: Vec<(Fact, Place)>) {
    for (fact, place) in changes {
        let own = &spread.config.tree["resources"][&fact.resource];
        let stated = own.get("changes");
        let mut all = stated
            .filter(|it| !it.is_null())
            .map_or(&[][..], one_or_many)
            .to_vec();
        let is_settled = |name: &Json| {
            let keys = &own["attributes"][name.as_str().unwrap_or_default()];
            keys["replace"] == true
                || keys["computed"] == true
                || all
                    .iter()
                    .any(|it| one_or_many(&it["attributes"]).contains(name))
        };
        let is_off = stated.is_some() && all.is_empty();
        if is_off
            || one_or_many(&fact.value[0]["attributes"])
                .iter()
                .any(is_settled)
        {
            continue;
        }
        let config = &mut *spread.config;
        config
            .annotated
            .push((format!("{}/{}", fact.pointer(), all.len()), place));
        all.push(fact.value[0].clone());
        underlay(
            &mut config.tree,
            &json!({"resources": {&fact.resource: {"changes": []}}}),
        );
        if let Some(entries) = config.tree.pointer_mut(&fact.pointer()) {
            *entries = all.into();
            config.laid_facts.push(fact);
        }
    }
}

/// A value that the file has is never merged with the learned one.
fn lay(spread: &mut Spread, fact: Fact, holder: &Place) {
    let is_there = |spread: &Spread| spread.config.tree.pointer(&fact.pointer()).is_some();
    if is_there(spread) {
        return;
    }
    let mut path = Vec::from_iter(fact.path().into_iter().map(str::to_owned));
    let key = path.pop().unwrap_or_default();
    spread.annotate(&path, Map::from_iter([(key, fact.value.clone())]), holder);
    if is_there(spread) {
        spread.config.laid_facts.push(fact);
    }
}

/// Facts use the names that inference gives, so that they outlast a rename.
fn under_final_names(spread: &Spread, fact: &Fact) -> Result<Fact, Misfit> {
    let mut all = spread.inferred.iter();
    let inferred = all.find_map(|it| it.resource().filter(|_| it.name == fact.resource));
    let (name, stated) = overrides(&spread.config.tree["resources"], &fact.resource);
    if inferred.is_none() && !stated.is_object() {
        let config = &spread.config;
        let is_narrowed = !(config.include.is_empty() && config.exclude.is_empty());
        return Err(
            match is_narrowed && spread.locked(TypeKind::Resource, name).is_none() {
                true => Misfit::Overruled,
                false => Misfit::Stale(format!("a resource `{}`", fact.resource)),
            },
        );
    }
    require_kept(stated)?;
    let inferred = inferred.filter(|_| stated["inherit"] != false);
    let top = Known {
        inferred: inferred.map_or(&[], |it| &it.attributes),
        locked: &[],
        stated: &stated["attributes"],
    };
    if let [record, _] = &fact.keys[..] {
        require_record(record, inferred, stated, fact)?;
    }
    fact.names()
        .iter()
        .try_for_each(|it| final_name(top, it).map(drop))?;
    let all = top.stated.as_object().into_iter().flatten();
    let renames = all.filter_map(|(own, it)| Some((it["from"].as_str()?.to_owned(), own.clone())));
    let mut fact = Fact {
        resource: name.to_owned(),
        attribute: final_path(top, fact)?,
        ..fact.clone()
    };
    fact.rename(&renames.collect());
    Ok(fact)
}

fn final_path(mut known: Known, fact: &Fact) -> Result<Vec<String>, Misfit> {
    let mut path = Vec::new();
    for name in &fact.attribute {
        let own = final_name(known, name)?;
        let is_about_arguments = !OF_OUTPUTS.contains(&&*fact.keys[0]);
        match (&known.stated[&own]["computed"], find(known.inferred, name)) {
            (Json::Bool(true), _) if is_about_arguments => return Err(Misfit::Overruled),
            (Json::Null, Some(it)) if is_about_arguments && it.presence == Presence::Computed => {
                return Err(Misfit::Stale(format!("an argument `{name}`")));
            }
            _ => known = known.inside(&own),
        }
        path.push(own);
    }
    Ok(path)
}

fn final_name(known: Known, name: &str) -> Result<String, Misfit> {
    let (own, stated) = overrides(known.stated, name);
    require_kept(stated)?;
    let is_declared = stated.get("type").is_some() || stated.get("from").is_some();
    match find(known.inferred, name).is_some() || is_declared {
        true => Ok(own.to_owned()),
        false => Err(Misfit::Stale(format!("an attribute `{name}`"))),
    }
}

fn require_kept(stated: &Json) -> Result<(), Misfit> {
    match *stated == false || stated["ignored"] == true {
        true => Err(Misfit::Overruled),
        false => Ok(()),
    }
}

/// A key of a call needs that call. A `wait` needs only its `field`, which is learned with it.
fn require_record(
    record: &str,
    inferred: Option<&Resource>,
    stated: &Json,
    fact: &Fact,
) -> Result<(), Misfit> {
    let is_inferred = inferred.is_some_and(|it| match record {
        "create" => it.create.is_some(),
        "update" => it.update.is_some(),
        "delete" => it.delete.is_some(),
        "list" => it.list.is_some(),
        _ => true,
    });
    match stated.get(record) {
        Some(Json::Null) => Err(Misfit::Overruled),
        None if !is_inferred && record != "wait" => Err(Misfit::Stale(format!(
            "a call to {record} a `{}`",
            fact.resource
        ))),
        _ => Ok(()),
    }
}
