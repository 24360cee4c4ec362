//! A server with one object, which refuses any call that has nothing to do.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::SystemTime;

use async_trait::async_trait;
use reqwest::header::HeaderMap;
use serde_json::{Value as Json, json};

use super::api::{Api, UNSEEN};
use crate::rest::http::{Failure, Received, Transport};
use crate::rest::sync::lock;
use crate::rest::tests::script::START;

/// What goes wrong at one of the writes after the create.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    Refused,
    JobFails,
    /// It is made, and its answer never comes.
    LostAnswer,
    /// It is made, and every later request is refused.
    ThenOutage,
    /// Every request is refused, from the second read after the write before it.
    OutageBefore,
}

pub const FAULTS: [Fault; 5] = [
    Fault::Refused,
    Fault::JobFails,
    Fault::LostAnswer,
    Fault::ThenOutage,
    Fault::OutageBefore,
];

pub struct World {
    pub api: Api,
    pub object: Json,
    /// With the number of writes that go through before it.
    pub fault: Option<(usize, Fault)>,
    /// The fault that has struck.
    pub struck: Option<Fault>,
    /// The calls that were needless or wrong.
    pub needless: Vec<String>,
    pub log: Vec<String>,
    reads: usize,
}

#[derive(Clone)]
pub struct Server(Arc<Mutex<World>>);

impl Server {
    pub fn new(api: Api) -> Self {
        Self(Arc::new(Mutex::new(World {
            api,
            object: Json::Null,
            fault: None,
            struck: None,
            needless: Vec::new(),
            log: Vec::new(),
            reads: 0,
        })))
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        lock(&self.0)
    }
}

#[async_trait]
impl Transport for Server {
    async fn send(&self, request: reqwest::Request) -> Result<Received, Failure> {
        let bytes = request.body().and_then(reqwest::Body::as_bytes);
        let body = serde_json::from_slice(bytes.unwrap_or_default()).unwrap_or_default();
        let (method, path) = (request.method().as_str(), request.url().path());
        let mut world = self.world();
        let answer = world.answer(method, path, &body);
        let shown = answer.clone().map(|(status, it)| format!("{status} {it}"));
        let line = format!("{method} {path} {body} -> {}", shown.unwrap_or_default());
        world.log.push(line);
        let lost = || Failure::new("The connection broke", "").in_doubt(true);
        let (status, body) = answer.ok_or_else(lost)?;
        Ok(Received {
            status,
            headers: HeaderMap::new(),
            body: body.to_string().into(),
        })
    }

    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + START
    }
}

impl World {
    fn answer(&mut self, method: &str, path: &str, body: &Json) -> Option<(u16, Json)> {
        self.reads = match method {
            "GET" => self.reads + usize::from(path == "/widgets/1"),
            _ => 0,
        };
        if self.reads > 1 && self.fault == Some((0, Fault::OutageBefore)) {
            (self.struck, self.fault) = (Some(Fault::OutageBefore), None);
        }
        if matches!(self.struck, Some(Fault::ThenOutage | Fault::OutageBefore)) {
            return Some(refusal());
        }
        match (method, &Vec::from_iter(path.split('/').skip(1))[..]) {
            ("GET", ["jobs", status]) => Some((200, json!({"status": status}))),
            ("GET", _) => Some((200, self.shown())),
            ("POST", ["widgets"]) if self.object.is_null() => {
                self.object = Api::blank();
                for (name, value) in body.as_object().unwrap() {
                    self.object[name] = value.clone();
                }
                Some((201, self.shown()))
            }
            ("PATCH", _) => self.write("name", "set", body),
            (_, ["widgets", "1", name, verb]) => self.write(name, verb, body),
            _ => panic!("{method} {path} follows\n{}", self.log.join("\n")),
        }
    }

    fn shown(&self) -> Json {
        let mut shown = self.object.clone();
        let fields = shown.as_object_mut().unwrap();
        fields.retain(|name, _| !UNSEEN.contains(&name.as_str()));
        shown
    }

    fn write(&mut self, name: &str, verb: &str, body: &Json) -> Option<(u16, Json)> {
        let is_seen = !UNSEEN.contains(&name);
        let has_job = self.api.has_jobs && is_seen && !(name == "name" && self.api.has_update);
        let fault = self.fault.take_if(|(left, _)| *left == 0);
        let fault = fault.map(|(_, fault)| match fault {
            // No client could tell what came of a lost call for what reads do not show.
            Fault::LostAnswer if !is_seen => Fault::Refused,
            Fault::JobFails if !has_job => Fault::Refused,
            fault => fault,
        });
        self.fault = self.fault.map(|(left, fault)| (left - 1, fault));
        self.struck = self.struck.or(fault);
        match fault {
            Some(Fault::Refused | Fault::OutageBefore) => return Some(refusal()),
            Some(Fault::JobFails) => return Some((201, json!({"job": "failed"}))),
            _ => {}
        }
        let Some(value) = changed(&self.object[name], name, verb, body) else {
            self.needless.push(format!("{name} {verb} {body}"));
            return Some((409, json!({"message": "nothing to do"})));
        };
        self.object[name] = value;
        let answer = json!({"job": has_job.then_some("done")});
        (fault != Some(Fault::LostAnswer)).then_some((200, answer))
    }
}

fn refusal() -> (u16, Json) {
    (403, json!({"message": "not now"}))
}

/// What a call makes of the value that is `held`, unless it is needless or wrong.
fn changed(held: &Json, name: &str, verb: &str, body: &Json) -> Option<Json> {
    let named = match (&body["all"], &body["one"]) {
        (Json::Array(all), _) => all.clone(),
        (_, Json::Null) => vec![verb.into()],
        (_, one) => vec![one.clone()],
    };
    let elements = held.as_array().into_iter().flatten();
    let found = elements.clone().filter(|it| named.contains(it)).count();
    let value = match verb {
        "set" if name == "password" && body["old"] != *held => return None,
        "set" => body[name].clone(),
        "on" | "off" => (verb == "on").into(),
        "add" if found == 0 => elements.chain(&named).cloned().collect(),
        "add" => return None,
        _ if found < named.len() => return None,
        _ => elements.filter(|it| !named.contains(it)).cloned().collect(),
    };
    (value != *held).then_some(value)
}
