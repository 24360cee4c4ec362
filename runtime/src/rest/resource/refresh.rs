//! Brings an object's state up to date.

use std::collections::BTreeSet;

use super::remote::Remote;
use crate::Result;
use crate::rest::http::Failure;
use crate::rest::reconcile::{Origin, Stored, import, refresh};

/// How many more reads may show that a new order is only the server's shuffling.
const SHUFFLE_READS: usize = 5;

/// `None` if the object is gone.
pub(super) async fn refresh(remote: &Remote<'_>, stored: Stored) -> Result<Option<Stored>> {
    let (root, address) = (&remote.resource.root, stored.address());
    let diagnose = |failure| remote.session.diagnose(with_remedy(failure));
    let Some(read) = remote.read(&address).await.map_err(diagnose)? else {
        return Ok(None);
    };
    let object = match stored.private.origin {
        _ if read.object.is_null() => return Ok(Some(stored)),
        Origin::Importing => import::with_omitted_blanks(root, &read.object, &read.json),
        _ => read.object,
    };
    let mut shuffled = BTreeSet::new();
    let mut outcome = refresh::refresh(root, &stored, &object, &shuffled);
    for _ in 0..SHUFFLE_READS {
        if outcome.reordered.is_empty() {
            break;
        }
        let Some(again) = remote.read(&address).await.map_err(diagnose)? else {
            break;
        };
        shuffled.extend(refresh::reordered_between(root, &object, &again.object));
        outcome = refresh::refresh(root, &stored, &object, &shuffled);
    }
    Ok(Some(outcome.stored))
}

/// Some APIs refuse to read what is missing, and no description says so.
fn with_remedy(failure: Failure) -> Failure {
    match failure.status {
        Some(status @ (400 | 403)) => failure.note(&format!(
            "If the object was deleted, `terraform state rm` forgets it. If that is what {status} \
             always means here, the provider's tfgen.yaml can say so with `gone: [{status}]`."
        )),
        _ => failure,
    }
}
