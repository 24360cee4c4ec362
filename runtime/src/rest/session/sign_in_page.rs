//! Tells a redirect to a page to sign in from one to an object.

use reqwest::Url;

use crate::rest::http::{Request, Response};
use crate::rest::model::Method;
use crate::rest::vocabulary::SIGN_IN_PATHS;

/// Whether `response` is such a redirect. A write that may have been done is sent to its result,
/// which may well lie under `/oauth`.
pub(super) fn is_sent_to_sign_in(request: &Request, response: &Response) -> bool {
    let is_read = matches!(request.method, Method::Get | Method::Head);
    let may_be_done = !is_read && matches!(response.status, 302 | 303);
    let target = response.link("location");
    let target = target.filter(|it| !may_be_done || is_page_to_sign_in(it));
    matches!(response.status, 301..=303 | 307 | 308)
        && target.is_some_and(|it| leads_to_sign_in(&response.url, &it))
}

/// Whether the last segment of its path says so.
pub(super) fn is_page_to_sign_in(url: &Url) -> bool {
    let last = url.path().trim_end_matches('/').rsplit('/').next();
    last.is_some_and(speaks_of_it)
}

fn speaks_of_it(path: &str) -> bool {
    path.split(['/', '.']).any(|it| SIGN_IN_PATHS.contains(it))
}

/// Whether a redirect leaves for a path that speaks of signing in, as the request's own did not.
fn leads_to_sign_in(from: &Url, to: &Url) -> bool {
    // An object may be called `login`.
    let elsewhere = to.path().strip_prefix(parent(from.path()));
    let is_beside = elsewhere.is_some() && parent(from.path()).matches('/').count() > 1;
    let is_below = to.path().starts_with(from.path());
    !is_beside && !is_below && speaks_of_it(to.path()) && !speaks_of_it(from.path())
}

fn parent(path: &str) -> &str {
    &path[..path.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1)]
}
