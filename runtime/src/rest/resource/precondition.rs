//! `If-Match` on a write, so that it does not undo what somebody else wrote since the read.

use super::answer::Read;
use super::remote::{Remote, Sent};
use crate::Value;
use crate::rest::http::{Failure, Request};
use crate::rest::resolved::Call;

/// What one write has learned of the tag that the server takes.
pub(super) struct Precondition {
    /// The model or the server says that the call takes one.
    is_demanded: bool,
    form: Form,
}

/// In the order in which they are tried.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Unsent,
    AsGiven,
    /// In quotes and without `W/`. A proxy that compresses makes a tag weak, and RFC 9110 lets no weak
    /// one match.
    Strong,
    /// The server gives tags only for caches, and can match none.
    GivenUp,
}

impl Precondition {
    /// A write that `replaces_all` is the safer for a tag, though nobody asks for one.
    pub fn of(call: &Call, replaces_all: bool) -> Self {
        let is_demanded = call.model.if_match;
        Self {
            is_demanded,
            form: match is_demanded || replaces_all {
                true => Form::AsGiven,
                false => Form::Unsent,
            },
        }
    }

    /// Sends a write on the condition that the object is as `read` shows it. A 412 that comes back
    /// means that it is not, or that the server takes no form of the tag.
    pub async fn write<'c>(
        &mut self,
        remote: &Remote<'_>,
        call: &'c Call,
        values: &Value,
        request: Request,
        read: &Read,
    ) -> Result<Sent<'c>, Failure> {
        loop {
            let (mut request, tag) = (request.clone(), self.tag(read));
            if let Some(tag) = &tag {
                request.set_header("if-match", tag)?;
            }
            let sent = remote.write(call, values, request).await?;
            match (sent.response.status, tag) {
                (428, None) if !self.is_demanded => {
                    (self.is_demanded, self.form) = (true, Form::AsGiven);
                    if self.tag(read).is_none() {
                        return Ok(sent);
                    }
                }
                (501, Some(_)) if !self.is_demanded => self.form = Form::GivenUp,
                (412, Some(tag)) => match self.next_form(read, &tag) {
                    Some(form) if is_unchanged(remote, read).await? => self.form = form,
                    _ => return Ok(sent),
                },
                _ => return Ok(sent),
            }
        }
    }

    /// Whether a write needs a read to take its tag from.
    pub fn is_demanded(&self) -> bool {
        self.is_demanded
    }

    fn tag(&self, read: &Read) -> Option<String> {
        let given = self.given(read)?;
        match self.form {
            Form::AsGiven => Some(given),
            Form::Strong => Some(strong(&given)),
            Form::Unsent | Form::GivenUp => None,
        }
    }

    /// A field called `etag` may be any hash, so it is taken only when a tag is needed.
    fn given(&self, read: &Read) -> Option<String> {
        (read.etag.clone()).or_else(|| read.tag_in_body.clone().filter(|_| self.is_demanded))
    }

    fn next_form(&self, read: &Read, refused: &str) -> Option<Form> {
        let is_weak = self.given(read)?.starts_with("W/");
        match self.form {
            Form::AsGiven if strong(refused) != refused => Some(Form::Strong),
            _ => (is_weak || !self.is_demanded).then_some(Form::GivenUp),
        }
    }
}

fn strong(tag: &str) -> String {
    format!("\"{}\"", tag.trim_start_matches("W/").trim_matches('"'))
}

async fn is_unchanged(remote: &Remote<'_>, read: &Read) -> Result<bool, Failure> {
    let fresh = remote.read(&read.address).await?;
    Ok(fresh.is_some_and(|it| read.is_same_as(&it)))
}
