//! Keeps a create from taking over an object that was there before, since a destroy would then
//! delete it; and finds a new object whose id the server did not give.

use std::cmp::Reverse;
use std::collections::HashSet;
use std::time::{Duration, Instant, SystemTime};

use serde_json::Value as Json;

use super::Managed;
use super::read::Found;
use crate::Value;
use crate::rest::codec::decode;
use crate::rest::http::{Failure, Page, Pages, Request, Response, Session, placeholders};
use crate::rest::model::{Call, Kind, Role};
use crate::rest::resolved::Node;
use crate::rest::settle::{is_blank, loosely_same, satisfied};
use crate::rest::time;

/// The most pages that are read to learn what a collection held before this run.
const MAX_CENSUS_PAGES: usize = 20;
/// How far the clock that stamps an object may be behind the one that dates an answer.
const SKEW: Duration = Duration::from_secs(10);
/// The same where the object was in no list before, so that only a great age can say otherwise.
const SKEW_IF_UNLISTED: Duration = Duration::from_secs(600);

/// The objects of one collection that were there before, or that a resource has claimed since.
#[derive(Debug, Default)]
pub(crate) struct Known {
    ids: HashSet<String>,
    /// The whole list was read, so whatever else turns up in it is new.
    complete: bool,
}

/// What a search for a new object came to.
pub(super) enum Search {
    Found(Value),
    Absent,
    /// There is no way to tell.
    Blind,
}

/// How sure it is that a create has made its object.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Made {
    Surely,
    Perhaps,
    /// Perhaps, and what is at its address may well be another object.
    Contested,
}

/// How an object compares with the configured scalars. An exact match counts twice.
#[derive(Clone, Copy, Default)]
struct Likeness {
    agreeing: usize,
    differing: usize,
}

impl Managed {
    /// Refuses to create at an address that is taken.
    pub(super) async fn require_vacant(
        &self,
        session: &Session<'_>,
        create: &Call,
        values: &Value,
    ) -> Result<(), Failure> {
        let seen = match self.fetch(session, values).await {
            Ok(Found::Present(seen)) => seen,
            Ok(Found::Gone) => return Ok(()),
            Err(failure) if self.is_unclear(&failure, create) => {
                return Err(Failure {
                    in_doubt: false,
                    ..failure
                });
            }
            Err(_) => return Ok(()),
        };
        // Some servers answer for any name with an empty object. A name that is surely free tells.
        if let Some(own) = self.identity_nodes().last()
            && own.model.kind == Kind::String
            && self.is_empty(&seen.value)
        {
            let mut probe = values.clone();
            probe.set(own.name(), format!("tfgen-probe-{:08x}", fastrand::u32(..)));
            if !matches!(self.fetch(session, &probe).await, Ok(Found::Gone)) {
                return Ok(());
            }
        }
        Err(self.already_exists(values))
    }

    /// Servers refuse to read what is missing in many ways. Only a write to the object's own
    /// address could overwrite it, so only that needs a clear answer.
    fn is_unclear(&self, failure: &Failure, create: &Call) -> bool {
        let in_url = placeholders(create);
        let mut identity = self.model.identity.iter();
        let overwrites = identity.all(|name| in_url.contains(&name.as_str()));
        failure
            .status
            .is_none_or(|status| status == 429 || (status >= 500 && overwrites))
    }

    pub(super) fn already_exists(&self, values: &Value) -> Failure {
        let id = Json::from(self.import_id(values))
            .to_string()
            .replace("${", "$${")
            .replace("%{", "%%{");
        let detail = format!(
            "It is not in state, and taking it over would let a destroy delete it. To manage it, \
             import it:\n\n  import {{\n    to = {}.NAME\n    id = {id}\n  }}",
            self.name
        );
        Failure::new(format!("This {} already exists", self.name), detail)
    }

