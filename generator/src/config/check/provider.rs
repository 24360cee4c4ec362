//! Checks the provider block: its name, its settings, and the templates that use them.

use tfgen_runtime::rest::model::{Kind, Login, Provider};
use tfgen_runtime::rest::resolved::{Call, Template};
use tfgen_runtime::rest::schema;
use tfgen_runtime::{Attribute, SchemaKind, Type};

use super::calls;
use super::checker::Checker;
use super::names::{self, check_provider_name};
use crate::config::hint::suggest;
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
    adjustments(checker, at, provider);
    former_settings(checker, at, provider);
}

/// The names that are kept for the users of an earlier provider.
fn former_settings(checker: &mut Checker, at: &Place, provider: &Provider) {
    let mut plain = provider.clone();
    (plain.setting_aliases, plain.ignored_settings) = Default::default();
    let block = schema::provider(&plain).attributes;
    let has = |name: &str| block.iter().any(|it| it.name == name);
    for (alias, name) in &provider.setting_aliases {
        let section = at.child("setting_aliases");
        new_setting(checker, &section, alias, has(alias));
        if !has(name) {
            let hint = suggest(name, block.iter().map(|it| it.name.as_str()));
            checker.complain(
                &section.child(alias),
                "unknown-setting",
                format!("the provider has no setting `{name}`"),
                hint,
            );
        }
    }
    for (name, kind) in &provider.ignored_settings {
        let section = at.child("ignored_settings");
        new_setting(
            checker,
            &section,
            name,
            has(name) || provider.setting_aliases.contains_key(name),
        );
        if *kind.innermost() == Kind::Object {
            checker.complain(
                &section.child(name),
                "wrong-value",
                "a setting cannot be an `object`",
                "use `any`",
            );
        }
    }
}

/// The keys that say something of a setting that is there anyway.
fn adjustments(checker: &mut Checker, at: &Place, provider: &Provider) {
    let mut whole = provider.clone();
    whole.omitted_settings.clear();
    let block = schema::provider(&whole).attributes;
    let names = || block.iter().map(|it| it.name.as_str());
    let omitted = provider
        .omitted_settings
        .iter()
        .map(|it| ("omitted_settings", &**it));
    let listed = provider
        .credentials
        .iter()
        .filter(|_| checker.is_stated(&at.child("credentials")));
    let listed = Vec::from_iter(
        listed
            .flat_map(|it| it.split('+'))
            .map(|it| ("credentials", it)),
    );
    let with_variables = provider.environment.keys().map(|it| ("environment", &**it));
    for (key, name) in omitted.chain(listed).chain(with_variables) {
        if !names().any(|it| it == name) {
            let message = format!("the provider has no setting `{name}`");
            checker.complain(
                &at.child(key),
                "unknown-setting",
                message,
                suggest(name, names()),
            );
        }
    }
    if provider.omitted_settings.iter().any(|it| it == "endpoint") {
        let message = "`endpoint` cannot be omitted, since tests and proxies need it";
        checker.complain(&at.child("omitted_settings"), "wrong-value", message, "");
    }
    variables(checker, at, provider, &block);
}

/// `block` is the provider's, with the settings that it omits.
fn variables(checker: &mut Checker, at: &Place, provider: &Provider, block: &[Attribute]) {
    let offered = schema::provider(provider).attributes;
    for (name, variable) in &provider.environment {
        let is_allowed = |c: char| c.is_ascii_alphanumeric() || c == '_';
        let is_scalar = |it: &&Attribute| it.name != *name || !matches!(it.ty(), Type::Map(_));
        let shares_it = |it: &&str| it != name && provider.variables(it).contains(variable);
        let message = match variable {
            it if it.is_empty() || !it.chars().all(is_allowed) => {
                "a variable's name has only letters, digits and `_`".into()
            }
            _ if !block.iter().all(|it| is_scalar(&it)) => {
                "a map has no environment variable".into()
            }
            _ => match offered.iter().map(|it| &*it.name).find(shares_it) {
                Some(other) => format!("`{variable}` is also the variable of `{other}`"),
                None => continue,
            },
        };
        checker.complain(
            &at.child("environment").child(name),
            "wrong-value",
            message,
            "",
        );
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
