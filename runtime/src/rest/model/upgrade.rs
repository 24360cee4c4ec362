//! Where stored state may come from: an earlier version of a resource, or another provider.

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

    /// What is known of the type that a resource stands in for.
    pub struct Takeover {
        /// The last version of that type's schema or identity. The resource's own versions start
        /// above it, so it cannot change once users have state.
        version: u64 => new, Ignored;
        /// Its full names, from which `moved` blocks may come. A type of another provider with the
        /// same name after the prefix needs no entry.
        types: Vec<String> => texts, Ignored;
        /// The arguments, by path, that it stored only where they were configured. Removing one from a
        /// configuration clears it. Any other is left as it is, until the object is first updated.
        configured: Vec<String> => texts, Ignored;
    }
    /// A takeover of state up to `version`.
    pub fn new(version: u64);
}

impl Upgrade {
    /// Adds an entry to `convert`.
    #[must_use]
    pub fn convert(mut self, path: &str, from: Kind, to: Kind) -> Self {
        self.convert.insert(path.to_owned(), (from, to));
        self
    }
}
