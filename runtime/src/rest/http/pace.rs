//! When a request may start: within the user's limits, and with all others once the server has
//! throttled one.

use std::sync::Mutex;
use std::time::Duration;

use tokio::sync::{Mutex as AsyncMutex, MutexGuard, Semaphore, SemaphorePermit};
use tokio::time::{Instant, sleep_until, timeout};

use super::{Failure, Response, Throttled};
use crate::Result;
use crate::rest::settings::Settings;
use crate::rest::sync::lock;

/// How long all wait when the server does not say, and at most: its limit may be one path's alone.
const SHORTEST_HALT: Duration = Duration::from_millis(250);
const LONGEST_HALT: Duration = Duration::from_secs(60);
/// For how long after a halt requests go in single file, so that only one meets the next limit.
const CAUTION: Duration = Duration::from_secs(30);
/// A refusal comes at once, so a slower answer does not hold up the file.
const HEAD_START: Duration = Duration::from_millis(250);

pub(crate) struct Pace {
    /// The least time between two starts.
    interval: Duration,
    slots: Semaphore,
    /// Its waiters are served in order.
    file: AsyncMutex<()>,
    times: Mutex<Times>,
}

#[derive(Default)]
struct Times {
    next_start: Option<Instant>,
    halted_until: Option<Instant>,
    last_success: Option<Instant>,
}

/// The right to send one request.
pub(crate) struct Turn<'a> {
    pace: &'a Pace,
    _slot: Option<SemaphorePermit<'a>>,
    head_of_file: Option<MutexGuard<'a, ()>>,
}

impl Pace {
    pub(super) fn new(settings: &Settings) -> Result<Self> {
        let interval = settings.parsed("requests_per_second", "a number above zero", |text| {
            Duration::try_from_secs_f64(1.0 / text.parse::<f64>().ok()?)
                .ok()
                .filter(|gap| gap.as_secs() < 86_400)
        })?;
        let expected = "a whole number above zero";
        let slots = settings.parsed("max_concurrent_requests", expected, |text| {
            text.parse().ok().filter(|&it: &usize| it > 0)
        })?;
        Ok(Self {
            interval: interval.unwrap_or_default(),
            slots: Semaphore::new(slots.unwrap_or(usize::MAX).min(Semaphore::MAX_PERMITS)),
            file: AsyncMutex::default(),
            times: Mutex::default(),
        })
    }

    pub async fn turn(&self) -> Turn<'_> {
        let slot = self.slots.acquire().await.ok();
        let head_of_file = self.file.lock().await;
        while let Some(start) = self.earliest_start().filter(|it| *it > Instant::now()) {
            sleep_until(start).await;
        }
        let (mut times, now) = (lock(&self.times), Instant::now());
        times.next_start = Some(now + self.interval);
        let is_cautious = times.halted_until.is_some_and(|it| now < it + CAUTION);
        Turn {
            pace: self,
            _slot: slot,
            head_of_file: is_cautious.then_some(head_of_file),
        }
    }

    fn earliest_start(&self) -> Option<Instant> {
        let times = lock(&self.times);
        times.next_start.max(times.halted_until)
    }

    /// Whether the server has taken any request in the last `period`.
    pub fn has_progressed_in(&self, period: Duration) -> bool {
        (lock(&self.times).last_success).is_some_and(|it| it.elapsed() < period)
    }

    fn note(&self, response: &Response) {
        let (mut times, now) = (lock(&self.times), Instant::now());
        if let Some(Throttled { asked }) = Throttled::of(response) {
            // A request that is told to come back much later gives up, or waits alone.
            let halt = asked.filter(|it| *it <= LONGEST_HALT).unwrap_or_default();
            times.halted_until = times.halted_until.max(Some(now + halt.max(SHORTEST_HALT)));
        } else if response.status < 400 {
            times.last_success = Some(now);
        }
    }
}

impl Turn<'_> {
    /// Awaits the answer, and learns from it before the next in the file starts.
    pub(super) async fn take(
        mut self,
        answer: impl Future<Output = Result<Response, Failure>>,
    ) -> Result<Response, Failure> {
        let mut answer = std::pin::pin!(answer);
        let outcome = match timeout(HEAD_START, &mut answer).await {
            Ok(outcome) => outcome,
            Err(_) => {
                self.head_of_file.take();
                answer.await
            }
        };
        outcome.inspect(|response| self.pace.note(response))
    }
}
