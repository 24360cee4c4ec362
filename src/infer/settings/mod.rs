//! The provider block: its name, endpoint, server variables, tenant defaults and credentials.

mod credentials;
mod names;
mod server;
mod tenants;
mod urls;

use tfgen_runtime::rest::model::Provider;

pub use credentials::Credentials;
use server::Servers;
pub use server::overlap;
pub use tenants::tenants;

use super::route::is_noise;
use super::vocabulary::BOILERPLATE;
use crate::spec::Api;
use crate::words::{Prose, abridge, among};

/// The provider block, and how a call refers to its servers.
pub struct Block {
    pub provider: Provider,
    pub servers: Servers,
}

/// The first description gives the endpoint, and all give credentials and further servers.
pub fn block(name: &str, apis: &[&Api], reasons: &mut Vec<String>) -> Block {
    let mut provider = Provider::new(name);
    let mut servers = Servers::default();
    if let Some(first) = apis.first() {
        provider.description = abridge(introduction(first), 400);
        servers = Servers::new(&mut provider, first);
    }
    reasons.extend(credentials::add_all(&mut provider, apis));
    for api in apis {
        servers.add_others(&mut provider, api);
    }
    if let Some(oauth2) = &mut provider.oauth2 {
        oauth2.token_url = servers.token_url(&oauth2.token_url);
    }
    Block { provider, servers }
}

/// A provider's name has lower-case letters and digits only, since `_` would end it inside a type's
/// name.
pub fn name_from(title: &str) -> String {
    let prose = Prose::new(&title.replace('_', " "));
    let name = prose.words().find(|word| {
        !among(word, BOILERPLATE) && !is_noise(word) && word.starts_with(char::is_alphabetic)
    });
    name.unwrap_or("api").chars().take(40).collect()
}

/// A description's first paragraph, or its title where that is missing or a heading.
fn introduction(api: &Api) -> &str {
    match api.description.trim().split("\n\n").next() {
        Some(text) if !text.is_empty() && !text.starts_with('#') => text,
        _ => &api.title,
    }
}
