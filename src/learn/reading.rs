//! What a read says of a value that was written.

use serde_json::Value as Json;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::probe::is_concealed;

use crate::acceptance::compare::is_blank;
use crate::values::is_same;

/// What became of one value.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Effect {
    /// The read shows it.
    Taken,
    /// The read shows something new in its place.
    Respelled,
    Masked,
    /// The read shows what it did before.
    Ignored,
    /// No read has anything there.
    Unseen,
    /// The API turned the write down for its values, in these words.
    Refused(String),
    /// The write failed in a way that says nothing of the value.
    Failed,
}

impl Effect {
    pub fn of(written: &Json, before: &Json, after: &Json) -> Self {
        match () {
            () if after.is_string() && is_concealed(after) && !shows(written, after) => {
                Self::Masked
            }
            () if after.is_null() && is_blank(before) => Self::Unseen,
            () if reads_alike(before, after) => Self::Ignored,
            () if shows(written, after) => Self::Taken,
            () => Self::Respelled,
        }
    }

    pub fn has_changed(&self) -> bool {
        matches!(self, Self::Taken | Self::Respelled)
    }

    /// Whether the server has seen the change, and has not made it.
    pub fn is_rebuff(&self) -> bool {
        matches!(self, Self::Ignored | Self::Unseen | Self::Refused(_))
    }
}

/// Whether `shown` has all of `written`, in any case, and perhaps completed.
pub fn shows(written: &Json, shown: &Json) -> bool {
    match (written, shown) {
        (_, Json::Null) => is_blank(written),
        (Json::Object(written), Json::Object(_)) => {
            written.iter().all(|(key, it)| shows(it, &shown[key]))
        }
        (Json::Array(written), Json::Array(shown)) => {
            (written.iter()).all(|it| shown.iter().any(|shown| shows(it, shown)))
        }
        (Json::String(written), Json::String(shown)) => {
            let [written, shown] = [written, shown].map(|it| it.to_lowercase());
            written == shown || (is_made_up(&written) && shown.contains(&written))
        }
        _ => is_same(written, shown),
    }
}

/// Whether two reads say the same, in whatever order and with blanks or without.
pub fn reads_alike(a: &Json, b: &Json) -> bool {
    essence(a, &|_| true) == essence(b, &|_| true)
}

/// The same, whatever times they hold.
pub fn reads_alike_but_for_times(a: &Json, b: &Json) -> bool {
    essence(a, &|it| !is_time(it)) == essence(b, &|it| !is_time(it))
}

fn essence(json: &Json, counts: &dyn Fn(&Json) -> bool) -> Json {
    let essence = match json {
        Json::Object(entries) => {
            let entries = entries.iter().map(|(key, it)| (key, essence(it, counts)));
            entries.filter(|it| !it.1.is_null()).collect()
        }
        Json::Array(elements) => {
            let mut elements = Vec::from_iter(elements.iter().map(|it| essence(it, counts)));
            elements.sort_by_cached_key(Json::to_string);
            elements.into()
        }
        scalar if counts(scalar) => scalar.clone(),
        _ => Json::Null,
    };
    if is_blank(&essence) {
        Json::Null
    } else {
        essence
    }
}

/// Whether it is a date, or a Unix time. Two writes in one second may show the same.
pub fn is_time(json: &Json) -> bool {
    const YEAR_2001: f64 = 1e9;
    let text = text_of(json).unwrap_or_default();
    let year = text.split_once('-').map(|it| it.0);
    year.is_some_and(|it| it.len() == 4 && it.parse::<u16>().is_ok())
        || text.ends_with(" GMT")
        || text.parse::<f64>().is_ok_and(|it| it > YEAR_2001)
}

pub fn is_made_up(text: &str) -> bool {
    text.to_lowercase().contains("tfgen")
}

/// Whether it could stand in a manual: a flag, a small number or a few plain words. Anything else may
/// be a secret, or belong to one account or one object.
pub fn is_literal(json: &Json) -> bool {
    const LONGEST: usize = 60;
    const MAX_DIGITS: usize = 5;
    let is_word = |it: &str| {
        let is_number = it.chars().all(|c| c.is_ascii_digit());
        let is_spoken = it.len() <= 24 && it.chars().all(|c| c.is_ascii_alphabetic());
        let is_model = it.len() <= 4 && (it == it.to_lowercase() || it == it.to_uppercase());
        is_model || is_number || is_spoken
    };
    match json {
        Json::String(text) => {
            let mut words = text.split([' ', '.', '_', '-', '/', '*', '%']);
            let digits = text.chars().filter(char::is_ascii_digit).count();
            let is_plain =
                text.len() <= LONGEST && digits <= MAX_DIGITS && !text.contains(['@', ':']);
            is_plain && words.all(is_word) && !is_made_up(text) && !is_time(json)
        }
        Json::Array(elements) => elements.iter().all(|it| !it.is_object() && is_literal(it)),
        Json::Object(entries) => entries.is_empty(),
        Json::Null => false,
        _ => !is_time(json),
    }
}
