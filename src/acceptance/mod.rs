//! `tfgen test`: takes each resource through its life with a real client.
//!
//! `prepare` makes a `case` for each, `batch` runs many cases through each step at once, and
//! `reader` asks the server, past the provider's state, whether each change arrived.

mod advice;
mod arguments;
mod batch;
mod case;
mod client;
mod compare;
mod interrupt;
mod outcome;
mod prepare;
mod reader;
mod shared;
mod supplied;
#[cfg(test)]
mod tests;

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::Result;
use tfgen_runtime::rest::model::Model;

pub use client::find_client;
pub use outcome::{Leftover, Outcome, Results, Step, Verdict};

use crate::catalog::Resources;
use crate::config::suggest;
use crate::dev::Redirect;
use crate::mock::{self, Mock};
use crate::pipeline::Resolved;
use crate::report::Diagnostic;
use interrupt::Interrupts;
use prepare::CaseBuilder;
use reader::Reader;
use shared::Shared;

/// How many resources go through one run of the client.
const BATCH_ON_MOCK: usize = 80;
const BATCH_ON_LIVE_API: usize = 20;

pub struct AcceptanceTest<'a> {
    resolved: &'a Resolved,
    resources: Resources,
    /// Those that the user chose by name, without the provider's prefix.
    named: Vec<String>,
    client: PathBuf,
}

impl<'a> AcceptanceTest<'a> {
    /// With no `types`, every resource is tested.
    pub fn new(resolved: &'a Resolved, types: &[String], client: PathBuf) -> Result<Self> {
        let resources = Resources::new(&resolved.model);
        supplied::check(resolved, &resources)?;
        let named = types.iter().map(|it| resource_called(&resolved.model, it));
        Ok(Self {
            resolved,
            resources,
            named: named.collect::<Result<_, _>>()?,
            client,
        })
    }

    pub fn on_mock(&self, progress: &dyn Fn(&str)) -> Result<Results> {
        mock::serve(self.resolved, 0, &|_| {}, |running| {
            let redirect = Redirect::to_mock(running, &self.resolved.model);
            self.run(redirect, Some(running.mock), progress)
        })
    }

    pub fn on_endpoint(&self, endpoint: &str, progress: &dyn Fn(&str)) -> Result<Results> {
        let model = &self.resolved.model;
        let mut redirect = Redirect::default().force("endpoint", endpoint);
        // A server on this machine is not the vendor's, and neither is its token endpoint.
        let is_stated = supplied::is_in_environment(model, "token_url");
        if let Some(oauth2) = &model.provider.oauth2
            && is_loopback(endpoint)
            && !is_stated
        {
            redirect = redirect.force("token_url", mock::path_of(&oauth2.token_url));
        }
        self.run(redirect, None, progress)
    }

    fn run(
        &self,
        redirect: Redirect,
        mock: Option<&Mock<'_>>,
        progress: &dyn Fn(&str),
    ) -> Result<Results> {
        let is_live = mock.is_none();
        let is_named = !self.named.is_empty();
        let mut builder = CaseBuilder::new(self.resolved, &self.resources, is_live);
        let all = self.resources.by_name.values();
        let chosen = all.filter(|it| !is_named || self.named.contains(&it.name));
        let prepared = Vec::from_iter(chosen.map(|it| (it, builder.case(it, is_named))));
        let mut redirect = redirect.labelling_errors();
        for (setting, value) in builder.chooser.settings() {
            redirect = redirect.force(setting, &value);
        }
        let shared = Shared {
            resolved: self.resolved,
            resources: &self.resources,
            client: &self.client,
            reader: Reader::new(&self.resolved.model, &redirect, mock)?,
            redirect,
            is_live,
            interrupts: Interrupts::catch()?,
            progress,
        };
        let mut cases = Vec::new();
        let mut results = Results::default();
        for (resource, case) in prepared {
            match case {
                Ok(case) => cases.push(case),
                Err(verdict) => results.outcomes.push(Outcome {
                    name: shared.full_name(&resource.name),
                    verdict,
                    steps: Vec::new(),
                    configuration: String::new(),
                }),
            }
        }
        let size = if is_live {
            BATCH_ON_LIVE_API
        } else {
            BATCH_ON_MOCK
        };
        for (index, batch) in cases.chunks(size).enumerate() {
            let done = index * size;
            let label = format!("{}-{} of {}", done + 1, done + batch.len(), cases.len());
            let ran = batch::run_apart(&shared, batch, &builder.parents, &label, &mut results);
            if let Err(error) = ran {
                // The state is gone, so this is the only record of what is still there.
                let error = Diagnostic::from(error).details(results.leftovers_text().trim());
                return Err(error.into());
            }
            if let Some(mock) = mock {
                mock.forget_all();
            }
        }
        results.outcomes.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(results)
    }
}

/// The resource that the user means, with or without the provider's prefix.
fn resource_called(model: &Model, given: &str) -> Result<String, Diagnostic> {
    let name = match given.strip_prefix(&format!("{}_", model.provider.name)) {
        Some(short) if !model.resources.contains_key(given) => short,
        _ => given,
    };
    if model.resources.contains_key(name) {
        return Ok(name.to_owned());
    }
    let mut hint = suggest(name, model.resources.keys().map(String::as_str));
    if hint.is_empty() {
        hint = "`tfgen inspect` lists them".into();
    }
    crate::fail!("unknown-type", "there is no resource `{given}`", "{hint}")
}

fn is_loopback(endpoint: &str) -> bool {
    let url = reqwest::Url::parse(endpoint);
    let host = url.iter().find_map(|it| it.host_str()).unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|it| it.is_loopback())
}
