//! The generator: turns an API description into a provider crate.

pub mod infer;
pub mod report;
pub mod spec;
