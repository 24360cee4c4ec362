//! The objects that the mock holds.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;
use tfgen_runtime::rest::resolved::{Field, Resource};

/// The values that address an object, by attribute.
pub type Keys = BTreeMap<String, String>;

/// The key of the payload in [`Object::envelope`].
pub(super) const PAYLOAD: &str = "tfgen-payload";

#[derive(Default)]
pub(super) struct Store {
    /// By a serial number that is never given twice.
    pub objects: BTreeMap<u64, Object>,
    /// The key of the object that each slow operation worked on, by the operation's id.
    pub operations: BTreeMap<String, Json>,
    serial: u64,
}

#[derive(Clone)]
pub(super) struct Object {
    pub resource: Arc<Resource>,
    /// Its identity, and the other parameters that it was created with.
    pub keys: Keys,
    pub parent: Option<u64>,
    /// The payload, with its fields named as reads name them, and the payload's siblings. Null
    /// stands for a field that is absent.
    pub envelope: Json,
}

impl Object {
    /// The last part of its identity, which is not its parents'.
    pub fn own_key(&self) -> Option<&String> {
        self.keys.get(self.resource.model.identity.last()?)
    }

    pub fn payload(&self) -> &Json {
        &self.envelope[PAYLOAD]
    }

    pub fn get(&self, field: &Field) -> Option<&Json> {
        let held = field.under(&payload_field()).get(&self.envelope);
        held.filter(|json| !json.is_null())
    }

    pub fn set(&mut self, field: &Field, json: Json) {
        replace(&field.under(&payload_field()), &mut self.envelope, json);
    }

    /// Whether none of `keys` that is one of its own has another value.
    pub fn is_under(&self, keys: &Keys) -> bool {
        keys.iter()
            .all(|(name, value)| self.keys.get(name).is_none_or(|own| own == value))
    }
}

pub(super) fn payload_field() -> Field {
    Field::parse(&format!("/{PAYLOAD}"))
}

/// [`Field::set`], without its merging of objects.
pub(super) fn replace(field: &Field, document: &mut Json, json: Json) {
    field.set(document, Json::Null);
    field.set(document, json);
}

impl Store {
    pub fn next_serial(&mut self) -> u64 {
        self.serial += 1;
        self.serial
    }

    /// The first object of the resource whose identity `keys` does not contradict.
    pub fn find(&self, name: &str, keys: &Keys) -> Option<u64> {
        let found = self.objects.iter().find(|(_, object)| {
            let is_same = |it: &String| {
                keys.get(it)
                    .is_none_or(|key| object.keys.get(it) == Some(key))
            };
            object.resource.name == name && object.resource.model.identity.iter().all(is_same)
        });
        found.map(|(serial, _)| *serial)
    }

    /// The object and all that lie under it. A parent is older than its children.
    fn subtree(&self, serial: u64) -> Vec<u64> {
        let mut subtree = vec![serial];
        for (later, object) in self.objects.range(serial..) {
            if object.parent.is_some_and(|it| subtree.contains(&it)) {
                subtree.push(*later);
            }
        }
        subtree
    }

    /// Removes an object, and all that lie under it.
    pub fn remove(&mut self, serial: u64) {
        for serial in self.subtree(serial) {
            self.objects.remove(&serial);
        }
    }

    /// Moves what lies under an object whose key has changed.
    pub fn follow_rename(&mut self, serial: u64, old: &str, new: &str) {
        for child in self.subtree(serial).into_iter().skip(1) {
            let Some(Object { keys, resource, .. }) = self.objects.get_mut(&child) else {
                continue;
            };
            let mut inherited = resource.model.identity.iter();
            if let Some(name) = inherited.find(|it| keys.get(*it).is_some_and(|key| key == old)) {
                keys.insert(name.clone(), new.to_owned());
            }
        }
    }
}
