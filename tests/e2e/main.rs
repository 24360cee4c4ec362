//! End-to-end tests through real clients and real servers. They share one binary, to link once.

mod framework;
mod generator;
pub mod support;
