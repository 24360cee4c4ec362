//! Answers that say "not now": a rate limit, and an object that is busy.

use std::time::{Duration, SystemTime};

use super::Response;
use crate::rest::time;

/// Where a server says when its limit starts afresh. Each holds seconds to go, or a time.
const RESETS: [&str; 4] = [
    "x-ratelimit-reset-after",
    "ratelimit-reset",
    "x-ratelimit-reset",
    "x-rate-limit-reset",
];
const REMAINDERS: [&str; 3] = [
    "ratelimit-remaining",
    "x-ratelimit-remaining",
    "x-rate-limit-remaining",
];
/// A limit that is not used up is not the one that was met, and its window may be much longer.
const LONGEST_GUESS: Duration = Duration::from_secs(60);

/// The server has refused a request for coming too soon.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Throttled {
    /// How long it says to wait.
    pub asked: Option<Duration>,
}

impl Throttled {
    pub fn of(response: &Response) -> Option<Self> {
        let stated = |names: &[&str], keys| {
            let own = names.iter().find_map(|name| response.header(name));
            own.or_else(|| parameter(response.header("ratelimit")?, keys))
        };
        let remaining = stated(&REMAINDERS, ["r", "remaining"]).and_then(|it| it.parse().ok());
        let is_spent = remaining == Some(0.0);
        let reset = stated(&RESETS, ["t", "reset"]).and_then(|it| until(it, response));
        let reset = reset.map(|it| if is_spent { it } else { it.min(LONGEST_GUESS) });
        let asked = response.retry_after().or(reset);
        let is_throttled = match response.status {
            429 => true,
            403 => response.retry_after().is_some() || is_spent,
            _ => false,
        };
        is_throttled.then_some(Self { asked })
    }
}

/// A parameter of the one `RateLimit` header, in the form of either draft: `"name";r=0;t=30`, or
/// `limit=9, remaining=0, reset=30`.
fn parameter<'a>(header: &'a str, keys: [&str; 2]) -> Option<&'a str> {
    let mut pairs = header.split([';', ',']).filter_map(|it| it.split_once('='));
    Some(pairs.find(|(key, _)| keys.contains(&key.trim()))?.1.trim())
}

/// How long until a reset, by the server's clock.
fn until(reset: &str, response: &Response) -> Option<Duration> {
    let now = response.date().unwrap_or(response.received);
    let then: SystemTime = time::expiry(reset, now).or_else(|| Some(time::moment(reset)?.time))?;
    Some(then.duration_since(now).unwrap_or_default())
}

/// The server has refused a request because other work has to end first.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Busy {
    pub asked: Option<Duration>,
    /// It says that waiting helps. A bare 423 may as well be a lock that somebody has to lift.
    pub will_pass: bool,
}

impl Busy {
    pub fn of(response: &Response) -> Option<Self> {
        if !matches!(response.status, 409 | 423) {
            return None;
        }
        let asked = response.retry_after();
        let will_pass = asked.is_some() || response.says_busy;
        (will_pass || response.status == 423).then_some(Self { asked, will_pass })
    }
}
