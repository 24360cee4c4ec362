//! `--replacing`: shapes a provider after an earlier one, so that its users' configuration and state
//! carry over.
//!
//! The provider is resolved once, `matching` finds each earlier type's counterpart in it, `entry`,
//! `state` and `settings` write what differs as ordinary keys of `tfgen.yaml`, and it is resolved again.

mod earlier;
mod entry;
mod kinds;
mod likeness;
mod matching;
mod outcome;
mod pairing;
mod settings;
mod state;
mod vocabulary;

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::{Map, Value as Json, json};

pub use earlier::Earlier;
pub use outcome::Carryover;

use crate::catalog::{TypeKind, entries};
use crate::config::{self, Config};
use crate::fail;
use crate::pipeline::{self, Loaded, Resolved};
use crate::report::{Diagnostic, Place, Report};
use crate::source::Source;
use matching::{Match, Verdict};
use outcome::{Finding, Item};

/// The provider, with what it takes to replace `earlier` added to its `tfgen.yaml`. What that file
/// says already stands.
pub fn resolve(
    mut loaded: Loaded,
    earlier: &Earlier,
    report: &mut Report,
) -> Result<(Resolved, Carryover)> {
    if loaded.lock.is_none() && loaded.config.name.is_none() {
        loaded.config.name = Some(earlier.name.clone());
    }
    let plain = pipeline::resolve(loaded, &mut Report::default())?;
    let mut carryover = Carryover::new(earlier);
    let mut written = plain.config.written().clone();
    let provider = settings::entry(earlier, &plain.model.provider, &mut carryover);
    config::underlay(&mut written, &json!({"provider": provider}));
    for kind in [TypeKind::Resource, TypeKind::DataSource] {
        let mut section = written[kind.section()]
            .as_object()
            .cloned()
            .unwrap_or_default();
        shape_kind(kind, earlier, &plain, &mut section, &mut carryover)?;
        if !section.is_empty() {
            written[kind.section()] = section.into();
        }
    }
    let Resolved {
        mut config,
        descriptions,
        lock,
        ..
    } = plain;
    config.rewrite(written);
    let resolved = pipeline::resolve(
        Loaded {
            config,
            descriptions,
            lock,
        },
        report,
    )?;
    carryover.finish(earlier, &resolved);
    Ok((resolved, carryover))
}

/// Adds the entries for one kind of type to its `section` of the file.
fn shape_kind(
    kind: TypeKind,
    earlier: &Earlier,
    plain: &Resolved,
    section: &mut Map<String, Json>,
    carryover: &mut Carryover,
) -> Result<(), Diagnostic> {
    let ours = Vec::from_iter(
        entries(&plain.model)
            .into_iter()
            .filter(|it| it.kind() == kind),
    );
    let mut renames = Vec::new();
    let mut refusals = BTreeMap::new();
    for (old, verdict) in matching::all(earlier, kind, &ours, section) {
        let mut item = Item::new(kind.noun(), earlier.full_name(&old.name));
        match verdict {
            Verdict::Certain(found) => match shaped(earlier, plain, &found, section, &mut item) {
                Ok(keys) => renames.push((found.ours.name, found.name.to_owned(), keys)),
                Err(why) => {
                    item.refuse(found.ours.name, &why.message);
                    refusals.insert(found.ours.name, why.message);
                }
            },
            Verdict::Twin(name) => {
                item.become_alias(format!("{}_{name}", plain.model.provider.name))
            }
            Verdict::Uncertain(names, why) => item.doubt(&names, &why),
            Verdict::None => {}
        }
        carryover.items.push(item);
    }
    // Under an earlier type's name, another of ours would be handed that one's objects.
    let is_claimed = |name: &str| earlier.types(kind).iter().any(|it| it.name == name);
    for entry in ours.iter().filter(|it| is_claimed(it.name)) {
        if renames.iter().any(|it| it.0 == entry.name) {
            continue;
        }
        if matching::is_chosen(section.get(entry.name)) {
            let why = refusals
                .get(entry.name)
                .map_or("another type is said to be it too", |it| it);
            let (place, full) = (
                Place::new(&plain.config.source, entry.pointer()),
                earlier.full_name(entry.name),
            );
            fail!(
                at & place,
                "replacing",
                "this cannot take over `{full}`: {why}",
                "correct its keys, or give it another name"
            );
        }
        let is_free = |name: &String| !is_claimed(name) && ours.iter().all(|it| it.name != name);
        let mut names = (1..).map(|count| format!("{}{}", entry.name, "_api".repeat(count)));
        let name = names.find(is_free).unwrap_or_default();
        carryover.note_renamed(kind.noun(), entry.name, &name);
        renames.push((entry.name, name, json!({})));
    }
    rename(kind, plain, renames, section);
    Ok(())
}

/// Moves each entry from our name to its new one, where it gains these keys.
fn rename(
    kind: TypeKind,
    plain: &Resolved,
    renames: Vec<(&str, String, Json)>,
    section: &mut Map<String, Json>,
) {
    let moved = Vec::from_iter(
        renames
            .into_iter()
            .map(|it| (section.shift_remove(it.0), it)),
    );
    for (own, (from, name, keys)) in moved {
        let is_inferred = plain.explanations.contains_key(&(kind, from.to_owned()));
        let mut entry = if from != name && is_inferred {
            json!({"from": from})
        } else {
            json!({})
        };
        config::underlay(&mut entry, &own.unwrap_or_default());
        config::underlay(&mut entry, &keys);
        section.insert(name, entry);
    }
}

/// The keys that make our type the earlier one, once they are seen to give a type that works.
fn shaped(
    earlier: &Earlier,
    plain: &Resolved,
    found: &Match,
    section: &Map<String, Json>,
    item: &mut Item,
) -> Result<Json, Diagnostic> {
    let stated = section.get(found.ours.name).unwrap_or(&Json::Null);
    let is_renamed = found.name != found.old.name || plain.model.provider.name != earlier.name;
    let (keys, findings) = entry::of_type(earlier, found, stated, is_renamed);
    try_out(plain, found, keys.clone())?;
    item.name = Some(format!("{}_{}", plain.model.provider.name, found.name));
    item.call = found.ours.read_call().map(ToString::to_string);
    item.findings = findings;
    if found.is_guess {
        let message = format!(
            "it is taken to be our `{}`, though that name says more",
            found.ours.name
        );
        item.findings.insert(0, Finding::new("", message));
    }
    Ok(keys)
}

fn try_out(plain: &Resolved, found: &Match, mut keys: Json) -> Result<(), Diagnostic> {
    let Match { ours, name, .. } = *found;
    keys["from"] = ours.name.into();
    let mut model = ours.to_model();
    model.provider = plain.model.provider.clone();
    let tree = json!({"tfgen": 1, ours.kind().section(): {name: keys}});
    let config = Config::new(Source::new(config::FILE_NAME, Vec::new()), tree)?;
    config.apply(&mut model)?;
    // A reference to another type cannot be followed here.
    let mut problems = config::check(&model, &config).into_iter();
    let is_own = |it: &Diagnostic| {
        !it.place
            .as_ref()
            .is_some_and(|it| it.pointer.ends_with("/references"))
    };
    problems.find(is_own).map_or(Ok(()), Err)
}
