//! The provider under `--mock`, which reaches the mock whatever its block and environment say.

use serde::{Deserialize, Serialize};
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::{Client, Generated, Hooks, RestProvider};
use tfgen_runtime::{
    ApplyError, Context, CreateRequest, Diagnostic, ImportRequest, Instance, Plan, PlanRequest,
    Provider, Registry, Result, Schema, UpdateRequest, Value, async_trait,
};

use crate::mock::{Running, TOKEN_PATH};

/// The key that marks an object's private state as the mock's.
const MARK: &str = "mock";

/// Settings that take the place of the user's.
#[derive(Clone, Default, Deserialize, Serialize)]
pub struct Redirect {
    forced: Vec<(String, String)>,
    /// Each applies only where the provider block has no value.
    fallbacks: Vec<(String, String)>,
    is_mock: bool,
}

impl Redirect {
    /// With the mock as its proxy, even a link in an answer cannot lead the provider elsewhere.
    pub fn to_mock(mock: &Running<'_>, model: &Model) -> Self {
        let provider = &model.provider;
        let forced = [
            ("endpoint", mock.endpoint.clone()),
            ("proxy", mock.origin.clone()),
            ("token_url", format!("{}{TOKEN_PATH}", mock.origin)),
        ];
        let keys = provider
            .api_keys
            .keys()
            .map(String::as_str)
            .chain(["token"]);
        Self {
            forced: forced.map(|(name, it)| (name.to_owned(), it)).into(),
            fallbacks: keys.map(|name| (name.to_owned(), "mock".into())).collect(),
            is_mock: true,
        }
    }

    #[must_use]
    pub fn force(mut self, setting: &str, value: &str) -> Self {
        self.forced.push((setting.to_owned(), value.to_owned()));
        self
    }

    pub fn provider(self, model: Model) -> Redirected {
        let names: Vec<_> = model.resources.keys().cloned().collect();
        let mut inner = RestProvider::from_model(model, env!("CARGO_PKG_VERSION"));
        for name in names.iter().filter(|_| self.is_mock) {
            inner = inner.hooks(name, OnlyMocked);
        }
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
        for (name, value) in &self.redirect.fallbacks {
            if config.get(name).is_null() {
                config.set(name, value.as_str());
            }
        }
        for (name, value) in &self.redirect.forced {
            config.set(name, value.as_str());
        }
        self.inner.configure(context, config).await
    }
}

/// Keeps the mock away from the state of real objects. It holds none of them, so a refresh would
/// drop them all, and their ids would be lost.
struct OnlyMocked;

fn marked(mut instance: Instance) -> Instance {
    let stored = serde_json::from_slice(&instance.private);
    let mut private: serde_json::Map<_, _> = stored.unwrap_or_default();
    private.insert(MARK.to_owned(), true.into());
    instance.private = serde_json::Value::from(private).to_string().into_bytes();
    instance
}

fn require_mark(private: &[u8]) -> Result<()> {
    let private: serde_json::Value = serde_json::from_slice(private).unwrap_or_default();
    if private[MARK] == true {
        return Ok(());
    }
    Err(
        Diagnostic::error("This object was not made on the mock").detail(
            "The mock does not hold it, so going on would drop it from state. Use `--mock` in a \
         folder or workspace of its own.",
        ),
    )
}

fn mark_any(outcome: Result<Instance, ApplyError>) -> Result<Instance, ApplyError> {
    outcome.map(marked).map_err(|mut error| {
        error.partial = error.partial.map(|it| marked(*it).into());
        error
    })
}

#[async_trait]
impl Hooks for OnlyMocked {
    async fn plan(&self, _: &Context<Client>, request: &PlanRequest, _: &mut Plan) -> Result<()> {
        match request.prior.state.is_null() {
            true => Ok(()),
            false => require_mark(&request.prior.private),
        }
    }

    async fn create(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        mark_any(generated.create(context, request).await)
    }

    async fn read(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        require_mark(&current.private)?;
        Ok(generated.read(context, current).await?.map(marked))
    }

    async fn update(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        mark_any(generated.update(context, request).await)
    }

    async fn import(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: ImportRequest,
    ) -> Result<Instance> {
        generated.import(context, request).await.map(marked)
    }
}
