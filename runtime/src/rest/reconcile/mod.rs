//! Reconciles configuration, state and what the server shows. It is pure: values in, values out.
//!
//! State keeps the user's spelling. [`Private`] state keeps what the server said right after each
//! write (its *echo*) and what the user had set. [`plan`] and [`request`] work from the
//! configuration, [`observe`] records a write, and [`refresh`] tells drift from echo.

mod compare;
pub(crate) mod create_only;
pub(crate) mod defaults;
mod disagreement;
mod echo;
mod exposure;
mod fallbacks;
pub(crate) mod foreign;
pub(crate) mod import;
pub(crate) mod issued;
mod likeness;
mod marks;
mod masks;
mod merger;
pub(crate) mod observe;
pub(crate) mod outputs;
mod pairing;
pub(crate) mod plan;
mod private;
pub(crate) mod refresh;
pub(crate) mod request;
mod screen;
mod secrets;
mod stored;
mod strays;
#[cfg(test)]
mod tests;
mod tree;
mod unwritten;
pub(crate) mod verdict;
mod versions;

pub(crate) use compare::{is_blank, loosely_same, same};
pub(crate) use disagreement::Disagreement;
pub(crate) use fallbacks::with_fallbacks;
pub(crate) use likeness::{Leniency, shows};
pub(crate) use masks::has_mask;
#[cfg(feature = "source")]
pub(crate) use masks::is_concealed;
pub(crate) use pairing::satisfied;
pub(crate) use private::{Fingerprint, Omissions, Origin, Private, sparse};
pub(crate) use screen::{Screen, Withheld};
pub(crate) use secrets::{secrets, without_masks, without_secrets};
pub(crate) use stored::{Stored, other_than};
pub(crate) use tree::object;
pub(crate) use unwritten::Unwritten;
pub(crate) use versions::{AfterWrite, BeforeWrite, Change};
