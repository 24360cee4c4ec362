//! The reasons for a type, which `tfgen inspect` shows.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value as Json;
use tfgen_runtime::rest::model::Attribute;

use crate::catalog::{SchemaRole, renamed_path};
use crate::report::Place;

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
    /// The values of `x-tfgen` on its object's schema, and by the same paths those for attributes.
    pub keys: BTreeMap<String, Vec<(Json, Place)>>,
    /// Those on its operations, with the operation as its call spells it.
    pub keys_of_calls: Vec<(String, Json, Place)>,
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
        moved(&mut self.keys, moves);
    }

    /// `attribute` is `None` for the object itself.
    pub(super) fn note_keys<'a>(
        &mut self,
        attribute: Option<&str>,
        all: impl Iterator<Item = (&'a Json, Place)>,
    ) {
        for (keys, place) in all {
            let known = self
                .keys
                .entry(attribute.unwrap_or_default().into())
                .or_default();
            if known.iter().all(|it| it.1.pointer != place.pointer) {
                known.push((keys.clone(), place));
            }
        }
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
