//! How stored state changed between two versions of a resource.

use std::collections::BTreeMap;

use super::kind::Kind;

records! {
    macro upgrade_records;

    /// What turns state of one version into state of the next. `tfgen generate` derives it.
    ///
    /// Every path is in the older version's terms: names joined by `.`, with `*` for each element of
    /// a collection. An attribute that was added needs no entry.
    pub struct Upgrade {
        /// Attributes that are gone, by their paths in the older version, such as `rules.*.port`.
        remove: Vec<String> => texts, Ignored;
        /// Attributes that went and have since come back, by path, each with its type. A stored value
        /// of that type is kept.
        restore: BTreeMap<String, Kind> => entry(Kind), Ignored;
        /// New names, by path.
        rename: BTreeMap<String, String> => entry, Ignored;
        /// Retyped attributes that have no safe conversion. A hook must rewrite their values.
        custom: Vec<String> => texts, Ignored;
        /// Changes of type, by path, such as `string to integer`. The types are as stored: `json`
        /// for `any` inside a collection.
        convert: BTreeMap<String, (Kind, Kind)> => own, Ignored;
    }
    /// An upgrade that changes nothing.
    pub fn new();
}

impl Upgrade {
    /// Adds an entry to `convert`.
    #[must_use]
    pub fn convert(mut self, path: &str, from: Kind, to: Kind) -> Self {
        self.convert.insert(path.to_owned(), (from, to));
        self
    }
}
