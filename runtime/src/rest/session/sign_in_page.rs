//! Tells a redirect to a page to sign in from one to an object.

use reqwest::Url;

use crate::rest::http::Response;
use crate::rest::vocabulary::SIGN_IN_PATHS;

pub(super) fn is_sent_to_sign_in(response: &Response) -> bool {
    let target = response.link("location");
    matches!(response.status, 301..=303 | 307 | 308)
        && target.is_some_and(|it| leads_to_sign_in(&response.url, &it))
}

/// Whether a redirect leaves for a path that speaks of signing in, as the request's own did not.
pub(super) fn leads_to_sign_in(from: &Url, to: &Url) -> bool {
    let speaks_of_it = |path: &str| path.split(['/', '.']).any(|it| SIGN_IN_PATHS.contains(it));
    // An object may be called `login`.
    let elsewhere = to.path().strip_prefix(parent(from.path()));
    let is_beside = elsewhere.is_some() && parent(from.path()).matches('/').count() > 1;
    let is_below = to.path().starts_with(from.path());
    !is_beside && !is_below && speaks_of_it(to.path()) && !speaks_of_it(from.path())
}

fn parent(path: &str) -> &str {
    &path[..path.trim_end_matches('/').rfind('/').map_or(0, |at| at + 1)]
}
