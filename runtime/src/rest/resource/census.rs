//! The list that an object belongs in, and which of its objects are not this run's to take.

use std::collections::HashSet;

use tokio::sync::OwnedMutexGuard;

use super::answer::{Read, listed};
use super::fingerprint::Comparison;
use super::remote::Remote;
use crate::Value;
use crate::rest::http::{Cause, Failure, Request, Response};
use crate::rest::reconcile::Fingerprint;
use crate::rest::resolved::Call;
use crate::rest::run::Census;
use crate::rest::session::{Page, Pages};

/// The most pages that are read to learn what a collection held before this run.
const MAX_CENSUS_PAGES: usize = 20;

/// The objects that one list shows.
pub(super) struct Collection<'a> {
    remote: &'a Remote<'a>,
    pub call: &'a Call,
    request: Request,
    parents: Value,
}

/// The objects of a list, as far as it was read.
pub(super) struct Listing {
    pub objects: Vec<Read>,
    pub end: End,
    /// Its answers had an array, where an empty one may be left out or null.
    pub has_array: bool,
}

pub(super) enum End {
    Whole,
    /// The status says that the list does not exist.
    Missing(Box<Response>),
    /// Only its first pages were read.
    TooLong,
    Broken(Failure),
}

impl End {
    /// The status with which the list was refused.
    pub fn status(&self) -> Option<u16> {
        match self {
            Self::Missing(answer) => Some(answer.status),
            Self::Broken(failure) => failure.status,
            Self::Whole | Self::TooLong => None,
        }
    }
}

impl<'a> Collection<'a> {
    /// The one that `object` belongs in, if it can be listed.
    pub fn of(remote: &'a Remote<'a>, object: &Value) -> Option<Self> {
        let resource = remote.resource;
        let read_as_list = Some(&resource.read).filter(|call| call.items.is_some());
        let call = resource.list.as_ref().or(read_as_list)?;
        // Only parents narrow the list, since the server may spell anything else its own way.
        let parents = resource
            .root
            .children_where(|it| it.model.parameter || it.identity);
        let parents = Value::object(parents.map(|node| (node.name(), object.get(node.name()))));
        let request = remote.session.request(call, &parents, Vec::new()).ok()?;
        Some(Self {
            remote,
            call,
            request,
            parents,
        })
    }

    pub fn key(&self) -> String {
        format!("{} {}", self.request.url, self.remote.resource.name)
    }

    /// Its census, if one has been taken, for this task alone.
    pub async fn census(&self) -> OwnedMutexGuard<Option<Census>> {
        let censuses = &self.remote.session.client.run.censuses;
        censuses.lock(&self.key()).await
    }

    pub async fn list(&self, max_pages: usize) -> Listing {
        let mut pages = Pages::new(&self.remote.session, self.call, self.request.clone());
        let object = |element| listed(self.remote.resource, self.call, element, &self.parents);
        let (mut objects, mut count) = (Vec::new(), 0);
        let end = loop {
            count += 1;
            match pages.next().await {
                Ok(None) => break End::Whole,
                Ok(Some(_)) if count > max_pages => break End::TooLong,
                Ok(Some(Page::Elements(page))) => {
                    objects.extend(page.into_iter().filter_map(object))
                }
                Ok(Some(Page::Again)) => objects.clear(),
                Ok(Some(Page::Gone(response))) => break End::Missing(response),
                Ok(Some(Page::Silent)) => {
                    break End::Broken(self.not_whole("Its answer had no body."));
                }
                Err(failure) => break End::Broken(failure),
            }
        };
        Listing {
            objects,
            end,
            has_array: pages.has_array(),
        }
    }

    fn not_whole(&self, why: &str) -> Failure {
        let summary = format!("The list at {} is not whole", self.request.label());
        Failure::new(summary, why).caused(Cause::ShortList)
    }

    /// Learns what it holds before the first create of this run adds to it.
    pub async fn take_census(&self) {
        let mut census = self.census().await;
        if census.is_none() {
            let (listing, whole) = self.list_before_create(MAX_CENSUS_PAGES).await;
            let identity = self.remote.identity();
            let entry = |it: Read| (identity.import_id(&it.address), it.fingerprint);
            *census = Some(Census {
                refusal: listing.end.status().filter(|it| matches!(it, 403 | 404)),
                ids: listing.objects.into_iter().map(entry).collect(),
                leaving: HashSet::new(),
                is_complete: whole.is_ok(),
            });
        }
    }

    /// The list before a create, and whether that is all of it. One that does not exist is an empty
    /// one. A refusal is asked about again, since it may pass.
    pub async fn list_before_create(&self, max_pages: usize) -> (Listing, Result<(), Failure>) {
        let mut listing = self.list(max_pages).await;
        if matches!(listing.end.status(), Some(403 | 404 | 410)) {
            listing = self.list(max_pages).await;
        }
        let whole = match &listing.end {
            End::Missing(it) if !it.is_in_apis_voice() => Err(self.remote.session.refusal(it)),
            End::Missing(_) | End::Whole => Ok(()),
            End::TooLong => Err(self.not_whole("It is too long to read.")),
            End::Broken(failure) => Err(failure.clone()),
        };
        (listing, whole)
    }
}

/// The status with which the list was refused before a create that then went through.
pub(super) async fn refusal(remote: &Remote<'_>, address: &Value) -> Option<u16> {
    Collection::of(remote, address)?
        .census()
        .await
        .as_ref()?
        .refusal
}

/// Whether the census, which is taken now if it has not been, has an object at `address`.
pub(super) async fn has(remote: &Remote<'_>, address: &Value) -> bool {
    let Some(collection) = Collection::of(remote, address) else {
        return false;
    };
    collection.take_census().await;
    let (census, id) = (
        collection.census().await,
        remote.identity().import_id(address),
    );
    census.as_ref().is_some_and(|it| it.ids.contains_key(&id))
}

/// Marks an object as some resource's. Returns whether that is news, if the census can tell.
/// `is_said_new` is the server's own word for that.
pub(super) async fn claim(
    remote: &Remote<'_>,
    address: &Value,
    object: &Fingerprint,
    is_said_new: bool,
) -> Option<bool> {
    let mut census = Collection::of(remote, address)?.census().await;
    let (census, id) = (census.as_mut()?, remote.identity().import_id(address));
    let was_leaving = census.leaving.remove(&id);
    // It takes two signs that the listed object has gone, and this one been given its id.
    let is_successor = |listed: Fingerprint| {
        Comparison::of(&listed, object).differing.len() + usize::from(is_said_new) > 1
    };
    let is_news = census
        .ids
        .insert(id, object.clone())
        .is_none_or(is_successor)
        || was_leaving;
    (census.is_complete || !is_news).then_some(is_news)
}

/// Notes that an object is about to be deleted.
pub(super) async fn expect_to_leave(remote: &Remote<'_>, address: &Value) {
    if let Some(collection) = Collection::of(remote, address)
        && let Some(census) = collection.census().await.as_mut()
    {
        census.leaving.insert(remote.identity().import_id(address));
    }
}

/// Forgets a deleted object and its children, since their ids may be given out again.
pub(super) async fn release(remote: &Remote<'_>, address: &Value) {
    if let Some(collection) = Collection::of(remote, address)
        && let Some(census) = collection.census().await.as_mut()
    {
        census.ids.remove(&remote.identity().import_id(address));
    }
    if let Ok(read) = remote.read_request(address) {
        let below = format!("{}/", read.url.as_str().trim_end_matches('/'));
        remote.session.client.run.censuses.forget_under(&below);
    }
}
