//! The limits on an argument's value.

use std::fmt::Display;

use super::pattern::Pattern;
use crate::Value;
use crate::rest::model::{Attribute, Kind};

/// How many of an enumeration's values a message lists.
const VALUES_SHOWN: usize = 30;

/// What an attribute demands. `items` is about its outermost collection, and the rest about each
/// scalar in it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits<'a> {
    /// The only values allowed, if there are any. No other limit then applies to a scalar.
    pub values: &'a [String],
    /// On a number.
    pub number: Bounds<f64>,
    /// On the characters of a text.
    pub length: Bounds<u64>,
    /// On the number of elements.
    pub items: Bounds<u64>,
    /// A regular expression to find in a text.
    pub pattern: Option<&'a str>,
}

/// A range that includes its ends.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds<T> {
    /// The lower end.
    pub least: Option<T>,
    /// The upper end.
    pub most: Option<T>,
}

impl<T: PartialOrd + Display + Copy> Bounds<T> {
    fn new(least: Option<T>, most: Option<T>) -> Self {
        Self { least, most }
    }

    /// The end that `size` lies beyond, as in "at least 3".
    pub fn unmet(self, size: T) -> Option<String> {
        match (self.least, self.most) {
            (Some(least), _) if size < least => Some(format!("at least {least}")),
            (_, Some(most)) if size > most => Some(format!("at most {most}")),
            _ => None,
        }
    }

    /// Whether they refuse something that `other` allows.
    pub fn is_tighter_than(self, other: Self) -> bool {
        let lowers = |most| other.most.is_none_or(|other| most < other);
        self.least > other.least || self.most.is_some_and(lowers)
    }
}

impl<'a> Limits<'a> {
    /// The limits that `attribute` declares.
    pub fn of(attribute: &'a Attribute) -> Self {
        // Nothing has fewer than none, so that is no limit.
        let count = |least: Option<u64>, most| Bounds::new(least.filter(|it| *it > 0), most);
        Self {
            values: &attribute.values,
            number: Bounds::new(attribute.minimum, attribute.maximum),
            length: count(attribute.min_length, attribute.max_length),
            items: count(attribute.min_items, attribute.max_items),
            pattern: attribute.pattern.as_deref(),
        }
    }

    /// What a scalar `value` of `kind` must do and does not, as in "be at least 3". It never
    /// quotes the value, which may be a secret.
    pub fn unmet(&self, kind: &Kind, value: &Value) -> Option<String> {
        let is_listed = |allowed: &String| match value {
            Value::Number(number) => allowed.parse().is_ok_and(|allowed| *number == allowed),
            Value::Bool(flag) => allowed.parse() == Ok(*flag),
            _ => value.as_str() == Some(allowed),
        };
        match value {
            _ if !self.values.is_empty() => (!self.values.iter().any(is_listed)).then(|| {
                let (shown, rest) = self.values.split_at(self.values.len().min(VALUES_SHOWN));
                let more = if rest.is_empty() { "" } else { ", …" };
                format!("be one of `{}`{more}", shown.join("`, `"))
            }),
            Value::Number(number) if *kind == Kind::Integer && !number.is_integer() => {
                Some("be a whole number".to_owned())
            }
            Value::Number(number) => Some(format!("be {}", self.number.unmet(number.as_f64())?)),
            Value::String(text) => match self.length.unmet(text.chars().count() as u64) {
                Some(bound) => Some(format!("have {bound} characters")),
                None => (!Pattern(self.pattern?).allows(text))
                    .then(|| format!("match the pattern `{}`", self.pattern.unwrap_or_default())),
            },
            _ => None,
        }
    }
}
