//! An ephemeral resource, run from its model.

use std::time::{Duration, SystemTime};

use async_trait::async_trait;

use super::codec::text;
use super::http::Failure;
use super::model::{self, Encoding};
use super::resolved::{Call, Node};
use super::session::Session;
use super::{Client, schema, stateless, time, validate};
use crate::{Context, EphemeralResource, Lease, Opened, Result, Schema, Value};

/// A value is renewed when a third of its life is left, but no earlier than this before its end.
const MARGIN: Duration = Duration::from_secs(300);

pub(super) struct RestEphemeralResource {
    model: model::EphemeralResource,
    open: Call,
    root: Node,
}

impl RestEphemeralResource {
    pub fn new(mut model: model::EphemeralResource) -> Self {
        let open = Call::new(&model.open);
        Self {
            root: Node::of_call(std::mem::take(&mut model.attributes), &open),
            open,
            model,
        }
    }

    async fn issue(&self, session: &Session<'_>, config: &Value) -> Result<Value, Failure> {
        let call = &self.open;
        let mut request = stateless::request(session, call, config)?;
        // Its answer holds what has to be revoked.
        request.creates = self.model.close.is_some();
        let mut response = session.call(call, request.clone()).await?;
        // Many token endpoints declare OAuth2's form, and take only JSON.
        if call.model.encoding == Encoding::Form && matches!(response.status, 415 | 422) {
            request.encoding = Encoding::Json;
            request.content_type = None;
            response = session.call(call, request).await?;
        }
        if !response.is_success() {
            return Err(session.refusal(&response));
        }
        let body = session.body(call, response)?;
        Ok(stateless::result(&self.root, call, config, &body))
    }

    /// The framework keeps a lease's bytes within the process, so they may hold the secret.
    fn lease(&self, opened: &Value, renew_at: Option<SystemTime>) -> Lease {
        let mut lease = Lease::new(opened.to_state_json(&self.schema().ty()).to_string());
        lease.renew_at = renew_at.filter(|_| self.model.renew.is_some());
        lease
    }

    /// When to renew, by the first of `answers` that says when the value expires.
    fn renewal(&self, context: &Context<Client>, answers: &[&Value]) -> Option<SystemTime> {
        let name = self.model.expires.as_ref()?;
        let stated = answers.iter().find_map(|answer| text(answer.get(name)))?;
        let now = context.client().ok()?.connection().ok()?.now();
        let life = time::expiry(&stated, now)?.duration_since(now).ok()?;
        let margin = (life / 3).min(MARGIN);
        Some(now + (life - margin).max(Duration::from_millis(500)))
    }

    /// Makes a call about the opened value. Returns that value, and what the answer says of it.
    async fn follow_up(
        &self,
        context: &Context<Client>,
        call: &model::Call,
        private: &[u8],
        may_be_gone: bool,
    ) -> Result<(Value, Value)> {
        let opened =
            Value::from_state_json(&serde_json::from_slice(private)?, &self.schema().ty())?;
        let (session, opened) = stateless::begin(context, &self.root, &opened)?;
        let call = &Call::new(call);
        let exchange = async {
            let request = session.request(call, &opened, Vec::new())?;
            let response = session.call(call, request).await?;
            if !(response.is_success() || (may_be_gone && response.is_gone(&call.model.gone))) {
                return Err(session.refusal(&response));
            }
            Ok(response.json)
        };
        let body = exchange.await.map_err(|it| session.diagnose(it))?;
        let answer = stateless::result(&self.root, call, &Value::Null, &body);
        Ok((opened, answer))
    }
}

#[async_trait]
impl EphemeralResource<Client> for RestEphemeralResource {
    fn schema(&self) -> Schema {
        schema::of_ephemeral_resource(&self.root, &self.model)
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &self.root, config);
        Ok(())
    }

    async fn open(&self, context: &Context<Client>, config: Value) -> Result<Opened> {
        let (session, config) = stateless::begin(context, &self.root, &config)?;
        let outcome = self.issue(&session, &config).await;
        let opened = outcome.map_err(|failure| session.diagnose(failure))?;
        let lease = self.lease(&opened, self.renewal(context, &[&opened]));
        Ok(Opened::new(opened).with_lease(lease))
    }

    async fn renew(&self, context: &Context<Client>, private: Vec<u8>) -> Result<Lease> {
        let Some(call) = &self.model.renew else {
            return Ok(Lease::new(private));
        };
        let may_be_gone = false;
        let (opened, answer) = self.follow_up(context, call, &private, may_be_gone).await?;
        Ok(self.lease(&opened, self.renewal(context, &[&answer, &opened])))
    }

    async fn close(&self, context: &Context<Client>, private: Vec<u8>) -> Result<()> {
        let Some(call) = &self.model.close else {
            return Ok(());
        };
        let may_be_gone = true;
        self.follow_up(context, call, &private, may_be_gone).await?;
        Ok(())
    }
}
