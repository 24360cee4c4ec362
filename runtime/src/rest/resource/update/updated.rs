//! What an update has come to so far. It outlives a failure, so that state can show that much.

use crate::Value;
use crate::rest::reconcile::{AfterWrite, Change, Omissions, Unwritten};
use crate::rest::resource::answer::Read;

#[derive(Default)]
pub(crate) struct Updated {
    /// Where the object is, once the server has accepted a write.
    pub address: Option<Value>,
    /// Where it may be instead, while no read has shown what came of a rename.
    pub other_address: Option<Value>,
    /// The read before the first write.
    pub before: Value,
    pub answer: Value,
    /// The read after the last.
    pub last: Option<Read>,
    pub omissions: Omissions,
    pub unwritten: Unwritten,
    /// The read after the last call that did all its work, once there has been one.
    pub reached: Option<Value>,
    /// The server has said that the latest request is done, whether or not a read has shown it.
    pub is_confirmed: bool,
}

impl Updated {
    pub fn note(&mut self, read: Read) {
        (self.address, self.other_address) = (Some(read.address.clone()), None);
        self.last = Some(read);
    }

    pub fn versions<'a>(&'a self, change: Change<'a>) -> AfterWrite<'a> {
        AfterWrite {
            configured: change.configured,
            planned: change.planned,
            prior: change.prior,
            before: &self.before,
            answer: &self.answer,
            after: self.last.as_ref().map_or(&Value::Null, |it| &it.object),
        }
    }
}
