//! One handler's use of the API: retries and redirects, pages, and slow operations.

mod operation;
mod paging;
mod send;

pub(crate) use operation::{Operation, guess_phase};
pub(crate) use paging::{Page, Pages};
pub(crate) use send::{DEFAULT_TIMEOUT, Interceptor, Session};
