//! The REST engine: runs a provider from a [`model`] of its types and HTTP calls.
//!
//! ```no_run
//! use tfgen_runtime::rest::RestProvider;
//! use tfgen_runtime::rest::model::{Call, Provider, Resource};
//!
//! fn widget() -> Resource {
//!     Resource::new(Call::get("/widgets/{id}"))
//!         .create(Call::post("/widgets"))
//!         .delete(Call::delete("/widgets/{id}"))
//!         .identity(&["id"])
//!         .attributes(|a| {
//!             a.string("id").computed();
//!             a.string("name").required();
//!         })
//! }
//!
//! fn main() -> std::process::ExitCode {
//!     RestProvider::new(Provider::new("acme"), "1.0.0")
//!         .resource("widget", widget)
//!         .serve("example.com/acme/acme")
//! }
//! ```

mod action;
mod client;
pub mod code;
mod codec;
mod custom;
mod data_source;
mod deferred;
mod digest;
mod ephemeral;
mod http;
mod made;
pub mod model;
mod modes;
mod provider;
mod reconcile;
#[doc(hidden)]
pub mod redirect;
#[doc(hidden)]
pub mod resolved;
mod resource;
mod run;
mod scanner;
pub mod schema;
mod session;
mod settings;
mod signer;
mod stateless;
mod sync;
#[cfg(test)]
mod tests;
mod time;
mod upgrade;
mod validate;
#[doc(hidden)]
pub mod vocabulary;

pub use client::Client;
pub use custom::{Generated, Hooks, Request, Response};
pub use provider::RestProvider;
#[cfg(feature = "source")]
#[doc(hidden)]
pub use resource::probe;
pub use signer::{Outgoing, Signer};
#[doc(hidden)]
pub use upgrade::foreign::fit as fit_state;
