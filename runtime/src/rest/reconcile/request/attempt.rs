//! What one attempt at an update is to send, and what comes of building it.

use std::collections::{BTreeMap, BTreeSet};

use super::Entry;
use crate::rest::model::Encoding;
use crate::rest::reconcile::Private;
use crate::rest::resolved::{Effect, Node, Write};

/// One attempt at an update.
#[derive(Clone, Debug)]
pub(crate) struct Update<'a> {
    pub private: &'a Private,
    pub write: &'a Write,
    pub repeat: Repeat,
    /// For each argument, by path, how many ways to clear it have failed.
    pub failed_clears: BTreeMap<String, usize>,
    /// The server's defaults, by path, that it refuses in the mode which the object is entering.
    pub dropped: BTreeSet<String>,
}

impl Update<'_> {
    /// Whether the server resets what the body leaves out.
    pub fn is_whole(&self) -> bool {
        self.write.effect == Effect::Whole
    }

    /// Whether the server is known to take null as "remove", and to keep what is left out.
    pub(super) fn is_merge_patch(&self) -> bool {
        self.write.call.model.encoding == Encoding::MergePatch
    }

    /// Whether a partial update names the top-level fields that it replaces whole.
    pub fn replaces_objects(&self) -> bool {
        self.write.call.model.encoding == Encoding::JsonPatch || self.write.call.mask.is_some()
    }

    /// Whether the body has no place for it.
    pub(super) fn is_fixed(&self, node: &Node) -> bool {
        let model = &node.model;
        let has_place = model.update_field.is_some();
        (model.replace && !(has_place && self.is_whole())) || (model.parameter && !has_place)
    }
}

/// An update's entries, and what it could not do.
#[derive(Debug, Default)]
pub(crate) struct Body {
    pub entries: Vec<Entry>,
    /// Attributes that a whole write leaves out, because their values are hidden from us.
    pub left_out: Vec<String>,
    /// Arguments, by path, for which there is another way to clear left to try.
    pub clearing: Vec<String>,
    /// Removed arguments, by path, that the body has no way to clear and that no read shows.
    pub uncleared: Vec<String>,
}

/// How much of the server's values an attempt repeats.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Repeat {
    pub level: Level,
    /// The top-level fields, by pointer, that it repeats whatever the level.
    pub also: BTreeSet<String>,
    /// Those that it need not.
    pub except: BTreeSet<String>,
    /// The server has refused fields that the description lacks: all of them, or these.
    pub only_described: bool,
    pub refused: BTreeSet<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    /// Nothing, and of the user's own values not those that do harm when they are sent again.
    #[default]
    Nothing,
    /// Every configured value.
    Configured,
    /// The server's values too, where they are not empty and the description allows them.
    Valid,
    /// All but empty text, which some servers take for an order to clear something.
    Whole,
    Everything,
}

impl Repeat {
    /// The level for the top-level field at `pointer`.
    pub(super) fn of(&self, pointer: &str) -> Level {
        match () {
            () if self.also.contains(pointer) => Level::Everything,
            () if self.except.contains(pointer) => Level::Nothing,
            () => self.level,
        }
    }
}
