//! Which of an object's statuses pass by themselves.

use std::collections::BTreeSet;
use std::time::{Duration, Instant};

use tfgen_generator::infer::vocabulary::READY;
use tfgen_generator::words::{among, snake};
use tfgen_runtime::rest::probe::Shown;
use tfgen_runtime::rest::resolved::{Phase, Resource};

use super::engine::{Engine, Outcome, Stop};

/// How long a status is watched that says that work is under way, one that may be a wait for a
/// person, and one that says nothing.
const AT_WORK: Duration = Duration::from_secs(300);
const AWAITING: Duration = Duration::from_secs(30);
const UNKNOWN: Duration = Duration::from_secs(8);
const FIRST_PAUSE: Duration = Duration::from_millis(50);
const LONGEST_PAUSE: Duration = Duration::from_secs(2);

#[derive(Default)]
pub struct Statuses {
    pub field: String,
    /// Those that gave way to another with no write between.
    pub passing: BTreeSet<String>,
    /// Some of them came of an update.
    pub follow_updates: bool,
    pub resting: BTreeSet<String>,
}

impl Statuses {
    /// Reads an object that has just been written, until its status has come to rest.
    pub fn settle(
        &mut self,
        engine: &Engine,
        resource: &Resource,
        is_new: bool,
        mut look: impl FnMut() -> Outcome<Shown>,
    ) -> Outcome<Shown> {
        let (mut since, mut pause, mut shown) = (Instant::now(), FIRST_PAUSE, look()?);
        while let Some((field, status)) = shown.status.clone() {
            self.field = field;
            let patience = patience(resource, &status);
            if self.resting.contains(&status) || since.elapsed() >= patience {
                if patience == AT_WORK {
                    return Err(Stop::Failed(format!("its status stays `{status}`"), None));
                }
                self.resting.insert(status);
                break;
            }
            engine.pause(pause)?;
            (pause, shown) = ((pause * 3 / 2).min(LONGEST_PAUSE), look()?);
            if shown.status.as_ref().is_none_or(|it| it.1 != status) {
                self.passing.insert(status);
                self.follow_updates |= !is_new;
                (since, pause) = (Instant::now(), FIRST_PAUSE);
            }
        }
        Ok(shown)
    }
}

fn patience(resource: &Resource, status: &str) -> Duration {
    let stated = resource.wait.as_ref().map(|it| it.phase(Some(status)));
    match (stated, Phase::guess(status)) {
        (Some(Phase::Pending), None) => AWAITING * 2,
        (Some(Phase::Pending), _) | (_, Some(Phase::Pending)) => AT_WORK,
        (Some(Phase::Failed), _) | (_, Some(Phase::Failed)) => Duration::ZERO,
        (_, None) => AWAITING,
        _ if among(&snake(status), READY) => Duration::ZERO,
        _ => UNKNOWN,
    }
}
