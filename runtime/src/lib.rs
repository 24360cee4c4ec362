//! A framework for Terraform and OpenTofu providers.

#[cfg(feature = "rest")]
pub mod rest;
