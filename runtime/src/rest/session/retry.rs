//! Whether to send a request again, and after how long.

use std::time::Duration;

use crate::rest::http::{Busy, Connection, Failure, Request, Response, Throttled};
use crate::rest::time::Backoff;

/// For each of `max_retries`, how long a rate limit is waited out with no request getting through.
const PATIENCE: Duration = Duration::from_secs(15);
/// The most that is added to a pause which the server has asked for.
const JITTER: Duration = Duration::from_secs(1);

/// The retries of one request so far.
pub(crate) struct Retries<'a> {
    connection: &'a Connection,
    /// Those that count against `max_retries`.
    counted: u32,
    backoff: Backoff,
    polling: Backoff,
}

impl<'a> Retries<'a> {
    pub fn new(connection: &'a Connection) -> Self {
        Self {
            connection,
            counted: 0,
            backoff: Backoff::for_retries(),
            polling: Backoff::for_polling(),
        }
    }

    /// How long to wait, if another try could help and there is one left.
    pub(super) fn after(
        &mut self,
        request: &Request,
        outcome: &Result<Response, Failure>,
    ) -> Option<Duration> {
        let response = match outcome {
            Ok(response) => response,
            Err(it) if it.is_retryable && (request.repeatable || !it.in_doubt) => {
                return self.counted(None);
            }
            Err(_) => return None,
        };
        match (Throttled::of(response), Busy::of(response)) {
            (Some(Throttled { asked }), _) if self.is_steady() => Some(self.pause(asked)),
            (Some(Throttled { asked }), _) => self.counted(asked),
            (_, Some(busy)) if !request.rests_on_read => self.after_busy(busy),
            _ if response.is_retryable(request.repeatable, self.counted) => {
                self.counted(response.retry_after())
            }
            _ => None,
        }
    }

    /// Other work takes as long as it takes, so only the deadline ends the wait for it.
    pub(super) fn after_busy(&mut self, busy: Busy) -> Option<Duration> {
        if !busy.will_pass || self.connection.max_retries == 0 {
            return self.counted(busy.asked);
        }
        Some(self.polling.pause().max(busy.asked.unwrap_or_default()))
    }

    /// Whether the limit lets requests through, so that this one's turn will come.
    fn is_steady(&self) -> bool {
        let Connection {
            pace, max_retries, ..
        } = self.connection;
        pace.has_progressed_in(PATIENCE.saturating_mul(*max_retries))
    }

    fn counted(&mut self, asked: Option<Duration>) -> Option<Duration> {
        self.counted += 1;
        (self.counted <= self.connection.max_retries).then(|| self.pause(asked))
    }

    fn pause(&mut self, asked: Option<Duration>) -> Duration {
        let pause = self.backoff.pause();
        asked.map_or(pause, |asked| asked + pause.min(JITTER))
    }
}
