//! Tells by its creation time whether an object was there before its create.

use std::time::{Duration, SystemTime};

use crate::rest::reconcile::Fingerprint;
use crate::rest::resource::fingerprint;

/// How far the clock that stamps an object may be behind the one that dates an answer.
pub(super) const SKEW: Duration = Duration::from_secs(10);
/// The same where the object was in no list before, so that only a great age can say otherwise.
pub(super) const SKEW_IF_UNLISTED: Duration = Duration::from_secs(600);

/// Whether it was made before `sent_at`, if both times are known well enough to say.
pub(super) fn is_older(
    object: &Fingerprint,
    sent_at: Option<SystemTime>,
    skew: Duration,
) -> Option<bool> {
    let created = fingerprint::creation(object)?;
    let age = sent_at?.duration_since(created.time).unwrap_or_default();
    let is_older = age > skew + created.margin;
    (is_older || age <= skew).then_some(is_older)
}
