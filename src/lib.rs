//! The generator: turns an API description into a provider crate.
