//! Whether one scalar is another in a different spelling.

use std::net::IpAddr;
use std::time::Duration;

use serde_json::Value as Json;

use crate::rest::codec::canonical;
use crate::rest::time;
use crate::rest::vocabulary::folded;
use crate::value::normalize;

/// How two texts are related, as far as their forms show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// They say the same: in another case, with other spaces, or in another format.
    Same,
    /// One is the other with a domain, a path or a version added.
    Completed,
    /// Both are flags, numbers, durations or times, and not the same one.
    Different,
    Unknown,
}

pub(super) fn relation(wanted: &str, shown: &str) -> Relation {
    let (wanted, shown) = (wanted.trim(), shown.trim());
    let is_completed = || completes(wanted, shown) || completes(shown, wanted);
    match same_meaning(wanted, shown) {
        Some(true) => Relation::Same,
        None if has_same_letters(wanted, shown) => Relation::Same,
        // `15` may be a version, and `15.4` its completion.
        _ if is_completed() => Relation::Completed,
        Some(false) => Relation::Different,
        None => Relation::Unknown,
    }
}

/// Servers keep fractions in less precision than a configuration has.
pub(super) fn same_number(a: f64, b: f64) -> bool {
    let is_whole = a.fract() == 0.0 && b.fract() == 0.0;
    a == b || (!is_whole && (a - b).abs() <= 1e-6 * a.abs().max(b.abs()))
}

/// `None` unless both are in a form whose meaning is known.
fn same_meaning(a: &str, b: &str) -> Option<bool> {
    fn both<T>(a: &str, b: &str, parse: impl Fn(&str) -> Option<T>) -> Option<(T, T)> {
        parse(a).zip(parse(b))
    }
    let number = |text: &str| text.parse::<f64>().ok().filter(|it| it.is_finite());
    let flag = |text: &str| text.to_lowercase().parse::<bool>().ok();
    let address = |text: &str| text.parse::<IpAddr>().ok();
    let json = |text: &str| {
        let json = serde_json::from_str::<Json>(text).ok()?;
        (json.is_object() || json.is_array()).then(|| canonical(&json))
    };
    let same_time = |(a, b): (time::Moment, time::Moment)| {
        let apart = a
            .time
            .duration_since(b.time)
            .unwrap_or_else(|it| it.duration());
        apart <= a.margin + b.margin + Duration::from_secs(60)
    };
    (both(a, b, number).map(|(a, b)| same_number(a, b)))
        .or_else(|| both(a, b, flag).map(|(a, b)| a == b))
        .or_else(|| both(a, b, time::moment).map(same_time))
        .or_else(|| same_duration(a, b))
        .or_else(|| both(a, b, address).map(|(a, b)| a == b))
        // JSON that differs may only have gained defaults.
        .or_else(|| both(a, b, json).and_then(|(a, b)| (a == b).then_some(true)))
}

/// A bare number may count in any unit, and `500m` may be half a processor.
fn same_duration(a: &str, b: &str) -> Option<bool> {
    let [x, y] = [time::seconds(a)?, time::seconds(b)?];
    let has_unit = |text: &str| text.ends_with(char::is_alphabetic);
    let units: &[f64] = match has_unit(a) && has_unit(b) {
        true => &[1.0],
        false => &[1.0, 1e3, 1e6, 1e9, 60.0, 3600.0, 86_400.0, 60_000.0],
    };
    let scales = |unit: &f64| same_number(x * unit, y) || same_number(x, y * unit);
    Some(units.iter().any(scales))
}

/// But for case, spaces and punctuation, where that parts no numbers: `1.11` is not `11.1`.
fn has_same_letters(a: &str, b: &str) -> bool {
    let numbers = |text: &str| {
        let text = text.replace(char::is_whitespace, "");
        let numbers = text
            .split(|c: char| !c.is_numeric())
            .filter(|it| !it.is_empty());
        Vec::from_iter(numbers.map(str::to_owned))
    };
    let (a, b) = (normalize(a), normalize(b));
    let says_something = folded(&a).next().is_some() || a == b;
    says_something && folded(&a).eq(folded(&b)) && numbers(&a) == numbers(&b)
}

fn completes(short: &str, long: &str) -> bool {
    const JOINTS: [char; 5] = ['.', '/', ':', '@', 't'];
    let (short, long) = (short.to_lowercase(), long.to_lowercase());
    let is_date = time::moment(&long).is_some();
    let joints = &JOINTS[..JOINTS.len() - usize::from(!is_date)];
    let is_joined = |(at, _): (usize, _)| {
        let (before, after) = (&long[..at], &long[at + short.len()..]);
        (before.is_empty() || before.ends_with(joints))
            && (after.is_empty() || after.starts_with(joints))
    };
    !short.is_empty() && long.match_indices(&short).any(is_joined)
}

#[cfg(test)]
mod tests {
    use super::Relation::{Completed, Different, Same, Unknown};
    use super::relation;

    #[test]
    fn texts_are_related_by_what_they_mean() {
        for (wanted, shown, expected) in [
            ("Big Box", "big-box", Same),
            ("#FF00AA", "ff00aa", Same),
            ("1.50", "1.5", Same),
            ("1h", "3600", Same),
            ("90m", "1h30m0s", Same),
            ("2d", "48h", Same),
            ("1000m", "1", Same),
            (
                "2030-01-01T01:00:00+01:00",
                "2030-01-01T00:00:00.000Z",
                Same,
            ),
            ("2001:DB8:0::1", "2001:db8::1", Same),
            (r#"{"b": 1, "a": 2}"#, r#"{"a":2,"b":1}"#, Same),
            ("www", "www.example.com.", Completed),
            ("net", "projects/p/networks/net", Completed),
            ("127.0.0.1/32", "127.0.0.1", Completed),
            ("15", "15.4", Completed),
            ("2030-01-01", "2030-01-01T00:00:00Z", Completed),
            ("1.5", "15", Different),
            ("24h", "3600", Different),
            ("true", "False", Different),
            ("10.0.1.11", "10.0.11.1", Different),
            ("2030-01-01T00:00:00Z", "2029-06-01T00:00:00Z", Different),
            ("web", "web-1", Unknown),
            ("*", "-", Unknown),
            ("viewer", "admin", Unknown),
        ] {
            assert_eq!(relation(wanted, shown), expected, "{wanted} {shown}");
        }
    }
}
