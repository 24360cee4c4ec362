//! Names for provider settings.

use tfgen_runtime::rest::model::Provider;

use crate::words::among;

/// Names that Terraform keeps for itself in a provider block.
const RESERVED: &str = "alias version source count for_each depends_on lifecycle locals";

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
        && !among(name, RESERVED)
        && !provider.settings.contains_key(name)
        && !provider.api_keys.contains_key(name)
}
