//! Works out the request for each next page.

use std::collections::HashSet;

use reqwest::Url;
use serde_json::Value as Json;

use super::link::next_link;
use super::tally::{Tally, hash};
use crate::rest::codec::is_blank_json;
use crate::rest::http::{Request, Response};
use crate::rest::model::Method;
use crate::rest::resolved::{Field, Paging};

/// Where one walk stands.
pub(super) struct Turner<'a> {
    paging: Option<&'a Paging>,
    /// The number of the page that the walk began at, and of the one last asked for.
    pub start: usize,
    pub number: usize,
    by_link: bool,
    requests: HashSet<u64>,
}

impl<'a> Turner<'a> {
    pub fn new(paging: Option<&'a Paging>, start: usize) -> Self {
        Self {
            paging,
            start,
            number: start,
            by_link: false,
            requests: HashSet::new(),
        }
    }

    /// `request`, for the page of this number. Some servers ignore the page size unless the page
    /// is named, so the first is too.
    pub fn numbered(&self, mut request: Request, number: usize) -> Request {
        if let Some(Paging::Page { parameter, .. }) = self.paging {
            request.set_parameter(parameter, number.into());
        }
        request
    }

    /// Whether it is we who work out where each page starts, and not the server.
    pub fn is_counted(&self) -> bool {
        let counts = matches!(
            self.paging,
            Some(Paging::Page { .. } | Paging::Offset { .. } | Paging::After { .. })
        );
        counts && !self.by_link
    }

    /// Whether anything is known of how to turn the pages.
    pub fn has_a_way(&self) -> bool {
        self.paging.is_some() || self.by_link
    }

    /// Notes a request, and returns whether it is new.
    pub fn note(&mut self, request: &Request) -> bool {
        let range = request.headers.get("range");
        (self.requests).insert(hash(&(&request.url, &request.body, range)))
    }

    /// The request for the page after the one that `tally` has just counted, which ended in `last`.
    pub fn following(
        &mut self,
        mut request: Request,
        response: &Response,
        last: Option<&Json>,
        tally: &Tally,
    ) -> Option<Request> {
        let signs = &tally.signs;
        let at = |field: &Field| field.get(&response.json).filter(|it| !is_blank_json(it));
        if let Some(url) = next_link(response) {
            self.by_link = true;
            return Some(at_url(request, url));
        }
        if self.by_link || signs.has_more == Some(false) {
            return None;
        }
        match self.paging {
            None => match (&signs.next_url, &signs.next_range) {
                (Some(url), _) => return Some(at_url(request, url.clone())),
                (None, range) => request.set_header("range", range.as_ref()?).ok()?,
            },
            Some(Paging::Link { next }) => {
                let url = response.url.join(at(next)?.as_str()?).ok()?;
                return Some(at_url(request, url));
            }
            Some(Paging::Cursor { parameter, next }) => {
                request.set_parameter(parameter, at(next)?.clone())
            }
            _ if self.is_last(tally, last.is_none()) => return None,
            Some(Paging::Page { .. }) => {
                // A server that counts from 1 may answer for page 0 with that.
                let skipped = self.number == 0 && signs.number == Some(1);
                self.number += 1 + usize::from(skipped);
                return Some(self.numbered(request, self.number));
            }
            Some(Paging::Offset { parameter }) => {
                request.set_parameter(parameter, last.map(|_| tally.received)?.into())
            }
            Some(Paging::After { parameter, key }) => {
                request.set_parameter(parameter, key.get(last?)?.clone())
            }
        }
        Some(request)
    }

    /// Whether the answer shows that it is the last, since some servers refuse a page past that.
    fn is_last(&self, tally: &Tally, is_empty: bool) -> bool {
        let signs = &tally.signs;
        if is_empty {
            // A server that counts from 1 may have nothing on page 0.
            let may_count_from_one = self.number == 0 && !tally.is_full();
            let has_more_pages = signs.page_count.is_some_and(|it| it > tally.pages);
            return !(may_count_from_one || has_more_pages || signs.has_more == Some(true));
        }
        let is_full = tally.is_full() && (tally.pages > 1 || !signs.total_is_doubtful);
        is_full
            || (signs.page_count == Some(tally.pages) && tally.shortfall().is_none())
            || signs.last_page == Some(self.number)
            || (signs.names_next == Some(false) && signs.has_more.is_none())
    }
}

fn at_url(mut request: Request, url: Url) -> Request {
    // A server behind a proxy names itself wrongly, but its query is right.
    if url.path() == request.url.path() {
        request.url.set_query(url.query());
    } else if request.method == Method::Get || url.origin() == request.url.origin() {
        request.url = url;
    } else {
        return request.follow(url);
    }
    request
}
