//! `tfgen mock`: a stateful imitation of an API, on loopback.
//!
//! The description decides which requests are taken and what shape each answer has. The model
//! supplies only what no description states: which operations share objects, which field is
//! their key, and under what name a written field is read back.

mod answer;
mod form;
mod http;
mod input;
mod objects;
mod operations;
mod paths;
mod respond;
mod routes;
mod server;
mod store;
mod styles;
#[cfg(test)]
pub(crate) mod tests;
mod wire;

pub use operations::Operations;
pub use paths::path_of;
pub use respond::{Mock, TOKEN_PATH};
pub use server::{Running, serve};
pub use store::Keys;
