//! How stored state changed between two versions of a resource.

use std::collections::BTreeMap;

use super::Kind;

/// What turns state of one version into state of the next. `tfgen generate` derives it.
///
/// Every path is in the older version's terms: names joined by `.`, with `*` for each element of
/// a collection, as in `rules.*.port`. An attribute that was added needs no entry.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Upgrade {
    /// Attributes that are gone.
    pub remove: Vec<String>,
    /// Each renamed attribute's new name.
    pub rename: BTreeMap<String, String>,
    /// Each retyped attribute's old and new type, as stored: `Json` for `Any` inside a collection.
    pub convert: BTreeMap<String, (Kind, Kind)>,
    /// Retyped attributes that have no safe conversion. A hook must rewrite their values.
    pub custom: Vec<String>,
}

impl Upgrade {
    /// An upgrade that changes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    setters! { texts remove; entry rename; texts custom; }

    /// Adds an entry to `convert`.
    #[must_use]
    pub fn convert(mut self, path: &str, from: Kind, to: Kind) -> Self {
        self.convert.insert(path.to_owned(), (from, to));
        self
    }
}
