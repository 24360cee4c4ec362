//! HTTP: builds requests from the model's calls, adds credentials, and sends each once.

mod addresses;
mod body;
mod build;
mod busy;
mod connection;
mod delay;
mod failure;
mod format;
mod network;
mod pace;
mod quote;
mod request;
mod response;
mod sign_in;
mod style;
mod template;
mod tls;
mod transport;
mod upload;

pub(crate) use build::build;
pub(crate) use connection::Connection;
pub(crate) use delay::{Busy, Throttled};
pub(crate) use failure::{CHECK_CREDENTIALS, Cause, Failure};
pub(crate) use network::Network;
pub(crate) use quote::quote;
pub(crate) use request::{Access, Request, header, set_query};
pub(crate) use response::Response;
pub(crate) use sign_in::Sender;
pub(crate) use template::Sources;
#[cfg(test)]
pub(crate) use transport::Received;
pub(crate) use transport::Transport;
pub(crate) use upload::Upload;
