//! Which resources a run is about, and where it sends its requests.

use std::net::IpAddr;

use anyhow::Result;
use tfgen_generator::catalog::Resources;
use tfgen_generator::config::suggest;
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::report::Diagnostic;
use tfgen_runtime::rest::model::{self, EphemeralResource, Model};
use tfgen_runtime::rest::resolved::Resource;

use super::arguments::Invented;
use super::prepare::CaseBuilder;
use super::supplied;
use crate::dev::Redirect;
use crate::mock;

pub struct Scope<'a> {
    pub resolved: &'a Resolved,
    pub resources: Resources,
    /// For all the samplers of the run.
    pub invented: Invented,
    /// Each ephemeral resource as a managed one, whose create opens it and whose delete closes it.
    ephemeral: Vec<Resource>,
    /// Those that the user chose by name, without the provider's prefix.
    named: Vec<String>,
}

impl<'a> Scope<'a> {
    /// With no `types`, it is about every resource.
    pub fn new(resolved: &'a Resolved, types: &[String]) -> Result<Self> {
        let resources = Resources::new(&resolved.model);
        let ephemeral = Vec::from_iter(resolved.model.ephemeral_resources.iter().map(as_managed));
        supplied::check(resolved, &resources, &ephemeral)?;
        let named = types.iter().map(|it| resource_called(&resolved.model, it));
        Ok(Self {
            resolved,
            resources,
            invented: Invented::default(),
            ephemeral,
            named: named.collect::<Result<_, _>>()?,
        })
    }

    pub fn case_builder(&self, is_live: bool) -> CaseBuilder<'_> {
        let mut builder = CaseBuilder::new(self.resolved, &self.resources, is_live);
        builder.chooser.sampler.invented = self.invented.clone();
        builder
    }

    pub fn is_named(&self) -> bool {
        !self.named.is_empty()
    }

    pub fn chosen(&self) -> impl Iterator<Item = &Resource> {
        let all = self.resources.by_name.values().map(|it| &**it);
        all.filter(|it| self.is_chosen(it))
    }

    pub fn chosen_ephemeral(&self) -> impl Iterator<Item = &Resource> {
        self.ephemeral.iter().filter(|it| self.is_chosen(it))
    }

    fn is_chosen(&self, resource: &Resource) -> bool {
        !self.is_named() || self.named.contains(&resource.name)
    }

    /// The provider's settings for a live API.
    pub fn redirect_to(&self, endpoint: &str) -> Redirect {
        let model = &self.resolved.model;
        let redirect = Redirect::default().force("endpoint", endpoint);
        // A server on this machine is not the vendor's, and neither is its token endpoint.
        let is_stated = supplied::is_in_environment(model, "token_url");
        match &model.provider.oauth2 {
            Some(oauth2) if is_loopback(endpoint) && !is_stated => {
                redirect.force("token_url", mock::path_of(&oauth2.token_url))
            }
            _ => redirect,
        }
    }
}

fn as_managed((name, it): (&String, &EphemeralResource)) -> Resource {
    let mut model = model::Resource::new(it.open.clone()).create(it.open.clone());
    (model.delete, model.attributes) = (it.close.clone(), it.attributes.clone());
    Resource::new(name, model)
}

/// The resource that the user means, with or without the provider's prefix.
fn resource_called(model: &Model, given: &str) -> Result<String, Diagnostic> {
    let has =
        |name| model.resources.contains_key(name) || model.ephemeral_resources.contains_key(name);
    let name = match given.strip_prefix(&format!("{}_", model.provider.name)) {
        Some(short) if !has(given) => short,
        _ => given,
    };
    if has(name) {
        return Ok(name.to_owned());
    }
    let mut hint = suggest(name, model.resources.keys().map(String::as_str));
    if hint.is_empty() {
        hint = "`tfgen inspect` lists them".into();
    }
    tfgen_generator::fail!("unknown-type", "there is no resource `{given}`", "{hint}")
}

fn is_loopback(endpoint: &str) -> bool {
    let url = reqwest::Url::parse(endpoint);
    let host = url.iter().find_map(|it| it.host_str()).unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|it| it.is_loopback())
}
