//! Takes one object through the framework and the engine as a client would, on a paused clock.

use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value as Json, json};
use tokio::runtime::{Builder, Runtime};
use tokio::sync::watch;

use super::script::Script;
use crate::lifecycle::{Change, Described};
use crate::rest::http::Connection;
use crate::rest::resource::RestResource;
use crate::rest::settings::Settings;
use crate::rest::{Client, model, resolved};
use crate::{
    Capabilities, Context, Diagnostic, Instance, Plan, PlanRequest, Resource, SchemaKind, Value,
};

pub struct Scenario {
    resource: Described<dyn Resource<Client>>,
    provider: model::Provider,
    settings: Json,
    script: Script,
    runtime: Runtime,
    stored: Instance,
}

/// What one command reported. A command that the script does not match panics.
pub struct Outcome {
    pub diagnostics: Vec<Diagnostic>,
    /// By the paused clock.
    pub took: Duration,
}

impl Outcome {
    /// Asserts that there was no error and no warning.
    #[track_caller]
    pub fn succeeds(self) -> Self {
        assert_eq!(self.diagnostics, []);
        self
    }

    /// Asserts that there was one error or warning, with this summary.
    #[track_caller]
    pub fn reports(mut self, summary: &str) -> Diagnostic {
        let summaries = Vec::from_iter(self.diagnostics.iter().map(|it| it.summary.as_str()));
        assert_eq!(summaries, [summary]);
        self.diagnostics.remove(0)
    }
}

impl Scenario {
    pub fn new(resource: model::Resource) -> Self {
        Self::resolved(resolved::Resource::new("t_widget", resource))
    }

    pub fn resolved(resource: resolved::Resource) -> Self {
        let handler: Box<dyn Resource<Client>> = Box::new(RestResource {
            resource,
            hooks: None,
            on_mock: false,
        });
        let schemas = (handler.schema(), handler.identity());
        let runtime = Builder::new_current_thread()
            .enable_time()
            .start_paused(true)
            .build()
            .unwrap();
        Self {
            resource: Described::new("t_widget", SchemaKind::Resource, handler, schemas),
            provider: model::Provider::new("t").endpoint("http://api.invalid"),
            settings: json!({}),
            script: runtime.block_on(async { Script::new() }),
            runtime,
            stored: Instance::default(),
        }
    }

    /// Changes the provider's model, and gives its block these `settings`.
    pub fn provider(
        mut self,
        change: fn(model::Provider) -> model::Provider,
        settings: Json,
    ) -> Self {
        (self.provider, self.settings) = (change(self.provider), settings);
        self
    }

    /// Starts with an object that was created from `config`, and that the server showed as that.
    #[track_caller]
    pub fn created(mut self, config: Json, shown: Json) -> Self {
        let script =
            format!("POST /widgets {config} -> 201 {shown}\nGET /widgets/1 -> 200 {shown}");
        self.apply(config, &script).succeeds();
        self
    }

    /// Plans `config` with no refresh, and applies that. A replacement deletes first.
    #[track_caller]
    pub fn apply(&mut self, config: Json, script: &str) -> Outcome {
        let config = Value::from_state_json(&config, &self.resource.ty).unwrap();
        self.run(script, async |it, context, stored| {
            let mut plan = it.plan(context, &config, stored).await?;
            if !plan.replace.is_empty() {
                it.change(context, &Value::Null, Plan::default(), stored)
                    .await;
                plan = it.plan(context, &config, stored).await?;
            }
            if plan.state != stored.state && !context.has_errors() {
                it.change(context, &config, plan, stored).await;
            }
            Ok(())
        })
    }

    #[track_caller]
    pub fn destroy(&mut self, script: &str) -> Outcome {
        self.apply(Json::Null, script)
    }

    #[track_caller]
    pub fn refresh(&mut self, script: &str) -> Outcome {
        self.run(script, async |it, context, stored| {
            *stored = it.resource.read(context, stored.clone()).await?;
            Ok(())
        })
    }

    /// The attributes in state that are not null; null if there is no object.
    pub fn state(&self) -> Json {
        let mut state = self.stored.state.to_json();
        if let Some(attributes) = state.as_object_mut() {
            attributes.retain(|_, value| !value.is_null());
        }
        state
    }

    /// Runs one command, in a provider that is configured anew as each of a client's is.
    #[track_caller]
    fn run(
        &mut self,
        script: &str,
        command: impl AsyncFnOnce(&Self, &Context<Client>, &mut Instance) -> crate::Result<()>,
    ) -> Outcome {
        self.script.push(script);
        let mut stored = self.stored.clone();
        let outcome = self.runtime.block_on(async {
            let (context, started) = (self.context(), self.script.started.elapsed());
            let failure = command(self, &context, &mut stored).await.err();
            Outcome {
                diagnostics: context.diagnostics().into_iter().chain(failure).collect(),
                took: self.script.started.elapsed() - started,
            }
        });
        self.script.assert_played();
        self.stored = stored;
        outcome
    }

    fn context(&self) -> Context<Client> {
        let settings = Settings::read(&self.provider, &Value::from_json(&self.settings).unwrap());
        let connection = Connection::new(&self.provider, &settings, Box::new(self.script.clone()));
        let client = Arc::new(Client::new(settings, Some(connection.unwrap())));
        let capabilities = Capabilities {
            write_only: true,
            ..Capabilities::default()
        };
        Context::for_call(Some(client), capabilities, watch::Sender::new(false))
    }

    async fn plan(
        &self,
        context: &Context<Client>,
        config: &Value,
        stored: &Instance,
    ) -> crate::Result<Plan> {
        let request = PlanRequest {
            config: config.clone(),
            prior: stored.clone(),
            proposed: config.clone(),
        };
        self.resource.plan(context, request).await
    }

    async fn change(
        &self,
        context: &Context<Client>,
        config: &Value,
        plan: Plan,
        stored: &mut Instance,
    ) {
        let change = Change {
            config: config.clone(),
            prior: stored.state.clone(),
            planned: Instance {
                state: plan.state,
                private: stored.private.clone(),
                identity: plan.identity,
            },
        };
        let result = self.resource.apply(context, change).await;
        // With an error, no state means "as it was".
        if !(result.state.is_null() && context.has_errors()) {
            *stored = result;
        }
    }
}
