//! Compares the keys whose declaration says what a change to them means: all but `Custom` ones.

use std::collections::{BTreeMap, BTreeSet};

use tfgen_runtime::rest::model;

use crate::config::Written;
use crate::lock::changes::Impact::{self, Breaking, Compatible};
use crate::text::{dotted, text_of};

/// How much of a value a message quotes.
const LONGEST_VALUE: usize = 120;

/// Each change's impact and message.
type Found = Vec<(Impact, String)>;

/// What has changed between two versions of a struct. `path` is its key, if messages need that.
pub(super) fn changes<T: Keys>(path: &str, old: &T, new: &T) -> Found {
    let mut found = Found::new();
    T::compare(path, old, new, &mut found);
    found
}

/// A struct of the model, or what holds some.
pub(super) trait Keys {
    fn compare(path: &str, old: &Self, new: &Self, found: &mut Found);
}

macro_rules! record {
    ($record:ident $new:tt $($key:ident: $shape:ident $method:tt, $diff:ident, $meaning:expr;)*) => {
        impl Keys for model::$record {
            #[allow(unused_variables, reason = "some structs have no key to compare here")]
            fn compare(path: &str, old: &Self, new: &Self, found: &mut Found) {
                $(key!($diff(path, stringify!($key), &old.$key, &new.$key, found));)*
            }
        }
    };
}

/// The two impacts are those of setting the key and of unsetting it.
macro_rules! key {
    (Compatible($($it:expr),*)) => { value($($it,)* [Compatible, Compatible]) };
    (Breaking($($it:expr),*)) => { value($($it,)* [Breaking, Breaking]) };
    (BreakingToAdd($($it:expr),*)) => { value($($it,)* [Breaking, Compatible]) };
    (BreakingToRemove($($it:expr),*)) => { value($($it,)* [Compatible, Breaking]) };
    (Nested($($it:expr),*)) => { nested($($it),*) };
    (Custom $_:tt) => {};
    (Ignored $_:tt) => {};
}

tfgen_runtime::each_record!(record);

fn value<T: Default + PartialEq + Written>(
    path: &str,
    key: &str,
    old: &T,
    new: &T,
    found: &mut Found,
    [to_set, to_unset]: [Impact; 2],
) {
    if old == new {
        return;
    }
    let (key, [before, after]) = (dotted(path, key), [old, new].map(shown));
    found.push(match [old, new].map(|it| *it != T::default()) {
        [false, _] if after == "`true`" && before != "`null`" => {
            (to_set, format!("now sets `{key}`"))
        }
        [false, _] => (to_set, format!("now sets `{key}` to {after}")),
        [_, false] => (to_unset, format!("no longer sets `{key}`")),
        _ => (
            to_set.max(to_unset),
            format!("changes `{key}` from {before} to {after}"),
        ),
    });
}

fn shown(value: &impl Written) -> String {
    let json = value.written();
    let mut text = text_of(&json)
        .unwrap_or_else(|| json.to_string())
        .replace('`', "'");
    if text.len() > LONGEST_VALUE {
        text.replace_range(text.floor_char_boundary(LONGEST_VALUE).., "…");
    }
    format!("`{text}`")
}

fn nested<T: Keys>(path: &str, key: &str, old: &T, new: &T, found: &mut Found) {
    T::compare(&dotted(path, key), old, new, found);
}

fn optional<T: Keys>(path: &str, versions: [Option<&T>; 2], found: &mut Found) {
    match versions {
        [Some(old), Some(new)] => T::compare(path, old, new, found),
        [None, Some(_)] => found.push((Compatible, format!("now sets `{path}`"))),
        [Some(_), None] => found.push((Compatible, format!("no longer sets `{path}`"))),
        [None, None] => {}
    }
}

impl<T: Keys> Keys for Option<T> {
    fn compare(path: &str, old: &Self, new: &Self, found: &mut Found) {
        optional(path, [old, new].map(Option::as_ref), found);
    }
}

impl<T: Keys> Keys for Box<T> {
    fn compare(path: &str, old: &Self, new: &Self, found: &mut Found) {
        T::compare(path, old, new, found);
    }
}

impl<T: Keys> Keys for BTreeMap<String, T> {
    fn compare(path: &str, old: &Self, new: &Self, found: &mut Found) {
        for name in BTreeSet::from_iter(old.keys().chain(new.keys())) {
            optional(
                &dotted(path, name),
                [old, new].map(|it| it.get(name)),
                found,
            );
        }
    }
}
