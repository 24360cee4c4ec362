//! Deletes an object, and waits until it is gone.

use super::Managed;
use super::read::Found;
use crate::rest::Client;
use crate::rest::http::{Failure, Request, Response, Session, placeholders};
use crate::rest::model::{Call, Role};
use crate::rest::resolved::{Form, Node};
use crate::rest::resolved::{Phase, Status};
use crate::rest::time::Backoff;
use crate::rest::vocabulary::DELETION_STEMS;
use crate::{Context, Diagnostic, Value};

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
        let mut if_match = call.if_match;
        let (request, response) = loop {
            let Some(request) = self.delete_request(session, call, values, if_match).await? else {
                return Ok(());
            };
            let response = session.send(request.clone()).await?;
            if response.status != 428 || if_match {
                break (request, response);
            }
            if_match = true;
        };

        if response.is_success() {
            self.await_deleted(session, call, values, &request, &response)
                .await?;
        } else {
            let is_gone = response.is_gone(&call.gone)
                || matches!(self.fetch(session, values).await, Ok(Found::Gone));
            if !is_gone {
                return Err(session.refusal(&response));
            }
        }
        self.release(session, values).await;
        Ok(())
    }

    /// The request, with a fresh `ETag` and fresh revisions where it takes them, since those in
    /// state may be older than the server's. There is none if that read finds the object gone.
    async fn delete_request(
        &self,
        session: &Session<'_>,
        call: &Call,
        values: &Value,
        if_match: bool,
    ) -> Result<Option<Request>, Failure> {
        let revisions = self.outputs_sent_by(call);
        if !if_match && revisions.is_empty() {
            return session.request(call, values, Vec::new()).map(Some);
        }
        let Found::Present(seen) = self.fetch(session, values).await? else {
            return Ok(None);
        };
        let mut values = values.clone();
        for name in revisions {
            if !seen.value.get(name).is_null() {
                values.set(name, seen.value.get(name));
            }
        }
        let mut request = session.request(call, &values, Vec::new())?;
        if if_match && let Some(etag) = &seen.etag {
            request.set_header("if-match", etag)?;
        }
        Ok(Some(request))
    }

    /// The outputs that `call` sends, other than the identity.
    fn outputs_sent_by(&self, call: &Call) -> Vec<&str> {
        let mut sent = placeholders(call);
        sent.extend(
            call.always
                .iter()
                .filter_map(|entry| entry.rsplit('=').next()),
        );
        let outputs = self
            .root
            .children
            .iter()
            .filter(|node| node.is_output() && !node.identity);
        outputs
            .map(Node::name)
            .filter(|name| sent.contains(name))
            .collect()
    }

    /// Follows a delete that the server has accepted, by its operation and by the object's status.
    async fn await_deleted(
        &self,
        session: &Session<'_>,
        call: &Call,
        values: &Value,
        request: &Request,
        response: &Response,
    ) -> Result<(), Failure> {
        let operation = self.operation_after(session, call, values, request, response)?;
        if let Some(operation) = &operation {
            operation.finish(session, |_, _| {}).await?;
        }
        let is_unwatched = response.status == 202 && operation.is_none();
        if self.model.create.is_some() && (is_unwatched || self.model.wait.is_some()) {
            self.await_gone(session, values, is_unwatched).await?;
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
            let mut statuses = self.root.with_role(Role::Status).into_iter();
            let shown = statuses.find_map(|node| seen.value.get(node.name()).as_str());
            let status = seen.status.or(shown.map(str::to_owned));
            let word = status.as_deref().unwrap_or_default().to_lowercase();
            let phase = self
                .model
                .wait
                .as_ref()
                .map(|wait| Status::new(wait).phase(status.as_deref()));
            let is_leaving = DELETION_STEMS.iter().any(|stem| word.contains(stem));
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

    /// Only private state knows how the server spells a name that the user chose, and the client
    /// withholds that from a tainted object's delete. Going on could forget a live object.
    pub(super) async fn require_at_own_name(
        &self,
        session: &Session<'_>,
        values: &Value,
    ) -> Result<(), Failure> {
        let is_named = self
            .identity_nodes()
            .last()
            .is_some_and(|it| !it.is_output());
        let is_at_risk = is_named && self.model.create.is_some() && self.model.delete.is_some();
        if !is_at_risk || !matches!(self.fetch(session, values).await, Ok(Found::Gone)) {
            return Ok(());
        }
        let detail = format!(
            "There is no `{}` to delete, and the server may keep it under another spelling of \
             that name. Run `terraform untaint`, and then apply with `-replace`. If it is really \
             gone, the next refresh drops it from state.",
            self.import_id(values)
        );
        Err(Failure::new(
            format!("The tainted {} was not found", self.name),
            detail,
        ))
    }

    pub(super) fn warn_if_left_in_force(&self, context: &Context<Client>, state: &Value) {
        if self.model.delete.is_some() {
            return;
        }
        let arguments = self.root.children.iter().filter(|node| {
            node.form == Form::Plain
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
