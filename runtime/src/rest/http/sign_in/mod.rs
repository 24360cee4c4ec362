//! The provider's credentials: those that its settings hold, and tokens that a server issues.

mod credentials;
mod given;
mod login;
mod oauth2;
mod proof;
mod token;
mod token_url;

pub(crate) use credentials::{Carried, Credentials};
pub(crate) use token::Sender;
