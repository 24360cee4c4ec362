//! An API that holds our objects and strangers', behind a network that fails.

use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use fastrand::Rng;
use reqwest::header::{DATE, HeaderMap};
use serde_json::{Value as Json, json};
use tokio::time::{Instant, sleep};

use super::style::{Create, Style};
use crate::rest::http::{Failure, Received, Transport};
use crate::rest::sync::lock;
use crate::rest::tests::script::START;

const PAGE_SIZE: usize = 3;
/// Two passing faults are at least this many requests apart. With one on every look, no client
/// could tell anything.
const FAULT_GAP: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    NotFound,
    NotFoundPage,
    SignInPage,
    ErrorIn200,
    ShortList,
    LostRequest,
    LostAnswer,
    GatewayAfterActing,
}

pub const FAULTS: [Fault; 8] = [
    Fault::NotFound,
    Fault::NotFoundPage,
    Fault::SignInPage,
    Fault::ErrorIn200,
    Fault::ShortList,
    Fault::LostRequest,
    Fault::LostAnswer,
    Fault::GatewayAfterActing,
];

#[derive(Clone, Debug, PartialEq)]
pub struct Object {
    pub fields: Json,
    /// No two objects ever have the same, though ids are given out again.
    pub serial: usize,
    pub is_ours: bool,
}

pub struct World {
    pub style: Style,
    pub objects: Vec<Object>,
    /// One request in this many meets a passing fault; none if it is 0.
    pub rarity: usize,
    /// A fault that every request meets, after so many more.
    pub outage: Option<(usize, Fault)>,
    pub log: Vec<String>,
    pub random: Rng,
    serial: usize,
    since_fault: usize,
    started: Instant,
}

#[derive(Clone)]
pub struct Server(Arc<Mutex<World>>);

impl Server {
    pub fn new(style: Style, random: Rng) -> Self {
        Self(Arc::new(Mutex::new(World {
            style,
            objects: Vec::new(),
            rarity: 0,
            outage: None,
            log: Vec::new(),
            random,
            serial: 0,
            since_fault: FAULT_GAP,
            started: Instant::now(),
        })))
    }

    pub fn world(&self) -> MutexGuard<'_, World> {
        lock(&self.0)
    }
}

#[async_trait]
impl Transport for Server {
    async fn send(&self, request: reqwest::Request) -> Result<Received, Failure> {
        let latency = || Duration::from_millis(self.world().random.u64(..40));
        sleep(latency()).await;
        let answer = self.world().exchange(&request);
        sleep(latency()).await;
        let Some((status, body)) = answer else {
            let failure = Failure::new("The connection broke", "").in_doubt(true);
            return Err(Failure {
                is_retryable: true,
                ..failure
            });
        };
        let date = httpdate::fmt_http_date(self.now()).parse().unwrap();
        Ok(Received {
            status,
            headers: HeaderMap::from_iter([(DATE, date)]),
            body: body.into(),
        })
    }

    fn now(&self) -> SystemTime {
        self.world().now()
    }
}

