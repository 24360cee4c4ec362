//! The reasons for a type, which `tfgen inspect` shows.

use std::collections::{BTreeMap, BTreeSet};

use tfgen_runtime::rest::model::Attribute;

use crate::catalog::{SchemaRole, renamed_path};

/// Why a type is as it is.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// What the type is, whatever it is called: its kind and main operation, without the names of
    /// parameters.
    pub key: String,
    pub reasons: Vec<String>,
    /// By attribute path, with `.` between names. An attribute that follows plainly from its schema
    /// has no entry.
    pub attributes: BTreeMap<String, Vec<String>>,
    /// By the same paths, the narrower form of each attribute whose type was widened to take more
    /// keys or values.
    pub forms: BTreeMap<String, Attribute>,
    /// By the same paths, the name of each variant's schema, where the variant has another.
    pub variant_names: BTreeMap<String, String>,
    /// By the same paths, the traced schemas that each attribute comes from.
    pub schemas: BTreeMap<String, BTreeSet<(String, SchemaRole)>>,
}

impl Explanation {
    pub(super) fn new(key: String) -> Self {
        Self {
            key,
            ..Self::default()
        }
    }

    /// Follows attributes to their new names, which `moves` has by their present paths.
    pub fn follow(&mut self, moves: &BTreeMap<String, String>) {
        fn moved<T>(by_path: &mut BTreeMap<String, T>, moves: &BTreeMap<String, String>) {
            for (path, it) in std::mem::take(by_path) {
                by_path.insert(renamed_path(&path, moves), it);
            }
        }
        moved(&mut self.attributes, moves);
        moved(&mut self.forms, moves);
        moved(&mut self.variant_names, moves);
        moved(&mut self.schemas, moves);
    }

    pub(super) fn because(&mut self, reason: impl Into<String>) {
        self.reasons.push(reason.into());
    }

    /// Takes back the reasons for an attribute that start so.
    pub(super) fn forget(&mut self, attribute: &str, start: &str) {
        if let Some(reasons) = self.attributes.get_mut(attribute) {
            reasons.retain(|it| !it.starts_with(start));
        }
    }

    pub(super) fn note(&mut self, attribute: &str, reason: impl Into<String>) {
        self.attributes
            .entry(attribute.into())
            .or_default()
            .push(reason.into());
    }
}
