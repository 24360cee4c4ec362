//! Runs the engine's steps one at a time, and passes Ctrl-C on to them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use tfgen_runtime::Context;
use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::{Client, probe};

use crate::acceptance::interrupt::Interrupts;
use crate::dev::Redirect;

/// How often a step or a pause looks whether it is to end.
const TICK: Duration = Duration::from_millis(20);

/// Why the study of a resource ends early.
#[derive(Debug)]
pub enum Stop {
    Interrupted,
    OverBudget,
    /// It was left out on purpose.
    Skipped(String),
    /// With any lines of `tfgen.yaml` that may mend it.
    Failed(String, Option<String>),
}

pub type Outcome<T> = std::result::Result<T, Stop>;

pub struct Engine {
    runtime: tokio::runtime::Runtime,
    client: Arc<Client>,
    pub interrupts: Interrupts,
}

impl Engine {
    pub fn new(model: &Model, redirect: &Redirect) -> Result<Self> {
        let mut builder = tokio::runtime::Builder::new_multi_thread();
        let runtime = builder.worker_threads(1).enable_all().build()?;
        Ok(Self {
            client: Arc::new(runtime.block_on(redirect.connect(model))?),
            interrupts: Interrupts::catch()?,
            runtime,
        })
    }

    /// Takes a step to its end. It is asked to stop at the interrupt after `tolerated`.
    pub fn run<T>(&self, tolerated: usize, step: impl AsyncFnOnce(&Context<Client>) -> T) -> T {
        let (context, interrupt) = probe::context(&self.client);
        self.runtime.block_on(async {
            let mut step = Box::pin(step(&context));
            loop {
                if self.interrupts.count() > tolerated {
                    interrupt();
                }
                if let Ok(outcome) = tokio::time::timeout(TICK, &mut step).await {
                    return outcome;
                }
            }
        })
    }

    pub fn pause(&self, duration: Duration) -> Outcome<()> {
        let started = Instant::now();
        while self.interrupts.count() == 0 {
            if started.elapsed() >= duration {
                return Ok(());
            }
            std::thread::sleep(TICK);
        }
        Err(Stop::Interrupted)
    }
}
