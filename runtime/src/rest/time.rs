//! Durations as users write them, and times as servers do.

use std::time::{Duration, SystemTime};

use time::{Date, Month};

/// No timeout is longer, which keeps arithmetic on deadlines from overflowing.
const LONGEST: Duration = Duration::from_secs(365 * 24 * 3600);

/// Parses a timeout.
pub(crate) fn duration(text: &str) -> Option<Duration> {
    Some(
        Duration::try_from_secs_f64(seconds(text)?)
            .ok()?
            .min(LONGEST),
    )
}

/// Parses `90s`, `1h30m` or `500ms`. A bare number is seconds.
pub(crate) fn seconds(text: &str) -> Option<f64> {
    let mut rest = text.trim();
    let mut seconds = 0.0;
    loop {
        let digits = rest
            .find(|c: char| !c.is_ascii_digit() && c != '.')
            .unwrap_or(rest.len());
        let (number, tail) = rest.split_at(digits);
        let letters = tail
            .find(|c: char| !c.is_ascii_alphabetic())
            .unwrap_or(tail.len());
        let unit = match &tail[..letters] {
            "ms" => 0.001,
            "s" => 1.0,
            "m" => 60.0,
            "h" => 3600.0,
            "d" => 86_400.0,
            "" if tail.is_empty() && seconds == 0.0 => 1.0,
            _ => return None,
        };
        seconds += number.parse::<f64>().ok()? * unit;
        rest = &tail[letters..];
        if rest.is_empty() {
            return Some(seconds);
        }
    }
}

/// Parses an RFC 3339 time. One without a zone could be hours off, and is refused.
pub(crate) fn timestamp(text: &str) -> Option<SystemTime> {
    let number =
        |text: &str, at: usize, digits: usize| text.get(at..at + digits)?.parse::<i64>().ok();
    let year = text.get(..4)?.parse().ok()?;
    let month = Month::try_from(text.get(5..7)?.parse::<u8>().ok()?).ok()?;
    let date = Date::from_calendar_date(year, month, text.get(8..10)?.parse().ok()?).ok()?;
    let clock = number(text, 11, 2)? * 3600 + number(text, 14, 2)? * 60 + number(text, 17, 2)?;
    let zone = text
        .get(19..)?
        .trim_start_matches(|c: char| c == '.' || c.is_ascii_digit());
    let offset = match zone.chars().next()? {
        'Z' | 'z' => 0,
        sign @ ('+' | '-') => {
            let digits = zone[1..].replace(':', "");
            let minutes = if digits.len() == 2 {
                0
            } else {
                number(&digits, 2, 2)?
            };
            let offset = number(&digits, 0, 2)? * 3600 + minutes * 60;
            if sign == '+' { offset } else { -offset }
        }
        _ => return None,
    };
    let midnight = date.midnight().assume_utc().unix_timestamp();
    let seconds = u64::try_from(midnight + clock - offset).ok()?;
    Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds))
}

/// A moment, as a server gives it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Moment {
    pub time: SystemTime,
    /// How far off that may be, for want of a zone.
    pub margin: Duration,
}

/// Parses a time as RFC 3339 or HTTP write it, with no zone, or as a Unix time in any unit.
pub(crate) fn moment(text: &str) -> Option<Moment> {
    const WIDEST_ZONE: Duration = Duration::from_secs(14 * 3600);
    if is_placeholder(text) {
        return None;
    }
    let unix = text.parse::<f64>().ok().and_then(|number| {
        let mut seconds = [1.0, 1e3, 1e6, 1e9].into_iter().map(|unit| number / unit);
        let seconds = seconds.find(|it| (1e8..1e10).contains(it))?;
        Some(SystemTime::UNIX_EPOCH + Duration::from_secs(seconds as u64))
    });
    let exact = (unix.or_else(|| timestamp(text))).or_else(|| httpdate::parse_http_date(text).ok());
    let (time, margin) = match exact {
        Some(time) => (time, Duration::ZERO),
        None => {
            let local = text.split(' ').take(2).collect::<Vec<_>>().join("T");
            (timestamp(&format!("{local}Z"))?, WIDEST_ZONE)
        }
    };
    Some(Moment { time, margin })
}

/// Whether it is what servers that cannot leave a time out send for none: the year 1, the epoch,
/// or the end of time.
pub(crate) fn is_placeholder(text: &str) -> bool {
    let year = text.split_once('-').filter(|(year, _)| year.len() == 4);
    let year = year.and_then(|(year, _)| year.parse::<u32>().ok());
    year.is_some_and(|year| year <= 1970 || year == 9999)
        || text.parse::<f64>().is_ok_and(|number| number <= 0.0)
}

/// When something expires, from a lifetime in seconds, a Unix time, or an RFC 3339 time.
pub(crate) fn expiry(text: &str, now: SystemTime) -> Option<SystemTime> {
    let Ok(number) = text.parse::<f64>() else {
        return timestamp(text).or_else(|| now.checked_add(duration(text)?));
    };
    let (start, seconds) = match number {
        ..=0.0 => return None,
        ..1e9 => (now, number),
        ..1e12 => (SystemTime::UNIX_EPOCH, number),
        _ => (SystemTime::UNIX_EPOCH, number / 1000.0),
    };
    start.checked_add(Duration::try_from_secs_f64(seconds).ok()?)
}

/// Pauses that double up to a ceiling, with jitter so that parallel calls drift apart.
#[derive(Debug)]
pub(crate) struct Backoff {
    next: Duration,
    ceiling: Duration,
}

impl Backoff {
    pub fn for_retries() -> Self {
        Self {
            next: Duration::from_millis(250),
            ceiling: Duration::from_secs(30),
        }
    }

    pub fn for_polling() -> Self {
        Self {
            next: Duration::from_millis(100),
            ceiling: Duration::from_secs(10),
        }
    }

    pub fn pause(&mut self) -> Duration {
        let pause = self.next.mul_f64(0.5 + fastrand::f64() / 2.0);
        self.next = (self.next * 2).min(self.ceiling);
        pause
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_are_read_as_terraform_users_write_them() {
        let seconds = |text| duration(text).map(|duration| duration.as_secs_f64());
        assert_eq!(seconds("1h30m"), Some(5400.0));
        assert_eq!(seconds("500ms"), Some(0.5));
        assert_eq!(seconds("45"), Some(45.0));
        for bad in ["", "soon", "-1s", "1h30", "1é", "5 days"] {
            assert_eq!(seconds(bad), None, "{bad}");
        }
    }

    #[test]
    fn expiry_is_read_from_lifetimes_and_times() {
        let now = SystemTime::UNIX_EPOCH + Duration::from_secs(1000);
        let unix = |text| {
            Some(
                expiry(text, now)?
                    .duration_since(SystemTime::UNIX_EPOCH)
                    .ok()?
                    .as_secs(),
            )
        };
        assert_eq!(unix("60"), Some(1060));
        assert_eq!(unix("1709210096"), Some(1_709_210_096));
        assert_eq!(unix("1709210096000"), Some(1_709_210_096));
        assert_eq!(unix("2024-02-29T12:34:56.789Z"), Some(1_709_210_096));
        assert_eq!(unix("2024-02-29T14:04:56+01:30"), Some(1_709_210_096));
        assert_eq!(unix("2024-02-29T14:04:56+0130"), Some(1_709_210_096));
        assert_eq!(unix("2024-02-29T10:34:56-02"), Some(1_709_210_096));
        assert_eq!(unix("2024-02-29T12:34:56"), None);
        assert_eq!(unix("0"), None);
    }
}
