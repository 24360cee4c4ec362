//! Whether a request's value is one that its schema allows.

use std::collections::HashSet;
use std::fmt;
use std::net::{Ipv4Addr, Ipv6Addr};

use serde_json::{Map, Number, Value as Json};
use tfgen_generator::spec::{Limits, Schema, Type};
use tfgen_runtime::rest::resolved::{Bounds, Pattern};

use super::View;
use super::json::{is_of, is_same};

/// What null means under an object's key.
#[derive(Clone, Copy, PartialEq)]
pub enum Nulls {
    AreValues,
    /// As in a merge patch, where any key may be removed.
    Remove,
}

#[derive(Debug)]
pub struct Violation {
    /// The keys and indexes that lead to it, innermost first.
    steps: Vec<String>,
    demand: String,
}

impl Violation {
    fn new(demand: impl Into<String>) -> Self {
        Self {
            steps: Vec::new(),
            demand: demand.into(),
        }
    }

    fn under(mut self, step: impl ToString) -> Self {
        self.steps.push(step.to_string());
        self
    }
}

/// It never quotes the value, which may be a secret.
impl fmt::Display for Violation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path: Vec<_> = self.steps.iter().rev().map(String::as_str).collect();
        if path.is_empty() {
            write!(f, "it {}", self.demand)
        } else {
            write!(f, "`{}` {}", path.join("."), self.demand)
        }
    }
}

fn demand(holds: bool, demand: impl FnOnce() -> String) -> Result<(), Violation> {
    holds.then_some(()).ok_or_else(|| Violation::new(demand()))
}

impl View<'_> {
    pub fn accepts(&self, json: &Json) -> bool {
        self.check(json, Nulls::AreValues).is_ok()
    }

    /// A union needs one variant that fits. Variants often overlap, which no request can help.
    pub fn check(&self, json: &Json, nulls: Nulls) -> Result<(), Violation> {
        let alternatives = self.alternatives();
        if let [only] = &alternatives[..] {
            return only.check_alternative(json, nulls);
        }
        let fits = |it: &Self| it.check_alternative(json, nulls).is_ok();
        if alternatives.iter().any(fits) {
            return Ok(());
        }
        self.nearest(json).check_alternative(json, nulls)
    }

    /// [`Self::check`] for one of the [`Self::alternatives`].
    pub(super) fn check_alternative(&self, json: &Json, nulls: Nulls) -> Result<(), Violation> {
        if json.is_null() {
            let is_allowed = self.any(|part| part.nullable) || self.kind().is_none();
            return demand(is_allowed, || "may not be null".into());
        }
        for part in &self.parts {
            check_outermost(json, part)?;
            self.check_enum(json, part)?;
        }
        match json {
            Json::Array(elements) => {
                let view = self.element();
                for (at, element) in elements.iter().enumerate() {
                    let checked = view.check(element, Nulls::AreValues);
                    checked.map_err(|it| it.under(at))?;
                }
                Ok(())
            }
            Json::Object(entries) => self.check_object(entries, nulls),
            _ => Ok(()),
        }
    }

    /// Two enums with no value in common mean either, as they do to inference.
    fn check_enum(&self, json: &Json, part: &Schema) -> Result<(), Violation> {
        let lists = |part: &Schema, json: &Json| part.values.iter().any(|it| is_same(it, json));
        let is_listed_instead =
            |other: &Schema| lists(other, json) && !other.values.iter().any(|it| lists(part, it));
        let is_allowed = part.values.is_empty() || lists(part, json) || self.any(is_listed_instead);
        demand(is_allowed, || {
            let shown: Vec<_> = part.values.iter().take(12).map(Json::to_string).collect();
            format!("must be one of {}", shown.join(", "))
        })
    }

    fn check_object(&self, entries: &Map<String, Json>, nulls: Nulls) -> Result<(), Violation> {
        for (key, json) in entries {
            let outcome = match self.property(key) {
                _ if json.is_null() && nulls == Nulls::Remove => Ok(()),
                Some(view) => view.check(json, nulls),
                None if self.is_closed() => Err(Violation::new("is not a known field")),
                None => self.element().check(json, nulls),
            };
            outcome.map_err(|it| it.under(key))?;
        }
        let mut required = self.required().into_iter();
        match required.find(|key| !entries.contains_key(*key)) {
            Some(missing) => Err(Violation::new("is required").under(missing)),
            None => Ok(()),
        }
    }
}

