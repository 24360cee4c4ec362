//! Whether one scalar is another in a different spelling.

use std::collections::HashSet;
use std::net::IpAddr;
use std::time::Duration;

use super::amount::same_amount;
use crate::rest::scanner::{looks_random, unescaped};
use crate::rest::time;
use crate::rest::vocabulary::{MASKS, folded};
use crate::value::normalize;

/// How two texts are related, as far as their forms show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Relation {
    /// They say the same: in another case, with other spaces, or in another format.
    Same,
    /// One is the other with a domain, a path or a version added.
    Completed,
    /// They have much of their letters in common.
    Alike,
    /// The second is of another kind, as an id or a digest is to a name.
    Opaque,
    /// They are of one kind, and not the same.
    Different,
}

pub(super) fn relation(wanted: &str, shown: &str) -> Relation {
    let (wanted, shown) = (wanted.trim(), shown.trim());
    match same_meaning(wanted, shown) {
        _ if is_written_out(wanted, shown) => Relation::Same,
        Some(true) => Relation::Same,
        None if has_same_letters(wanted, shown) || has_same_items(wanted, shown) => Relation::Same,
        // The top of a DNS zone.
        None if wanted == "@" && shown.contains('.') => Relation::Completed,
        // `15` may be a version, and `15.4` its completion.
        _ if completes(wanted, shown) || completes(shown, wanted) => Relation::Completed,
        Some(false) => Relation::Different,
        None if is_alike(wanted, shown) && !has_another_number(wanted, shown) => Relation::Alike,
        None if is_of_another_kind(wanted, shown) => Relation::Opaque,
        None => Relation::Different,
    }
}

/// Whether two versions agree in every number that both have.
pub(super) fn has_same_parts(a: &str, b: &str) -> bool {
    let numbers = |part: (&str, &str)| part.0.parse::<u64>().ok().zip(part.1.parse::<u64>().ok());
    let parts = a.split('.').zip(b.split('.'));
    parts.filter_map(numbers).all(|(a, b)| a == b)
}

/// Whether `slug` has the letters of `text`, and no sign that could give them another meaning.
pub(super) fn is_slug_of(slug: &str, text: &str) -> bool {
    let is_plain = |c: char| c.is_alphanumeric() || matches!(c, '-' | '_' | ' ');
    slug.chars().all(is_plain) && !slug.starts_with('-') && folded(slug).eq(folded(text))
}

/// `None` unless both are in a form whose meaning is known.
fn same_meaning(a: &str, b: &str) -> Option<bool> {
    fn both<'a, T>(a: &'a str, b: &'a str, parse: impl Fn(&'a str) -> Option<T>) -> Option<(T, T)> {
        parse(a).zip(parse(b))
    }
    let flag = |text: &str| match &*text.to_lowercase() {
        "true" | "yes" | "on" | "1" | "enabled" => Some(true),
        "false" | "no" | "off" | "0" | "disabled" => Some(false),
        _ => None,
    };
    let network = |text: &str| {
        let (address, bits) = text.split_once('/').unwrap_or((text, ""));
        let address = address.parse::<IpAddr>().ok()?;
        let all = if address.is_ipv4() { 32 } else { 128 };
        Some((
            address,
            if bits.is_empty() {
                all
            } else {
                bits.parse::<u8>().ok()?
            },
        ))
    };
    // A server may clear the bits that lie outside a network.
    let same_network = |(a, b): ((IpAddr, u8), (IpAddr, u8))| {
        let start = |(address, bits): (IpAddr, u8)| match address {
            IpAddr::V4(it) => {
                u128::from(it.to_bits()).checked_shr(32_u32.saturating_sub(bits.into()))
            }
            IpAddr::V6(it) => it
                .to_bits()
                .checked_shr(128_u32.saturating_sub(bits.into())),
        };
        a.1 == b.1 && start(a) == start(b)
    };
    let same_time = |(a, b): (time::Moment, time::Moment)| {
        let apart = a
            .time
            .duration_since(b.time)
            .unwrap_or_else(|it| it.duration());
        apart <= a.margin + b.margin + Duration::from_secs(60)
    };
    same_amount(a, b)
        .or_else(|| both(a, b, flag).map(|(a, b)| a == b))
        .or_else(|| {
            both(a, b, time::moment)
                .filter(|_| a.contains('-') || b.contains('-'))
                .map(same_time)
        })
        .or_else(|| both(a, b, network).map(same_network))
        .or_else(|| both(a, b, schedule).map(|(a, b)| a == b))
}

/// The fields of a cron schedule that has no names in it.
fn schedule(text: &str) -> Option<Vec<&str>> {
    let fields = text.split_whitespace().map(|field| match field {
        "*/1" | "?" => "*",
        _ => field.trim_start_matches('0'),
    });
    let is_plain = text.contains('*') && !text.contains(char::is_alphabetic);
    Some(Vec::from_iter(fields)).filter(|it| is_plain && it.len() == 5)
}

/// Whether both list the same items between commas.
fn has_same_items(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|it| HashSet::<_>::from_iter(it.split(',').map(str::trim)));
    // The order of bare numbers, as in a point, is their meaning.
    a == b && a.iter().any(|it| it.contains(char::is_alphabetic))
}

