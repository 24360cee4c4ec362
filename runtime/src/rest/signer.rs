//! A provider's own code that signs each request, as the last thing before it is sent.

use async_trait::async_trait;

use super::http::{self, Connection, Failure};
use super::settings::Settings;
use crate::Result;

/// Signs every request to the API, for every kind of type and on every attempt. Attach it with
/// [`RestProvider::signer`](crate::rest::RestProvider::signer).
///
/// ```
/// use tfgen_runtime::rest::{Outgoing, Signer};
/// use tfgen_runtime::{Result, async_trait};
///
/// struct Length;
///
/// #[async_trait]
/// impl Signer for Length {
///     async fn sign(&self, request: &mut Outgoing<'_>) -> Result<()> {
///         let length = request.path().len() + request.body().len();
///         request.set_header("X-Length", &length.to_string())
///     }
/// }
/// ```
#[async_trait]
pub trait Signer: Send + Sync + 'static {
    /// Adds a signature. An error fails the call, and nothing is sent.
    async fn sign(&self, request: &mut Outgoing<'_>) -> Result<()>;
}

/// A request as it goes on the wire, with the provider's headers and credentials. Only `Host` and
/// `User-Agent` are added later, unless it has them.
pub struct Outgoing<'a> {
    pub(super) raw: &'a mut reqwest::Request,
    pub(super) settings: &'a Settings,
    pub(super) connection: &'a Connection,
}

impl Outgoing<'_> {
    /// The method, in capitals.
    pub fn method(&self) -> &str {
        self.raw.method().as_str()
    }

    /// The whole URL.
    pub fn url(&self) -> &str {
        self.raw.url().as_str()
    }

    /// The host as the `Host` header has it, with any port but the usual one.
    pub fn host(&self) -> &str {
        self.raw.url().authority()
    }

    /// The path, escaped.
    pub fn path(&self) -> &str {
        self.raw.url().path()
    }

    /// The query, escaped and without its `?`.
    pub fn query(&self) -> &str {
        self.raw.url().query().unwrap_or_default()
    }

    /// Each header's name, in lower case, and its value.
    pub fn headers(&self) -> impl Iterator<Item = (&str, &str)> {
        let headers = self.raw.headers().iter();
        headers.filter_map(|(name, it)| Some((name.as_str(), str::from_utf8(it.as_bytes()).ok()?)))
    }

    /// A header's value.
    pub fn header(&self, name: &str) -> Option<&str> {
        str::from_utf8(self.raw.headers().get(name)?.as_bytes()).ok()
    }

    /// The body's bytes.
    pub fn body(&self) -> &[u8] {
        (self.raw.body().and_then(reqwest::Body::as_bytes)).unwrap_or_default()
    }

    /// A setting of the provider, from its block, the environment or its fallback.
    pub fn setting(&self, name: &str) -> Option<&str> {
        self.settings.get(name)
    }

    /// Sets a header. It fails if the text could not be sent as one.
    pub fn set_header(&mut self, name: &str, value: &str) -> Result<()> {
        let (name, value) = http::header(name, value).map_err(Failure::unredacted)?;
        self.raw.headers_mut().insert(name, value);
        Ok(())
    }

    /// Sets a query parameter, after all others.
    pub fn set_query(&mut self, name: &str, value: &str) {
        http::set_query(self.raw.url_mut(), name, value);
    }

    /// Keeps a secret that no sensitive setting holds out of the provider's messages.
    pub fn hide(&self, secret: &str) {
        self.connection.credentials.hide(secret);
    }
}
