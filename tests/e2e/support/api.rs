//! A stateful API on loopback, which a test makes misbehave in its own way.
//!
//! It speaks HTTP over plain sockets, so that it can also hang up, drip or never stop.

use std::collections::BTreeMap;
use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value as Json, json};

#[derive(Clone, Debug)]
pub struct Request {
    pub method: String,
    /// As it was sent, with its escapes.
    pub path: String,
    pub query: Vec<(String, String)>,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub text: String,
    /// The body, if it is JSON.
    pub json: Json,
}

impl Request {
    pub fn is(&self, method: &str, path: &str) -> bool {
        self.method == method && self.path == path
    }

    pub fn is_write(&self) -> bool {
        self.method != "GET"
    }

    /// A header; empty if there is none.
    pub fn header(&self, name: &str) -> &str {
        self.headers.get(name).map_or("", String::as_str)
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        self.query
            .iter()
            .find(|(key, _)| key == name)
            .map(|(_, value)| value.as_str())
    }

    /// The same request with another body.
    pub fn with(&self, json: Json) -> Self {
        Self {
            json,
            ..self.clone()
        }
    }
}

#[derive(Clone, Debug)]
pub struct Reply {
    pub status: u16,
    pub headers: Vec<(String, String)>,
    pub json: Json,
    pub delivery: Delivery,
}

#[derive(Clone, Debug)]
pub enum Delivery {
    /// `json`, or no body if that is null.
    Whole,
    Text(String),
    /// The connection closes with no answer.
    HangUp,
    /// After a pause, during which other requests are served.
    Late(Duration),
    /// A body that comes in pieces of this size with this pause between, until nobody listens.
    Endless(usize, Duration),
}

impl Reply {
    pub fn new(status: u16, json: Json) -> Self {
        Self {
            status,
            headers: Vec::new(),
            json,
            delivery: Delivery::Whole,
        }
    }

    pub fn empty(status: u16) -> Self {
        Self::new(status, Json::Null)
    }

    pub fn header(mut self, name: &str, value: impl ToString) -> Self {
        self.headers.push((name.to_owned(), value.to_string()));
        self
    }

    pub fn delivered(self, delivery: Delivery) -> Self {
        Self { delivery, ..self }
    }

    /// Changes the object in a successful answer.
    pub fn showing(mut self, change: impl FnOnce(&mut Json)) -> Self {
        if self.status < 300 && self.json.is_object() {
            change(&mut self.json);
        }
        self
    }
}

/// What the server holds, and what it has been asked.
#[derive(Default)]
pub struct Store {
    /// By path.
    pub objects: BTreeMap<String, Json>,
    /// Every request so far, but for the one being answered.
    pub log: Vec<Request>,
    pub url: String,
    /// For a test to switch a quirk on or off.
    pub mode: &'static str,
    last_id: u64,
}

impl Store {
    /// A well-behaved answer. Paths alternate between collections and their items. POST makes an
    /// id, PUT replaces, and PATCH sets the keys that it is given and removes those that are null.
    pub fn crud(&mut self, request: &Request) -> Reply {
        let path = &request.path;
        let is_collection = path.matches('/').count() % 2 == 1;
        let missing = Reply::new(404, json!({"message": "no such object"}));
        match (request.method.as_str(), self.objects.get_mut(path)) {
            ("POST", _) if is_collection => {
                Reply::new(201, self.insert(path, request.json.clone()))
            }
            ("GET", None) if is_collection => Reply::new(200, self.list(path).into()),
            ("GET", Some(object)) => Reply::new(200, object.clone()),
            ("PUT", old) => {
                let mut object = request.json.clone();
                if let Some(id) = old.and_then(|old| old.get("id")) {
                    object["id"] = id.clone();
                }
                self.objects.insert(path.clone(), object.clone());
                Reply::new(200, object)
            }
            ("PATCH", Some(Json::Object(object))) => {
                object.extend(request.json.as_object().cloned().unwrap_or_default());
                object.retain(|_, value| !value.is_null());
                Reply::new(200, object.clone().into())
            }
            ("DELETE", _) => self
                .objects
                .remove(path)
                .map_or(missing, |_| Reply::empty(204)),
            _ => missing,
        }
    }

    /// Adds an object under a new id.
    pub fn insert(&mut self, collection: &str, mut object: Json) -> Json {
        self.last_id += 1;
        object["id"] = self.last_id.to_string().into();
        self.objects
            .insert(format!("{collection}/{}", self.last_id), object.clone());
        object
    }

    pub fn list(&self, collection: &str) -> Vec<Json> {
        let inside = |path: &str| {
            path.rsplit_once('/')
                .is_some_and(|(parent, _)| parent == collection)
        };
        self.objects
            .iter()
            .filter(|(path, _)| inside(path))
            .map(|(_, object)| object.clone())
            .collect()
    }

    /// How many requests of this method came before.
    pub fn count(&self, method: &str) -> usize {
        self.log
            .iter()
            .filter(|request| request.method == method)
            .count()
    }

    /// The latest request of this method.
    #[track_caller]
    pub fn last(&self, method: &str) -> Request {
        let found = self.log.iter().rfind(|request| request.method == method);
        found
            .unwrap_or_else(|| panic!("there was no {method}"))
            .clone()
    }

