//! Deletes an object, and waits until it is gone.

use super::Managed;
use super::read::Found;
use crate::rest::Client;
use crate::rest::http::{Failure, Session, placeholders};
use crate::rest::operation::{Operation, Phase};
use crate::rest::time::Backoff;
use crate::rest::tree::Role;
use crate::{Context, Diagnostic, Value};

/// How the statuses of an object on its way out, and of one that is out, begin.
const LEAVING: [&str; 4] = ["delet", "terminat", "destroy", "remov"];

impl Managed {
    pub(super) async fn delete_object(
        &self,
        session: &Session<'_>,
        values: &Value,
    ) -> Result<(), Failure> {
        let Some(call) = &self.model.delete else {
            self.warn_if_left_in_force(session.context, values);
            return Ok(());
        };
        let _turn = self.take_turn(session, values).await?;
        let mut needs_etag = call.if_match;
        let (request, response) = loop {
            let mut values = values.clone();
            let mut etag = None;
            // A revision in state may be older than the server's.
            let used = placeholders(call);
            let is_used = |name: &str| {
                used.contains(&name)
                    || call
                        .always
                        .iter()
                        .any(|entry| entry.rsplit('=').next() == Some(name))
            };
            let revisions: Vec<_> = self
                .root
                .children
                .iter()
                .filter(|node| node.is_output() && !node.identity && is_used(node.name()))
                .collect();
            if needs_etag || !revisions.is_empty() {
                let Found::Present(seen) = self.fetch(session, &values).await? else {
                    return Ok(());
                };
                for node in revisions
                    .into_iter()
                    .filter(|node| !seen.value.get(node.name()).is_null())
                {
                    values.set(node.name(), seen.value.get(node.name()));
                }
                etag = seen.etag.filter(|_| needs_etag);
            }
            let mut request = session.request(call, &values, Vec::new())?;
            etag.map_or(Ok(()), |etag| request.set_header("if-match", &etag))?;
            let response = session.send(request.clone()).await?;
            if response.status != 428 || std::mem::replace(&mut needs_etag, true) {
                break (request, response);
            }
        };

        if response.is_success() {
            let is_object = |url: &_| self.identity_in_url(url).is_some();
            let operation =
                Operation::started(session, call, values, (&request, &response), is_object)?;
            if let Some(operation) = &operation {
                operation.finish(session, |_, _| {}).await?;
            }
            let is_unwatched = response.status == 202 && operation.is_none();
            if self.model.create.is_some() && (is_unwatched || self.model.wait.is_some()) {
                self.await_gone(session, values, is_unwatched).await?;
            }
        } else if !response.is_gone(&call.gone)
            && !matches!(self.fetch(session, values).await, Ok(Found::Gone))
        {
            return Err(session.refusal(&response));
        }
        // Its id, and those of its children, may be given out again.
        self.claim(session, values, false).await;
        if let Ok(read) = session.request(&self.model.read, values, Vec::new()) {
            session
                .client
                .known
                .forget_under(&format!("{}/", read.url.as_str().trim_end_matches('/')));
        }
        Ok(())
    }

    /// Unless it `must_vanish`, an object that stays readable is done once its status is at rest.
    async fn await_gone(
        &self,
        session: &Session<'_>,
        values: &Value,
        must_vanish: bool,
    ) -> Result<(), Failure> {
        let mut backoff = Backoff::for_polling();
        let mut was_leaving = false;
        while let Found::Present(seen) = self.fetch(session, values).await? {
            let status = seen
                .status
                .or_else(|| Some(seen.value.get("status").as_str()?.to_owned()));
            let word = status.as_deref().unwrap_or_default().to_lowercase();
            let phase = self
                .model
                .wait
                .as_ref()
                .map(|wait| Phase::of(wait, status.as_deref()));
            let is_leaving = LEAVING.iter().any(|stem| word.contains(stem));
            match phase {
                Some(Phase::Failed) if was_leaving || is_leaving => {
                    return Err(Failure::new(
                        format!("Deleting the {} failed", self.name),
                        format!("Its status is `{word}`."),
                    ));
                }
                _ if is_leaving && word.ends_with("ed") => break,
                Some(Phase::Pending) => was_leaving = true,
                _ if is_leaving => was_leaving = true,
                _ if !must_vanish => break,
                _ => {}
            }
            session
                .pause(backoff.pause())
                .await
                .map_err(|failure| failure.note("The object was still there."))?;
        }
        Ok(())
    }

    pub(super) fn warn_if_left_in_force(&self, context: &Context<Client>, state: &Value) {
        if self.model.delete.is_some() {
            return;
        }
        let arguments = self.root.children.iter().filter(|node| {
            node.role == Role::Plain
                && !node.is_output()
                && !node.identity
                && !state.get(node.name()).is_null()
        });
        let names: Vec<_> = arguments.map(|node| format!("`{}`", node.name())).collect();
        let left = if names.is_empty() {
            String::new()
        } else {
            format!(" These stay in force as they are: {}.", names.join(", "))
        };
        let detail = format!(
            "The API cannot delete or reset it, so destroying only removes it from state.{left}"
        );
        context.report(
            Diagnostic::warning(format!("The {} stays on the server", self.name)).detail(detail),
        );
    }
}
