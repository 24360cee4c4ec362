//! Checks the provider block: its name, its settings, and the templates that use them.

use tfgen_runtime::SchemaKind;
use tfgen_runtime::rest::model::{Login, Provider};
use tfgen_runtime::rest::resolved::{Call, Template};

use super::calls;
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
    for (name, url) in &provider.servers {
        let is_taken = provider.settings.contains_key(name) || provider.api_keys.contains_key(name);
        new_setting(
            checker,
            &at.child("servers"),
            name,
            is_taken || is_built_in(name),
        );
        template(checker, &at.child("servers").child(name), url);
    }
    for url in provider.endpoint.iter() {
        template(checker, &at.child("endpoint"), url);
    }
    for text in provider.headers.values() {
        template(checker, &at.child("headers"), text);
    }
    if let Some(oauth2) = &provider.oauth2 {
        template(
            checker,
            &at.child("oauth2").child("token_url"),
            &oauth2.token_url,
        );
        for (name, text) in &oauth2.parameters {
            template(
                checker,
                &at.child("oauth2").child("parameters").child(name),
                text,
            );
        }
    }
    if let Some(login) = &provider.login {
        self::login(checker, &at.child("login"), login);
    }
}

fn login(checker: &mut Checker, at: &Place, login: &Login) {
    calls::check(
        checker,
        &at.child("call"),
        &Call::new(&login.call),
        &[],
        &[],
    );
    if login.send.is_some() && login.token.is_none() && login.token_header.is_none() {
        let message = "there is no token to send";
        let hint = "say where the answer has it, with `token` or `token_header`";
        checker.complain(&at.child("send"), "conflicting-keys", message, hint);
    }
}

/// In a URL, a setting may have a fallback of its own after `=`.
fn template(checker: &mut Checker, at: &Place, text: &str) {
    for name in Template::parse(text).sources() {
        checker.setting(at, name.split('=').next().unwrap_or(name));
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
