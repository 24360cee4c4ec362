//! A JSON API on loopback that keeps whatever it is sent, under whatever path.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex};

use axum::Router;
use axum::http::{HeaderMap, Method, StatusCode, Uri};
use serde_json::{Value as Json, json};

pub struct Store {
    pub url: String,
    state: Arc<Mutex<State>>,
    _runtime: tokio::runtime::Runtime,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    /// `METHOD /path?query`.
    pub line: String,
    /// All but `Host`, which differs between stores.
    pub headers: BTreeMap<String, String>,
    pub body: Json,
}

#[derive(Default)]
struct State {
    objects: BTreeMap<String, Json>,
    created: u64,
    lower_case: Vec<&'static str>,
    /// Answers that are given without acting, by how the request's line starts.
    canned: Vec<(&'static str, StatusCode)>,
    requests: Vec<Request>,
}

impl Store {
    pub fn start() -> Self {
        let state = Arc::new(Mutex::new(State::default()));
        let shared = state.clone();
        let handler = async move |method: Method, uri: Uri, headers: HeaderMap, body: String| {
            let headers = headers.iter().filter(|(name, _)| *name != "host");
            let request = Request {
                line: format!("{method} {uri}"),
                headers: headers
                    .map(|(k, v)| (k.to_string(), v.to_str().unwrap().into()))
                    .collect(),
                body: body.parse().unwrap_or_default(),
            };
            let mut state = shared.lock().unwrap();
            state.requests.push(request.clone());
            let canned = state
                .canned
                .iter()
                .find(|it| request.line.starts_with(it.0));
            let answer = match canned {
                Some((_, status)) => Some((*status, json!({}))),
                None => {
                    (state.answer(&method, uri.path(), request.body)).map(|it| (StatusCode::OK, it))
                }
            };
            let (status, json) = answer.unwrap_or((StatusCode::NOT_FOUND, json!({})));
            (
                status,
                [("content-type", "application/json")],
                json.to_string(),
            )
        };
        let runtime = tokio::runtime::Runtime::new().unwrap();
        let listener = runtime
            .block_on(tokio::net::TcpListener::bind("127.0.0.1:0"))
            .unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        runtime.spawn(axum::serve(listener, Router::new().fallback(handler)).into_future());
        Self {
            url,
            state,
            _runtime: runtime,
        }
    }

    /// The object at a path; null if there is none.
    pub fn object(&self, path: &str) -> Json {
        self.state
            .lock()
            .unwrap()
            .objects
            .get(path)
            .cloned()
            .unwrap_or_default()
    }

    pub fn put(&self, path: &str, object: Json) {
        self.state
            .lock()
            .unwrap()
            .objects
            .insert(path.into(), object);
    }

    /// Makes the store normalise this field of new objects.
    pub fn lower_case(&self, field: &'static str) {
        self.state.lock().unwrap().lower_case.push(field);
    }

    /// Makes the store answer with `status`, and do nothing, when a request's line starts so.
    pub fn only_say(&self, status: StatusCode, start: &'static str) {
        self.state.lock().unwrap().canned.push((start, status));
    }

    pub fn paths(&self) -> Vec<String> {
        self.state.lock().unwrap().objects.keys().cloned().collect()
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.state.lock().unwrap().requests)
    }
}

impl State {
    /// A path with an odd number of segments is a collection.
    fn answer(&mut self, method: &Method, path: &str, mut body: Json) -> Option<Json> {
        match *method {
            Method::GET if path.matches('/').count() % 2 == 1 => {
                let members = self
                    .objects
                    .iter()
                    .filter(|(key, _)| key.rsplit_once('/').unwrap().0 == path);
                Some(members.map(|(_, object)| object.clone()).collect())
            }
            Method::GET => self.objects.get(path).cloned(),
            Method::POST => {
                for &field in &self.lower_case {
                    body[field] = body[field].as_str().map(str::to_lowercase).into();
                }
                self.created += 1;
                body["id"] = self.created.into();
                self.objects
                    .insert(format!("{path}/{}", self.created), body.clone());
                Some(body)
            }
            Method::PATCH => {
                let object = self.objects.get_mut(path)?;
                object.as_object_mut()?.extend(body.as_object()?.clone());
                Some(object.clone())
            }
            Method::DELETE => self.objects.remove(path),
            _ => None,
        }
    }
}
