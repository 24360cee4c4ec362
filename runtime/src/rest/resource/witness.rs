//! Asks for a second opinion on a 404: the object's list, and then what it lies under.

use super::answer::Read;
use super::census::{Collection, End};
use super::known::Known;
use super::remote::Remote;
use super::status;
use crate::rest::http::{Cause, Failure, Response};
use crate::rest::resolved::Call;
use crate::value::normalize;

/// The most pages of a list that are read for this.
const MAX_PAGES: usize = 100;

pub(super) enum Testimony {
    /// The API answers, and does not show the object; or there is nobody to ask, and no reason
    /// to doubt.
    Absent {
        /// What it lay under is still there.
        parent_stands: bool,
    },
    /// Its list shows it, at the address in this read.
    Listed(Box<Read>),
    /// Why nothing can be said.
    Doubtful(String),
}

/// `missing` is the answer that did not find the object.
pub(super) async fn ask(remote: &Remote<'_>, known: &Known, missing: &Response) -> Testimony {
    let read = &remote.resource.read;
    let mut inquiry = Inquiry {
        remote,
        known,
        doubt: None,
        is_list_broken: false,
        is_parent_missing: false,
    };
    inquiry.doubt = inquiry.doubt_of(read, missing, read.items.is_none());
    let collection = Collection::of(remote, &known.address).filter(|_| read.items.is_none());
    if let Some(collection) = &collection
        && let Some(testimony) = inquiry.ask_list(collection).await
    {
        return testimony;
    }
    let is_asked = |call: &Call| {
        collection
            .as_ref()
            .is_some_and(|it| it.call.path == call.path)
    };
    for ancestor in read.ancestors().filter(|it| !is_asked(it)) {
        if let Some(testimony) = inquiry.ask_ancestor(&ancestor).await {
            return testimony;
        }
    }
    let before = known.fingerprint.endpoint.as_ref();
    let has_moved = before.filter(|it| **it != remote.endpoint());
    let moved = has_moved.map(|it| format!("It was last seen at another endpoint, {it}."));
    let absent = Testimony::Absent {
        parent_stands: false,
    };
    inquiry.doubt.or(moved).map_or(absent, Testimony::Doubtful)
}

/// What a list says of the object. It has no word if there is none, or it cannot be read whole.
pub(super) async fn is_listed(remote: &Remote<'_>, known: &Known) -> Option<bool> {
    let listing = Collection::of(remote, &known.address)?
        .list(MAX_PAGES)
        .await;
    let is_shown = listing.objects.iter().any(|it| is_it(remote, known, it));
    (is_shown || matches!(listing.end, End::Whole)).then_some(is_shown)
}

/// The element of its list that is the object, under any name.
pub(super) async fn in_list(remote: &Remote<'_>, known: &Known) -> Result<Option<Read>, Failure> {
    let Some(collection) = Collection::of(remote, &known.address) else {
        return Ok(None);
    };
    let listing = collection.list(MAX_PAGES).await;
    let found = listing
        .objects
        .into_iter()
        .find(|it| is_it(remote, known, it));
    match (found, listing.end) {
        (None, End::Broken(failure)) if failure.cause != Cause::ShortList => Err(failure),
        (found, _) => Ok(found),
    }
}

/// Whether an element of the list is the object, under its own name or a new one.
fn is_it(remote: &Remote<'_>, known: &Known, element: &Read) -> bool {
    let [own, its] = [&known.address, &element.address].map(|it| remote.identity().import_id(it));
    let comparison = known.compare(element);
    let is_live = !element.status.as_deref().is_some_and(status::is_deleted);
    is_live && ((normalize(&own) == normalize(&its) && comparison.allows()) || comparison.proves())
}

struct Inquiry<'a> {
    remote: &'a Remote<'a>,
    known: &'a Known,
    /// Why the latest answer is not to be believed, should nobody else speak.
    doubt: Option<String>,
    /// The list might have shown the object, so a parent that stands proves nothing.
    is_list_broken: bool,
    is_parent_missing: bool,
}

impl Inquiry<'_> {
    async fn ask_list(&mut self, collection: &Collection<'_>) -> Option<Testimony> {
        let mut listing = collection.list(MAX_PAGES).await;
        listing
            .objects
            .retain(|it| is_it(self.remote, self.known, it));
        let absent = Some(Testimony::Absent {
            parent_stands: true,
        });
        match (listing.objects.pop(), listing.end) {
            (Some(element), _) => return Some(Testimony::Listed(element.into())),
            (_, End::Whole) => return absent,
            (_, End::Broken(failure)) if failure.cause == Cause::ShortList => return absent,
            (_, End::Missing(answer)) => {
                self.doubt = self.doubt_of(collection.call, &answer, false)
            }
            (_, End::Broken(failure)) => self.is_list_broken = self.note(&failure),
        }
        None
    }

    async fn ask_ancestor(&mut self, call: &Call) -> Option<Testimony> {
        let session = &self.remote.session;
        let request = session
            .request(call, &self.known.address, Vec::new())
            .ok()?;
        let failure = match session.call(call, request).await {
            Ok(answer) if answer.is_gone(&[]) => {
                (self.doubt, self.is_parent_missing) = (self.doubt_of(call, &answer, false), true);
                return None;
            }
            Ok(answer) if !answer.is_success() => session.refusal(&answer),
            Ok(answer) => match session.require_json(&answer) {
                Ok(()) if self.is_list_broken && !self.is_parent_missing => {
                    return self.doubt.take().map(Testimony::Doubtful);
                }
                Ok(()) => {
                    let parent_stands = !self.is_parent_missing;
                    return Some(Testimony::Absent { parent_stands });
                }
                Err(failure) => failure,
            },
            Err(failure) => failure,
        };
        let is_broken = self.note(&failure);
        self.doubt.take_if(|_| is_broken).map(Testimony::Doubtful)
    }

    /// Takes in a witness that failed. Returns whether it could have answered, and did not.
    fn note(&mut self, failure: &Failure) -> bool {
        // It wants what we cannot give it, and is as good as none.
        if matches!(failure.status, Some(400 | 405 | 406 | 422 | 501)) {
            return false;
        }
        self.doubt = Some(
            format!("{}. {}", failure.summary, failure.detail)
                .trim()
                .to_owned(),
        );
        failure.status != Some(403)
    }

    /// Why an answer that says that `call` finds nothing may not be the API's word on an object.
    fn doubt_of(&self, call: &Call, answer: &Response, is_the_object: bool) -> Option<String> {
        let root = &self.remote.resource.root;
        // A tenant is not what goes missing, and neither is a collection at the top.
        let can_be_deleted = |name| {
            root.child(name)
                .is_some_and(|it| it.model.setting.is_none())
        };
        let Response { label, status, .. } = answer;
        if call.model.gone.contains(status) {
            None
        } else if !answer.is_in_apis_voice() {
            Some(format!(
                "The {status} of {label} is a web page or a challenge to sign in."
            ))
        } else if !is_the_object && !call.path.sources().any(can_be_deleted) {
            Some(format!(
                "{label}, which should always be there, gives a {status} too."
            ))
        } else {
            None
        }
    }
}
