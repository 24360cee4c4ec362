//! Slow work: an operation to poll, or a status field on the object itself.

mod job;
mod started;
mod status;

pub use job::{Job, jobs};
pub use started::{StartedJob, started, started_on};
pub use status::status;
