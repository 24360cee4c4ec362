//! The provider under `--mock`, which reaches the mock whatever its block and environment say.

use serde::{Deserialize, Serialize};
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::{Client, RestProvider};
use tfgen_runtime::{Context, Provider, Registry, Result, Schema, Value, async_trait};

use super::hooks::Labelling;
use crate::mock::{Running, TOKEN_PATH};

/// Settings that take the place of the user's.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Redirect {
    forced: Vec<(String, String)>,
    /// The settings that get a made-up credential, where the provider block has no value.
    credentials: Vec<String>,
    /// The mock has no sessions, and takes any token.
    skips_login: bool,
    extra: Extra,
}

/// What the provider also does around its resources' steps.
#[derive(Clone, Copy, Default, Deserialize, Serialize)]
enum Extra {
    #[default]
    Nothing,
    RefuseRealObjects,
    LabelErrors,
}

impl Redirect {
    /// With the mock as its proxy, even a link in an answer cannot lead the provider elsewhere.
    pub fn to_mock(mock: &Running<'_>, model: &Model) -> Self {
        let keys = model.provider.api_keys.keys().cloned();
        let redirect = Self {
            forced: Vec::new(),
            credentials: keys.chain(["token".to_owned()]).collect(),
            skips_login: true,
            extra: Extra::RefuseRealObjects,
        };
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
        self.forced.push((setting.to_owned(), value.to_owned()));
        self
    }

    /// For a test, whose state holds nothing but what it made.
    #[must_use]
    pub fn labelling_errors(mut self) -> Self {
        self.extra = Extra::LabelErrors;
        self
    }

    /// The way to the API of a provider whose block is empty.
    pub async fn connect(&self, model: &Model) -> anyhow::Result<Client> {
        let mut bare = Model::default();
        bare.provider = model.provider.clone();
        let (provider, config) = (self.clone().provider(bare), Value::Map(Default::default()));
        let client = provider.configure(&Context::new(None), config).await;
        client.map_err(|it| anyhow::anyhow!("{}: {}", it.summary, it.detail))
    }

    pub fn provider(self, mut model: Model) -> Redirected {
        model.provider.login.take_if(|_| self.skips_login);
        let names: Vec<_> = model.resources.keys().cloned().collect();
        let inner = RestProvider::from_model(model, env!("CARGO_PKG_VERSION"));
        let inner = match self.extra {
            Extra::Nothing => inner,
            Extra::RefuseRealObjects => inner.on_mock(),
            Extra::LabelErrors => names.iter().fold(inner, |inner, name| {
                inner.hooks(name, Labelling(name.clone()))
            }),
        };
        Redirected {
            inner,
            redirect: self,
        }
    }
}

pub struct Redirected {
    inner: RestProvider,
    redirect: Redirect,
}

#[async_trait]
impl Provider for Redirected {
    type Client = Client;

    fn schema(&self) -> Schema {
        self.inner.schema()
    }

    fn register(&self, registry: &mut Registry<Client>) {
        self.inner.register(registry);
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        self.inner.validate(context, config)
    }

    async fn configure(&self, context: &Context<Client>, mut config: Value) -> Result<Client> {
        for name in &self.redirect.credentials {
            if config.get(name).is_null() {
                config.set(name, "mock-credential");
            }
        }
        for (name, value) in &self.redirect.forced {
            config.set(name, value.as_str());
        }
        self.inner.configure(context, config).await
    }
}
