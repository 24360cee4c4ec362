//! One view of the model's four kinds of type, for the stages that treat them alike.

mod attributes;
mod calls;
mod entry;
mod family;
mod parts;
mod rename;
mod templates;

pub use attributes::{WRITE_ONLY_SUFFIXES, is_same_field};
pub use calls::{
    bound, call_placeholders, first_write, parameters, path_parameters, placeholders, split_always,
};
pub use entry::{Definition, Entry, TypeKind, entries, retain};
pub use family::{Family, Parent};
pub use parts::{Parts, Type, parts_mut};
pub use rename::{Renames, rename_attributes, rename_siblings};
pub use templates::{outline_of, respell};
