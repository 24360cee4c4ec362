//! `tfgen test`: takes each resource through its life with a real client.
//!
//! `prepare` makes a `case` for each, `batch` runs many cases through each step at once, and
//! `reader` asks the server, past the provider's state, whether each change arrived. `tfgen learn`
//! shares the modules that are open to the crate.

mod abilities;
pub(crate) mod advice;
pub(crate) mod arguments;
mod batch;
pub(crate) mod case;
mod client;
pub(crate) mod compare;
pub(crate) mod interrupt;
pub(crate) mod leftover;
pub(crate) mod neighbours;
mod outcome;
pub(crate) mod prepare;
mod reader;
pub(crate) mod scope;
mod shared;
pub(crate) mod supplied;
#[cfg(test)]
mod tests;

use std::cell::Cell;
use std::path::PathBuf;

use anyhow::Result;
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::report::{Diagnostic, Progress};

pub use client::find_client;
pub use leftover::Leftover;
pub use outcome::{Kind, Outcome, Results, Step, Verdict};

use crate::dev::{Built, Redirect};
use crate::mock::{self, Mock};
use abilities::Abilities;
use case::Case;
use interrupt::Interrupts;
use neighbours::Neighbours;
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
    /// The crate's own provider, to test in the place of tfgen's.
    pub built: Option<Built>,
}

impl<'a> AcceptanceTest<'a> {
    /// With no `types`, every resource is tested.
    pub fn new(resolved: &'a Resolved, types: &[String], client: PathBuf) -> Result<Self> {
        let scope = Scope::new(resolved, types)?;
        Ok(Self {
            scope,
            client,
            built: None,
        })
    }

    pub fn on_mock(&self, progress: &dyn Fn(Progress<'_>)) -> Result<Results> {
        let resolved = self.scope.resolved;
        mock::serve(resolved, 0, &|_| {}, |running| {
            let redirect = Redirect::to_mock(running, &resolved.model);
            self.run(redirect, Some(running.mock), progress)
        })
    }

    pub fn on_endpoint(&self, endpoint: &str, progress: &dyn Fn(Progress<'_>)) -> Result<Results> {
        self.run(self.scope.redirect_to(endpoint), None, progress)
    }

    fn run(
        &self,
        redirect: Redirect,
        mock: Option<&Mock<'_>>,
        progress: &dyn Fn(Progress<'_>),
    ) -> Result<Results> {
        let (is_live, abilities) = (mock.is_none(), Abilities::of(&self.client));
        let Scope {
            resolved,
            resources,
            ..
        } = &self.scope;
        let mut builder = self.scope.case_builder(is_live);
        // The mock holds nobody's objects.
        let lister = is_live.then(|| Reader::new(&resolved.model, &redirect, None));
        let lister = lister.transpose()?;
        builder.steer = Box::new(move |case| {
            let reader = lister.as_ref()?;
            Neighbours::of(&self.scope, case, |it| reader.neighbours(case, it)).steer(case)
        });
        let mut results = Results::default();
        let cases = self.cases(&mut builder, &abilities, &mut results);
        let mut redirect = redirect.labelling_errors();
        for (setting, value) in builder.chooser.settings() {
            redirect = redirect.force(setting, &value);
        }
        let (done, total) = (Cell::new(0), cases.len());
        let progress = &|line: &str| {
            progress(Progress {
                line,
                done: done.get(),
                total,
            })
        };
        let shared = Shared {
            resolved,
            resources,
            client: &self.client,
            abilities,
            built: self.built.as_ref(),
            reader: Reader::new(&resolved.model, &redirect, mock)?,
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
        let sorts = cases.chunk_by(|a, b| a.is_ephemeral == b.is_ephemeral);
        for batch in sorts.flat_map(|it| it.chunks(size)) {
            let label = format!("{}-{} of {total}", done.get() + 1, done.get() + batch.len());
            let ran = batch::run_apart(&shared, batch, &builder.parents, &label, &mut results);
            if let Err(error) = ran {
                // The state is gone, so this is the only record of what is still there.
                let error =
                    Diagnostic::from(error).details(Leftover::list(&results.leftovers).trim());
                return Err(error.into());
            }
            done.set(done.get() + batch.len());
            if let Some(mock) = mock {
                mock.forget_all();
            }
        }
        Ok(results)
    }

    /// The managed resources' cases, and then the ephemeral ones'. What has none gets its outcome at once.
    fn cases<'s>(
        &'s self,
        builder: &mut CaseBuilder<'s>,
        abilities: &Abilities<'_>,
        results: &mut Results,
    ) -> Vec<Case<'s>> {
        let (scope, provider) = (&self.scope, &self.scope.resolved.model.provider.name);
        let hand_written = self.built.iter().flat_map(|it| &it.own_code.hand_written);
        let skipped = |reason: &str| {
            Err(Verdict::Skipped {
                reason: reason.into(),
            })
        };
        let managed = scope.chosen().map(|it| (it, Kind::Resource));
        let mut cases = Vec::new();
        for (resource, kind) in
            managed.chain(scope.chosen_ephemeral().map(|it| (it, Kind::Ephemeral)))
        {
            let name = format!("{provider}_{}", resource.name);
            let case = match kind {
                Kind::Resource if hand_written.clone().any(|it| *it == name) => {
                    skipped("custom code has taken its place")
                }
                Kind::Resource => builder.case(resource, scope.is_named()),
                _ if !abilities.has_ephemeral_resources() => {
                    skipped("this client has no ephemeral resources")
                }
                _ => builder.ephemeral_case(resource, scope.is_named()),
            };
            match case {
                Ok(case) => cases.push(case),
                Err(verdict) => results.outcomes.push(Outcome {
                    kind,
                    name,
                    verdict,
                    steps: Vec::new(),
                    configuration: String::new(),
                }),
            }
        }
        cases
    }
}
