//! The one description of a provider: its settings, types, attributes and HTTP calls.
//!
//! Inference produces it, `tfgen.yaml` overrides it, a generated crate declares it with the
//! builders here, and the engine runs it. It is plain data. Each builder method sets the field
//! of the same name.
//!
//! ```
//! use tfgen_runtime::rest::model::{Call, Resource};
//!
//! let widget = Resource::new(Call::get("/widgets/{id}").unwrap("/data"))
//!     .create(Call::post("/widgets"))
//!     .update(Call::patch("/widgets/{id}"))
//!     .delete(Call::delete("/widgets/{id}"))
//!     .identity(&["id"])
//!     .attributes(|a| {
//!         a.string("id").computed();
//!         a.string("region").required().replace();
//!         a.string("password").sensitive().write_only();
//!     });
//! assert_eq!(widget.attributes.len(), 3);
//! ```
//!
//! # Fields
//!
//! A *field* says where a value lies in a JSON body, relative to the payload (the body after
//! [`Call::wrap`] or [`Call::unwrap`]) or, for a nested attribute, to its parent's object:
//!
//! | Field | Means |
//! |---|---|
//! | `displayName` | That key, whatever characters it holds, unless it starts as below |
//! | `/metadata/name` | A JSON pointer. Attributes that share a prefix are merged in requests. |
//! | `/tags/*/id` | The same for each element of an array |
//! | `../id` | A sibling of the payload, one level up in its envelope for each `../` |
//!
//! # Templates
//!
//! Paths and the values of queries, headers and cookies are templates: `{name}` stands for the
//! attribute that [`Call::params`] binds to `name`, else the attribute called `name`, else the
//! provider setting. An entry whose attribute is null is left out. Unless [`Call::styles`] says
//! otherwise, a list is joined with commas; in a query, `{name*}` repeats the parameter instead, and
//! a map or object gives `parameter[key]=value`. In a path, `{name}` is one escaped segment, and
//! `{name*}` keeps slashes.

// The enums are `non_exhaustive` to providers only. The generator, which alone turns on `source`,
// must match every variant, so that a new one does not compile until it can be written and printed.

#[macro_use]
mod keys;

mod attribute;
mod call;
mod change;
mod kind;
mod provider;
mod types;
mod upgrade;

use std::collections::BTreeMap;

pub use attribute::{Attribute, Attributes, Presence, Role};
pub use call::{Call, Encoding, Method, Paging, Poll, Status, Style};
pub use change::{Change, FurtherRead};
pub use kind::{InvalidKind, Kind};
pub use provider::{ApiKey, Grant, KeyPlace, Login, OAuth2, Provider, Setting};
/// A JSON value, for defaults and constants.
pub use serde_json::{Value as Json, json};
pub use types::{Action, DataSource, EphemeralResource, Resource};
pub use upgrade::{Takeover, Upgrade};

/// A whole provider. Types are keyed by their names without the provider's prefix.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// Its name, settings and credentials.
    pub provider: Provider,
    /// Managed resources.
    pub resources: BTreeMap<String, Resource>,
    /// Data sources.
    pub data_sources: BTreeMap<String, DataSource>,
    /// Ephemeral resources.
    pub ephemeral_resources: BTreeMap<String, EphemeralResource>,
    /// Actions.
    pub actions: BTreeMap<String, Action>,
    /// Managed resources that were removed, and that users may still have in state.
    pub retired: BTreeMap<String, Resource>,
}

/// The value that `text` spells, with its numbers exact, which [`json!`] does not promise.
///
/// # Panics
///
/// If `text` is not JSON. It is meant for literals.
pub fn json_text(text: &str) -> Json {
    text.parse().expect("the literal is JSON")
}

/// Declares a type when a process first needs it.
pub(crate) type Declaration<T> = std::sync::Arc<dyn Fn() -> T + Send + Sync>;
