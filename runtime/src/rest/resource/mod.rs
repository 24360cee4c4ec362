//! A managed resource, run from its model. Each step of its life has a module, and they share
//! [`identity`] (where an object is), [`answer`] (what a body says) and [`remote`] (reading it).

mod answer;
mod census;
mod create;
mod delete;
mod hooked;
mod identity;
mod import;
mod list;
mod plan;
mod refresh;
mod remote;
mod renames;
mod steps;
mod update;
mod wait;
mod warnings;

pub(crate) use hooked::Hooked;
pub(crate) use list::RestListResource;
pub(crate) use steps::RestResource;
