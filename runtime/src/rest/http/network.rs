//! The real transport: one pooled HTTP client, with its timeout and proxy.

use std::error::Error;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use reqwest::redirect::Policy;
use reqwest::{Client, Proxy};

use super::Failure;
use super::tls::Tls;
use super::transport::{Received, Transport};
use crate::Result;
use crate::rest::model::Provider;
use crate::rest::settings::Settings;
use crate::rest::time;

/// Servers commonly drop a connection after five idle seconds, and a create that met such a
/// connection could not be repeated.
const IDLE: Duration = Duration::from_secs(4);
/// The largest answer that is read, after any decompression.
const MAX_BODY: usize = 64 << 20;

pub(crate) struct Network {
    user_agent: String,
    timeout: Duration,
    proxy: Option<Proxy>,
    tls: Tls,
    /// Loading the system's certificates takes longer than the rest of start-up.
    secure: OnceLock<Result<Client>>,
    plain: OnceLock<Result<Client>>,
}

#[async_trait]
impl Transport for Network {
    async fn send(&self, request: reqwest::Request) -> Result<Received, Failure> {
        let summary = format!("{} {} failed", request.method(), request.url().path());
        let origin = request.url().origin().ascii_serialization();
        let secure = request.url().scheme() == "https" || self.proxy.is_some();
        let client = if secure { &self.secure } else { &self.plain };
        let client = client.get_or_init(|| self.build(secure)).as_ref();
        let client = client.map_err(|cause| {
            let detail = format!("The HTTP client could not be set up: {cause}.");
            Failure::new(&summary, detail)
        })?;
        let unanswered = |error| self.unanswered(&summary, &origin, error);
        let mut answer = client.execute(request).await.map_err(unanswered)?;
        let mut body = Vec::new();
        while let Some(chunk) = answer.chunk().await.map_err(unanswered)? {
            if body.len() + chunk.len() > MAX_BODY {
                let limit = MAX_BODY >> 20;
                let detail = format!("The answer is larger than the limit of {limit} MiB.");
                return Err(Failure::new(summary, detail).in_doubt(true));
            }
            body.extend_from_slice(&chunk);
        }
        Ok(Received {
            status: answer.status().as_u16(),
            headers: std::mem::take(answer.headers_mut()),
            body,
        })
    }

    fn now(&self) -> SystemTime {
        SystemTime::now()
    }
}

impl Network {
    pub fn new(provider: &Provider, version: &str, settings: &Settings) -> Result<Self> {
        let expected = "a duration such as `90s`";
        let timeout = settings.parsed("request_timeout", expected, time::duration)?;
        Ok(Self {
            user_agent: format!(
                "terraform-provider-{}/{version} tfgen-runtime/{}",
                provider.name,
                env!("CARGO_PKG_VERSION")
            ),
            timeout: timeout.unwrap_or(Duration::from_secs(60)),
            proxy: settings.parsed("proxy", "a proxy's URL", |text| Proxy::all(text).ok())?,
            tls: Tls::new(settings)?,
            secure: OnceLock::new(),
            plain: OnceLock::new(),
        })
    }

    /// Only a `secure` client loads the system's certificates.
    fn build(&self, secure: bool) -> Result<Client> {
        let mut builder = Client::builder()
            .user_agent(&self.user_agent)
            .redirect(Policy::none())
            .timeout(self.timeout)
            .pool_idle_timeout(IDLE)
            .tls_backend_preconfigured(self.tls.config(secure)?);
        if let Some(proxy) = &self.proxy {
            builder = builder.proxy(proxy.clone());
        }
        Ok(builder.build()?)
    }

    fn unanswered(&self, summary: &str, origin: &str, error: reqwest::Error) -> Failure {
        let error = error.without_url();
        let causes = std::iter::successors(Some(&error as &dyn Error), |cause| cause_of(*cause));
        let causes = Vec::from_iter(causes);
        let cause = causes.last().map(ToString::to_string).unwrap_or_default();
        // Any other failure of TLS may have come after the request was acted on.
        let is_tls = causes.iter().any(|cause| {
            use rustls::Error::{AlertReceived, InvalidCertificate, NoCertificatesPresented};
            matches!(
                cause.downcast_ref(),
                Some(AlertReceived(_) | InvalidCertificate(_) | NoCertificatesPresented)
            )
        });
        let detail = if error.is_timeout() {
            let timeout = self.timeout;
            format!("{origin} gave no whole answer within `request_timeout` ({timeout:?}).")
        } else if is_tls {
            format!(
                "TLS with {origin} failed: {cause}. See the settings `ca_certificate` and \
                 `client_certificate`."
            )
        } else if error.is_connect() {
            format!("Could not connect to {origin}: {cause}.")
        } else {
            format!("The connection to {origin} broke: {cause}.")
        };
        Failure {
            in_doubt: !error.is_connect() && !is_tls,
            is_retryable: !error.is_timeout() && !is_tls,
            ..Failure::new(summary, detail)
        }
    }
}

/// An I/O error does not give the error that it wraps as its source.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref().and_then(std::io::Error::get_ref) {
        Some(wrapped) => Some(wrapped),
        None => error.source(),
    }
}
