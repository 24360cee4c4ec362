//! A framework for Terraform and OpenTofu providers.

mod framework;
mod lifecycle;
pub mod log;
#[cfg(feature = "rest")]
pub mod rest;
pub mod schema;
mod server;
pub mod value;

pub use async_trait::async_trait;
pub use framework::*;
pub use lifecycle::check;
pub use schema::{
    Attribute, IdentityAttribute, IdentitySchema, Nesting, Parameter, Schema, SchemaKind, Signature,
};
/// The JSON library in which upgrade and move handlers see stored state.
pub use serde_json;
pub use server::{Server, serve};
pub use value::{AttributePath, Number, Type, Value};
