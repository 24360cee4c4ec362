//! Asks for a second opinion on a 404: the object's list, and then what it lies under.

use super::answer::Read;
use super::census::{Collection, End};
use super::known::Known;
use super::remote::Remote;
use super::status;
use crate::rest::http::{Failure, Response};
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

/// What one witness says.
enum Word {
    /// It answers in the API's own voice, and does not show the object.
    Answers,
    Shows(Box<Read>),
    /// It does not exist either. The text is why that may not be the API's doing.
    Missing(Option<String>),
    /// It is not for these credentials, though others may be.
    Forbidden(String),
    /// It could have answered, and did not.
    Broken(String),
    /// It never answers us, and is as good as none.
    Useless,
}

/// `missing` is the answer that did not find the object.
pub(super) async fn ask(remote: &Remote<'_>, known: &Known, missing: &Response) -> Testimony {
    let read = &remote.resource.read;
    // Why the latest answer is not to be believed, should nobody else speak.
    let mut doubt = match read.items {
        Some(_) => doubt_of_witness(remote, read, missing),
        None => doubt_of_voice(read, missing),
    };
    let collection = Collection::of(remote, &known.address).filter(|_| read.items.is_none());
    let mut may_be_listed = false;
    if let Some(collection) = &collection {
        match ask_list(remote, known, collection).await {
            Word::Answers => {
                return Testimony::Absent {
                    parent_stands: true,
                };
            }
            Word::Shows(element) => return Testimony::Listed(element),
            Word::Missing(why) => doubt = why,
            Word::Forbidden(why) => doubt = Some(why),
            Word::Broken(why) => (doubt, may_be_listed) = (Some(why), true),
            Word::Useless => {}
        }
    }
    let is_asked = |call: &Call| {
        collection
            .as_ref()
            .is_some_and(|it| it.call.path == call.path)
    };
    let mut parent_stands = true;
    for ancestor in read.ancestors().filter(|it| !is_asked(it)) {
        match ask_ancestor(remote, known, &ancestor).await {
            // A parent that stands says nothing of what its list would have shown.
            Word::Answers | Word::Shows(_) if may_be_listed && parent_stands => break,
            Word::Answers | Word::Shows(_) => return Testimony::Absent { parent_stands },
            Word::Missing(why) => (doubt, parent_stands) = (why, false),
            Word::Forbidden(why) => doubt = Some(why),
            Word::Broken(why) => return Testimony::Doubtful(why),
            Word::Useless => {}
        }
    }
    let before = known.fingerprint.endpoint.as_ref();
    let has_moved = before.filter(|it| **it != remote.endpoint());
    let moved = has_moved.map(|it| format!("It was last seen at another endpoint, {it}."));
    let absent = Testimony::Absent {
        parent_stands: false,
    };
    doubt.or(moved).map_or(absent, Testimony::Doubtful)
}

/// What a list says of the object, when nothing else says that it is absent. So it has no word
/// unless it is whole and has an array to show for it.
pub(super) async fn is_listed(remote: &Remote<'_>, known: &Known) -> Option<bool> {
    let listing = Collection::of(remote, &known.address)?
        .list(MAX_PAGES)
        .await;
    let is_shown = listing.objects.iter().any(|it| is_it(remote, known, it));
    (is_shown || (matches!(listing.end, End::Whole) && listing.has_array)).then_some(is_shown)
}

/// The element of its list that is the object, under any name.
pub(super) async fn in_list(remote: &Remote<'_>, known: &Known) -> Result<Option<Read>, Failure> {
    let Some(collection) = Collection::of(remote, &known.address) else {
        return Ok(None);
    };
    match read_list(remote, known, &collection).await {
        (None, End::Broken(failure))
            if failure.status.is_none() || failure.status != known.list_refusal =>
        {
            Err(failure)
        }
        (found, _) => Ok(found),
    }
}

async fn read_list(
    remote: &Remote<'_>,
    known: &Known,
    collection: &Collection<'_>,
) -> (Option<Read>, End) {
    let listing = collection.list(MAX_PAGES).await;
    let mut elements = listing.objects.into_iter();
    (elements.find(|it| is_it(remote, known, it)), listing.end)
}

/// Whether an element of the list is the object, under its own name or a new one.
fn is_it(remote: &Remote<'_>, known: &Known, element: &Read) -> bool {
    let [own, its] = [&known.address, &element.address].map(|it| remote.identity().import_id(it));
    let comparison = known.compare(element);
    let is_at_address = normalize(&own) == normalize(&its) && comparison.allows();
    (is_at_address || comparison.proves())
        && !status::is_tombstone(element.status.as_deref(), &element.json)
}

async fn ask_list(remote: &Remote<'_>, known: &Known, collection: &Collection<'_>) -> Word {
    match read_list(remote, known, collection).await {
        (Some(element), _) => Word::Shows(element.into()),
        (_, End::Whole | End::TooLong) => Word::Answers,
        (_, end) if end.status().is_some() && end.status() == known.list_refusal => Word::Useless,
        (_, End::Missing(answer)) => {
            Word::Missing(doubt_of_witness(remote, collection.call, &answer))
        }
        (_, End::Broken(failure)) => word_of(&failure),
    }
}

async fn ask_ancestor(remote: &Remote<'_>, known: &Known, call: &Call) -> Word {
    let session = &remote.session;
    let Ok(request) = session.request(call, &known.address, Vec::new()) else {
        return Word::Useless;
    };
    let outcome = match session.call(call, request).await {
        Ok(answer) if answer.is_gone(&[]) => {
            return Word::Missing(doubt_of_witness(remote, call, &answer));
        }
        Ok(answer) if !answer.is_success() => Err(session.refusal(&answer)),
        answer => answer.and_then(|it| session.require_json(&it)),
    };
    outcome.map_or_else(|failure| word_of(&failure), |()| Word::Answers)
}

fn word_of(failure: &Failure) -> Word {
    let why = format!("{}. {}", failure.summary, failure.detail)
        .trim()
        .to_owned();
    match failure.status {
        // It wants what we cannot give it.
        Some(400 | 405 | 406 | 422 | 501) => Word::Useless,
        Some(403) => Word::Forbidden(why),
        _ => Word::Broken(why),
    }
}

fn doubt_of_voice(call: &Call, answer: &Response) -> Option<String> {
    let Response { label, status, .. } = answer;
    let is_doubtful = !answer.is_in_apis_voice() && !call.model.gone.contains(status);
    is_doubtful.then(|| format!("The {status} of {label} is a web page or a challenge to sign in."))
}

/// Why a witness that does not exist may not have been deleted.
fn doubt_of_witness(remote: &Remote<'_>, call: &Call, answer: &Response) -> Option<String> {
    let root = &remote.resource.root;
    // A tenant is not what goes missing, and neither is a collection at the top.
    let can_be_deleted = |name| {
        root.child(name)
            .is_some_and(|it| it.model.setting.is_none())
    };
    let Response { label, status, .. } = answer;
    if call.model.gone.contains(status) {
        None
    } else if answer.text.is_some() || !answer.is_in_apis_voice() {
        Some(format!(
            "{label} gives a {status} too, and not in the API's own form."
        ))
    } else if !call.path.sources().any(can_be_deleted) {
        Some(format!(
            "{label}, which should always be there, gives a {status} too. If a list does so while \
             it is empty, the provider's tfgen.yaml can say that with `gone: [{status}]`."
        ))
    } else {
        None
    }
}
