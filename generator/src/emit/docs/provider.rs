//! What the index says of signing in, and the provider's example.

use anyhow::Result;
use askama::Template;
use tfgen_runtime::rest::model::{Grant, KeyPlace, Provider};
use tfgen_runtime::rest::schema;

use super::example::Example;
use super::markdown::code;
use crate::catalog::Resources;
use crate::emit::hcl;

/// The provider's requirement and its block, with the first way to sign in.
pub fn example(provider: &Provider, address: &str) -> String {
    let (name, resources) = (&provider.name, Resources::default());
    let source = hcl::object(&[("source".to_owned(), hcl::string(address))]);
    let required = hcl::block("required_providers", &[(name.clone(), source)], &[]);
    let mut example = Example::new(&resources, name, "provider".into());
    let mut arguments = Vec::new();
    let endpoint = provider.endpoint.as_deref().unwrap_or_default();
    if !endpoint.contains("://") {
        let url = format!("https://api.example.com{endpoint}");
        arguments.push(("endpoint".to_owned(), hcl::string(&url)));
    }
    let ways = ways(provider);
    let needed = provider
        .settings
        .iter()
        .filter(|it| it.1.fallback.is_none());
    let shown = needed
        .map(|it| &**it.0)
        .chain(ways.iter().take(1).flat_map(|it| it.split('+')));
    let block = schema::provider(provider).attributes;
    for setting in shown.filter_map(|name| block.iter().find(|it| it.name == name)) {
        if arguments.iter().all(|it| it.0 != setting.name) {
            arguments.push((
                setting.name.clone(),
                example.variable(&setting.name, setting.sensitive),
            ));
        }
    }
    let block = hcl::block(&format!("provider \"{name}\""), &arguments, &[]);
    let terraform = hcl::block("terraform", &[], &[required]);
    format!("{terraform}\n{}", example.finish(&block))
}

/// Those that the model lists, and then any other that it declares. With none, the built-in ones.
fn ways(provider: &Provider) -> Vec<String> {
    let mut ways = Vec::from_iter(
        provider
            .login
            .iter()
            .map(|_| "username+password".to_owned()),
    );
    ways.extend_from_slice(&provider.credentials);
    let mut keys = Vec::from_iter(&provider.api_keys);
    // A key in the query ends up in logs, and a cookie is a person's session.
    keys.sort_by_key(|it| {
        (
            it.1.place == KeyPlace::Cookie,
            it.1.place == KeyPlace::Query,
        )
    });
    let mut others = Vec::from_iter(keys.into_iter().map(|it| &**it.0));
    if let Some(oauth2) = &provider.oauth2 {
        others.push("client_id+client_secret");
        others.extend((oauth2.grant == Grant::Password).then_some("username+password"));
    }
    if provider.oauth2.is_some() || provider.credentials.is_empty() {
        others.push("token");
    }
    if provider.credentials.is_empty() {
        others.push("username+password");
    }
    for other in others {
        if !ways.iter().any(|way| {
            other
                .split('+')
                .all(|it| way.split('+').any(|own| own == it))
        }) {
            ways.push(other.to_owned());
        }
    }
    let block = schema::provider(provider).attributes;
    ways.retain(|way| {
        way.split('+')
            .all(|name| block.iter().any(|it| it.name == name))
    });
    ways.dedup();
    ways
}

#[derive(Template)]
#[template(path = "docs/credentials.md.askama", escape = "none")]
struct Credentials {
    lines: Vec<String>,
}

pub fn credentials(provider: &Provider) -> Result<String> {
    let line = |way: &String| {
        let settings = Vec::from_iter(way.split('+'));
        let variables = settings
            .iter()
            .map(|it| provider.variables(it).swap_remove(0));
        let [settings_text, variables] = [
            settings.join("` and `"),
            Vec::from_iter(variables).join("` and `"),
        ];
        format!(
            "`{settings_text}`, or `{variables}` in the environment: {}.",
            usage(provider, &settings)
        )
    };
    let lines = Vec::from_iter(ways(provider).iter().map(line));
    match lines.is_empty() {
        true => Ok(String::new()),
        false => Ok(Credentials { lines }.render()?),
    }
}

/// What the provider does with the settings of one way to sign in.
fn usage(provider: &Provider, settings: &[&str]) -> String {
    let grant = provider.oauth2.as_ref().map(|it| it.grant);
    let one = |setting: &&str| match (provider.api_keys.get(*setting), *setting) {
        (Some(key), _) => {
            let place = match key.place {
                KeyPlace::Query => "query parameter",
                KeyPlace::Cookie => "cookie",
                KeyPlace::Header => "header",
            };
            Some(format!("sent in the {place} {}", code(&key.name)))
        }
        (_, "token") => Some("sent as a bearer token".into()),
        (_, "username") if provider.login.is_some() => Some("used to open a session".into()),
        (_, "username") if grant != Some(Grant::Password) => {
            Some("sent as basic authentication".into())
        }
        (_, "username" | "client_id") => Some("used to fetch an OAuth2 access token".into()),
        _ => None,
    };
    Vec::from_iter(settings.iter().filter_map(one)).join(", and ")
}
