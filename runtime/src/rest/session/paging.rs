//! Walks through the pages of a list.

use std::collections::{BTreeMap, HashSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use reqwest::Url;
use serde_json::Value as Json;

use super::Session;
use crate::rest::codec::{is_blank_json, scalar_text};
use crate::rest::http::{Failure, Request, Response};
use crate::rest::model::Method;
use crate::rest::resolved::{Call, Field, Paging};
use crate::rest::vocabulary::folded;

const MAX_PAGES: usize = 10_000;
const MAX_ELEMENTS: usize = 1_000_000;
/// Some servers give a fresh cursor for ever, with nothing on its page.
const MAX_EMPTY_PAGES: usize = 20;

/// The next part of a list.
#[derive(Debug)]
pub(crate) enum Page {
    Elements(Vec<Json>),
    /// The first answer says that the list itself does not exist.
    Gone(Failure),
    /// The first answer had no body, which says nothing either way.
    Silent,
}

pub(crate) struct Pages<'a> {
    session: &'a Session<'a>,
    call: &'a Call,
    next: Option<Request>,
    /// Hashes of the requests made and of the pages seen.
    seen: HashSet<u64>,
    pages: usize,
    elements: usize,
    empty: usize,
    by_header: bool,
}

impl<'a> Pages<'a> {
    pub fn new(session: &'a Session<'a>, call: &'a Call, mut first: Request) -> Self {
        // Some servers ignore the page size unless the page is named.
        if let Some(Paging::Page {
            parameter,
            first: number,
        }) = &call.paging
        {
            first.set_parameter(parameter, (*number).into());
        }
        let seen = HashSet::from([request_hash(&first)]);
        Self {
            session,
            call,
            next: Some(first),
            seen,
            pages: 0,
            elements: 0,
            empty: 0,
            by_header: false,
        }
    }

    /// The next page's elements, for a list that must exist. Only the model can say that a missing
    /// list is an empty one, and no mistyped parent.
    pub async fn next_elements(&mut self) -> Result<Option<Vec<Json>>, Failure> {
        let gone = &self.call.model.gone;
        let is_empty = |failure: &Failure| failure.status.is_some_and(|it| gone.contains(&it));
        match self.next().await? {
            Some(Page::Elements(elements)) => Ok(Some(elements)),
            Some(Page::Gone(failure)) if !is_empty(&failure) => Err(failure),
            _ => Ok(None),
        }
    }

    /// The next page. One that fails is an error, so that a short list is never taken as whole.
    pub async fn next(&mut self) -> Result<Option<Page>, Failure> {
        let Some(request) = self.next.take() else {
            return Ok(None);
        };
        let response = self.session.send(request.clone()).await?;
        let is_first = self.pages == 0;
        if !response.is_success() {
            let failure = self.session.refusal(&response);
            return if is_first && response.is_gone(&self.call.model.gone) {
                Ok(Some(Page::Gone(failure)))
            } else {
                Err(failure)
            };
        }
        self.session.require_json(&response)?;
        if is_first && response.status != 204 && response.header("content-length") == Some("0") {
            return Ok(Some(Page::Silent));
        }
        let field = self.call.items.clone().unwrap_or_default();
        let Some(elements) = elements(&response.json, &field) else {
            let summary = format!("The answer to {} holds no list", response.label);
            return Err(self.session.quoting(summary, &response));
        };
        let is_repeat = !elements.is_empty() && !self.seen.insert(hash(&elements));
        // A server that ignores the parameter, or stays on its last page, has said all it will.
        if is_repeat && self.is_counted() {
            return Ok(None);
        }
        self.advance(request, &response, &elements);

        let next = self.next.as_ref();
        let loops = next.is_some_and(|next| !self.seen.insert(request_hash(next)));
        if loops && elements.is_empty() {
            self.next = None;
        } else if loops || is_repeat || self.pages > MAX_PAGES || self.elements > MAX_ELEMENTS {
            return Err(self.endless(&response));
        }
        Ok(Some(Page::Elements(elements)))
    }

    /// Whether it is we who work out where each page starts, and not the server.
    fn is_counted(&self) -> bool {
        let counts = matches!(
            self.call.paging,
            Some(Paging::Page { .. } | Paging::Offset { .. } | Paging::After { .. })
        );
        counts && !self.by_header
    }

    /// Counts a page, and prepares the request for the one after it.
    fn advance(&mut self, request: Request, response: &Response, elements: &[Json]) {
        self.pages += 1;
        self.elements += elements.len();
        self.empty = if elements.is_empty() {
            self.empty + 1
        } else {
            0
        };
        if self.empty < MAX_EMPTY_PAGES {
            self.next = self.following(request, response, elements);
        }
    }

    fn endless(&self, response: &Response) -> Failure {
        let detail = format!(
            "After {} pages the server was still not at the end. Its pages go round in a loop, or \
             pass the limit of {MAX_PAGES} pages or {MAX_ELEMENTS} elements.",
            self.pages
        );
        let summary = format!("The list at {} does not end", response.label);
        Failure::new(summary, detail)
    }

