//! What the resources of one run tell each other.

use std::collections::{HashMap, HashSet};
use std::sync::Mutex;

use super::sync::Shared;

#[derive(Default)]
pub(crate) struct Run {
    /// The renames in place, by the old name.
    pub renames: Mutex<HashMap<String, Vec<Rename>>>,
    /// By the URL of each collection's list.
    pub censuses: Shared<Option<Census>>,
    /// Held while an object is written, by the resource's `lock`.
    pub locks: Shared<()>,
}

pub(crate) struct Rename {
    /// Unknown, if only the apply will tell.
    pub to: Option<String>,
    /// The renamed object's own parents, which its children name too.
    pub under: Vec<String>,
}

/// The objects of one collection that were there before, or that a resource has claimed since.
#[derive(Debug, Default)]
pub(crate) struct Census {
    pub ids: HashSet<String>,
    /// The whole list was read, so whatever else turns up in it is new.
    pub is_complete: bool,
}
