//! Where the API is: its endpoint, and any other servers.

use std::collections::BTreeMap;

use reqwest::Url;

use super::Failure;
use super::request::web_url;
use crate::rest::model::Provider;
use crate::rest::settings::Settings;
use crate::{Diagnostic, Result};

pub(crate) struct Addresses {
    pub endpoint: Url,
    /// The endpoint that the model gives.
    pub(super) default: Option<Url>,
    /// By setting. One that lacks a variable fails only the calls that go to it.
    servers: BTreeMap<String, Result<String, Failure>>,
}

impl Addresses {
    pub(super) fn new(provider: &Provider, settings: &Settings) -> Result<Self> {
        let default = provider.endpoint.as_deref();
        let default = default.and_then(|it| web_url(&settings.fill_url(it)?));
        let endpoint = stated(settings, "endpoint")?.or(default.clone());
        let mut addresses = Self {
            endpoint: endpoint.ok_or_else(|| no_endpoint(provider))?,
            default,
            servers: BTreeMap::new(),
        };
        for (name, template) in &provider.servers {
            let lacks_variable = || {
                let detail = format!(
                    "Set `{name}` in the provider block, or the settings that `{template}` needs."
                );
                Failure::new("The request has no server", detail)
            };
            let url = match (stated(settings, name)?, settings.fill_url(template)) {
                (Some(url), _) => Ok(trimmed(&url).to_owned()),
                (None, Some(server)) => Ok(addresses.unnamed(&server)),
                (None, None) if addresses.has_moved() => Ok(trimmed(&addresses.endpoint).into()),
                (None, None) => Err(lacks_variable()),
            };
            addresses.servers.insert(name.clone(), url);
        }
        Ok(addresses)
    }

    /// Whether the user has another installation of the API, whose credentials and objects the
    /// model's own hosts must not see.
    fn has_moved(&self) -> bool {
        self.default.as_ref().map(trimmed) != Some(trimmed(&self.endpoint))
    }

    /// What stands before the path of a call that has this `server`.
    pub fn base(&self, server: Option<&str>) -> Result<String, Failure> {
        let Some(server) = server else {
            return Ok(trimmed(&self.endpoint).to_owned());
        };
        (self.servers.get(server).cloned()).unwrap_or_else(|| Ok(self.unnamed(server)))
    }

    /// A server that is a URL, or a path from the endpoint.
    fn unnamed(&self, server: &str) -> String {
        let endpoint = trimmed(&self.endpoint);
        match web_url(server) {
            Some(_) if self.has_moved() => endpoint.to_owned(),
            Some(url) => trimmed(&url).to_owned(),
            None => format!("{endpoint}/{}", server.trim_start_matches('/')),
        }
    }

    /// The URL of `path`, under a call's own `server` or else the endpoint, less any `overlap`.
    pub(super) fn url(
        &self,
        server: Option<&str>,
        overlap: &str,
        path: &str,
    ) -> Result<Url, Failure> {
        let (base, relative) = (self.base(server)?, path.strip_prefix('/').unwrap_or(path));
        let base = base.strip_suffix(overlap).unwrap_or(&base);
        let url = web_url(&format!("{}/{relative}", base.trim_end_matches('/')));
        let summary = "The request has no valid URL";
        url.ok_or_else(|| Failure::new(summary, format!("Its path is `{path}`.")))
    }
}

fn trimmed(url: &Url) -> &str {
    url.as_str().trim_end_matches('/')
}

fn stated(settings: &Settings, name: &str) -> Result<Option<Url>> {
    let expected = "an http or https URL with no user name, query or fragment";
    settings.parsed(name, expected, |text| {
        web_url(text).filter(|url| {
            url.username().is_empty()
                && url.password().is_none()
                && url.query().is_none()
                && url.fragment().is_none()
        })
    })
}

fn no_endpoint(provider: &Provider) -> Diagnostic {
    let variable = provider.variables("endpoint").swap_remove(0);
    let hint = match provider.endpoint.as_deref() {
        Some(path) if path.starts_with('/') => format!(", such as `https://example.com{path}`"),
        Some(template) => format!(", or the settings that `{template}` needs"),
        None => String::new(),
    };
    Diagnostic::error("The provider has no endpoint").detail(format!(
        "Set `endpoint` in the provider block, or `{variable}`, to the API's base URL{hint}."
    ))
}
