//! `tfgen test`: takes each resource through its life with a real client.
//!
//! `prepare` makes a `case` for each, `batch` runs many cases through each step at once, and
//! `reader` asks the server, past the provider's state, whether each change arrived. `tfgen learn`
//! shares the modules that are open to the crate.

pub(crate) mod advice;
pub(crate) mod arguments;
mod batch;
pub(crate) mod case;
mod client;
pub(crate) mod compare;
pub(crate) mod interrupt;
pub(crate) mod leftover;
mod outcome;
pub(crate) mod prepare;
mod reader;
pub(crate) mod scope;
mod shared;
pub(crate) mod supplied;
#[cfg(test)]
mod tests;

use std::path::PathBuf;

use anyhow::Result;

pub use client::find_client;
pub use leftover::Leftover;
pub use outcome::{Outcome, Results, Step, Verdict};

use crate::dev::Redirect;
use crate::mock::{self, Mock};
use crate::pipeline::Resolved;
use crate::report::Diagnostic;
use interrupt::Interrupts;
use prepare::CaseBuilder;
use reader::Reader;
use scope::Scope;
use shared::Shared;

/// How many resources go through one run of the client.
const BATCH_ON_MOCK: usize = 80;
const BATCH_ON_LIVE_API: usize = 20;

pub struct AcceptanceTest<'a> {
    scope: Scope<'a>,
    client: PathBuf,
}

impl<'a> AcceptanceTest<'a> {
    /// With no `types`, every resource is tested.
    pub fn new(resolved: &'a Resolved, types: &[String], client: PathBuf) -> Result<Self> {
        let scope = Scope::new(resolved, types)?;
        Ok(Self { scope, client })
    }

    pub fn on_mock(&self, progress: &dyn Fn(&str)) -> Result<Results> {
        let resolved = self.scope.resolved;
        mock::serve(resolved, 0, &|_| {}, |running| {
            let redirect = Redirect::to_mock(running, &resolved.model);
            self.run(redirect, Some(running.mock), progress)
        })
    }

    pub fn on_endpoint(&self, endpoint: &str, progress: &dyn Fn(&str)) -> Result<Results> {
        self.run(self.scope.redirect_to(endpoint), None, progress)
    }

    fn run(
        &self,
        redirect: Redirect,
        mock: Option<&Mock<'_>>,
        progress: &dyn Fn(&str),
    ) -> Result<Results> {
        let is_live = mock.is_none();
        let Scope {
            resolved,
            resources,
            ..
        } = &self.scope;
        let mut builder = CaseBuilder::new(resolved, resources, is_live);
        let (chosen, is_named) = (self.scope.chosen(), self.scope.is_named());
        let prepared = Vec::from_iter(chosen.map(|it| (it, builder.case(it, is_named))));
        let mut redirect = redirect.labelling_errors();
        for (setting, value) in builder.chooser.settings() {
            redirect = redirect.force(setting, &value);
        }
        let shared = Shared {
            resolved,
            resources,
            client: &self.client,
            reader: Reader::new(&resolved.model, &redirect, mock)?,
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
                let error =
                    Diagnostic::from(error).details(Leftover::list(&results.leftovers).trim());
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
