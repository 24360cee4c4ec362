//! Where a provider that tfgen runs sends its requests, whatever its block and environment say.

use anyhow::{Result, anyhow};
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::{Client, RestProvider, redirect};
use tfgen_runtime::{Context, Provider, Value};

use crate::mock::{Running, TOKEN_PATH};

#[derive(Clone, Default)]
pub struct Redirect(pub(super) redirect::Redirect);

impl Redirect {
    /// With the mock as its proxy, even a link in an answer cannot lead the provider elsewhere.
    pub fn to_mock(mock: &Running<'_>, model: &Model) -> Self {
        let keys = model.provider.api_keys.keys().cloned();
        let redirect = Self(redirect::Redirect {
            credentials: keys.chain(["token".to_owned()]).collect(),
            skips_login: true,
            refuses_real_objects: true,
            ..Default::default()
        });
        let servers = model.provider.servers.keys();
        // An empty value is none, and a server that has none follows the endpoint.
        servers
            .fold(redirect, |redirect, name| redirect.force(name, ""))
            .force("endpoint", &mock.endpoint)
            .force("proxy", &mock.origin)
            .force("token_url", &format!("{}{TOKEN_PATH}", mock.origin))
    }

    /// Gives a setting this value, whatever the user gave it.
    #[must_use]
    pub fn force(mut self, setting: &str, value: &str) -> Self {
        self.0.forced.push((setting.to_owned(), value.to_owned()));
        self
    }

    /// For a test, whose state holds nothing but what it made.
    #[must_use]
    pub fn labelling_errors(mut self) -> Self {
        (self.0.labels_errors, self.0.refuses_real_objects) = (true, false);
        self
    }

    /// The way to the API of a provider whose block is empty.
    pub async fn connect(&self, model: &Model) -> Result<Client> {
        let provider = RestProvider::new(model.provider.clone(), env!("CARGO_PKG_VERSION"));
        let (provider, config) = (provider.redirected(self.0.clone()), Value::Map([].into()));
        let client = provider.configure(&Context::new(None), config).await;
        client.map_err(|it| anyhow!("{}: {}", it.summary, it.detail))
    }
}
