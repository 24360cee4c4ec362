//! Walks through the pages of a list. A list is whole, or it ends in an error.
//!
//! [`signs`] reads what a page says, [`turn`] asks for the next, and [`tally`] holds the one
//! against the other.

mod elements;
mod link;
mod signs;
mod tally;
mod turn;

use std::sync::Arc;

use serde_json::Value as Json;

use super::{Session, outcome};
use crate::Value;
use crate::rest::http::{Cause, Failure, Request, Response};
use crate::rest::resolved::{Call, Paging};
use crate::rest::time::Backoff;
use elements::{Elements, elements};
use signs::Signs;
use tally::Tally;
use turn::Turner;

const MAX_PAGES: usize = 10_000;
const MAX_ELEMENTS: usize = 1_000_000;
/// Some servers give a fresh cursor for ever, with nothing on its page.
const MAX_EMPTY_PAGES: usize = 20;
/// How often a list is begun, when its elements shift or its pages start elsewhere.
const MAX_WALKS: usize = 10;

/// The next part of a list.
#[derive(Debug)]
pub(crate) enum Page {
    Elements(Vec<Json>),
    /// The list begins again, and what came so far does not count.
    Again,
    /// The first answer says that the list itself does not exist.
    Gone(Box<Response>),
    /// The first answer had no body, which says nothing either way.
    Silent,
}

enum Step {
    Ask(Box<Request>),
    /// No page follows, and it remains to be seen whether that was all.
    Conclude,
    Done,
}

pub(crate) struct Pages<'a> {
    session: &'a Session<'a>,
    call: &'a Call,
    first: Request,
    step: Step,
    turner: Turner<'a>,
    tally: Tally,
    walks: usize,
    backoff: Backoff,
    has_tried_other_start: bool,
    has_array: bool,
    /// The server gave a full first page again, when it was asked for the second.
    ignores_pages: bool,
    /// This walk shares its pages with the run's other refreshes.
    is_shared: bool,
    /// Some of its pages were read a while ago, so the next may not fit them.
    has_old_pages: bool,
}

impl<'a> Pages<'a> {
    pub fn new(session: &'a Session<'a>, call: &'a Call, first: Request) -> Self {
        let start = match call.paging {
            Some(Paging::Page { first, .. }) => first as usize,
            _ => 1,
        };
        let mut pages = Self {
            session,
            call,
            first,
            step: Step::Done,
            turner: Turner::new(None, start),
            tally: Tally::default(),
            walks: 0,
            backoff: Backoff::for_polling(),
            has_tried_other_start: false,
            has_array: false,
            ignores_pages: false,
            is_shared: false,
            has_old_pages: false,
        };
        pages.begin(start);
        pages
    }

    /// Shares the first walk with other refreshes. `reader` names the object that is looked for.
    pub fn share_as(&mut self, reader: String) {
        self.session.client.run.pages.admit(reader);
        self.is_shared = true;
    }

    /// Every element, or else the answer that says that the list does not exist.
    pub async fn all(mut self) -> Result<Result<Vec<Json>, Box<Response>>, Failure> {
        let mut all = Vec::new();
        while let Some(page) = self.next().await? {
            match page {
                Page::Elements(elements) => all.extend(elements),
                Page::Again => all.clear(),
                Page::Gone(response) => return Ok(Err(response)),
                Page::Silent => {}
            }
        }
        Ok(Ok(all))
    }

    /// Every element of a list that must exist.
    pub async fn all_or_fail(self) -> Result<Vec<Json>, Failure> {
        let (session, call) = (self.session, self.call);
        (self.all().await?).or_else(|gone| missing_list(session, call, &gone))
    }

    /// The next elements of such a list, of which some may have come before.
    pub async fn next_elements(&mut self) -> Result<Option<Vec<Json>>, Failure> {
        Ok(match self.next().await? {
            Some(Page::Elements(elements)) => Some(elements),
            Some(Page::Gone(gone)) => Some(missing_list(self.session, self.call, &gone)?),
            page => page.map(|_| Vec::new()),
        })
    }

    /// The next page; `None` once the list is known to be whole.
    pub async fn next(&mut self) -> Result<Option<Page>, Failure> {
        let page = match std::mem::replace(&mut self.step, Step::Done) {
            Step::Ask(request) => self.ask(*request).await.map(Some),
            Step::Conclude => self.conclude().await,
            Step::Done => Ok(None),
        };
        if page.is_err() && self.has_old_pages {
            self.stop_sharing();
            return Ok(Some(self.begin(self.turner.start)));
        }
        page
    }

