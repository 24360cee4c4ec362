//! Waits for slow work that a call has started.

use std::time::Duration;

use reqwest::Url;
use serde_json::Value as Json;

use super::Session;
use super::verdict::says_it_failed;
use crate::Value;
use crate::rest::codec::{is_blank_json, scalar_text};
use crate::rest::http::{Cause, Failure, Request, Response};
use crate::rest::resolved::{Call, Node, Phase, Poll};
use crate::rest::time::Backoff;
use crate::rest::vocabulary::{FAILED, OPERATION_PENDING, STOPPED};

fn has_failed(status: &str) -> bool {
    FAILED.contains(status) || STOPPED.contains(status)
}

/// Work under way at its own address.
pub(crate) struct Operation<'a> {
    /// The call that started it.
    call: &'a Call,
    /// One for each piece of the work.
    requests: Vec<Request>,
    poll: Option<&'a Poll>,
    /// The pause that the server asked for before the first poll.
    first_pause: Option<Duration>,
}

impl<'a> Operation<'a> {
    /// The operation that `response` says `call` has started, if any. `is_object` tells a
    /// `Location` that is the object itself.
    pub fn started(
        session: &Session<'_>,
        call: &'a Call,
        values: &Value,
        request: &Request,
        response: &Response,
        is_object: impl Fn(&Url) -> bool,
    ) -> Result<Option<Self>, Failure> {
        let poll = call.poll.as_deref();
        let requests = match poll {
            Some(poll) => described(session, poll, values, response)?,
            None => {
                let link = links(response).into_iter().find(|url| !is_object(url));
                Vec::from_iter(link.map(|url| request.follow(url)))
            }
        };
        Ok((!requests.is_empty()).then(|| Self {
            call,
            requests,
            poll,
            first_pause: response.retry_after(),
        }))
    }

    /// Whether `id` names the operation, and so not what it makes.
    pub fn is_named(&self, id: &str) -> bool {
        let paths = self.requests.iter().filter_map(|it| it.url.path_segments());
        let mut segments = paths.flatten();
        segments.any(|segment| segment == id)
    }

    /// Polls until it is over. `watch` sees each answer, and its status.
    pub async fn finish(
        &self,
        session: &Session<'_>,
        watch: impl FnMut(&Response, Option<&str>),
    ) -> Result<(), Failure> {
        self.finish_at(session, |_| false, watch).await
    }

    /// The same, where its address comes to answer with what `is_result`. That may have a status of its
    /// own.
    pub async fn finish_at(
        &self,
        session: &Session<'_>,
        is_result: impl Fn(&Response) -> bool,
        mut watch: impl FnMut(&Response, Option<&str>),
    ) -> Result<(), Failure> {
        for request in &self.requests {
            self.finish_one(session, request, &is_result, &mut watch)
                .await?;
        }
        Ok(())
    }

    async fn finish_one(
        &self,
        session: &Session<'_>,
        request: &Request,
        is_result: impl Fn(&Response) -> bool,
        watch: &mut impl FnMut(&Response, Option<&str>),
    ) -> Result<(), Failure> {
        let mut backoff = Backoff::for_polling();
        let mut asked = self.first_pause;
        loop {
            let pause = asked.unwrap_or_default().max(backoff.pause());
            session.wait_for_object(pause).await?;
            let mut response = session.send(request.clone()).await?;
            // A finished operation may be cleared away; reading the object tells how it went.
            if response.is_gone(&[]) {
                return Ok(());
            }
            let (phase, status) = self.phase(&response);
            let call = self.poll.map_or(self.call, |poll| &poll.call);
            response.has_failed = response.is_success()
                && status.is_none()
                && phase != Phase::Failed
                && says_it_failed(&Node::default(), call, &response);
            if !response.is_success() {
                return Err(session.refusal(&response));
            }
            watch(&response, status.as_deref());
            match phase {
                _ if response.status == 200 && is_result(&response) => return Ok(()),
                Phase::Pending => asked = response.retry_after(),
                Phase::Ready => return Ok(()),
                Phase::Failed => {
                    let summary = format!("The operation at {} failed", response.url.path());
                    return Err(session.quoting(summary, &response).caused(Cause::Object));
                }
            }
        }
    }

    fn phase(&self, response: &Response) -> (Phase, Option<String>) {
        let body = &response.json;
        if let Some(poll) = self.poll {
            let status = poll.status.field.get(body).and_then(scalar_text);
            // A flag such as `done` is left out while it is false.
            let is_flag = poll.status.model.ready.iter().any(|value| value == "true");
            let value = status.as_deref().or(is_flag.then_some("false"));
            let phase = match poll.status.phase(value) {
                Phase::Ready if is_flag && !is_blank_json(&body["error"]) => Phase::Failed,
                phase => phase,
            };
            return (phase, status);
        }
        let status = ["status", "state", "/data/status"]
            .into_iter()
            .find_map(|name| response.field(name)?.as_str());
        let word = status.unwrap_or_default();
        let phase = match &body["done"] {
            _ if has_failed(word) => Phase::Failed,
            Json::Bool(true) if !is_blank_json(&body["error"]) => Phase::Failed,
            Json::Bool(false) => Phase::Pending,
            _ if response.status == 202 || OPERATION_PENDING.contains(word) => Phase::Pending,
            _ => Phase::Ready,
        };
        (phase, status.map(str::to_owned))
    }
}

/// The requests that read described operations: none, if the answer lacks what addresses them.
fn described(
    session: &Session<'_>,
    poll: &Poll,
    values: &Value,
    response: &Response,
) -> Result<Vec<Request>, Failure> {
    let mut operations = vec![values.clone()];
    for (name, field) in &poll.from {
        let found = field.get(&response.json).unwrap_or(&Json::Null);
        let keys = match field.spread(found) {
            Some(Json::Array(keys)) => keys,
            _ => vec![found.clone(); operations.len()],
        };
        operations.resize(keys.len(), operations.first().cloned().unwrap_or_default());
        let mut keys = keys.iter().map(scalar_text);
        operations.retain_mut(|values| {
            let key = keys.next().flatten();
            key.map(|key| values.set(name, key)).is_some()
        });
    }
    let request = |values| session.request(&poll.call, values, Vec::new());
    operations.iter().map(request).collect()
}

/// Where an answer may point to an operation that no description tells of, best first.
fn links(response: &Response) -> Vec<Url> {
    let monitors = ["operation-location", "azure-asyncoperation"];
    let mut links = monitors.map(|name| response.link(name)).to_vec();
    if response.status == 202 {
        links.push(response.link("location"));
        let link = |name| response.url.join(response.field(name)?.as_str()?).ok();
        links.extend(["status_url", "operation_url"].map(link));
    }
    links.into_iter().flatten().collect()
}
