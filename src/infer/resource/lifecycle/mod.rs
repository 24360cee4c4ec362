//! Finds the operations that could make up a resource, from the shape of paths.

mod item;
mod keyed;
mod singleton;
mod stated;

pub use item::of_item;
pub use keyed::is_keyed_collection;
pub use singleton::of_singleton;
pub use stated::{StatedOperation, StatedResource, Step, of_stated};

use crate::infer::route::Route;
use crate::spec::Operation;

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
}

impl<'a> Lifecycle<'a, '_> {
    /// The create, or a singleton's first update.
    pub fn first_write(&self) -> Option<&'a Operation> {
        self.create.or(self.updates.first().copied())
    }
}
