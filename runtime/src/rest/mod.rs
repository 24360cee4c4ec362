//! The REST engine: runs a provider from a description of its types and HTTP calls.

pub mod model;
