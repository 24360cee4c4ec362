//! A managed resource, run from its model. Each step of its life has a module, and they share
//! [`identity`] (where an object is), [`answer`] (what a body says) and [`remote`] (reading it).
//!
//! No step drops, changes or deletes an object until [`presence`] has said whether it is there and
//! is still ours, and none takes a name until [`vacancy`] has said that it is free.

mod answer;
mod census;
mod create;
mod delete;
mod elsewhere;
mod files;
mod fingerprint;
mod foreign;
mod hooked;
mod identity;
mod import;
mod known;
mod list;
mod obstacles;
mod plan;
mod precondition;
mod presence;
#[cfg(feature = "source")]
pub mod probe;
mod refresh;
mod remote;
mod renames;
mod retired;
mod status;
mod steps;
mod update;
mod vacancy;
mod wait;
mod warnings;
mod witness;

pub(crate) use hooked::Hooked;
pub(crate) use list::RestListResource;
pub(crate) use steps::RestResource;
