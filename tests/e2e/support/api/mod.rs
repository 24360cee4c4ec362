//! A stateful API on loopback, which a test makes misbehave in its own way.
//!
//! It speaks HTTP over plain sockets, so that it can also hang up, drip or never stop.

mod message;
mod store;

use std::io::{BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::Duration;

use serde_json::{Value as Json, json};

pub use message::{Delivery, Reply, Request, form};
pub use store::Store;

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

    /// A well-behaved server, whose ids are numbers.
    pub fn plain() -> Self {
        Self::start(|request, store| store.crud(request)).with_numeric_ids()
    }

    /// Its create overwrites the object that has the same `key`, and does not say so. `/private` is forbidden.
    pub fn upserting_by(key: &'static str) -> Self {
        Self::start(move |request, store| {
            let mut all = store
                .objects
                .values_mut()
                .filter(|_| request.method == "POST");
            match all.find(|it| it[key] == request.json[key]) {
                Some(same) => {
                    same["name"] = request.json["name"].clone();
                    Reply::new(200, same.clone())
                }
                None if request.path == "/private" => Reply::new(403, json!({})),
                None => store.crud(request),
            }
        })
    }

    pub fn with_numeric_ids(self) -> Self {
        self.store().has_numeric_ids = true;
        self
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
        let store = Arc::new(Mutex::new(Store::new(&url)));
        let api = Self {
            url,
            store: store.clone(),
            stopped: Arc::default(),
        };
        let stopped = api.stopped.clone();
        std::thread::spawn(move || {
            for socket in listener.incoming().flatten() {
                if stopped.load(Ordering::SeqCst) {
                    break;
                }
                let (store, behaviour, tls) = (store.clone(), behaviour.clone(), tls.clone());
                std::thread::spawn(move || match tls {
                    Some(tls) => {
                        let session = rustls::ServerConnection::new(tls).unwrap();
                        let stream = rustls::StreamOwned::new(session, socket);
                        serve(stream, &store, &*behaviour)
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

    /// The object at a path; null if there is none.
    pub fn object(&self, path: &str) -> Json {
        self.store().objects.get(path).cloned().unwrap_or_default()
    }

    pub fn put(&self, path: &str, object: Json) {
        self.store().objects.insert(path.into(), object);
    }

    /// The path of each object.
    pub fn paths(&self) -> Vec<String> {
        self.store().objects.keys().cloned().collect()
    }

    /// The requests since the last call.
    pub fn take_requests(&self) -> Vec<Request> {
        std::mem::take(&mut self.store().log)
    }

    /// Takes them, and asserts that none is a write.
    #[track_caller]
    pub fn assert_no_write(&self) {
        let writes = Vec::from_iter(self.take_requests().into_iter().filter(Request::is_write));
        assert!(writes.is_empty(), "{writes:?}");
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
    let request = Request::read(&mut stream)?;
    let reply = {
        let mut store = store.lock().ok()?;
        let reply = behaviour(&request, &mut store);
        store.log.push(request);
        reply
    };
    reply.write(stream.get_mut()).ok()
}
