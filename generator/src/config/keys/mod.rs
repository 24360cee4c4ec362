//! The keys of `tfgen.yaml`, which give its reader, its writer, its JSON Schema and its reference.

mod changes;
mod declared;
mod file;
mod paging;
mod records;
mod search;

pub use file::{Input, Test};
