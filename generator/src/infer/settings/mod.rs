//! The provider block: its name, endpoint, server variables, tenant defaults and credentials.

mod credentials;
mod names;
mod server;
mod sign_in;
mod tenants;
mod urls;

use tfgen_runtime::rest::model::Provider;

pub use credentials::Credentials;
use server::Servers;
pub use server::overlap;
pub use tenants::tenants;

use super::route::is_noise;
use super::vocabulary::{ABOUT_THE_DESCRIPTION, BOILERPLATE};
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
        provider.description = introduction(first);
        servers = Servers::new(&mut provider, first);
    }
    reasons.extend(credentials::add_all(&mut provider, apis));
    provider.credentials = sign_in::ways(&provider, apis);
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

/// What the provider is for, and the description's first paragraph if that is about the API.
fn introduction(api: &Api) -> String {
    let title = abridge(&api.title, 100);
    let lead = match Prose::new(&title).has("api") {
        _ if title.is_empty() => String::new(),
        true => format!("Manages objects through the {title}."),
        false => format!("Manages objects through the API of {title}."),
    };
    let own = api
        .description
        .trim()
        .split("\n\n")
        .next()
        .unwrap_or_default();
    let is_apt = !own.starts_with('#') && !Prose::new(own).has(ABOUT_THE_DESCRIPTION);
    let own = if is_apt {
        abridge(own, 400)
    } else {
        String::new()
    };
    format!("{lead}\n\n{own}").trim().into()
}
