//! Requests and replies, and how they cross a socket.

use std::collections::BTreeMap;
use std::io::{self, BufRead, Write};
use std::time::Duration;

use serde_json::Value as Json;

#[derive(Clone, Debug, PartialEq)]
pub struct Request {
    pub method: String,
    /// As it was sent, with its escapes.
    pub path: String,
    pub query: Vec<(String, String)>,
    /// The query as it was sent.
    pub query_text: String,
    /// By their names in lower case.
    pub headers: BTreeMap<String, String>,
    pub text: String,
    /// The body, if it is JSON.
    pub json: Json,
}

impl Request {
    pub(super) fn read(stream: &mut impl BufRead) -> Option<Self> {
        let lines = stream.by_ref().lines().map_while(Result::ok);
        let head: Vec<_> = lines.take_while(|line| !line.is_empty()).collect();
        let mut words = head.first()?.split(' ');
        let method = words.next()?.to_owned();
        let target = words.next()?;
        let (path, query) = target.split_once('?').unwrap_or((target, ""));
        let headers = head[1..].iter().filter_map(|line| line.split_once(": "));
        let headers: BTreeMap<_, _> = headers
            .map(|(name, value)| (name.to_lowercase(), value.to_owned()))
            .collect();
        let size = headers.get("content-length").map_or("0", String::as_str);
        let mut body = vec![0; size.parse().ok()?];
        stream.read_exact(&mut body).ok()?;
        let text = String::from_utf8(body).ok()?;
        Some(Self {
            method,
            path: path.to_owned(),
            query: form(query),
            query_text: query.to_owned(),
            headers,
            json: serde_json::from_str(&text).unwrap_or_default(),
            text,
        })
    }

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
    Bytes(Vec<u8>),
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

    pub(super) fn write(self, stream: &mut impl Write) -> io::Result<()> {
        let mut head = format!("HTTP/1.1 {} Reply\r\nConnection: close\r\n", self.status);
        for (name, value) in &self.headers {
            head += &format!("{name}: {value}\r\n");
        }
        let json = match self.json {
            Json::Null => Vec::new(),
            json => json.to_string().into_bytes(),
        };
        let body = match self.delivery {
            Delivery::Whole => json,
            Delivery::Text(text) => text.into_bytes(),
            Delivery::Bytes(bytes) => bytes,
            Delivery::HangUp => return Ok(()),
            Delivery::Late(pause) => {
                std::thread::sleep(pause);
                json
            }
            Delivery::Endless(size, pause) => {
                write!(stream, "{head}\r\n")?;
                for _ in 0..10_000 {
                    stream.write_all(&vec![b' '; size])?;
                    std::thread::sleep(pause);
                }
                return Ok(());
            }
        };
        head += &format!("Content-Length: {}\r\n\r\n", body.len());
        stream.write_all(&[head.into_bytes(), body].concat())?;
        stream.flush()
    }
}

/// The pairs of a query or a form.
pub fn form(text: &str) -> Vec<(String, String)> {
    form_urlencoded::parse(text.as_bytes())
        .into_owned()
        .collect()
}