    fn list_request(&self, session: &Session<'_>, values: &Value) -> Option<(&Call, Request)> {
        let read_as_list = Some(&self.model.read).filter(|call| call.items.is_some());
        let call = self.model.list.as_ref().or(read_as_list)?;
        // Only parents narrow the list, since the server may spell anything else its own way.
        let parents = self
            .root
            .children
            .iter()
            .filter(|node| node.model.parameter || node.identity);
        let parents = Value::object(parents.map(|node| (node.name(), values.get(node.name()))));
        Some((call, session.request(call, &parents, Vec::new()).ok()?))
    }

    fn census_key(&self, request: &Request) -> String {
        format!("{} {}", request.url, self.name)
    }

    /// The objects in the list, with their identities, and whether that is all of them.
    async fn list_all(
        &self,
        session: &Session<'_>,
        values: &Value,
        max_pages: usize,
    ) -> Option<(Vec<Value>, bool)> {
        let (call, request) = self.list_request(session, values)?;
        let mut pages = Pages::new(session, call, request);
        let mut objects = Vec::new();
        for _ in 0..max_pages {
            match pages.next().await {
                Ok(Some(Page::Elements(elements))) => {
                    objects.extend(
                        elements
                            .into_iter()
                            .filter_map(|element| self.listed(call, element, values)),
                    );
                }
                Ok(None | Some(Page::Gone(_))) => return Some((objects, true)),
                Ok(Some(Page::Silent)) | Err(_) => break,
            }
        }
        Some((objects, false))
    }

    /// An element of a list as the object, with the parents in `values` and its own identity.
    pub(super) fn listed(&self, call: &Call, element: Json, values: &Value) -> Option<Value> {
        let in_url = placeholders(call);
        let last = self.model.identity.last();
        let identity = self.identity_nodes().map(|node| {
            let is_parent = in_url.contains(&node.name())
                || (node.model.parameter && last.is_some_and(|last| last != node.name()));
            let given =
                Some(values.get(node.name()).clone()).filter(|value| is_parent && !value.is_null());
            let own = || {
                self.key_in(call, &element, node)
                    .map(|key| decode(node.shape(), &key.into()))
            };
            (node.name(), given.or_else(own).unwrap_or_default())
        });
        let identity = Value::object(identity);
        let Found::Present(seen) = self.look(call, element) else {
            return None;
        };
        Some(self.with_identity(&seen.value, &identity)).filter(|object| self.is_addressed(object))
    }

    /// Learns what the collection holds before the first create of this run adds to it.
    pub(super) async fn take_census(&self, session: &Session<'_>, values: &Value) {
        let Some((_, request)) = self.list_request(session, values) else {
            return;
        };
        let mut known = session.client.known.lock(&self.census_key(&request)).await;
        if known.is_none() {
            let (objects, complete) = self
                .list_all(session, values, MAX_CENSUS_PAGES)
                .await
                .unwrap_or_default();
            *known = Some(Known {
                ids: objects
                    .iter()
                    .map(|object| self.import_id(object))
                    .collect(),
                complete,
            });
        }
    }

    /// Marks an object as some resource's. Returns whether that is news, if the census can tell.
    async fn claim(&self, session: &Session<'_>, values: &Value) -> Option<bool> {
        let (_, request) = self.list_request(session, values)?;
        let mut known = session.client.known.lock(&self.census_key(&request)).await;
        let known = known.as_mut()?;
        let is_news = known.ids.insert(self.import_id(values));
        (known.complete || !is_news).then_some(is_news)
    }

    /// Forgets a deleted object and its children, since their ids may be given out again.
    pub(super) async fn release(&self, session: &Session<'_>, values: &Value) {
        let censuses = &session.client.known;
        if let Some((_, list)) = self.list_request(session, values)
            && let Some(known) = censuses.lock(&self.census_key(&list)).await.as_mut()
        {
            known.ids.remove(&self.import_id(values));
        }
        if let Ok(read) = session.request(&self.model.read, values, Vec::new()) {
            censuses.forget_under(&format!("{}/", read.url.as_str().trim_end_matches('/')));
        }
    }

