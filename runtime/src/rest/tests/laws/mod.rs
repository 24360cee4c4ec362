//! Three laws, over random APIs, with faults at any request and strangers' objects on the server:
//!
//! 1. No live object of ours leaves state, and none is made without reaching it or an error's
//!    saying that it may exist.
//! 2. No stranger's object is changed, deleted or taken into state.
//! 3. No plan destroys anything while the configuration is unchanged and the object exists.
//!
//! Between the faults everything has to work, so that failing always would not do.
//! `TFGEN_SEEDS=60..5000` tries more.

mod calls;
mod server;
mod style;
mod values;

use std::ops::Range;
use std::time::Duration;

use fastrand::Rng;
use serde_json::{Value as Json, json};
use tokio::sync::watch;

use super::client::{self, Block};
use crate::Diagnostic;
use crate::rest::{code, model, resolved};
use server::{FAULTS, Fault, Object, Server, World};
use style::{Create, Style};

const COMMANDS: usize = 14;
/// Ours, by block. Strangers use the same.
const NAMES: [[&str; 2]; 3] = [["ash", "elm"], ["fir", "oak"], ["yew", "bay"]];

fn seeds() -> Range<u64> {
    let range = std::env::var("TFGEN_SEEDS").unwrap_or("0..60".into());
    let (first, end) = range.split_once("..").unwrap();
    first.parse().unwrap()..end.parse().unwrap()
}

#[test]
fn objects_obey_the_laws_under_faults() {
    for seed in seeds() {
        // The engine's own jitter.
        fastrand::seed(seed);
        client::paused_runtime().block_on(async {
            let mut trial = Trial::new(seed);
            for _ in 0..COMMANDS {
                trial.let_others_act().await;
                trial.configure();
                trial.break_the_network();
                trial.run().await;
            }
            trial.destroy().await;
        });
    }
}

/// One resource block, and the object that it has been seen to hold.
struct Subject {
    block: Block,
    config: Json,
    /// The create-only arguments have changed since its object was made.
    may_replace: bool,
    serial: Option<usize>,
}

impl Subject {
    /// Holds its state to the laws, and notes which object it has made.
    fn check(&mut self, world: &World, before: &[Object], story: &str) {
        let private: Json = serde_json::from_slice(&self.block.stored.private).unwrap_or_default();
        let (key, state) = (world.style.key(), self.block.state());
        let places = [
            &private["address"][key],
            &state[key],
            &private["other_address"][key],
        ];
        let held = |it: &&Object| places.contains(&&it.fields[key]);
        let live = world
            .objects
            .iter()
            .find(|it| Some(it.serial) == self.serial);
        assert!(
            live.is_none_or(|it| held(&it)),
            "a live object left state: {story}"
        );

        let existed = before.iter().any(|it| Some(it.serial) == self.serial);
        let is_needless = self.block.was_replaced && existed && !self.may_replace;
        assert!(!is_needless, "an object was needlessly replaced: {story}");

        let is_new = |it: &&Object| !before.iter().any(|old| old.serial == it.serial);
        let made = world
            .objects
            .iter()
            .filter(is_new)
            .find(held)
            .filter(|it| it.fields["hosts"] == state["hosts"]);
        if let Some(made) = made {
            (self.serial, self.may_replace) = (Some(made.serial), false);
        }
        let theirs = world.objects.iter().filter(|it| !it.is_ours);
        let is_taken = theirs
            .filter(held)
            .any(|it| private["fingerprint"]["fields"]["/uuid"] == it.fields["uuid"]);
        assert!(!is_taken, "a stranger's object is in state: {story}");
    }
}

