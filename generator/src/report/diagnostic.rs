//! The one type of error and warning, and how it is shown.

use std::fmt::{self, Write};
use std::iter::once;
use std::sync::Arc;

use super::excerpt::excerpt;
use super::place::{Place, positions};
use crate::document::{self, Document, Position};
use crate::source::Source;
use crate::text::{count, printable};

const SHOWN_ERRORS: usize = 20;

/// Returns an error with a code, a message and a hint, after `at PLACE,` if it has a place. The
/// message and the hint are format strings.
#[macro_export]
macro_rules! fail {
    ($(at $place:expr,)? $code:literal, $message:literal $(, $hint:literal)? $(,)?) => {{
        let error = $crate::report::Diagnostic::new($code, format!($message));
        return Err(error$(.at($place))?$(.hint(format!($hint)))?.into());
    }};
}

/// An error or a warning. It displays as `FILE:LINE:COLUMN: message`, and then its hint.
#[derive(Clone, Debug, Default)]
pub struct Diagnostic {
    /// A short name, such as `broken-ref`, by which programs tell one from another. It is empty
    /// for an error that came from a library or the system.
    pub code: &'static str,
    pub place: Option<Box<Place>>,
    pub message: String,
    /// What to do about it, or nothing.
    pub hint: String,
    details: String,
    /// The errors that were found with this one.
    others: Vec<Self>,
}

impl Diagnostic {
    pub fn new(code: &'static str, message: impl Into<String>) -> Self {
        Self {
            code,
            message: message.into(),
            ..Self::default()
        }
    }

    /// Gives it a place, unless it has one: the innermost place is the most exact.
    pub fn at(mut self, place: &Place) -> Self {
        self.place.get_or_insert_with(|| Box::new(place.clone()));
        self
    }

    pub fn hint(mut self, hint: impl Into<String>) -> Self {
        self.hint = hint.into();
        self
    }

    /// Lines to show under the message, such as a list of files or what a program printed.
    pub fn details(mut self, lines: impl Into<String>) -> Self {
        self.details = lines.into();
        self
    }

    /// Fails with all of `errors` at once, if there are any.
    pub fn refuse(errors: impl IntoIterator<Item = Self>) -> Result<(), Self> {
        let mut errors = errors.into_iter();
        errors.next().map_or(Ok(()), |mut first| {
            first.others.extend(errors);
            Err(first)
        })
    }

    /// The text for a user: `level` before each message, and its code and source line after.
    pub fn render(&self, level: &str) -> String {
        self.join(|it, position| it.entry(level, position, true) + &it.hint_line())
    }

    fn join(&self, show: impl Fn(&Self, Position) -> String) -> String {
        let shown = Vec::from_iter(once(self).chain(&self.others).take(SHOWN_ERRORS));
        let located = shown.iter().zip(locate(&shown));
        let mut entries: Vec<_> = located.map(|(it, position)| show(it, position)).collect();
        // Each call of a type may have the same complaint.
        entries.dedup();
        let rest = 1 + self.others.len() - shown.len();
        if rest > 0 {
            entries.push(format!("and {}\n", count(rest, "more error")));
        }
        entries.concat()
    }

    /// All that [`Self::render`] shows of this one but its hint, which warnings may share.
    pub(super) fn entry(&self, level: &str, position: Position, with_source: bool) -> String {
        let mut text = format!("{level}: {}", self.headline(position));
        if !self.code.is_empty() {
            let _ = write!(text, " [{}]", self.code);
        }
        let place = self.place.as_ref().filter(|_| with_source);
        let source = place.and_then(|place| excerpt(place, position));
        text + &self.detail_lines() + &source.unwrap_or_default()
    }

    fn headline(&self, position: Position) -> String {
        printable(&match &self.place {
            Some(place) => format!("{}:{position}: {}", place.source.name, self.message),
            None => self.message.clone(),
        })
    }

    /// The end of the headline, and the details.
    fn detail_lines(&self) -> String {
        let lines = self.details.lines().map(|it| printable(it) + "\n");
        let is_introduced = self.details.is_empty() || self.code.is_empty();
        String::from(if is_introduced { "\n" } else { ":\n" }) + &String::from_iter(lines)
    }

    pub fn hint_line(&self) -> String {
        match self.hint.as_str() {
            "" => String::new(),
            hint => format!("  hint: {}\n", printable(hint)),
        }
    }
}

pub(super) fn locate(all: &[&Diagnostic]) -> Vec<Position> {
    positions(&Vec::from_iter(all.iter().map(|it| it.place.as_deref())))
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let text = self.join(|it, at| it.headline(at) + &it.detail_lines() + &it.hint_line());
        f.write_str(text.trim_end())
    }
}

impl std::error::Error for Diagnostic {}

/// The diagnostic that an error carries, with the error's context before its message.
impl From<anyhow::Error> for Diagnostic {
    fn from(error: anyhow::Error) -> Self {
        let mut context = String::new();
        for cause in error.chain() {
            if let Some(mut found) = cause.downcast_ref::<Self>().cloned() {
                found.message.insert_str(0, &context);
                return found;
            }
            let _ = write!(context, "{cause}: ");
        }
        let text = format!("{error:#}");
        let (message, details) = text.split_once('\n').unwrap_or((&text, ""));
        Self::new("", message).details(details)
    }
}

impl Source {
    /// Parses the file, with an error that points into it.
    pub fn parse(self: &Arc<Self>) -> Result<Document, Diagnostic> {
        document::parse(&self.bytes).map_err(|error| {
            let place = Place::of_syntax_error(self, error.position);
            Diagnostic::new(error.code, error.message).at(&place)
        })
    }
}
