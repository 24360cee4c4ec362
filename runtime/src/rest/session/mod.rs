//! One handler's use of the API: retries and redirects, pages, and slow operations.

mod exchange;
mod operation;
mod outcome;
mod paging;
mod redirect;
mod retry;
mod send;
mod sign_in_page;
mod verdict;

pub(crate) use operation::Operation;
pub(crate) use outcome::{no_result, outcome};
pub(crate) use paging::{Page, Pages};
pub(crate) use retry::Retries;
pub(crate) use send::{DEFAULT_TIMEOUT, Interceptor, Session};
