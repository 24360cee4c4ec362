//! One handler's use of the API: retries and redirects, pages, and slow operations.

mod operation;
mod paging;
mod redirect;
mod send;
mod verdict;

pub(crate) use operation::Operation;
pub(crate) use paging::{Page, Pages};
pub(crate) use send::{DEFAULT_TIMEOUT, Interceptor, Session};
