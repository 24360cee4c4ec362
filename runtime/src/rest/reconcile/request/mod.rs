//! Decides what a create or an update sends.

mod attempt;
mod clear;
mod entry;
mod repeat;
mod steps;
mod undescribed;
mod update;

pub(crate) use attempt::{Body, Level, Repeat, Update};
pub(super) use clear::empty;
pub(crate) use entry::{Entry, configured, for_create};
pub(crate) use steps::{Course, Step};
