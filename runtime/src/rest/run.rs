//! What the resources of one run tell each other.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use tokio::sync::watch;

use super::http::Response;
use super::reconcile::Fingerprint;
use super::sync::{Shared, lock};
use crate::Value;

#[derive(Default)]
pub(crate) struct Run {
    /// The renames in place, by the old name.
    pub renames: Mutex<HashMap<String, Vec<Rename>>>,
    /// By the URL of each collection's list.
    pub censuses: Shared<Option<Census>>,
    /// The creates whose objects are not known yet.
    pub creates: watch::Sender<Vec<PendingCreate>>,
    /// Held while an object is written, by the resource's `lock`; and while a name is taken.
    pub locks: Shared<()>,
    pub pages: SharedPages,
}

/// The pages that refreshes have read since the last write, so that objects in one list share them.
#[derive(Default)]
pub(crate) struct SharedPages {
    /// By the request for each.
    pub answers: Shared<Option<Arc<Response>>>,
    /// The objects that have been looked for in them.
    readers: Mutex<HashSet<String>>,
}

impl SharedPages {
    /// An object that is refreshed again expects news, so it begins a new round.
    pub fn admit(&self, reader: String) {
        let mut readers = lock(&self.readers);
        if readers.contains(&reader) {
            readers.clear();
            self.forget();
        }
        readers.insert(reader);
    }

    pub fn forget(&self) {
        self.answers.forget_under("");
    }
}

#[derive(PartialEq)]
pub(crate) struct Rename {
    /// Unknown, if only the apply will tell.
    pub to: Option<String>,
    /// For each of the object's paths, the words before the name.
    pub collections: Vec<Vec<String>>,
    /// The renamed object's own parents, which its children name too.
    pub under: Vec<String>,
    /// An earlier run made it, and the old name may be another object's by now.
    pub is_past: bool,
}

/// The objects of one collection that were there before, or that a resource has claimed since.
#[derive(Debug, Default)]
pub(crate) struct Census {
    /// By import id, with the fingerprint that the list showed.
    pub ids: HashMap<String, Fingerprint>,
    /// Those that this run has begun to delete, so that a create may be given their ids.
    pub leaving: HashSet<String>,
    /// The whole list was read, so whatever else turns up in it is new.
    pub is_complete: bool,
    /// The list is forbidden, or does not exist.
    pub refusal: Option<u16>,
}

pub(crate) struct PendingCreate {
    pub ticket: u64,
    /// The key of its collection's census.
    pub collection: String,
    pub configured: Value,
    /// Its answer has come without an id, or will not come.
    pub is_searching: bool,
}
