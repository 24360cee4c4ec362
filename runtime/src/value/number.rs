//! Exact numbers. The client's have 512 bits of precision, so no machine type can hold them.

use std::cmp::Ordering;
use std::fmt;
use std::str::FromStr;

/// Bounds the digits on each side of the point, so that `1e999999999` costs nothing to refuse.
const MAX_DIGITS: i64 = 1000;

/// An exact decimal number, with at most 1,000 digits on each side of the point.
///
/// ```
/// use tfgen_runtime::Number;
///
/// let number: Number = "1.50e2".parse()?;
/// assert_eq!(number, Number::from(150));
/// assert_eq!("1e-3".parse::<Number>()?.to_string(), "0.001");
/// # Ok::<(), tfgen_runtime::value::NumberError>(())
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Number(
    /// One spelling for each value: no exponent, no plus sign, no needless zero.
    String,
);

/// Why a text is not a [`Number`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum NumberError {
    /// It is not written as a decimal number.
    Malformed,
    /// It has too many digits before or after the point.
    OutOfRange,
}

impl Number {
    /// The shortest decimal that reads back as this float; none for infinities and NaN.
    pub fn from_f64(float: f64) -> Option<Self> {
        float.to_string().parse().ok()
    }

    /// The shorter decimal that stands for it, if it is a fraction that a float holds exactly.
    pub(super) fn as_short_float(&self) -> Option<Self> {
        // Up to 15 digits survive any float.
        if self.is_integer() || self.0.len() <= 16 {
            return None;
        }
        let float = self.as_f64();
        Self::from_f64(float)
            .filter(|short| short != self && Self::in_full(float).as_ref() == Some(self))
    }

    /// Every digit of a float.
    pub(super) fn in_full(float: f64) -> Option<Self> {
        // The least float is 2 to the power of -1074.
        format!("{float:.1074}").parse().ok()
    }

    /// The number, if it is whole and fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.0.parse().ok()
    }

    /// The nearest float.
    pub fn as_f64(&self) -> f64 {
        self.0.parse().unwrap_or(f64::NAN)
    }

    /// The decimal text, without an exponent.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// Whether the number has no fraction.
    pub fn is_integer(&self) -> bool {
        !self.0.contains('.')
    }
}

impl FromStr for Number {
    type Err = NumberError;

    fn from_str(text: &str) -> Result<Self, NumberError> {
        let (negative, text) = split_sign(text);
        let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
        let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
        let digits = [whole, fraction].concat();
        if !is_digits(&digits) || !is_digits(split_sign(exponent).1) {
            return Err(NumberError::Malformed);
        }
        let significant = digits.trim_matches('0');
        if significant.is_empty() {
            return Ok(Self::from(0));
        }
        let exponent: i32 = exponent.parse().map_err(|_| NumberError::OutOfRange)?;
        let leading_zeros = digits.len() - digits.trim_start_matches('0').len();
        let before_point = whole.len() as i64 - leading_zeros as i64 + i64::from(exponent);
        let after_point = significant.len() as i64 - before_point;
        if before_point > MAX_DIGITS || after_point > MAX_DIGITS {
            return Err(NumberError::OutOfRange);
        }

        let sign = if negative { "-" } else { "" };
        let zeros = |count: i64| "0".repeat(count.unsigned_abs() as usize);
        Ok(Self(if after_point <= 0 {
            format!("{sign}{significant}{}", zeros(after_point))
        } else if before_point <= 0 {
            format!("{sign}0.{}{significant}", zeros(before_point))
        } else {
            let (whole, fraction) = significant.split_at(before_point as usize);
            format!("{sign}{whole}.{fraction}")
        }))
    }
}

fn split_sign(text: &str) -> (bool, &str) {
    match text.strip_prefix('-') {
        Some(rest) => (true, rest),
        None => (false, text.strip_prefix('+').unwrap_or(text)),
    }
}

fn is_digits(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

impl Ord for Number {
    fn cmp(&self, other: &Self) -> Ordering {
        fn magnitude(text: &str) -> (usize, &str) {
            (text.find('.').unwrap_or(text.len()), text)
        }
        match (split_sign(&self.0), split_sign(&other.0)) {
            ((false, a), (false, b)) => magnitude(a).cmp(&magnitude(b)),
            ((true, a), (true, b)) => magnitude(b).cmp(&magnitude(a)),
            ((true, _), (false, _)) => Ordering::Less,
            ((false, _), (true, _)) => Ordering::Greater,
        }
    }
}

impl PartialOrd for Number {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Debug for Number {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl fmt::Display for NumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Malformed => f.write_str("not a decimal number"),
            Self::OutOfRange => write!(
                f,
                "a number may have at most {MAX_DIGITS} digits on each side of the point"
            ),
        }
    }
}

impl std::error::Error for NumberError {}

macro_rules! from_integers {
    ($($integer:ty),*) => {$(
        impl From<$integer> for Number {
            fn from(integer: $integer) -> Self {
                Self(integer.to_string())
            }
        }
    )*};
}

from_integers!(i32, i64, u16, u32, u64, usize);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_value_has_one_spelling() {
        for (text, canonical) in [
            ("-0.0", "0"),
            ("0e99999999999999", "0"),
            ("+007", "7"),
            ("1200", "1200"),
            ("1.2500", "1.25"),
            (".5", "0.5"),
            ("-12.5E-3", "-0.0125"),
            ("0.05e+3", "50"),
            ("12345678901234567890.1", "12345678901234567890.1"),
        ] {
            assert_eq!(text.parse::<Number>().unwrap().as_str(), canonical);
        }
    }

    #[test]
    fn bad_numbers_are_refused() {
        for text in ["", "-", ".", "1e", "1.2.3", "0x1", "NaN", "inf", " 1", "٣"] {
            assert_eq!(
                text.parse::<Number>(),
                Err(NumberError::Malformed),
                "{text}"
            );
        }
        for text in ["1e1000", "1e-1001", "1e99999999999999"] {
            assert_eq!(text.parse::<Number>(), Err(NumberError::OutOfRange));
        }
        assert_eq!(Number::from_f64(f64::INFINITY), None);
    }

    #[test]
    fn numbers_order_by_value() {
        let ascending = ["-10", "-9.5", "-0.1", "0", "0.01", "0.1", "9", "9.5", "10"];
        let numbers = ascending.map(|text| text.parse::<Number>().unwrap());
        assert!(numbers.windows(2).all(|pair| pair[0] < pair[1]));
    }
}
