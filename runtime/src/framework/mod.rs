//! The traits that a provider implements, and what their handlers receive and return.
//!
//! Nothing here knows of gRPC or HTTP.

mod action;
mod context;
mod data_source;
mod diagnostic;
mod ephemeral;
mod function;
mod instance;
mod list;
mod panic;
mod provider;
mod resource;

pub use action::{Action, Progress};
pub use context::{Capabilities, Context, DeferReason};
pub use data_source::DataSource;
pub use diagnostic::{Diagnostic, Result, Severity};
pub use ephemeral::{EphemeralResource, Lease, Opened};
pub use function::{Function, FunctionError};
pub use instance::Instance;
pub use list::{ListItem, ListRequest, ListResource, ListSink};
pub(crate) use panic::{catch_panic, catch_panic_in};
pub(crate) use provider::{Factory, TypeAlias};
pub use provider::{Provider, Registry};
pub use resource::{
    ApplyError, CreateRequest, ImportRequest, MoveRequest, Moved, Plan, PlanRequest, Resource,
    UpdateRequest,
};
