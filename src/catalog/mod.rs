//! One view of the model's four kinds of type, for the stages that treat them alike.

mod attributes;
mod entry;
mod modes;
mod parts;
mod rename;
mod resources;
mod templates;

pub use attributes::{is_same_field, name_suffixes};
pub use entry::{Definition, Entry, TypeKind, entries, operations_of, retain};
pub use modes::{Mode, named_modes};
pub use parts::{Parts, Type, parts_mut};
pub use rename::{Renames, rename_attributes, rename_siblings};
pub use resources::{Parent, Resources};
pub use templates::{outline_of, respell};