    /// The shared pages do not fit together, so nobody is to use them again.
    fn stop_sharing(&mut self) {
        if std::mem::take(&mut self.is_shared) {
            self.session.client.run.pages.forget();
        }
        self.has_old_pages = false;
    }

    fn begin(&mut self, start: usize) -> Page {
        self.turner = Turner::new(self.call.paging.as_ref(), start);
        let request = self.turner.numbered(self.first.clone(), start);
        self.turner.note(&request);
        (self.step, self.tally) = (Step::Ask(request.into()), Tally::default());
        self.walks += 1;
        Page::Again
    }

    async fn ask(&mut self, request: Request) -> Result<Page, Failure> {
        let response = self.answer(&request).await?;
        if !response.is_success() {
            return self.after_refusal(Arc::unwrap_or_clone(response)).await;
        }
        let is_first = self.tally.pages == 0;
        if is_first && response.status != 204 && response.header("content-length") == Some("0") {
            return Ok(Page::Silent);
        }
        let elements = self.elements_in(&response)?;
        let signs = Signs::of(self.call, &response, elements.len());
        let is_repeat = !elements.is_empty() && self.tally.has_seen(&elements, &signs);
        if is_repeat && (self.turner.is_counted() || request.headers.contains_key("range")) {
            self.after_repeat(request, elements.len());
            return Ok(Page::Elements(Vec::new()));
        }

        let last = elements.last().cloned();
        let elements = self.tally.count(elements, signs);
        let next = (self.turner).following(request, &response, last.as_ref(), &self.tally);
        let next = next.filter(|_| self.tally.empty_pages < MAX_EMPTY_PAGES);
        let loops = next.as_ref().is_some_and(|next| !self.turner.note(next));
        let is_too_long = self.tally.pages > MAX_PAGES || self.tally.received > MAX_ELEMENTS;
        if is_repeat || is_too_long || (loops && last.is_some()) {
            return Err(self.endless());
        }
        self.step = (next.filter(|_| !loops)).map_or(Step::Conclude, |it| Step::Ask(it.into()));
        Ok(Page::Elements(elements))
    }

    async fn answer(&mut self, request: &Request) -> Result<Arc<Response>, Failure> {
        let (session, call) = (self.session, self.call);
        let mut shared = None;
        if self.is_shared {
            let Request {
                url,
                headers,
                body,
                access,
                ..
            } = request;
            let headers = Vec::from_iter(headers.iter().map(|(name, it)| (name, it.as_bytes())));
            let resource = session.refreshed().map(|it| &it.name);
            let key = format!("{url} {resource:?} {headers:?} {body:?} {access:?}");
            shared = Some(session.client.run.pages.answers.lock(&key).await);
        }
        if let Some(Some(response)) = shared.as_deref() {
            self.has_old_pages = true;
            return Ok(response.clone());
        }
        let items = call.items.clone().unwrap_or_default();
        let has_list = |it: &Response| matches!(elements(&it.json, &items), Elements::Given(_));
        let response =
            Arc::new(outcome(session, call, &Value::Null, request.clone(), has_list).await?);
        if let Some(shared) = shared.as_deref_mut().filter(|_| response.is_success()) {
            *shared = Some(response.clone());
        }
        Ok(response)
    }

    /// Whether any answer has had an array, and not only left one out.
    pub fn has_array(&self) -> bool {
        self.has_array
    }

    fn elements_in(&mut self, response: &Response) -> Result<Vec<Json>, Failure> {
        self.session.require_json(response)?;
        match elements(&response.json, &self.call.items.clone().unwrap_or_default()) {
            Elements::Given(elements) => {
                self.has_array = true;
                Ok(elements)
            }
            Elements::LeftOut => Ok(Vec::new()),
            Elements::NoList => {
                let summary = format!("The answer to {} holds no list", response.label);
                Err(self.session.quoting(summary, response))
            }
        }
    }

    async fn after_refusal(&mut self, response: Response) -> Result<Page, Failure> {
        let is_first = self.tally.pages == 0;
        let is_out_of_range = matches!(response.status, 400 | 404 | 416 | 422);
        let is_known = self.call.model.first_page_known;
        if is_first && is_out_of_range && !is_known && self.starts_elsewhere().await? {
            return Ok(self.begin(1 - self.turner.start));
        }
        if is_first && self.walks == 1 && response.is_gone(&self.call.model.gone) {
            return Ok(Page::Gone(response.into()));
        }
        if !is_first && (response.status == 416 || (is_out_of_range && self.tally.is_full())) {
            (self.step, self.tally.signs.has_more) = (Step::Conclude, None);
            return Ok(Page::Elements(Vec::new()));
        }
        Err(self.session.refusal(&response))
    }

