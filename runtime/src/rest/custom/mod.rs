//! Hand-written code in a generated provider: hooks on its resources, and calls of one's own.

mod exchange;
mod hooks;

pub use exchange::{Request, Response};
pub use hooks::{Generated, Hooks};
