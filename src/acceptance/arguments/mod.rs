//! Makes up arguments that both the attributes and the description's schemas allow.

mod category;
mod modes;
mod others;
mod sampler;
mod schemas;
mod vary;

pub(super) use category::{Category, has_known_form, is_hidden, is_id, is_name};
pub(super) use modes::keeps_mode;
pub(super) use others::{OtherObjects, Risk};
pub(super) use sampler::{Arguments, Sampler};
pub(super) use schemas::{ObjectSchemas, Slot};
