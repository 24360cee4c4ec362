//! The protocol's rules, applied around every handler so that no provider has to know them.
//!
//! Everything here works on native values. The server only translates to and from the wire.

mod aliases;
mod catalog;
mod described;
mod layout;
mod managed;
mod objects;
mod plan;
mod sources;
#[cfg(test)]
mod tests;
mod validate;

pub use catalog::check;
pub(crate) use catalog::{Catalog, Table};
pub(crate) use described::Described;
#[cfg(feature = "rest")]
pub(crate) use layout::{has_any as has_layout, laid_out};
pub(crate) use managed::Change;
