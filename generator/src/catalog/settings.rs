//! The provider's settings, for the stages that make or rename them.

use tfgen_runtime::rest::model::{Model, Setting};

use super::parts::parts_mut;
use super::rename::Renames;

/// The setting that fills a parameter which much of the API has, such as an account's id.
pub fn tenant_setting(name: &str, fallback: Option<String>) -> Setting {
    let about = format!("The default for the `{name}` argument of every type that has one.");
    let mut setting = Setting::new(&about);
    setting.fallback = fallback;
    setting
}

/// Renames API keys, wherever they are named.
pub fn rename_credentials(model: &mut Model, renames: &Renames) {
    if renames.is_empty() {
        return;
    }
    let rename = |name: &mut String| *name = renames.get(name).unwrap_or(name).clone();
    let provider = &mut model.provider;
    for (name, key) in std::mem::take(&mut provider.api_keys) {
        (provider.api_keys).insert(renames.get(&name).cloned().unwrap_or(name), key);
    }
    for way in &mut provider.credentials {
        *way =
            Vec::from_iter(way.split('+').map(|it| renames.get(it).map_or(it, |it| it))).join("+");
    }
    for call in parts_mut(model).into_iter().flat_map(|it| it.2.calls) {
        let polled = call.poll.iter_mut().flat_map(|it| &mut it.call.credentials);
        call.credentials.iter_mut().chain(polled).for_each(rename);
    }
}