/// Checks the value itself, and nothing inside it.
fn check_outermost(json: &Json, part: &Schema) -> Result<(), Violation> {
    if let Some(kind) = part.kind {
        let either = part.format == "int-or-string" && json.is_number();
        demand(either || is_of(kind, json), || {
            format!("must be {}", noun(kind))
        })?;
    }
    match json {
        Json::String(text) => check_text(text, &part.format, &part.limits),
        Json::Number(number) => check_number(number, &part.limits),
        Json::Array(elements) => check_count(elements, &part.limits),
        _ => Ok(()),
    }
}

fn noun(kind: Type) -> &'static str {
    match kind {
        Type::String => "a string",
        Type::Integer => "a whole number",
        Type::Number => "a number",
        Type::Boolean => "true or false",
        Type::Array => "an array",
        Type::Object => "an object",
    }
}

fn check_size(size: usize, [least, most]: [Option<u64>; 2], unit: &str) -> Result<(), Violation> {
    match (Bounds { least, most }).unmet(size as u64) {
        Some(bound) => Err(Violation::new(format!("must have {bound} {unit}"))),
        None => Ok(()),
    }
}

fn check_count(elements: &[Json], limits: &Limits) -> Result<(), Violation> {
    let bounds = [limits.min_items, limits.max_items];
    check_size(elements.len(), bounds, "elements")?;
    let mut seen = HashSet::new();
    let repeats = limits.unique_items && !elements.iter().all(|it| seen.insert(it));
    demand(!repeats, || "may not repeat an element".into())
}

fn check_number(number: &Number, limits: &Limits) -> Result<(), Violation> {
    let value = number.as_f64().unwrap_or_default();
    let bounds = [
        (&limits.minimum, limits.exclusive_minimum, 1.0, "above"),
        (&limits.maximum, limits.exclusive_maximum, -1.0, "below"),
    ];
    for (bound, exclusive, sign, side) in bounds {
        if let Some(bound) = bound.as_ref().and_then(Number::as_f64) {
            let margin = (value - bound) * sign;
            demand(margin > 0.0 || (margin == 0.0 && !exclusive), || {
                let or_at = if exclusive { "" } else { "at or " };
                format!("must be {or_at}{side} {bound}")
            })?;
        }
    }
    Ok(())
}

fn check_text(text: &str, format: &str, limits: &Limits) -> Result<(), Violation> {
    let bounds = [limits.min_length, limits.max_length];
    check_size(text.chars().count(), bounds, "characters")?;
    if let Some(pattern) = &limits.pattern {
        // A stated pattern says more than a format does, and may allow what that does not.
        return demand(Pattern(pattern).allows(text), || {
            format!("must match the pattern `{pattern}`")
        });
    }
    let matches = |pattern| Pattern(pattern).allows(text);
    let has_format = match format {
        "date-time" => matches(r"^\d{4}-\d\d-\d\d[Tt ]\d\d:\d\d:\d\d"),
        "date" => matches(r"^\d{4}-\d\d-\d\d$"),
        "uuid" => matches(r"^[\dA-Fa-f]{8}(-[\dA-Fa-f]{4}){3}-[\dA-Fa-f]{12}$"),
        "email" => matches(r"^[^@\s]+@[^@\s]+$"),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        "ipv6" => text.parse::<Ipv6Addr>().is_ok(),
        _ => true,
    };
    demand(has_format, || format!("must have the format `{format}`"))
}
