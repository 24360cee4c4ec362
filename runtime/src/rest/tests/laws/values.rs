//! Two laws about values, on servers that merge, replace, reset and overrule at random:
//!
//! 1. A field that the configuration never named has the same value on the server after any apply.
//! 2. An empty plan means that the server holds every configured flag, number, choice and element.
//!
//! A server that overrules nothing must settle at once, so that planning always would not do.

use std::sync::{Arc, Mutex};
use std::time::SystemTime;

use async_trait::async_trait;
use fastrand::Rng;
use serde_json::{Value as Json, json};
use tokio::sync::watch;

use super::seeds;
use crate::rest::http::{Failure, Received, Transport};
use crate::rest::model::{self, Call, Encoding};
use crate::rest::resolved;
use crate::rest::sync::lock;
use crate::rest::tests::client::{self, Block};
use crate::rest::tests::script::START;
use crate::rest::tests::widget;

const ROUNDS: usize = 8;
/// Each field that may be configured, by pointer, and the values that it may have. A strict server
/// overrules the last.
const ARGUMENTS: [(&str, &str); 8] = [
    ("/name", r#"["Ash", "Elm", "Fir"]"#),
    ("/on", "[true, false]"),
    ("/size", "[0, 7, 99]"),
    ("/tier", r#"["free", "paid", "gold"]"#),
    ("/hosts", r#"[[], ["a"], ["B", "a"], ["a", "banned"]]"#),
    ("/limits/cpu", "[1, 2, 99]"),
    ("/limits/disk", r#"["big", "small"]"#),
    ("/token", r#"["k7Qm2xVb9Lr4", "t8WnZp3cH6yD"]"#),
];
/// The same for fields that the description lacks.
const UNDESCRIBED: [(&str, &str); 2] = [
    ("/networks", r#"[["office"], ["vpn", "lab"]]"#),
    ("/limits/burst", "[5, 6]"),
];

/// What an update does with the fields that it is not sent.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Update {
    Put,
    MergePatch,
    /// A PATCH that merges at every depth, at the top only, or not at all.
    Deep,
    Shallow,
    Resetting,
}

const UPDATES: [Update; 5] = [
    Update::Put,
    Update::MergePatch,
    Update::Deep,
    Update::Shallow,
    Update::Resetting,
];

struct World {
    update: Update,
    is_strict: bool,
    object: Json,
    log: Vec<String>,
}

#[derive(Clone)]
struct Server(Arc<Mutex<World>>);

#[async_trait]
impl Transport for Server {
    async fn send(&self, request: reqwest::Request) -> Result<Received, Failure> {
        let mut world = lock(&self.0);
        if let Some(bytes) = request.body().and_then(reqwest::Body::as_bytes) {
            let body = serde_json::from_slice(bytes).unwrap();
            world.log.push(format!("{} {body}", request.method()));
            world.write(body);
        }
        Ok(Received {
            status: 200,
            headers: reqwest::header::HeaderMap::new(),
            body: world.object.to_string().into(),
        })
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + START
    }
}

impl World {
    fn write(&mut self, body: Json) {
        let depth = match self.update {
            Update::Put | Update::Resetting => 0,
            Update::Shallow => 1,
            Update::Deep | Update::MergePatch => 2,
        };
        merge(&mut self.object, body, depth);
        let mut object =
            json!({"id": "1", "on": true, "size": 30, "tier": "free", "limits": {"cpu": 1}});
        merge(&mut object, self.object.take(), 2);
        if let Some(hosts) = object.get_mut("hosts").and_then(Json::as_array_mut) {
            hosts.retain(|it| !self.is_strict || it != "banned");
            *hosts = hosts
                .iter()
                .map(|it| it.as_str().unwrap().to_lowercase().into())
                .collect();
            hosts.sort_by_key(Json::to_string);
        }
        for (pointer, refused, kept) in [
            ("/on", json!(false), json!(true)),
            ("/size", json!(99), json!(50)),
            ("/tier", json!("gold"), json!("paid")),
            ("/limits/cpu", json!(99), json!(8)),
        ] {
            if let Some(value) = object
                .pointer_mut(pointer)
                .filter(|it| self.is_strict && **it == refused)
            {
                *value = kept;
            }
        }
        self.object = object;
    }
}

/// Merges objects down to `depth`, below which they are replaced. Null removes a key.
fn merge(held: &mut Json, sent: Json, depth: usize) {
    let Json::Object(fields) = sent else {
        *held = sent;
        return;
    };
    if depth == 0 || !held.is_object() {
        *held = json!({});
    }
    for (key, value) in fields {
        match value {
            Json::Null => _ = held.as_object_mut().unwrap().remove(&key),
            value => merge(&mut held[key], value, depth.saturating_sub(1)),
        }
    }
}

fn model(update: Update) -> model::Resource {
    let resource = widget(|a| {
        a.bool("on");
        a.integer("size");
        a.string("tier").values(&["free", "paid", "gold"]);
        a.string("hosts").list().nullable();
        a.string("token").sensitive().write_only();
        a.object("limits").attributes(|a| {
            a.integer("cpu");
            a.string("disk");
        });
    });
    resource.update(match update {
        Update::Put => Call::put("/widgets/{id}"),
        Update::MergePatch => Call::patch("/widgets/{id}").encoding(Encoding::MergePatch),
        _ => Call::patch("/widgets/{id}"),
    })
}

fn set(object: &mut Json, (pointer, values): (&str, &str), random: &mut Rng) {
    let values: Vec<Json> = serde_json::from_str(values).unwrap();
    resolved::Field::parse(pointer).set(object, random.choice(values).unwrap());
}

/// Refreshes and applies. Returns whether the plan was empty.
async fn run(block: &mut Block, server: &Server, config: &Json) -> bool {
    let provider = model::Provider::new("t").endpoint("http://api.invalid");
    let client = client::configure(&provider, &json!({}), server.clone());
    let context = client::context(&client, watch::Sender::new(false));
    block.refresh(&context).await.unwrap();
    block.apply(&context, config).await.unwrap();
    assert!(!context.has_errors(), "{:?}", context.diagnostics());
    !block.was_changed
}

/// Whether the server holds a configured value, but for the case and order of elements.
fn holds(wanted: &Json, held: &Json) -> bool {
    let elements = |json: &Json| {
        let mut texts = Vec::from_iter(
            json.as_array()?
                .iter()
                .map(|it| it.to_string().to_lowercase()),
        );
        texts.sort();
        Some(texts)
    };
    wanted == held || elements(wanted).is_some_and(|it| Some(it) == elements(held))
}

async fn trial(seed: u64) {
    let mut random = Rng::with_seed(seed);
    let (update, is_strict) = (UPDATES[seed as usize % UPDATES.len()], random.bool());
    let (object, log) = (Json::Null, Vec::new());
    let server = Server(Arc::new(Mutex::new(World {
        update,
        is_strict,
        object,
        log,
    })));
    let mut block = Block::new(resolved::Resource::new("t_widget", model(update)));
    let (ours, mut theirs): (Vec<_>, Vec<_>) = ARGUMENTS.into_iter().partition(|_| random.bool());
    theirs.extend(UNDESCRIBED);
    let mut config = json!({});
    for round in 0..ROUNDS {
        for argument in &ours {
            if random.bool() {
                set(&mut config, *argument, &mut random);
            }
        }
        let before = {
            let mut world = lock(&server.0);
            let mut edited = world.object.clone();
            for field in theirs
                .iter()
                .chain(random.choice(&ours))
                .filter(|_| round > 0)
            {
                set(&mut edited, *field, &mut random);
            }
            world.write(edited);
            let line = format!("== {config} on {}", world.object);
            world.log.push(line);
            world.object.clone()
        };
        run(&mut block, &server, &config).await;
        let is_empty = run(&mut block, &server, &config).await;

        let world = lock(&server.0);
        let story = format!(
            "seed {seed}, {update:?}\n{}\n{}",
            world.log.join("\n"),
            world.object
        );
        for (pointer, _) in theirs.iter().filter(|_| round > 0) {
            let [was, now] = [&before, &world.object].map(|it| it.pointer(pointer));
            assert_eq!(was, now, "{pointer} was never named: {story}");
        }
        let is_held = ours.iter().all(|(pointer, _)| {
            let held = world.object.pointer(pointer).unwrap_or(&Json::Null);
            config.pointer(pointer).is_none_or(|it| holds(it, held))
        });
        assert_eq!(is_empty, is_held, "the plan is wrong: {story}");
        assert!(is_held || is_strict, "a value did not arrive: {story}");
    }
}

#[test]
fn values_obey_the_laws() {
    for seed in seeds() {
        client::paused_runtime().block_on(trial(seed));
    }
}
