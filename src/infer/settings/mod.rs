//! The provider block: its name, endpoint, server variables, tenant defaults and credentials.

mod credentials;
mod names;
mod server;
mod tenants;

use tfgen_runtime::rest::model::Provider;

pub use server::{is_at_another_origin, main_server, server_from, split_url};
pub use tenants::tenants;

use super::route::is_noise;
use super::vocabulary::BOILERPLATE;
use crate::spec::Api;
use crate::words::{Prose, abridge, among};

/// The provider block. The first description gives its endpoint, and all give credentials.
pub fn provider(name: &str, apis: &[&Api], reasons: &mut Vec<String>) -> Provider {
    let mut provider = Provider::new(name);
    let Some(first) = apis.first() else {
        return provider;
    };
    provider.description = abridge(introduction(first), 400);
    if let Some(server) = main_server(first).filter(|server| !server.url.is_empty()) {
        server::set_endpoint(&mut provider, server);
    }
    reasons.extend(credentials::add_all(&mut provider, apis));
    provider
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