/// Whether each has a number that the other lacks, so that one has taken the place of another.
fn has_another_number(a: &str, b: &str) -> bool {
    let lacks = |a: &str, b: &str| {
        let digits = b.replace(|c: char| !c.is_ascii_digit(), "");
        let mut numbers = a.split(|c: char| !c.is_ascii_digit());
        numbers.any(|it| !digits.contains(it.trim_start_matches('0')))
    };
    lacks(a, b) && lacks(b, a)
}

/// Whether one is the other with escapes, with the digits of a colour doubled, or with the offset
/// of UTC for its letter.
fn is_written_out(a: &str, b: &str) -> bool {
    let plain = |text: &str| {
        let digits = text.trim_start_matches('#');
        let is_colour = digits.len() == 3 && digits.chars().all(|c| c.is_ascii_hexdigit());
        if is_colour {
            return Vec::from_iter(digits.to_lowercase().bytes().flat_map(|it| [it; 2]));
        }
        unescaped(&digits.replace("+00:00", "Z")).to_ascii_lowercase()
    };
    plain(a) == plain(b)
}

/// But for case, spaces and the marks that only part words. `1.11` is not `11.1`, nor `C#` `C++`.
fn has_same_letters(a: &str, b: &str) -> bool {
    let letters = |text: &str| {
        let text = normalize(text)
            .to_lowercase()
            .replace(char::is_whitespace, "");
        let numbers = text
            .split(|c: char| !c.is_numeric())
            .filter(|it| !it.is_empty());
        let numbers = Vec::from_iter(numbers.map(str::to_owned));
        let text = text.trim_start_matches('#');
        (
            text.replace(['-', '_', '.', ',', ':', ';', '/', '\'', '"'], ""),
            numbers,
        )
    };
    let (a, b) = (letters(a), letters(b));
    !a.0.is_empty() && a == b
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

/// One holds the other, or half the pairs of adjacent letters in the shorter are in the longer.
fn is_alike(a: &str, b: &str) -> bool {
    let [a, b] = [a, b].map(|it| Vec::from_iter(folded(it)));
    let [pairs_a, pairs_b] = [&a, &b].map(|it| HashSet::<_>::from_iter(it.windows(2)));
    let common = pairs_a.intersection(&pairs_b).count();
    let [a, b] = [&a, &b].map(String::from_iter);
    let holds = !a.is_empty() && !b.is_empty() && (a.contains(&b) || b.contains(&a));
    holds || (common > 1 && common * 2 > pairs_a.len().min(pairs_b.len()))
}

fn is_of_another_kind(wanted: &str, shown: &str) -> bool {
    let outline = |text: &str| {
        let mut classes = Vec::from_iter(text.chars().map(|c| (c.is_alphabetic(), c.is_numeric())));
        classes.dedup();
        classes
    };
    let is_coded =
        shown.contains(|c: char| c.is_numeric() || c == '=') && outline(wanted) != outline(shown);
    let is_named = looks_random(wanted) && !looks_random(shown);
    // Nothing can be said of empty text, or of another alphabet.
    is_coded
        || is_named
        || wanted.is_empty()
        || wanted.is_ascii() != shown.is_ascii()
        || MASKS.contains(shown)
}

#[cfg(test)]
mod tests {
    use super::Relation::{Alike, Completed, Different, Opaque, Same};
    use super::relation;

    #[test]
    fn texts_are_related_by_what_they_mean() {
        for (wanted, shown, expected) in [
            ("Big Box", "big-box", Same),
            ("#FF00AA", "ff00aa", Same),
            ("1.50", "1.5", Same),
            ("0644", "420", Same),
            ("1h", "3600", Same),
            ("90m", "1h30m0s", Same),
            ("2d", "48h", Same),
            ("1w", "7d", Same),
            ("P1D", "PT24H", Same),
            ("1000m", "1", Same),
            ("512m", "536870912", Same),
            ("1024Mi", "1Gi", Same),
            ("50%", "0.5", Same),
            (
                "2030-01-01T01:00:00+01:00",
                "2030-01-01T00:00:00.000Z",
                Same,
            ),
            ("2030-01-01T00:00:00Z", "1893456000", Same),
            ("2001:DB8:0::/64", "2001:db8::/64", Same),
            ("127.0.0.1/32", "127.0.0.1", Same),
            ("www", "www.example.com.", Completed),
            ("net", "projects/p/networks/net", Completed),
            ("15", "15.4", Completed),
            ("2030-01-01", "2030-01-01T00:00:00Z", Completed),
            ("web", "web-1", Alike),
            ("#ABC", "aabbcc", Same),
            ("ecdsa256", "ECDSAP256SHA256", Alike),
            ("4155550100", "+14155550100", Alike),
            ("cpu > 90", "cpu < 90", Alike),
            ("ann", "u17", Opaque),
            ("b,a", "a, b", Same),
            ("00 5 */1 * *", "0 5 * * *", Same),
            ("0 5 * * *", "0 * * * *", Different),
            ("nginx:1.25", "nginx:1.24", Different),
            ("1.5", "15", Different),
            ("1234567890123456789", "1234567890123456788", Different),
            ("24h", "3600", Different),
            ("2Gi", "1Gi", Different),
            ("true", "False", Different),
            ("10.0.1.11", "10.0.11.1", Different),
            ("10.0.0.0/8", "10.0.0.0/16", Different),
            ("2030-01-01T00:00:00Z", "2029-06-01T00:00:00Z", Different),
            ("eu-west-1", "us-east-1", Different),
            ("viewer", "admin", Different),
        ] {
            assert_eq!(relation(wanted, shown), expected, "{wanted} {shown}");
        }
    }
}
