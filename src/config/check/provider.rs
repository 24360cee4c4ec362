//! Checks the provider block: its name, its settings, and the templates that use them.

use tfgen_runtime::SchemaKind;
use tfgen_runtime::rest::model::Provider;
use tfgen_runtime::rest::resolved::Template;

use super::checker::Checker;
use super::names::{self, check_provider_name};
use crate::report::Place;

pub(super) fn check(checker: &mut Checker, at: &Place, provider: &Provider) {
    if let Err(error) = check_provider_name(&provider.name) {
        checker.errors.push(error.at(&at.child("name")));
    }
    let is_built_in = |name: &str| Provider::BUILT_IN_SETTINGS.contains(&name);
    for name in provider.settings.keys() {
        new_setting(checker, &at.child("settings"), name, is_built_in(name));
    }
    for name in provider.api_keys.keys() {
        // An API key may take over a built-in credential.
        let is_credential = matches!(name.as_str(), "token" | "username" | "password");
        let is_taken = provider.settings.contains_key(name) || is_built_in(name) && !is_credential;
        new_setting(checker, &at.child("api_keys"), name, is_taken);
    }
    let endpoint = provider.endpoint.iter().map(|it| ("endpoint", it));
    for (key, text) in endpoint.chain(provider.headers.values().map(|it| ("headers", it))) {
        for name in Template::parse(text).sources() {
            checker.setting(&at.child(key), name);
        }
    }
}

fn new_setting(checker: &mut Checker, section: &Place, name: &str, is_taken: bool) {
    let at = section.child(name);
    names::of_attribute(checker, &at, name, SchemaKind::Provider.reserved_names());
    if is_taken {
        let message = format!("the provider already has a setting `{name}`");
        checker.complain(&at, "duplicate-name", message, "");
    }
}