    /// The server ignores the parameter, stays on its last page, or took page 0 for page 1.
    fn after_repeat(&mut self, request: Request, length: usize) {
        if self.turner.start == 0 && self.turner.number == 1 {
            self.turner.number = 2;
            self.step = Step::Ask(self.turner.numbered(request, 2).into());
            return;
        }
        let mut asked = self.call.model.query.iter();
        let is_size = |(_, value): (_, &String)| length > 1 && value.parse() == Ok(length);
        let is_cut = self.tally.signs.size == Some(length) || asked.any(is_size);
        self.ignores_pages = self.tally.pages == 1 && is_cut;
        self.step = Step::Conclude;
    }

    async fn conclude(&mut self) -> Result<Option<Page>, Failure> {
        let is_known = self.call.model.first_page_known && self.tally.shortfall().is_none();
        let may_lack_page_zero =
            self.turner.start == 1 && !is_known && !self.tally.began_at_the_start();
        if may_lack_page_zero && self.starts_elsewhere().await? {
            return Ok(Some(self.begin(0)));
        }
        if self.tally.has_shifted() && self.walks < MAX_WALKS {
            self.stop_sharing();
            self.session.pause(self.backoff.pause()).await?;
            return Ok(Some(self.begin(self.turner.start)));
        }
        let signs = &self.tally.signs;
        let is_open = !self.tally.is_full() && signs.has_more != Some(false);
        let shortfall = self.tally.shortfall().or_else(|| {
            let reason = match signs.names_next {
                _ if self.ignores_pages => {
                    "The server gives the same full page, whichever is asked for."
                }
                Some(true) if !self.turner.has_a_way() => "The answer names a next page.",
                _ => return None,
            };
            is_open.then(|| reason.to_owned())
        });
        shortfall.map_or(Ok(None), |reason| Err(self.short(&reason)))
    }

    /// Descriptions seldom say whether pages count from 0 or from 1, and some say it wrongly.
    /// Returns whether the other of the two has elements that have not come.
    async fn starts_elsewhere(&mut self) -> Result<bool, Failure> {
        let is_numbered = matches!(self.call.paging, Some(Paging::Page { first: ..=1, .. }));
        if !is_numbered || std::mem::replace(&mut self.has_tried_other_start, true) {
            return Ok(false);
        }
        let mut request = (self.turner).numbered(self.first.clone(), 1 - self.turner.start);
        // A page that cannot be may well make the server fail, each time.
        request.repeatable = false;
        let Ok(response) = self.session.call(self.call, request).await else {
            return Ok(false);
        };
        if matches!(response.status, 401 | 429 | 503..) {
            return Err(self.session.refusal(&response));
        }
        let elements = self.elements_in(&response).unwrap_or_default();
        // One or two may have shifted from the page that was read.
        let new = elements
            .iter()
            .filter(|it| !self.tally.has_element(it))
            .count();
        let is_new = new > 0 && (new == elements.len() || self.tally.shortfall().is_some());
        let total = Signs::of(self.call, &response, elements.len()).total;
        if response.is_success() && !is_new && self.tally.note_fall_to(total) {
            // What was missing may have left meanwhile, so this says nothing of where pages start.
            self.has_tried_other_start = false;
        }
        Ok(response.is_success() && is_new)
    }

    fn short(&self, reason: &str) -> Failure {
        let summary = format!("The list at {} is not whole", self.first.label());
        let detail = format!(
            "{reason} If it does so every time, the provider's tfgen.yaml has to say how its pages \
             turn, with `paging`, or where its true count is, with `total`."
        );
        Failure::new(summary, detail).caused(Cause::ShortList)
    }

    fn endless(&self) -> Failure {
        let detail = format!(
            "After {} pages the server was still not at the end. Its pages go round in a loop, or \
             pass the limit of {MAX_PAGES} pages or {MAX_ELEMENTS} elements.",
            self.tally.pages
        );
        let summary = format!("The list at {} does not end", self.first.label());
        Failure::new(summary, detail).caused(Cause::ShortList)
    }
}

/// Only the model can say that a missing list is an empty one, and no mistyped parent.
fn missing_list(session: &Session<'_>, call: &Call, gone: &Response) -> Result<Vec<Json>, Failure> {
    if call.model.gone.contains(&gone.status) {
        Ok(Vec::new())
    } else {
        Err(session.refusal(gone))
    }
}
