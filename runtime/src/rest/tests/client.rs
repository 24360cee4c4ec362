//! Takes objects through the framework and the engine as a client would.

use std::sync::Arc;

use serde_json::Value as Json;
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

use crate::lifecycle::{Change, Described};
use crate::rest::http::{Connection, Transport};
use crate::rest::resource::RestResource;
use crate::rest::settings::Settings;
use crate::rest::{Client, model, resolved};
use crate::value::normalize;
use crate::{
    Capabilities, Context, Instance, Plan, PlanRequest, Resource, Result, SchemaKind, Value,
};

/// A runtime whose clock moves only when everything waits.
pub fn paused_runtime() -> Runtime {
    let mut builder = Builder::new_current_thread();
    builder.enable_time().start_paused(true).build().unwrap()
}

/// A provider, configured anew as it is for each of a client's commands.
pub fn configure(
    provider: &model::Provider,
    settings: &Json,
    transport: impl Transport + 'static,
) -> Arc<Client> {
    let settings = Settings::read(provider, &Value::from_json(settings).unwrap());
    let connection = Connection::new(provider, &settings, Box::new(transport));
    Arc::new(Client::new(settings, Some(connection.unwrap())))
}

pub fn context(client: &Arc<Client>, stop: watch::Sender<bool>) -> Context<Client> {
    let capabilities = Capabilities {
        write_only: true,
        ..Capabilities::default()
    };
    Context::for_call(Some(client.clone()), capabilities, stop)
}

/// One resource block, and what state has for it.
#[derive(Clone)]
pub struct Block {
    resource: Arc<Described<dyn Resource<Client>>>,
    pub stored: Instance,
    pub is_tainted: bool,
    /// The latest plan was to destroy the object and make another.
    pub was_replaced: bool,
    /// The latest plan was not empty.
    pub was_changed: bool,
}

impl Block {
    pub fn new(resource: resolved::Resource) -> Self {
        let name = resource.name.clone();
        let handler: Box<dyn Resource<Client>> =
            Box::new(RestResource::new(move || resource.clone()));
        let schemas = (handler.schema(), handler.identity());
        Self {
            resource: Arc::new(Described::new(
                &name,
                SchemaKind::Resource,
                handler,
                schemas,
            )),
            stored: Instance::default(),
            is_tainted: false,
            was_replaced: false,
            was_changed: false,
        }
    }

    /// Puts an object into state, as an earlier run left it.
    pub fn restore(&mut self, state: &Json, private: &[u8]) {
        let state = Value::from_state_json(state, self.resource.ty()).unwrap();
        self.stored = Instance::new(state).with_private(private.to_vec());
    }

    pub async fn refresh(&mut self, context: &Context<Client>) -> Result<()> {
        if !self.stored.state.is_null() {
            let read = self.resource.read(context, self.stored.clone()).await?;
            self.store(read);
        }
        Ok(())
    }

    /// Plans `config` with no refresh, and applies that. A replacement deletes first.
    pub async fn apply(&mut self, context: &Context<Client>, config: &Json) -> Result<()> {
        let mut plan = self.plan(context, config).await?;
        self.was_replaced = !plan.replace.is_empty() || (self.is_tainted && !config.is_null());
        if self.was_replaced {
            self.change(context, &Json::Null, Plan::default()).await;
            plan = self.plan(context, config).await?;
        }
        self.was_changed = plan.state != self.stored.state;
        if self.was_changed && !context.has_errors() {
            self.change(context, config, plan).await;
        }
        Ok(())
    }

    /// The attributes in state that are not null; null if there is no object.
    pub fn state(&self) -> Json {
        let mut state = self.stored.state.to_json();
        if let Some(attributes) = state.as_object_mut() {
            attributes.retain(|_, value| !value.is_null());
        }
        state
    }

    pub fn validate(&self, context: &Context<Client>, config: &Json) -> Result<()> {
        let config = &self.typed(config);
        (self.resource).validate(context, config.clone(), |it, config| {
            it.validate(context, config)
        })
    }

    pub async fn plan(&self, context: &Context<Client>, config: &Json) -> Result<Plan> {
        let config = self.typed(config);
        let request = PlanRequest {
            config: config.clone(),
            prior: self.stored.clone(),
            proposed: config,
        };
        self.resource.plan(context, request).await
    }

    fn typed(&self, json: &Json) -> Value {
        Value::from_state_json(json, self.resource.ty()).unwrap()
    }

    /// Applies `plan`, which a run with no error has to keep to.
    pub async fn change(&mut self, context: &Context<Client>, config: &Json, plan: Plan) {
        let is_create = self.stored.state.is_null();
        let change = Change {
            config: self.typed(config),
            prior: self.stored.state.clone(),
            planned: Instance {
                state: plan.state.clone(),
                private: if self.is_tainted {
                    Vec::new()
                } else {
                    self.stored.private.clone()
                },
                identity: plan.identity,
            },
        };
        let result = self.resource.apply(context, change).await;
        for (name, planned) in plan.state.as_map().into_iter().flatten() {
            if planned.is_known() && !context.has_errors() {
                assert_eq!(
                    result.state.get(name),
                    planned,
                    "`{name}` is not as planned"
                );
            }
        }
        // With an error, no state means "as it was".
        if !(result.state.is_null() && context.has_errors()) {
            self.is_tainted = is_create && context.has_errors();
            self.store(result);
        }
    }

    /// A client composes the accents in what it stores.
    fn store(&mut self, mut instance: Instance) {
        for (name, value) in instance.state.as_map().cloned().unwrap_or_default() {
            if let Some(text) = value.as_str() {
                instance.state.set(name, normalize(text));
            }
        }
        self.is_tainted &= !instance.state.is_null();
        self.stored = instance;
    }
}
