//! Names for provider settings.

use tfgen_runtime::rest::model::Provider;

use crate::infer::vocabulary::RESERVED_SETTINGS;
use crate::words::among;

/// The first wanted name that no setting has, or else the last with a number.
pub fn free_name(provider: &Provider, wanted: &[&str]) -> String {
    let last = wanted.last().copied().unwrap_or_default();
    let numbered = (2..).map(|number| format!("{last}_{number}"));
    let mut names = wanted.iter().map(|&name| name.to_owned()).chain(numbered);
    names
        .find(|name| is_free(provider, name))
        .unwrap_or_default()
}

pub fn is_free(provider: &Provider, name: &str) -> bool {
    !Provider::BUILT_IN_SETTINGS.contains(&name)
        && !among(name, RESERVED_SETTINGS)
        && !provider.has_own_setting(name)
}
