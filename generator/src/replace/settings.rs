//! The keys that let users keep their provider blocks.

use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::{Kind, Provider};
use tfgen_runtime::rest::schema;

use super::earlier::{Earlier, Old};
use super::outcome::{Carryover, Finding, Item};
use super::vocabulary::{CREDENTIAL_NAMES, PLACES, SETTING_NAMES};
use crate::catalog::TypeKind;
use crate::words::{among, has_word};

/// The keys under `provider`.
pub(super) fn entry(earlier: &Earlier, provider: &Provider, carryover: &mut Carryover) -> Json {
    let block = schema::provider(provider).attributes;
    let has = |name: &str| block.iter().any(|it| it.name == name);
    let (mut aliases, mut ignored) = (Map::new(), Map::new());
    let mut item = Item::new("provider", earlier.name.clone());
    item.name = Some(provider.name.clone());
    for old in &earlier.settings {
        let is_ignored = provider.ignored_settings.contains_key(&old.name);
        let message = match counterpart(old, earlier, provider).filter(|it| has(it)) {
            _ if old.has_objects() => "it has no counterpart, so it must go from provider blocks",
            _ if has(&old.name) && !is_ignored => continue,
            Some(name) => {
                aliases.insert(old.name.clone(), name.into());
                match name {
                    "endpoint" => {
                        "it is another name for `endpoint`, which takes the whole base URL, with its scheme and base path"
                    }
                    _ => continue,
                }
            }
            None if !is_ignored
                && (old.is_required || old.is_sensitive || has_word(&old.name, PLACES)) =>
            {
                "it has no counterpart, and is not accepted, since it may say where objects are or who acts"
            }
            None => {
                ignored.insert(old.name.clone(), old.kind.to_string().into());
                "it has no counterpart, so it is accepted with a warning and does nothing"
            }
        };
        item.findings.push(Finding::new(&old.name, message));
    }
    item.findings.extend(shared_arguments(earlier));
    carryover.items.push(item);
    let sections = [("setting_aliases", aliases), ("ignored_settings", ignored)];
    let sections = sections.into_iter().filter(|it| !it.1.is_empty());
    sections
        .map(|(key, entries)| (key, Json::Object(entries)))
        .collect()
}

/// Our setting for which `old` is the earlier provider's only name.
fn counterpart<'a>(old: &Old, earlier: &Earlier, provider: &'a Provider) -> Option<&'a str> {
    let credential = match Vec::from_iter(provider.api_keys.keys())[..] {
        [] => Some("token"),
        [only] => Some(only.as_str()),
        _ => None,
    };
    let mut all = SETTING_NAMES
        .into_iter()
        .chain(credential.map(|it| (it, CREDENTIAL_NAMES)));
    let (name, others) = all.find(|it| among(&old.name, it.1))?;
    let rivals = earlier
        .settings
        .iter()
        .filter(|it| it.name == name || among(&it.name, others));
    (rivals.count() == 1 && matches!(old.kind, Kind::String | Kind::Number)).then_some(name)
}

/// What most resources had is said once, here.
fn shared_arguments(earlier: &Earlier) -> impl Iterator<Item = Finding> {
    let mut names = Vec::from_iter(
        earlier
            .types(TypeKind::Resource)
            .iter()
            .flat_map(|it| &it.attributes)
            .filter(|it| it.is_argument() && !it.is_block)
            .map(|it| &it.name),
    );
    names.sort();
    names.dedup();
    let message = |name| {
        format!(
            "most resources have an argument `{name}`, which is accepted with a warning where it has no counterpart"
        )
    };
    names
        .into_iter()
        .filter(|it| earlier.is_shared(it))
        .map(move |it| Finding::new("", message(it)))
}
