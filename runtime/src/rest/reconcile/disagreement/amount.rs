//! Compares numbers that are written as text, with or without a unit.

use crate::rest::time;
use crate::value::Number;

/// Servers keep fractions in less precision than a configuration has.
pub(super) fn same_number(a: &Number, b: &Number) -> bool {
    a == b || (!(a.is_integer() && b.is_integer()) && is_close(a.as_f64(), b.as_f64()))
}

/// `None` unless both are amounts. A bare number may count in any unit, and `500m` may be minutes,
/// megabytes or half a processor, so any reading that makes them equal will do.
pub(super) fn same_amount(a: &str, b: &str) -> Option<bool> {
    match (bare(a), bare(b)) {
        (Some(x), Some(y)) => Some(x.iter().any(|x| y.iter().any(|y| same_number(x, y)))),
        (Some(numbers), None) => counts(&numbers, b),
        (None, Some(numbers)) => counts(&numbers, a),
        (None, None) => {
            let [a, b] = [measures(a)?, measures(b)?];
            Some(
                a.iter()
                    .any(|(x, kind)| b.iter().any(|(y, other)| kind == other && is_close(*x, *y))),
            )
        }
    }
}

fn is_close(a: f64, b: f64) -> bool {
    (a - b).abs() <= 1e-6 * a.abs().max(b.abs())
}

/// The numbers that a text may be. A `+` makes a telephone number.
fn bare(text: &str) -> Option<Vec<Number>> {
    let in_base = |prefix, radix| i64::from_str_radix(text.strip_prefix(prefix)?, radix).ok();
    let others = [in_base("0x", 16), in_base("0", 8), in_base("0", 10)];
    let decimal = text.parse().ok().filter(|_| !text.starts_with('+'));
    let numbers = Vec::from_iter(
        others
            .into_iter()
            .flatten()
            .map(Number::from)
            .chain(decimal),
    );
    (!numbers.is_empty()).then_some(numbers)
}

#[derive(PartialEq)]
enum Measure {
    Seconds,
    Bytes,
    Parts,
}

/// Whether one of `numbers` is the amount in `text`, in some unit.
fn counts(numbers: &[Number], text: &str) -> Option<bool> {
    let fits = |(amount, measure): &(f64, Measure)| {
        let units: &[f64] = match measure {
            Measure::Seconds => &[1e-9, 1e-6, 1e-3, 1.0, 60.0, 3600.0, 86_400.0],
            Measure::Bytes => &[1.0, 1e3, 1e6, 1e9, 1024.0, 1_048_576.0, 1_073_741_824.0],
            Measure::Parts => &[1e-3, 1e-2, 1.0],
        };
        units.iter().any(|unit| {
            numbers
                .iter()
                .any(|it| is_close(it.as_f64() * unit, *amount))
        })
    };
    Some(measures(text)?.iter().any(fits))
}

/// What a number with a unit may measure.
fn measures(text: &str) -> Option<Vec<(f64, Measure)>> {
    if let Some(period) = text.strip_prefix('P') {
        let (days, clock) = period.split_once('T').unwrap_or((period, ""));
        let seconds = time::seconds(&format!("{days}{clock}").to_lowercase());
        return Some(vec![(
            seconds.filter(|_| !days.contains('M'))?,
            Measure::Seconds,
        )]);
    }
    let mut measures = Vec::from_iter(time::seconds(text).map(|it| (it, Measure::Seconds)));
    let (number, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let (number, unit) = (number.parse::<f64>().ok()?, unit.trim().to_lowercase());
    let prefix = unit.trim_end_matches('b').trim_end_matches('i');
    if let Some(power) = ["", "k", "m", "g", "t", "p"]
        .iter()
        .position(|it| *it == prefix)
    {
        measures
            .extend([1e3_f64, 1024.0].map(|it| (number * it.powi(power as i32), Measure::Bytes)));
    }
    let days: &[f64] = match &*unit {
        "w" => &[7.0],
        "m" | "mo" => &[30.0, 31.0],
        "y" => &[365.0, 366.0],
        _ => &[],
    };
    measures.extend(
        days.iter()
            .map(|it| (number * it * 86_400.0, Measure::Seconds)),
    );
    match &*unit {
        "m" => measures.push((number / 1e3, Measure::Parts)),
        "%" => measures.push((number / 1e2, Measure::Parts)),
        _ => {}
    }
    (!measures.is_empty()).then_some(measures)
}
