//! The keys of `tfgen.yaml`, which give its reader, its writer, its JSON Schema and its reference.

mod declared;
mod file;
mod paging;
mod records;

pub use file::{FORMAT_VERSION, Input, Test};