struct Trial {
    seed: u64,
    random: Rng,
    server: Server,
    subjects: [Subject; 3],
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut random = Rng::with_seed(seed);
        let style = Style::random(&mut random);
        let block = Block::new(resolved::Resource::new("t_widget", style.model()));
        Self {
            seed,
            server: Server::new(style, random.fork()),
            random,
            subjects: [(); 3].map(|()| Subject {
                block: block.clone(),
                config: Json::Null,
                may_replace: false,
                serial: None,
            }),
        }
    }

    /// Strangers make objects under our names, and ours drift or are deleted.
    async fn let_others_act(&mut self) {
        tokio::time::sleep(Duration::from_secs(60)).await;
        let (mut world, random) = (self.server.world(), &mut self.random);
        let ours = Vec::from_iter((0..world.objects.len()).filter(|at| world.objects[*at].is_ours));
        match (random.u8(..8), random.choice(ours)) {
            (0, Some(at)) => _ = world.objects.remove(at),
            (1, Some(at)) => world.objects[at].fields["nodes"] = json!(["n2", "n1", "added"]),
            (2, Some(at)) => world.objects[at].fields["source"] = Json::Null,
            (3, Some(at)) => world.objects[at].fields["nodes"] = json!(["n2", "n1"]),
            _ => {}
        }
        let name = match random.u8(..3) {
            0 => random.choice(NAMES.as_flattened()).unwrap().to_string(),
            1 => random.choice(NAMES.as_flattened()).unwrap().to_uppercase(),
            _ => format!("other{}", random.u32(..)),
        };
        if random.bool() && world.position("name", &json!(name)).is_none() {
            let fields =
                json!({"name": name, "hosts": ["theirs"], "nodes": ["n1", "n2"], "source": "s0"});
            world.insert(fields, false);
        }
    }

    fn configure(&mut self) {
        let style = self.server.world().style;
        for (index, subject) in self.subjects.iter_mut().enumerate() {
            // Where names may repeat, the blocks are twins that differ only in a list.
            let is_twin = matches!(style.create, Create::Post | Create::Silent);
            let name = self
                .random
                .choice(NAMES[if is_twin { 0 } else { index }])
                .unwrap();
            let hosts = json!([format!("h{index}"), format!("v{}", self.random.u8(..3))]);
            let config = &mut subject.config;
            match self.random.u8(..12) {
                _ if config.is_null() => {
                    *config = json!({"name": name, "hosts": hosts, "nodes": ["n1", "n2"], "source": "s0"});
                    subject.may_replace = true;
                }
                0 => *config = Json::Null,
                1 | 2 => config["hosts"] = hosts,
                3 | 4 => {
                    subject.may_replace |= style.create == Create::Put && config["name"] != name;
                    config["name"] = name.into();
                }
                5 => {
                    config["source"] = format!("s{}", self.random.u32(..)).into();
                    subject.may_replace = true;
                }
                _ => {}
            }
        }
    }

    fn break_the_network(&mut self) {
        let mut world = self.server.world();
        let fault = self.random.choice(FAULTS).unwrap();
        // With nobody else to ask, a 404 in JSON from everywhere is what a deleted object gives.
        let can_be_told = world.style.has_list || fault != Fault::NotFound;
        let is_outage = self.random.u8(..4) == 0 && can_be_told;
        world.outage = is_outage.then(|| (self.random.usize(..12), fault));
        world.rarity = self.random.choice([0, 3, 12]).unwrap();
    }

    /// Refreshes, plans and applies the three blocks at once, and holds the outcome to the laws.
    async fn run(&mut self) -> Vec<Diagnostic> {
        let before = self.server.world().objects.clone();
        let provider = model::Provider::new("t").endpoint("http://api.invalid");
        let client = client::configure(&provider, &json!({}), self.server.clone());
        let refreshes = self.random.u8(..5) > 0;
        let apply = async |subject: &mut Subject| {
            let (context, block) = (
                client::context(&client, watch::Sender::new(false)),
                &mut subject.block,
            );
            block.was_replaced = false;
            let outcome = async {
                if refreshes {
                    block.refresh(&context).await?;
                }
                block.apply(&context, &subject.config).await
            };
            let failure = outcome.await.err();
            Vec::from_iter(context.diagnostics().into_iter().chain(failure))
        };
        let [a, b, c] = &mut self.subjects;
        let said = <[_; 3]>::from(tokio::join!(apply(a), apply(b), apply(c))).concat();
        let summaries = Vec::from_iter(said.iter().map(|it| &it.summary));
        let states = Json::from_iter(self.subjects.iter().map(|it| it.block.state()));
        self.server
            .world()
            .log
            .push(format!("== {summaries:?}\n{states}"));
        self.check(&before, &said);
        said
    }

    fn check(&mut self, before: &[Object], said: &[Diagnostic]) {
        let mut world = self.server.world();
        let story = format!("seed {}, {}", self.seed, world.story());
        for theirs in before.iter().filter(|it| !it.is_ours) {
            assert!(
                world.objects.contains(theirs),
                "a stranger's object was touched: {story}"
            );
        }
        for subject in &mut self.subjects {
            subject.check(&world, before, &story);
        }
        let is_held = |it: &Object| {
            self.subjects
                .iter()
                .any(|subject| subject.serial == Some(it.serial))
        };
        let admitted = said
            .iter()
            .filter(|it| it.code == Some(code::MAY_EXIST))
            .count();
        let orphans = world
            .objects
            .iter()
            .filter(|it| it.is_ours && !is_held(it))
            .count();
        assert!(
            orphans <= admitted,
            "an object was made and lost in silence: {story}"
        );
        // As the error has told the user to.
        world.objects.retain(|it| !it.is_ours || is_held(it));
    }

    /// With the network mended, a destroy leaves nothing of ours, and nothing in state.
    async fn destroy(&mut self) {
        self.server.world().outage = None;
        self.server.world().rarity = 0;
        for subject in &mut self.subjects {
            subject.config = Json::Null;
        }
        let said = self.run().await;
        let world = self.server.world();
        let is_clean = !world.objects.iter().any(|it| it.is_ours)
            && self.subjects.iter().all(|it| it.block.state().is_null());
        assert!(is_clean, "seed {}: {said:?}, {}", self.seed, world.story());
    }
}
