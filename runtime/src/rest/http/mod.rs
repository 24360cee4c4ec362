//! HTTP: builds requests from the model's calls, signs them, and sends each once.

mod auth;
mod body;
mod build;
mod connection;
mod failure;
mod network;
mod oauth2;
mod quote;
mod request;
mod response;
mod template;
mod transport;
mod upload;

pub(crate) use build::build;
pub(crate) use connection::Connection;
pub(crate) use failure::{CHECK_CREDENTIALS, Cause, Failure};
pub(crate) use network::Network;
pub(crate) use oauth2::Sender;
pub(crate) use quote::quote;
pub(crate) use request::Request;
pub(crate) use response::Response;
pub(crate) use template::Sources;
#[cfg(test)]
pub(crate) use transport::Received;
pub(crate) use transport::Transport;
pub(crate) use upload::Upload;
