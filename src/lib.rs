//! The generator: turns an API description into a provider crate.
//!
//! [`pipeline`] joins the stages that make a model, and [`project`] those that make a crate of it.
//! The library serves the `tfgen` command and its tests, and its interface may change.

pub mod acceptance;
pub mod annotations;
pub mod catalog;
pub mod config;
pub mod dev;
pub mod disk;
pub mod document;
pub mod emit;
mod git;
pub mod infer;
pub mod inspect;
pub mod learn;
pub mod lock;
pub mod mock;
pub mod pipeline;
pub mod project;
pub mod release;
pub mod replace;
pub mod report;
pub mod source;
pub mod spec;
pub mod text;
mod values;
mod words;
