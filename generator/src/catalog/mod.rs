//! One view of the model's four kinds of type, for the stages that treat them alike.

mod attributes;
mod entry;
mod modes;
mod parts;
mod pattern;
mod references;
mod rename;
mod resources;
mod settings;
mod templates;
mod text;

pub use attributes::{SchemaRole, accepts, is_same_field, name_suffixes};
pub use entry::{Definition, Entry, TypeKind, entries, operations_of, retain, retired};
pub use modes::{Mode, named_modes};
pub use parts::{Parts, Type, parts_mut};
pub use references::{NO_REFERENCE, add_references, reference_of};
pub use rename::{Renames, rename_attributes, rename_siblings, renamed_path, with_room};
pub use resources::{Parent, Resources};
pub use settings::{rename_credentials, tenant_setting};
pub use templates::{outline_of, respell, sources_by_place};
pub use text::{TOKEN_LENGTH, TextForm, token};
