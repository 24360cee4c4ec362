//! `tfgen test`: takes each resource through its life with a real client.
//!
//! `case` writes the configurations, `batch` runs many of them through each step at once, and
//! `witness` asks the server, past the provider's state, whether each change arrived.

mod advice;
mod arguments;
mod batch;
mod case;
mod client;
mod compare;
mod interrupt;
mod outcome;
mod supplied;
mod witness;

use std::net::IpAddr;
use std::path::PathBuf;

use anyhow::{Result, bail};
use tfgen_runtime::rest::model::Model;

pub use client::find_client;
pub use outcome::{Leftover, Outcome, Results, Step, Verdict};

use crate::config::suggest;
use crate::dev::{Redirect, setting_variable};
use crate::mock::{self, Mock};
use crate::pipeline::Resolved;
use crate::text::printable;
use case::Planner;
use interrupt::Interrupts;
use witness::Witness;

/// How many resources go through one run of the client.
const BATCH_ON_MOCK: usize = 80;
const BATCH_ON_LIVE_API: usize = 20;

pub struct AcceptanceTest<'a> {
    resolved: &'a Resolved,
    /// The resources to test, without the provider's prefix.
    names: Vec<&'a str>,
    /// The user chose them by name.
    are_named: bool,
    client: PathBuf,
}

/// What all of a trial's batches share.
struct Surroundings<'a> {
    trial: &'a AcceptanceTest<'a>,
    redirect: Redirect,
    is_live: bool,
    witness: Witness<'a>,
    interrupts: Interrupts,
    progress: &'a dyn Fn(&str),
}

impl<'a> AcceptanceTest<'a> {
    /// With no `types`, every resource is tested.
    pub fn new(resolved: &'a Resolved, types: &[String], client: PathBuf) -> Result<Self> {
        supplied::check(resolved)?;
        let model = &resolved.model;
        let named = types.iter().map(|given| resource_called(model, given));
        let named = named.collect::<Result<Vec<_>>>()?;
        let all = model.resources.keys().map(String::as_str);
        Ok(Self {
            resolved,
            names: all
                .filter(|it| named.is_empty() || named.contains(it))
                .collect(),
            are_named: !named.is_empty(),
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
        let is_stated = std::env::var_os(setting_variable(model, "token_url")).is_some();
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
        let mut planner = Planner::new(self.resolved, is_live, self.are_named);
        let mut cases = Vec::new();
        let mut results = Results::default();
        for name in &self.names {
            match planner.case(name) {
                Ok(case) => cases.push(case),
                Err(verdict) => {
                    let outcome = Outcome::new(self.full_name(name), verdict);
                    results.outcomes.push(outcome);
                }
            }
        }
        let mut redirect = redirect.labelling_errors();
        for (setting, value) in planner.settings() {
            redirect = redirect.force(setting, &value);
        }
        // Borrowed through a closure, since a mock's own lifetime cannot be shortened.
        let held =
            mock.map(|mock| move |name: &str, keys: &_, field: &_| mock.held(name, keys, field));
        let held = held.as_ref().map(|it| it as _);
        let surroundings = Surroundings {
            trial: self,
            witness: Witness::new(&self.resolved.model, &redirect, held)?,
            redirect,
            is_live,
            interrupts: Interrupts::catch()?,
            progress,
        };
        let size = if is_live {
            BATCH_ON_LIVE_API
        } else {
            BATCH_ON_MOCK
        };
        for (index, batch) in cases.chunks(size).enumerate() {
            let done = index * size;
            let label = format!("{}-{} of {}", done + 1, done + batch.len(), cases.len());
            let ran = batch::run(&surroundings, batch, &planner.parents, &label, &mut results);
            if let Err(error) = ran {
                // The state is gone, so this is the only record of what is still there.
                bail!("{error:#}{}", results.leftovers_text());
            }
            if let Some(mock) = mock {
                mock.forget_all();
            }
        }
        results.outcomes.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(results)
    }

    fn full_name(&self, name: &str) -> String {
        format!("{}_{name}", self.resolved.model.provider.name)
    }
}

/// The resource that the user means, with or without the provider's prefix.
fn resource_called<'a>(model: &Model, given: &'a str) -> Result<&'a str> {
    let name = match given.strip_prefix(&format!("{}_", model.provider.name)) {
        Some(short) if !model.resources.contains_key(given) => short,
        _ => given,
    };
    if model.resources.contains_key(name) {
        return Ok(name);
    }
    let mut hint = suggest(name, model.resources.keys().map(String::as_str));
    if hint.is_empty() {
        hint = "`tfgen inspect` lists them".into();
    }
    bail!(
        "there is no resource `{}`\n  hint: {hint}",
        printable(given)
    )
}

fn is_loopback(endpoint: &str) -> bool {
    let url = reqwest::Url::parse(endpoint);
    let host = url.iter().find_map(|it| it.host_str()).unwrap_or_default();
    let address = host.trim_matches(['[', ']']).parse::<IpAddr>();
    host == "localhost" || address.is_ok_and(|it| it.is_loopback())
}
