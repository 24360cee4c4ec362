//! Requests and answers as hand-written code sees them, with no type of the HTTP library.

use serde_json::Value as Json;

use crate::rest::Client;
use crate::rest::http::{self, Failure};
use crate::rest::model::{Call, Method};
use crate::rest::resolved::{self, Node};
use crate::rest::session::{DEFAULT_TIMEOUT, Pages, Session};
use crate::{Context, Diagnostic, Result, Value};

/// A request to the API, without the provider's own headers and credentials.
pub struct Request(pub(super) http::Request);

/// The API's answer, of any status.
pub struct Response {
    pub(super) inner: http::Response,
    /// The error that its status amounts to, with secrets hidden.
    refusal: Option<Diagnostic>,
}

impl Client {
    /// A request with no body yet. The call's placeholders are filled from the attributes of
    /// `values`, and else from the provider's settings.
    pub fn request(&self, call: &Call, values: &Value) -> Result<Request> {
        let (call, root) = (resolved::Call::new(call), Node::default());
        let (connection, sources) = (self.connection()?, self.sources(values));
        let request = http::build(connection, &call, &root, sources, Vec::new());
        request.map(Request).map_err(Failure::unredacted)
    }
}

impl Request {
    /// The method.
    pub fn method(&self) -> Method {
        self.0.method
    }

    /// The URL's path, with the endpoint's own.
    pub fn path(&self) -> &str {
        self.0.url.path()
    }

    /// Replaces the URL's path, with the endpoint's own.
    pub fn set_path(&mut self, path: &str) {
        self.0.url.set_path(path);
    }

    /// Sets a query parameter.
    pub fn set_query(&mut self, name: &str, value: &str) {
        self.0.set_query(name, value);
    }

    /// Sets a header. It fails if the text could not be sent as one.
    pub fn set_header(&mut self, name: &str, value: &str) -> Result<()> {
        self.0.set_header(name, value).map_err(Failure::unredacted)
    }

    /// The body before it is encoded; null if there is none.
    pub fn body(&self) -> &Json {
        self.0.body.as_ref().unwrap_or(&Json::Null)
    }

    /// The body, to change. Left null, none is sent.
    pub fn body_mut(&mut self) -> &mut Json {
        self.0.body.get_or_insert(Json::Null)
    }

    /// Makes the body these bytes, as they are.
    pub fn set_bytes(&mut self, media_type: &str, bytes: impl Into<Vec<u8>>) -> Result<()> {
        (self.0.body, self.0.bytes) = (None, Some(bytes.into()));
        self.set_header("content-type", media_type)
    }

    /// Sends it with the provider's credentials, retries and rate limit. No hook sees it.
    pub async fn send(self, context: &Context<Client>) -> Result<Response> {
        let root = Node::default();
        let session = Session::new(context, &root, DEFAULT_TIMEOUT)?;
        let mut request = self.finished();
        request.repeatable = !matches!(request.method, Method::Post | Method::Patch);
        request.creates = request.method == Method::Post;
        let outcome = session.send(request).await;
        let response = outcome.map_err(|failure| session.diagnose(failure))?;
        Ok(Response::new(&session, response))
    }

    /// Sends it as the first request of the list that `call` reads, and gives the elements of
    /// every page; `None` if the list itself is gone.
    pub async fn list(self, context: &Context<Client>, call: &Call) -> Result<Option<Vec<Json>>> {
        let root = Node::default();
        let session = Session::new(context, &root, DEFAULT_TIMEOUT)?;
        let call = resolved::Call::new(call);
        let elements = Pages::new(&session, &call, self.finished()).all().await;
        let elements = elements.map_err(|it| session.diagnose(it))?;
        Ok(elements.ok())
    }

    pub(super) fn finished(&self) -> http::Request {
        let mut request = self.0.clone();
        request.body.take_if(|body| body.is_null());
        request
    }
}

impl Response {
    pub(super) fn new(session: &Session<'_>, inner: http::Response) -> Self {
        let refusal = (!inner.is_success()).then(|| session.diagnose(session.refusal(&inner)));
        Self { inner, refusal }
    }

    /// The status.
    pub fn status(&self) -> u16 {
        self.inner.status
    }

    /// Changes the status that the engine sees: to 404, say, for an object that is gone.
    pub fn set_status(&mut self, status: u16) {
        self.inner.status = status;
    }

    /// A header's value.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.inner.header(name)
    }

    /// The body, if it is JSON; else null.
    pub fn body(&self) -> &Json {
        &self.inner.json
    }

    /// The body, if it is anything but JSON.
    pub fn text(&self) -> Option<&str> {
        self.inner.text.as_deref()
    }

    /// The body as it came, but for any compression.
    pub fn bytes(&self) -> &[u8] {
        &self.inner.bytes
    }

    /// The body, to change. From then on it counts as JSON.
    pub fn body_mut(&mut self) -> &mut Json {
        self.inner.text = None;
        &mut self.inner.json
    }

    /// The body of a success. Any other status is an error that quotes the server.
    pub fn success(self) -> Result<Json> {
        self.refusal.map_or(Ok(self.inner.json), Err)
    }

    /// [`Response::success`], but `None` for a 404 or 410.
    pub fn unless_gone(self) -> Result<Option<Json>> {
        if self.inner.is_gone(&[]) {
            Ok(None)
        } else {
            self.success().map(Some)
        }
    }
}
