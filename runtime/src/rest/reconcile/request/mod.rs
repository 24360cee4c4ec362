//! Decides what a create or an update sends.

mod clear;
mod entry;
mod update;

pub(super) use clear::empty;
pub(crate) use entry::{Entry, configured, for_create};
pub(crate) use update::{Body, Repeat, Update};
