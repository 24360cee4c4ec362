//! What the value of a status means.

use super::field::Field;
use crate::rest::model;
use crate::rest::vocabulary::{AT_WORK, AWAITING, FAILED, STOPPED, words_of};

/// A [`model::Status`].
#[derive(Clone, Debug)]
pub struct Status {
    /// Its values.
    pub model: model::Status,
    /// Where it is.
    pub field: Field,
}

/// How far some work has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Phase {
    /// It is not over.
    Pending,
    /// It ended well.
    Ready,
    /// It ended badly.
    Failed,
}

impl Status {
    pub(super) fn new(model: &model::Status) -> Self {
        Self {
            field: Field::parse(&model.field),
            model: model.clone(),
        }
    }

    /// What `value` means. A status that is absent gives nothing to wait for.
    pub fn phase(&self, value: Option<&str>) -> Phase {
        let Some(value) = value else {
            return Phase::Ready;
        };
        let status = &self.model;
        let is_among = |values: &[String]| values.iter().any(|it| it.eq_ignore_ascii_case(value));
        let lists_only_ready = status.pending.is_empty() && !status.ready.is_empty();
        if is_among(&status.failed) {
            Phase::Failed
        } else if is_among(&status.pending) || (lists_only_ready && !is_among(&status.ready)) {
            Phase::Pending
        } else {
            Phase::Ready
        }
    }
}

impl Phase {
    /// What a status means by its words, where the model does not list its values. There is no
    /// telling for one that is pending, but may be so until a person acts.
    pub fn guess(status: &str) -> Option<Self> {
        let is_denied = words_of(status).any(|it| it.eq_ignore_ascii_case("no"));
        if (FAILED.occur_in(status) && !is_denied) || STOPPED.contains(status) {
            Some(Self::Failed)
        } else if AT_WORK.occur_in(status) {
            Some(Self::Pending)
        } else {
            (!AWAITING.occur_in(status)).then_some(Self::Ready)
        }
    }
}
