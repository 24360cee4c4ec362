//! A provider's source address.

use anyhow::Result;

use crate::config::Config;
use crate::fail;

/// [`address`] as a configuration has it, from its file or from the command line.
pub(super) fn of(name: &str, config: &Config) -> Result<String> {
    let given = config.address.as_deref();
    let is_in_file = config.tree["provider"]["source"].as_str() == given;
    match address(name, given) {
        Err(error) if is_in_file => Err(config.blame("/provider/source", error)),
        result => result,
    }
}

/// The address of the provider `name`: the one given, checked and in lower case, or the default.
pub fn address(name: &str, given: Option<&str>) -> Result<String> {
    let Some(address) = given.map(str::to_ascii_lowercase) else {
        return Ok(format!("terraform.local/local/{name}"));
    };
    if let [host, namespace, last] = address.split('/').collect::<Vec<_>>()[..]
        && is_word(host, "-.:")
        && is_word(namespace, "-")
        && last == name
    {
        return Ok(address);
    }
    fail!(
        "source-address",
        "`{address}` is not this provider's source address",
        "write it as `HOST/NAMESPACE/{name}`"
    )
}

fn is_word(text: &str, punctuation: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_alphanumeric() || punctuation.contains(c);
    text.starts_with(|c: char| c.is_ascii_alphanumeric()) && text.chars().all(is_allowed)
}
