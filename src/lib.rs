//! The commands that work with what the generator makes: they mock, serve, test, correct and release it.
//!
//! The library serves the `tfgen` command and its tests, and its interface may change.

pub mod acceptance;
pub mod dev;
pub mod learn;
pub mod mock;
pub mod release;
mod values;
