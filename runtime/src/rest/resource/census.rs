//! Knows which objects of a collection are not this run's to take, by reading its list first.

use tokio::sync::OwnedMutexGuard;

use super::answer::listed;
use super::remote::Remote;
use crate::Value;
use crate::rest::http::Request;
use crate::rest::resolved::Call;
use crate::rest::run::Census;
use crate::rest::session::{Page, Pages};

/// The most pages that are read to learn what a collection held before this run.
const MAX_CENSUS_PAGES: usize = 20;

/// The objects that one list shows.
pub(super) struct Collection<'a> {
    remote: &'a Remote<'a>,
    call: &'a Call,
    request: Request,
    parents: Value,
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

    /// Its census, if one has been taken, for this task alone.
    pub async fn census(&self) -> OwnedMutexGuard<Option<Census>> {
        let key = format!("{} {}", self.request.url, self.remote.resource.name);
        self.remote.session.client.run.censuses.lock(&key).await
    }

    /// Its objects, with their identities, and whether that is all of them.
    pub async fn list(&self, max_pages: usize) -> (Vec<Value>, bool) {
        let mut pages = Pages::new(&self.remote.session, self.call, self.request.clone());
        let object = |element| listed(self.remote.resource, self.call, element, &self.parents);
        let mut objects = Vec::new();
        for _ in 0..max_pages {
            match pages.next().await {
                Ok(Some(Page::Elements(elements))) => {
                    objects.extend(elements.into_iter().filter_map(object))
                }
                Ok(None | Some(Page::Gone(_))) => return (objects, true),
                Ok(Some(Page::Silent)) | Err(_) => break,
            }
        }
        (objects, false)
    }

    /// Learns what it holds before the first create of this run adds to it.
    pub async fn take_census(&self) {
        let mut census = self.census().await;
        if census.is_none() {
            let (objects, is_complete) = self.list(MAX_CENSUS_PAGES).await;
            let identity = self.remote.identity();
            let ids = objects.iter().map(|it| identity.import_id(it)).collect();
            *census = Some(Census { ids, is_complete });
        }
    }
}

/// Marks an object as some resource's. Returns whether that is news, if the census can tell.
pub(super) async fn claim(remote: &Remote<'_>, address: &Value) -> Option<bool> {
    let mut census = Collection::of(remote, address)?.census().await;
    let census = census.as_mut()?;
    let is_news = census.ids.insert(remote.identity().import_id(address));
    (census.is_complete || !is_news).then_some(is_news)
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
