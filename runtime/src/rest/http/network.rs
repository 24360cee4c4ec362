//! The real transport: one pooled HTTP client, with its timeout, proxy and certificates.

use std::error::Error;
use std::sync::OnceLock;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use reqwest::redirect::Policy;
use reqwest::{Certificate, Client, ClientBuilder, Identity, Proxy};

use super::Failure;
use super::transport::{Received, Transport};
use crate::rest::model::Provider;
use crate::rest::settings::{Settings, invalid};
use crate::rest::time;
use crate::{Result, log};

/// Servers commonly drop a connection after five idle seconds, and a create that met such a
/// connection could not be repeated.
const IDLE: Duration = Duration::from_secs(4);
/// The largest answer that is read.
const MAX_BODY: usize = 64 << 20;
const PEM: &str = "PEM text, or the path of a PEM file";

pub(crate) struct Network {
    user_agent: String,
    timeout: Duration,
    proxy: Option<Proxy>,
    roots: Vec<Certificate>,
    identity: Option<Identity>,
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
        let identity = client_identity(settings)?;
        let roots = settings.parsed("ca_certificate", PEM, |text| {
            Certificate::from_pem_bundle(&pem(text)?)
                .ok()
                .filter(|roots| !roots.is_empty())
        })?;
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
            roots: roots.unwrap_or_default(),
            identity,
            secure: OnceLock::new(),
            plain: OnceLock::new(),
        })
    }

    /// Only a `secure` client loads the system's certificates.
    fn build(&self, secure: bool) -> Result<Client> {
        if secure {
            match self.builder().tls_certs_merge(self.roots.clone()).build() {
                Ok(client) => return Ok(client),
                Err(error) => log::warn(format_args!(
                    "the system's certificates cannot be used: {error:?}"
                )),
            }
        }
        Ok(self.builder().tls_certs_only(self.roots.clone()).build()?)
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

    fn builder(&self) -> ClientBuilder {
        let mut builder = Client::builder()
            .user_agent(&self.user_agent)
            .redirect(Policy::none())
            .timeout(self.timeout)
            .pool_idle_timeout(IDLE);
        if let Some(proxy) = &self.proxy {
            builder = builder.proxy(proxy.clone());
        }
        if let Some(identity) = &self.identity {
            builder = builder.identity(identity.clone());
        }
        builder
    }
}

/// An I/O error does not give the error that it wraps as its source.
fn cause_of<'a>(error: &'a (dyn Error + 'static)) -> Option<&'a (dyn Error + 'static)> {
    match error.downcast_ref().and_then(std::io::Error::get_ref) {
        Some(wrapped) => Some(wrapped),
        None => error.source(),
    }
}

fn client_identity(settings: &Settings) -> Result<Option<Identity>> {
    let certificate = settings.parsed("client_certificate", PEM, pem)?;
    let key = settings.parsed("client_key", PEM, pem)?;
    if certificate.is_none() && key.is_none() {
        return Ok(None);
    }
    let both = [certificate.unwrap_or_default(), key.unwrap_or_default()].join(&b'\n');
    let expected = "a PEM certificate, with its key in `client_key`";
    let identity =
        Identity::from_pem(&both).map_err(|_| invalid("client_certificate", expected))?;
    Ok(Some(identity))
}

/// A setting's own text if that is PEM, or else the file that it names.
fn pem(text: &str) -> Option<Vec<u8>> {
    if text.contains("-----BEGIN") {
        return Some(text.into());
    }
    std::fs::read(text).ok()
}
