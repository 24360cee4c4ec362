//! The generator: turns an API description into a provider crate.
//!
//! [`pipeline`] joins the stages that make a model, and [`project`] those that make a crate of it.
//! The library serves the `tfgen` command, and its interface may change.

pub mod annotations;
pub mod catalog;
pub mod config;
pub mod disk;
pub mod document;
pub mod emit;
pub mod git;
pub mod infer;
pub mod inspect;
pub mod lock;
pub mod pipeline;
pub mod project;
pub mod replace;
pub mod report;
pub mod source;
pub mod spec;
pub mod text;
pub mod words;

/// A large description is millions of small values, and glibc spends a third of the run on them.
/// It is declared here because `cargo install` optimises this crate, and not the command's.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;