    /// Claims the object that a create has answered with, and returns whether it was there before
    /// the request `started`.
    pub(super) async fn is_old(
        &self,
        session: &Session<'_>,
        address: &Value,
        answer: &Value,
        response: &Response,
        started: Instant,
    ) -> bool {
        let skew = match self.claim(session, address).await {
            // The id in a 202 may be an operation's.
            Some(false) => return response.status != 202,
            Some(true) => SKEW_IF_UNLISTED,
            None => SKEW,
        };
        let age = self.age(answer, response);
        response.status == 200 && age.is_some_and(|age| age > started.elapsed() + skew)
    }

    /// How long ago the object in an answer was made, by the server's clock.
    fn age(&self, answer: &Value, response: &Response) -> Option<Duration> {
        let stamps = self
            .root
            .children
            .iter()
            .filter(|node| node.is_output() && node.has_role(Role::CreatedAt));
        let created = stamps
            .filter_map(|node| time::timestamp(answer.get(node.name()).as_str()?))
            .next();
        // A constant such as the year 1 or the epoch is no real time.
        let is_real =
            |time: &SystemTime| *time > SystemTime::UNIX_EPOCH + Duration::from_secs(86_400);
        response
            .date()?
            .duration_since(created.filter(is_real)?)
            .ok()
    }

    /// Looks in the list for an object that is new and is what `intent` asked for, and claims it.
    /// Unless one was surely `made`, only an exact match will do.
    pub(super) async fn search(&self, session: &Session<'_>, intent: &Value, made: Made) -> Search {
        let Some((_, request)) = self.list_request(session, intent) else {
            return Search::Blind;
        };
        let Some((objects, true)) = self.list_all(session, intent, usize::MAX).await else {
            return Search::Blind;
        };
        let mut known = session.client.known.lock(&self.census_key(&request)).await;
        let Some(known) = known.as_mut().filter(|known| known.complete) else {
            return Search::Blind;
        };
        let new = objects
            .into_iter()
            .filter(|object| !known.ids.contains(&self.import_id(object)));
        let mut candidates: Vec<_> = new
            .filter_map(|object| Some((self.likeness(intent, &object)?, object)))
            .collect();
        candidates.sort_by_key(|(likeness, _)| (Reverse(likeness.differing), likeness.agreeing));
        let Some((
            Likeness {
                agreeing,
                differing,
            },
            best,
        )) = candidates.pop()
        else {
            return Search::Absent;
        };
        let is_exact = agreeing > 0 && differing == 0;
        let is_only_choice = made == Made::Surely && candidates.is_empty() && agreeing >= differing;
        if !is_exact && !is_only_choice {
            return Search::Blind;
        }
        known.ids.insert(self.import_id(&best));
        Search::Found(best)
    }

    /// Whether the object shows all that `intent` asked for, and that is more than its address.
    pub(super) fn is_as_intended(&self, intent: &Value, object: &Value) -> bool {
        let is_evidence = |node: &&Node| {
            is_shown_from_the_start(node) && !node.identity && !is_blank(intent.get(node.name()))
        };
        let agrees = |node: &Node| {
            let (wanted, found) = (intent.get(node.name()), object.get(node.name()));
            loosely_same(wanted, found) || satisfied(node.shape(), wanted, found)
        };
        let mut evidence = self.root.children.iter().filter(is_evidence).peekable();
        evidence.peek().is_some() && evidence.all(agrees)
    }

    /// None, for an object that has another name.
    fn likeness(&self, intent: &Value, object: &Value) -> Option<Likeness> {
        let mut likeness = Likeness::default();
        let is_compared = |it: &&Node| it.model.kind.is_scalar() && is_shown_from_the_start(it);
        for node in self.root.children.iter().filter(is_compared) {
            let (wanted, found) = (intent.get(node.name()), object.get(node.name()));
            if is_blank(wanted) || found.is_null() {
                continue;
            } else if loosely_same(wanted, found) {
                likeness.agreeing += 1 + usize::from(wanted == found);
            } else if node.has_role(Role::Name) {
                return None;
            } else {
                likeness.differing += 1;
            }
        }
        Some(likeness)
    }
}

/// Whether a read right after the create shows what the create sent.
fn is_shown_from_the_start(node: &Node) -> bool {
    node.is_readable() && !node.is_secret() && !node.model.update_only
}
