//! Finds the operations that could make up a resource, from the shape of paths.

mod entity;
mod item;
mod keyed;
mod kinds;
mod removal;
mod singleton;
mod twins;

pub use entity::of_entity;
pub use item::of_item;
pub use keyed::is_keyed_collection;
pub use removal::{KeyPlace, key_place};
pub use singleton::of_singleton;
pub use twins::twins;

use crate::annotations::Entity;
use crate::infer::route::Route;
use crate::spec::Operation;

#[derive(Clone)]
pub struct Lifecycle<'a, 'c> {
    /// The path that addresses one object.
    pub item: &'c Route<'a>,
    /// `None` for a singleton.
    pub create: Option<&'a Operation>,
    /// `None` if only the list shows the object.
    pub read: Option<&'a Operation>,
    /// Those to choose from.
    pub updates: Vec<&'a Operation>,
    pub delete: Option<&'a Operation>,
    pub lists: Vec<&'a Operation>,
    pub reason: &'static str,
    /// The object has another resource, made at another path.
    pub is_secondary: bool,
    /// The creates of the other kinds that share its read, update and delete.
    pub other_kinds: Vec<&'a Operation>,
    /// The `#fragment` that tells it from the other resources at its path.
    pub fragment: Option<&'a str>,
    /// What the description calls it, if that states its operations.
    pub entity: Option<&'c Entity<'a>>,
    /// It has neither a read nor a list.
    pub is_unread: bool,
}

impl<'a, 'c> Lifecycle<'a, 'c> {
    /// One that has no operations yet.
    pub fn new(item: &'c Route<'a>, reason: &'static str) -> Self {
        Self {
            item,
            create: None,
            read: None,
            updates: Vec::new(),
            delete: None,
            lists: Vec::new(),
            reason,
            is_secondary: false,
            other_kinds: Vec::new(),
            fragment: None,
            entity: None,
            is_unread: false,
        }
    }

    pub fn is_read_from_list(&self) -> bool {
        self.read.is_none() && !self.is_unread
    }

    /// The create, or a singleton's first update.
    pub fn first_write(&self) -> Option<&'a Operation> {
        self.create.or(self.updates.first().copied())
    }
}
