//! `tfgen learn`: finds out by experiment what a description does not say.
//!
//! Each resource is a `subject`, whose objects a `lab` makes and removes through the `engine`.
//! The `experiments` turn what those show into `findings`.

mod argument;
mod engine;
mod experiments;
mod findings;
mod lab;
mod parents;
mod reading;
mod spare_calls;
mod statuses;
mod subject;
mod verbs;

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

use anyhow::Result;
use tfgen_generator::pipeline::Resolved;
use tfgen_generator::report::Progress;
use tfgen_generator::text::count;
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::resolved::Resource;

pub use findings::{Findings, folder_to_write};

use crate::acceptance::Leftover;
use crate::acceptance::scope::Scope;
use engine::Engine;
use findings::Study;
use lab::{Lab, MAX_OBJECTS, MAX_REQUESTS};
use spare_calls::SpareCalls;

/// How many resources are studied at once.
const WORKERS: usize = 4;
/// Unoptimised, the engine's futures need more than a thread's usual stack.
const STACK_BYTES: usize = 16 << 20;

pub struct Learning<'a> {
    scope: Scope<'a>,
    spare_calls: SpareCalls,
}

impl<'a> Learning<'a> {
    /// With no `types`, it is about every resource. `spare` is from [`tfgen_generator::pipeline::with_spare_calls`].
    pub fn new(resolved: &'a Resolved, spare: Model, types: &[String]) -> Result<Self> {
        Ok(Self {
            scope: Scope::new(resolved, types)?,
            spare_calls: SpareCalls::new(resolved, spare),
        })
    }

    /// What the user is told before the first request.
    pub fn intent(&self, endpoint: &str) -> String {
        let resources = count(self.scope.chosen().count(), "resource");
        format!(
            "this creates, changes and deletes objects at {endpoint}, for {resources}. The budget \
             for each is {MAX_OBJECTS} objects and {MAX_REQUESTS} requests"
        )
    }

    pub fn run(
        &self,
        endpoint: &str,
        progress: &(dyn Fn(Progress<'_>) + Sync),
    ) -> Result<Findings> {
        let scope = &self.scope;
        let engine = Engine::new(&scope.resolved.model, &scope.redirect_to(endpoint))?;
        let chosen = Vec::from_iter(scope.chosen());
        let (next, findings) = (
            AtomicUsize::new(0),
            Mutex::new(Findings::new(scope.resolved)),
        );
        let work = || {
            while let Some(resource) = chosen.get(next.fetch_add(1, Ordering::Relaxed)) {
                let (study, leftovers) = self.study(&engine, resource);
                let mut findings = findings.lock().unwrap_or_else(|it| it.into_inner());
                let (done, total) = (findings.studies.len() + 1, chosen.len());
                let line = &format!("[{done}/{total}] {}", study.row());
                progress(Progress { line, done, total });
                findings.studies.push(study);
                findings.leftovers.extend(leftovers);
            }
        };
        thread::scope(|threads| {
            let worker = || thread::Builder::new().stack_size(STACK_BYTES);
            (0..WORKERS).try_for_each(|_| worker().spawn_scoped(threads, work).map(drop))
        })?;
        let mut findings = findings.into_inner().unwrap_or_else(|it| it.into_inner());
        findings.studies.sort_by(|a, b| a.name.cmp(&b.name));
        findings.was_interrupted = engine.interrupts.count() > 0;
        Ok(findings)
    }

    /// Each resource has parents of its own, so that no study spoils another.
    fn study(&self, engine: &Engine, resource: &Resource) -> (Study, Vec<Leftover>) {
        let mut lab = Lab::new(engine, &self.scope, &self.spare_calls);
        let mut study = experiments::run(&mut lab, resource, self.scope.is_named());
        let leftovers = lab.clean_up();
        (study.objects, study.requests) = lab.spent();
        (study, leftovers)
    }
}