    /// How many reads have come since the last write.
    pub fn reads_since_write(&self) -> usize {
        self.log
            .iter()
            .rev()
            .take_while(|request| !request.is_write())
            .count()
    }
}

type Behaviour = dyn Fn(&Request, &mut Store) -> Reply + Send + Sync;

/// A running server. It stops when dropped.
pub struct Api {
    pub url: String,
    store: Arc<Mutex<Store>>,
    stopped: Arc<AtomicBool>,
}

impl Api {
    pub fn start(
        behaviour: impl Fn(&Request, &mut Store) -> Reply + Send + Sync + 'static,
    ) -> Self {
        Self::listen(None, Arc::new(behaviour))
    }

    pub fn start_tls(
        tls: rustls::ServerConfig,
        behaviour: impl Fn(&Request, &mut Store) -> Reply + Send + Sync + 'static,
    ) -> Self {
        Self::listen(Some(Arc::new(tls)), Arc::new(behaviour))
    }

    fn listen(tls: Option<Arc<rustls::ServerConfig>>, behaviour: Arc<Behaviour>) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let scheme = if tls.is_some() { "https" } else { "http" };
        let url = format!("{scheme}://{}", listener.local_addr().unwrap());
        let store = Arc::new(Mutex::new(Store {
            url: url.clone(),
            ..Store::default()
        }));
        let api = Self {
            url,
            store: store.clone(),
            stopped: Arc::default(),
        };
        let stopped = api.stopped.clone();
        std::thread::spawn(move || {
            for socket in listener
                .incoming()
                .flatten()
                .take_while(|_| !stopped.load(Ordering::SeqCst))
            {
                let (store, behaviour, tls) = (store.clone(), behaviour.clone(), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(tls) => {
                        let session = rustls::ServerConnection::new(tls).unwrap();
                        serve(
                            rustls::StreamOwned::new(session, socket),
                            &store,
                            &*behaviour,
                        )
                    }
                    None => serve(socket, &store, &*behaviour),
                });
            }
        });
        api
    }

    pub fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap()
    }

    /// Blocks until the server is in some state.
    #[track_caller]
    pub fn wait_until(&self, reached: impl Fn(&Store) -> bool) {
        for _ in 0..6000 {
            if reached(&self.store()) {
                return;
            }
            std::thread::sleep(Duration::from_millis(20));
        }
        panic!("the server never reached the awaited state");
    }
}

impl Drop for Api {
    fn drop(&mut self) {
        self.stopped.store(true, Ordering::SeqCst);
        let _ = TcpStream::connect(self.url.rsplit('/').next().unwrap());
    }
}

/// Answers one request. A client that has gone away is no error.
fn serve(stream: impl Read + Write, store: &Mutex<Store>, behaviour: &Behaviour) -> Option<()> {
    let mut stream = BufReader::new(stream);
    let request = read_request(&mut stream)?;
    let reply = {
        let mut store = store.lock().ok()?;
        let reply = behaviour(&request, &mut store);
        store.log.push(request);
        reply
    };
    let stream = stream.get_mut();
    let headers: String = reply
        .headers
        .iter()
        .map(|(name, value)| format!("{name}: {value}\r\n"))
        .collect();
    let head = format!(
        "HTTP/1.1 {} Reply\r\nConnection: close\r\n{headers}",
        reply.status
    );
    let json = if reply.json.is_null() {
        String::new()
    } else {
        reply.json.to_string()
    };
    let body = match reply.delivery {
        Delivery::Whole => json,
        Delivery::Text(text) => text,
        Delivery::HangUp => return None,
        Delivery::Late(pause) => {
            std::thread::sleep(pause);
            json
        }
        Delivery::Endless(size, pause) => {
            write!(stream, "{head}\r\n").ok()?;
            for _ in 0..10_000 {
                stream.write_all(&vec![b' '; size]).ok()?;
                std::thread::sleep(pause);
            }
            return None;
        }
    };
    stream
        .write_all(format!("{head}Content-Length: {}\r\n\r\n{body}", body.len()).as_bytes())
        .ok()?;
    stream.flush().ok()
}

fn read_request(stream: &mut impl BufRead) -> Option<Request> {
    let lines = stream.by_ref().lines().map_while(Result::ok);
    let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
    let mut words = head.first()?.split(' ');
    let (method, target) = (words.next()?.to_owned(), words.next()?);
    let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
    let headers: BTreeMap<_, _> = headers
        .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
        .collect();
    let mut body = vec![
        0;
        headers
            .get("content-length")
            .map_or(Some(0), |size| size.parse().ok())?
    ];
    stream.read_exact(&mut body).ok()?;
    let text = String::from_utf8(body).ok()?;
    let (path, query) = target.split_once('?').unwrap_or((target, ""));
    let json = serde_json::from_str(&text).unwrap_or_default();
    Some(Request {
        method,
        path: path.to_owned(),
        query: form(query),
        headers,
        text,
        json,
    })
}

/// The pairs of a query or a form.
pub fn form(text: &str) -> Vec<(String, String)> {
    let url = reqwest::Url::parse(&format!("http://localhost/?{text}")).unwrap();
    url.query_pairs().into_owned().collect()
}
