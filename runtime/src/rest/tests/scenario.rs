//! One object, against a script, on a paused clock.

use std::time::Duration;

use serde_json::{Value as Json, json};
use tokio::runtime::Runtime;

use super::client::{self, Block};
use super::script::Script;
use crate::rest::session::{Pages, Session};
use crate::rest::{Client, model, resolved};
use crate::{Context, Diagnostic, Plan, Value};

pub struct Scenario {
    pub block: Block,
    provider: model::Provider,
    settings: Json,
    script: Script,
    runtime: Runtime,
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
        let runtime = client::paused_runtime();
        Self {
            block: Block::new(resolved::Resource::new("t_widget", resource)),
            provider: model::Provider::new("t").endpoint("http://api.invalid"),
            settings: json!({}),
            script: runtime.block_on(async { Script::new() }),
            runtime,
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

    /// Applies `config`, which takes these `calls` and no others. Reads show each object in turn: the
    /// first before any call, and then one after each. The last of them stays.
    #[track_caller]
    pub fn changes(&mut self, config: Json, calls: &[&str], shown: &[Json]) -> Outcome {
        let read = |at: usize| {
            let mut object = shown[at.min(shown.len() - 1)].clone();
            object["id"] = "1".into();
            format!("* GET /widgets/1 -> 200 {object}\n")
        };
        let mut script = read(0);
        for (at, call) in calls.iter().enumerate() {
            script += &format!("{call}\n");
            if call.contains(" -> 2") || at + 1 < calls.len() {
                script += &read(at + 1);
            }
        }
        self.apply(config, &script)
    }

    /// Asserts that the plan for `config` is empty and quiet, after a refresh that shows this.
    #[track_caller]
    pub fn settles(&mut self, config: Json, shown: Json) {
        self.sees(shown);
        self.apply(config, "").succeeds();
    }

    /// Plans `config`, and applies nothing.
    #[track_caller]
    pub fn plan(&mut self, config: &Json) -> (Plan, Outcome) {
        let mut plan = Plan::default();
        let outcome = self.run("", async |block, context| {
            plan = block.plan(context, config).await?;
            Ok(())
        });
        (plan, outcome)
    }

    /// Starts with an object that was imported, and that the server showed as this.
    #[track_caller]
    pub fn imported(mut self, shown: Json) -> Self {
        let private = br#"{"tfgen": 1, "origin": "importing"}"#;
        self.block.restore(&json!({"id": "1"}), private);
        self.sees(shown);
        self
    }

    /// Refreshes, with no warning, from a server that shows this. Returns the new state.
    #[track_caller]
    pub fn sees(&mut self, shown: Json) -> Json {
        self.refresh(&format!("GET /widgets/1 -> 200 {shown}"))
            .succeeds();
        self.state()
    }

    /// Plans `config` with no refresh, and applies that. A replacement deletes first.
    #[track_caller]
    pub fn apply(&mut self, config: Json, script: &str) -> Outcome {
        self.run(script, async |block, context| {
            block.apply(context, &config).await
        })
    }

    #[track_caller]
    pub fn destroy(&mut self, script: &str) -> Outcome {
        self.apply(Json::Null, script)
    }

    #[track_caller]
    pub fn refresh(&mut self, script: &str) -> Outcome {
        self.run(script, async |block, context| block.refresh(context).await)
    }

    /// Reads a whole list, as a data source does.
    #[track_caller]
    pub fn list(&mut self, call: &model::Call, script: &str) -> Result<Json, Diagnostic> {
        let (call, root) = (resolved::Call::new(call), resolved::Node::default());
        let mut elements = Vec::new();
        let mut outcome = self.run(script, async |_, context| {
            let session = Session::new(context, &root, Duration::from_secs(60))?;
            let request = session.request(&call, &Value::Null, Vec::new()).unwrap();
            let all = Pages::new(&session, &call, request).all_or_fail().await;
            elements = all.map_err(|failure| session.diagnose(failure))?;
            Ok(())
        });
        outcome.diagnostics.pop().map_or(Ok(elements.into()), Err)
    }

    pub fn state(&self) -> Json {
        self.block.state()
    }

    /// Runs one command.
    #[track_caller]
    pub fn run(
        &mut self,
        script: &str,
        command: impl AsyncFnOnce(&mut Block, &Context<Client>) -> crate::Result<()>,
    ) -> Outcome {
        self.script.push(script);
        let outcome = self.runtime.block_on(async {
            let client = client::configure(&self.provider, &self.settings, self.script.clone());
            let context = client::context(&client, self.script.stop.clone());
            let started = self.script.started.elapsed();
            let failure = command(&mut self.block, &context).await.err();
            Outcome {
                diagnostics: context.diagnostics().into_iter().chain(failure).collect(),
                took: self.script.started.elapsed() - started,
            }
        });
        self.script.assert_played();
        outcome
    }
}
