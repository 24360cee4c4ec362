//! Keeps the provider's settings, which inference names and chooses by what else the API has.

use tfgen_runtime::rest::model::{ApiKey, Model};

use super::by_name;
use crate::catalog::{Renames, parts_mut, rename_credentials, tenant_setting, with_room};
use crate::config::{Config, overrides};

pub fn keep_settings(inferred: &mut Model, locked: &Model, config: &Config) {
    let stated = &config.tree["provider"];
    if stated.get("api_keys").is_none() {
        keep_key_names(inferred, locked);
    }
    if stated.get("settings").is_none() {
        keep_tenants(inferred, locked, config);
    }
}

fn keep_key_names(inferred: &mut Model, locked: &Model) {
    let keys = &inferred.provider.api_keys;
    let mut wanted = Renames::new();
    for (name, old) in &locked.provider.api_keys {
        let is_same =
            |it: &ApiKey| it.place == old.place && it.name.eq_ignore_ascii_case(&old.name);
        let new = keys.iter().find(|(_, it)| is_same(it));
        wanted.extend(new.map(|(own, _)| (own.clone(), name.clone())));
    }
    let renames = with_room(keys.keys().map(|it| &**it), wanted);
    rename_credentials(inferred, &renames);
}

/// A parameter has a setting while it leads enough of the API's paths, and new paths change that.
fn keep_tenants(inferred: &mut Model, locked: &Model, config: &Config) {
    let (types, mut needed) = (by_name(locked), Vec::new());
    for (kind, name, parts) in parts_mut(inferred) {
        let (name, stated) = overrides(&config.tree[kind.section()], name);
        let Some(old) = types.get(&(kind, name)) else {
            continue;
        };
        for new in parts
            .attributes
            .iter_mut()
            .filter(|it| it.setting.is_none())
        {
            let (name, _) = overrides(&stated["attributes"], &new.name);
            let old = old.attributes().iter().find(|it| it.name == name);
            if let Some(old) = old.filter(|it| it.setting.as_ref() == Some(&new.name)) {
                (new.setting, new.presence) = (old.setting.clone(), old.presence);
                needed.push(new.name.clone());
            }
        }
    }
    for name in needed {
        if let Some(old) = locked.provider.settings.get(&name) {
            let setting = tenant_setting(&name, old.fallback.clone());
            inferred.provider.settings.entry(name).or_insert(setting);
        }
    }
}
