//! Decides what a create or an update sends.

mod clear;
mod entry;
mod repeat;
mod undescribed;
mod update;

pub(super) use clear::empty;
pub(crate) use entry::{Entry, configured, for_create};
pub(crate) use repeat::{Level, Repeat};
pub(crate) use update::{Body, Update};
