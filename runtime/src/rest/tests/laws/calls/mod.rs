//! Laws for a resource that takes several calls, with a failure between any two of them, in an
//! update or after a create:
//!
//! 1. Only the calls for changed arguments are made.
//! 2. The object stays in state, untainted, and no plan replaces it.
//! 3. A run that falls short says so, and state then shows what the server holds.
//! 4. The next plan shows exactly the rest.
//! 5. A run with no fault leaves nothing to do.

mod api;
mod server;

use fastrand::Rng;
use serde_json::{Value as Json, json};
use tokio::sync::watch;

use super::seeds;
use crate::Context;
use crate::rest::tests::client::{self, Block};
use crate::rest::{Client, model, resolved};
use api::Api;
use server::{FAULTS, Fault, Server};

const ROUNDS: usize = 8;

#[test]
fn several_calls_obey_the_laws_under_faults() {
    let mut struck = Vec::new();
    for seed in seeds() {
        client::paused_runtime().block_on(async {
            let mut trial = Trial::new(seed);
            for round in 0..ROUNDS {
                let fault = trial.round(round + 1 < ROUNDS).await;
                struck.extend(fault.map(|it| (round == 0, it)));
            }
        });
    }
    for is_create in [true, false].into_iter().filter(|_| seeds().count() > 50) {
        let missed = FAULTS
            .iter()
            .find(|it| !struck.contains(&(is_create, **it)));
        assert_eq!(missed, None, "in a create: {is_create}");
    }
}

struct Trial {
    seed: u64,
    random: Rng,
    api: Api,
    server: Server,
    block: Block,
    config: Json,
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let api = Api::random(&mut random);
        Self {
            seed,
            random,
            server: Server::new(api.clone()),
            block: Block::new(resolved::Resource::new("t_widget", api.model())),
            config: json!({}),
            api,
        }
    }

    /// Applies a configuration, which may be new, and returns the fault that struck.
    async fn round(&mut self, may_fail: bool) -> Option<Fault> {
        let is_create = self.block.state().is_null();
        if is_create || self.random.bool() {
            self.api.configure(&mut self.config, &mut self.random);
        }
        let fault = (self.random.usize(..4), self.random.choice(FAULTS).unwrap());
        self.server.world().fault = (may_fail && self.random.u8(..4) > 0).then_some(fault);
        let context = self.context();
        self.block.apply(&context, &self.config).await.unwrap();
        self.server.world().fault = None;
        let struck = self.server.world().struck.take();

        let story = self.story(&context);
        let is_kept = !self.block.is_tainted && !self.block.was_replaced;
        assert!(is_kept, "the object is doomed: {story}");
        assert_eq!(self.block.state()["id"], "1", "{story}");
        assert_eq!(self.server.world().needless, [""; 0], "{story}");
        let held = self.server.world().object.clone();
        let rest = self.differing(&self.config, &held);
        let is_quiet = context.diagnostics().is_empty();
        assert!(
            rest.is_empty() || !is_quiet,
            "it failed in silence: {story}"
        );
        assert!(struck.is_some() || is_quiet, "it failed unaided: {story}");
        // A create that does not taint has to return its plan, and a call in doubt takes a read.
        let is_in_doubt = matches!(struck, Some(Fault::LostAnswer | Fault::ThenOutage));
        if !is_create && !is_in_doubt {
            let wrong = self.differing(&self.block.state(), &held);
            assert_eq!(wrong, [""; 0], "state is wrong: {story}");
        }
        self.check_next_plan(&held, &rest).await;
        struck
    }

    async fn check_next_plan(&mut self, held: &Json, rest: &[&str]) {
        let context = self.context();
        self.block.refresh(&context).await.unwrap();
        let plan = self.block.plan(&context, &self.config).await.unwrap();
        let (state, story) = (self.block.state(), self.story(&context));
        let wrong = self.differing(&state, held);
        assert_eq!(wrong, [""; 0], "refreshed state is wrong: {story}");
        let planned = self.differing(&plan.state.to_json(), &state);
        assert_eq!(planned, rest, "the plan is wrong: {story}");
        assert_eq!(plan.replace, [], "{story}");
        assert_eq!(context.diagnostics(), [], "{story}");
    }

    /// The arguments for which two objects have other values. No call puts elements in order.
    fn differing(&self, a: &Json, b: &Json) -> Vec<&'static str> {
        let parts = |json: &Json| {
            let one = Vec::from_iter(Some(json.clone()).filter(|it| !it.is_null()));
            let mut parts = json.as_array().cloned().unwrap_or(one);
            parts.sort_by_key(Json::to_string);
            parts
        };
        let names = self.api.arguments.iter().copied();
        Vec::from_iter(names.filter(|name| parts(&a[name]) != parts(&b[name])))
    }

    fn context(&self) -> Context<Client> {
        let provider = model::Provider::new("t").endpoint("http://api.invalid");
        let client = client::configure(&provider, &json!({}), self.server.clone());
        client::context(&client, watch::Sender::new(false))
    }

    /// Logs a command's outcome, and returns what has happened lately.
    fn story(&self, context: &Context<Client>) -> String {
        let said = Vec::from_iter(context.diagnostics().into_iter().map(|it| it.summary));
        let (log, state) = (&mut self.server.world().log, self.block.state());
        log.push(format!("== {} gave {state} {said:?}", self.config));
        let lately = log[log.len().saturating_sub(40)..].join("\n");
        format!("seed {}, {:?}\n{lately}", self.seed, self.api)
    }
}