impl World {
    fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + START + self.started.elapsed()
    }

    /// Adds an object under the least id that is free.
    pub fn insert(&mut self, mut fields: Json, is_ours: bool) -> Json {
        self.serial += 1;
        let is_free = |id: &String| !self.objects.iter().any(|it| it.fields["id"] == *id);
        fields["id"] = (1..).map(|id| id.to_string()).find(is_free).into();
        fields["uuid"] = format!("00000000-0000-4000-8000-{:012}", self.serial).into();
        fields["created_at"] = httpdate::fmt_http_date(self.now()).into();
        self.objects.push(Object {
            fields: fields.clone(),
            serial: self.serial,
            is_ours,
        });
        fields
    }

    /// What has happened lately, to explain a failure by.
    pub fn story(&self) -> String {
        let lately = &self.log[self.log.len().saturating_sub(60)..];
        format!("{:?}\n{}", self.style, lately.join("\n"))
    }

    pub fn position(&self, field: &str, value: &Json) -> Option<usize> {
        self.objects
            .iter()
            .position(|it| it.fields[field] == *value)
    }

    fn exchange(&mut self, request: &reqwest::Request) -> Option<(u16, String)> {
        let fault = self.fault();
        let bytes = request.body().and_then(reqwest::Body::as_bytes);
        let body = serde_json::from_slice(bytes.unwrap_or_default()).unwrap_or_default();
        let answer = match fault {
            Some(Fault::NotFound) => Some((404, r#"{"message": "no route"}"#.into())),
            Some(Fault::NotFoundPage) => Some((404, "<html><h1>Not Found</h1></html>".into())),
            Some(Fault::SignInPage) => Some((200, "<html><form>Sign in</form></html>".into())),
            Some(Fault::ErrorIn200) => Some((
                200,
                r#"{"success": false, "errors": ["busy"], "result": null}"#.into(),
            )),
            Some(Fault::LostRequest) => None,
            _ => {
                let (status, mut json) = self.answer(request, &body);
                if let (Some(Fault::ShortList), Some(Json::Array(page))) =
                    (fault, json.get_mut("result"))
                {
                    page.pop();
                }
                match fault {
                    Some(Fault::LostAnswer) => None,
                    Some(Fault::GatewayAfterActing) => Some((503, "upstream reset".into())),
                    _ if json.is_null() => Some((status, String::new())),
                    _ => Some((status, json.to_string())),
                }
            }
        };
        let (method, url) = (request.method(), request.url());
        let query = url.query().unwrap_or_default();
        let (status, text) = answer.clone().unwrap_or_default();
        let text = text
            .replace('"', "")
            .replace("00000000-0000-4000-8000-00000000", "");
        self.log.push(format!(
            "{method} {}?{query} {body} {fault:?} -> {status} {text}",
            url.path()
        ));
        answer
    }

    fn fault(&mut self) -> Option<Fault> {
        self.since_fault += 1;
        match &mut self.outage {
            Some((0, fault)) => return Some(*fault),
            Some((left, _)) => *left -= 1,
            None if self.since_fault > FAULT_GAP
                && self.rarity > 0
                && self.random.usize(..self.rarity) == 0 =>
            {
                self.since_fault = 0;
                return self.random.choice(FAULTS);
            }
            None => {}
        }
        None
    }

    fn answer(&mut self, request: &reqwest::Request, body: &Json) -> (u16, Json) {
        let (style, url) = (self.style, request.url());
        let key = url.path().strip_prefix("/widgets/").map(Json::from);
        let found = key.as_ref().and_then(|key| self.position(style.key(), key));
        let namesake = self.position("name", &body["name"]);
        let (status, object) = match (request.method().as_str(), key, found) {
            ("GET", None, _) => return (200, self.page(url.query().unwrap_or_default())),
            ("POST", ..) => match (style.create, namesake) {
                (Create::Named, Some(_)) => return (409, json!({"message": "taken"})),
                (Create::Upsert, Some(at)) => (200, self.change(at, body)),
                _ => (201, self.insert(body.clone(), true)),
            },
            ("PUT", Some(name), None) => {
                let mut fields = body.clone();
                fields["name"] = name;
                (200, self.insert(fields, true))
            }
            (_, _, None) => return (404, json!({"message": "no such widget"})),
            ("GET", _, Some(at)) => (200, self.objects[at].fields.clone()),
            ("DELETE", _, Some(at)) => return (204, (self.objects.remove(at), Json::Null).1),
            (_, _, Some(at)) => {
                let mut body = body.clone();
                if style.key() == "name" && (style.ignores_renames || namesake.is_some()) {
                    body.as_object_mut().unwrap().remove("name");
                }
                (200, self.change(at, &body))
            }
        };
        match () {
            () if status == 201 && style.create == Create::Silent => (status, Json::Null),
            () if style.has_envelope => (status, json!({"success": true, "result": object})),
            () => (status, object),
        }
    }

    fn change(&mut self, at: usize, body: &Json) -> Json {
        let fields = self.objects[at].fields.as_object_mut().unwrap();
        fields.extend(body.as_object().unwrap().clone());
        self.objects[at].fields.clone()
    }

    fn page(&self, query: &str) -> Json {
        let number: usize = query.trim_start_matches("page=").parse().unwrap();
        let start = number.saturating_sub(self.style.first_page) * PAGE_SIZE;
        let page = self.objects.iter().skip(start).take(PAGE_SIZE);
        json!({"result": Json::from_iter(page.map(|it| it.fields.clone())), "total_count": self.objects.len()})
    }
}
