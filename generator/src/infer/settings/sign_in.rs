//! The ways to sign in that a description has, with the one that suits a machine first.

use indexmap::IndexMap;
use tfgen_runtime::rest::model::{self, Provider};

use super::credentials::Credentials;
use crate::spec::{Api, Grant, Location, SecurityKind, SecurityScheme};
use crate::words::Prose;

/// The best comes first.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Merit {
    #[default]
    Key,
    Client,
    Password,
    /// A token that takes a browser to get, or a key that ends up in logs.
    Poor,
    Session,
    Deprecated,
}

/// In the form of [`Provider::credentials`].
pub(super) fn ways(provider: &Provider, apis: &[&Api]) -> Vec<String> {
    let mut ways: IndexMap<String, (Merit, usize)> = IndexMap::new();
    for api in apis {
        let settings = Credentials::of(provider, api).by_scheme;
        let way = |name: &String| {
            Some(way(
                provider,
                api.security_schemes.get(name)?,
                settings.get(name)?,
            ))
        };
        let used = api.operations.iter().flat_map(|it| &it.security);
        let used = used.map(|it| (Vec::from_iter(it.keys()), 1));
        let named = Vec::from_iter(
            api.operations
                .iter()
                .flat_map(|it| &it.security)
                .flat_map(|it| it.keys()),
        );
        let unused = api.security_schemes.keys().filter(|it| !named.contains(it));
        for (schemes, count) in used.chain(unused.map(|it| (vec![it], 0))) {
            let Some(mut parts) = Option::<Vec<_>>::from_iter(schemes.into_iter().map(way)) else {
                continue;
            };
            parts.sort();
            parts.dedup_by_key(|it| it.0);
            if let Some(merit) = parts.iter().map(|it| it.1).max() {
                let settings = Vec::from_iter(parts.iter().map(|it| it.0)).join("+");
                let known = ways.entry(settings).or_insert((merit, 0));
                *known = (known.0.min(merit), known.1 + count);
            }
        }
    }
    let most = ways.values().map(|it| it.1).max().unwrap_or(0);
    ways.sort_by_cached_key(|name, &(merit, count)| {
        (
            merit >= Merit::Poor,
            count * 2 < most,
            merit,
            most - count,
            name.clone(),
        )
    });
    ways.into_keys().collect()
}

/// The settings for a scheme that `setting` serves.
fn way<'a>(provider: &Provider, scheme: &SecurityScheme, setting: &'a str) -> (&'a str, Merit) {
    let has = |grant| matches!(&scheme.kind, SecurityKind::OAuth2(all) if all.iter().any(|it| it.grant == grant));
    let grant = provider.oauth2.as_ref().map(|it| it.grant);
    let (settings, merit) = match &scheme.kind {
        SecurityKind::Basic => ("username+password", Merit::Password),
        _ if has(Grant::ClientCredentials) && grant.is_some() => {
            ("client_id+client_secret", Merit::Client)
        }
        _ if has(Grant::Password) && grant == Some(model::Grant::Password) => {
            ("username+password", Merit::Password)
        }
        SecurityKind::OAuth2(_) => (setting, Merit::Poor),
        SecurityKind::ApiKey { location, .. } if *location == Location::Query => {
            (setting, Merit::Poor)
        }
        SecurityKind::ApiKey { location, .. } if *location == Location::Cookie => {
            (setting, Merit::Session)
        }
        _ => (setting, Merit::Key),
    };
    match Prose::new(&scheme.description).has("deprecated") {
        true => (settings, Merit::Deprecated),
        false => (settings, merit),
    }
}
