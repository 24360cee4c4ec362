//! End-to-end tests through real clients and real servers. They share one binary, to link once.

mod engine;
mod framework;
mod generator;
mod learning;
#[cfg(target_os = "linux")]
mod release;
#[cfg(target_os = "linux")]
mod servers;
pub mod support;
