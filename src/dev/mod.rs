//! `tfgen dev`: runs a command for which tfgen itself is the provider.
//!
//! A temporary folder holds the resolved model, links to this executable, and a CLI configuration
//! whose `dev_overrides` names the folder. Clients start the provider as they would any other, so
//! aliases and mutual TLS work as usual. A crate's own executable may take the place of this one.

mod built;
pub(crate) mod cli_config;
mod client;
mod guard;
mod invocation;
mod process;
mod redirect;
mod session;

pub use built::Built;
pub use client::{CLIENTS, find_client};
pub use invocation::{SPEC_VARIABLE, run_by_name};
pub use redirect::Redirect;
pub use session::Session;