    fn following(
        &mut self,
        mut request: Request,
        response: &Response,
        elements: &[Json],
    ) -> Option<Request> {
        let at = |field: &Field| field.get(&response.json).filter(|it| !is_blank_json(it));
        if let Some(url) = next_link(response) {
            self.by_header = true;
            return Some(at_url(request, url));
        }
        let has_more = hint(&response.json, &["hasmore", "hasnext", "hasnextpage"]);
        if self.by_header || has_more == Some(&Json::Bool(false)) {
            return None;
        }
        let Some(paging) = &self.call.paging else {
            // A list that stopped short here would make the objects after it seem gone.
            let link = hint(&response.json, &["next", "nextlink", "nexturl"])?.as_str()?;
            let is_url = link.starts_with(['/', '?']) || link.starts_with("http");
            let url = response.url.join(link).ok()?;
            return is_url.then(|| at_url(request, url));
        };
        match paging {
            Paging::Link { next } => {
                let url = response.url.join(at(next)?.as_str()?).ok()?;
                return Some(at_url(request, url));
            }
            Paging::Cursor { parameter, next } => {
                request.set_parameter(parameter, at(next)?.clone())
            }
            _ if elements.is_empty() || self.is_last(response) => return None,
            Paging::Page { parameter, first } => {
                request.set_parameter(parameter, (*first as usize + self.pages).into())
            }
            Paging::Offset { parameter } => request.set_parameter(parameter, self.elements.into()),
            Paging::After { parameter, key } => {
                request.set_parameter(parameter, key.get(elements.last()?)?.clone())
            }
        }
        Some(request)
    }

    /// Whether the answer says that it is the last, since some servers refuse a page past that.
    fn is_last(&self, response: &Response) -> bool {
        let parse = |text: &str| text.parse::<usize>().ok();
        let number = |names: &[&str]| parse(&scalar_text(hint(&response.json, names)?)?);
        let in_header = response.header("x-total-count").and_then(parse);
        let total = in_header.or_else(|| number(&["totalcount", "totalentries", "totalitems"]));
        // A total that the first page just fills may be only that page's own count.
        total.is_some_and(|total| total == self.elements && (self.pages > 1 || in_header.is_some()))
            || number(&["totalpages", "lastpage"]).is_some_and(|pages| pages == self.pages)
            || hint(&response.json, &["next", "nextpage"]).is_some_and(is_blank_json)
    }
}

/// A value under one of `names`, at the top of an answer or one object down.
fn hint<'a>(body: &'a Json, names: &[&str]) -> Option<&'a Json> {
    let top = body.as_object()?;
    let below = top.values().filter_map(Json::as_object).flatten();
    let is_named = |key: &str| names.iter().any(|name| folded(key).eq(name.chars()));
    Some(top.iter().chain(below).find(|(key, _)| is_named(key))?.1)
}

/// The array at `field`, or the one array that the answer holds elsewhere.
fn elements(body: &Json, field: &Field) -> Option<Vec<Json>> {
    let children = || body.as_object().into_iter().flatten().map(|(_, json)| json);
    let declared = field
        .get(body)
        .or_else(|| children().find_map(|inner| field.get(inner)));
    match declared {
        Some(Json::Array(elements)) => return Some(elements.clone()),
        Some(Json::Null) => return Some(Vec::new()),
        Some(Json::Object(entries)) if entries.values().all(Json::is_object) => {
            let sorted = BTreeMap::from_iter(entries);
            return Some(sorted.into_values().cloned().collect());
        }
        _ => {}
    }
    let complains = ["error", "errors", "message"]
        .iter()
        .any(|key| !is_blank_json(&body[key]));
    let places = [body].into_iter().chain(children());
    let arrays = Vec::from_iter(places.filter_map(Json::as_array));
    match arrays[..] {
        _ if complains => None,
        [only] => Some(only.clone()),
        // Some servers leave an empty array out.
        [] if body.is_null() || (declared.is_none() && body.is_object()) => Some(Vec::new()),
        _ => None,
    }
}

fn next_link(response: &Response) -> Option<Url> {
    let headers = response.headers.get_all("link").into_iter();
    let links = headers.flat_map(|header| header.to_str().unwrap_or("").split('<'));
    let mut links = links.filter_map(|link| link.split_once('>'));
    let is_next = |parameters: &str| {
        let relations = parameters
            .split([';', ','])
            .filter_map(|part| part.trim().strip_prefix("rel="));
        relations
            .flat_map(|names| names.trim_matches('"').split(' '))
            .any(|name| name == "next")
    };
    let (link, _) = links.find(|(_, parameters)| is_next(parameters))?;
    response.url.join(link).ok()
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

fn request_hash(request: &Request) -> u64 {
    hash(&(&request.url, &request.body))
}

fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
