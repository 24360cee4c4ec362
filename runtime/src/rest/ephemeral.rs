//! An ephemeral resource, run from its model.

use std::slice;
use std::time::{Duration, SystemTime};

use async_trait::async_trait;
use serde_json::Value as Json;

use super::codec::text;
use super::http::{Failure, Response};
use super::model::{self, Encoding};
use super::reconcile::{is_blank, object};
use super::resolved::{Call, Node};
use super::session::{Session, no_result, outcome};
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
        let has_secrets = self
            .root
            .declared()
            .any(|it| it.is_output() && holds_secret(it));
        let counts = |it: &Node| !has_secrets || holds_secret(it);
        let has_result = |it: &Response| stateless::shows(&self.root, call, it, counts);
        let mut response = outcome(session, call, config, request.clone(), has_result).await?;
        // Many token endpoints declare OAuth2's form, and take only JSON.
        if call.model.encoding == Encoding::Form && matches!(response.status, 415 | 422) {
            request.format = Encoding::Json.into();
            response = outcome(session, call, config, request, has_result).await?;
        }
        if !response.is_success() {
            return Err(session.refusal(&response));
        }
        if response.status == 202 && has_secrets && !has_result(&response) {
            return Err(no_result(&response));
        }
        if call.model.encoding == Encoding::Form {
            response.read_as_form();
        }
        let body = session.body(call, response)?;
        Ok(stateless::result(&self.root, call, config, &body))
    }

    /// The framework keeps a lease's bytes within the process, so they may hold secrets: the opened
    /// value, and after it any that a renewal has issued.
    fn lease(&self, issued: &[Value], renew_at: Option<SystemTime>) -> Lease {
        let ty = self.schema().ty();
        let issued = Json::from_iter(issued.iter().map(|it| it.to_state_json(&ty)));
        let mut lease = Lease::new(issued.to_string());
        lease.renew_at = renew_at.filter(|_| self.model.renew.is_some());
        lease
    }

    fn issued(&self, lease: &[u8]) -> Result<Vec<Value>> {
        let (issued, ty): (Vec<Json>, _) = (serde_json::from_slice(lease)?, self.schema().ty());
        issued
            .iter()
            .map(|it| Ok(Value::from_state_json(it, &ty)?))
            .collect()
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

    /// Makes a call about a value that was issued. Returns what the answer says of it.
    async fn follow_up(
        &self,
        context: &Context<Client>,
        call: &model::Call,
        issued: &Value,
        may_be_gone: bool,
    ) -> Result<Value> {
        let (session, opened) = stateless::begin(context, &self.root, issued)?;
        let call = &Call::new(call);
        let exchange = async {
            let request = session.request(call, &opened, Vec::new())?;
            let response = outcome(&session, call, &opened, request, |it| it.status != 202).await?;
            if !(response.is_success() || (may_be_gone && response.is_gone(&call.model.gone))) {
                return Err(session.refusal(&response));
            }
            Ok(response.json)
        };
        let body = exchange.await.map_err(|it| session.diagnose(it))?;
        Ok(stateless::result(&self.root, call, &Value::Null, &body))
    }
}

fn holds_secret(node: &Node) -> bool {
    node.is_secret() || node.descendants().into_iter().any(Node::is_secret)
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
        let lease = self.lease(slice::from_ref(&opened), self.renewal(context, &[&opened]));
        Ok(Opened::new(opened).with_lease(lease))
    }

    async fn renew(&self, context: &Context<Client>, private: Vec<u8>) -> Result<Lease> {
        let mut issued = self.issued(&private)?;
        let (Some(call), Some(latest)) = (&self.model.renew, issued.last()) else {
            return Ok(Lease::new(private));
        };
        let may_be_gone = false;
        let answer = self.follow_up(context, call, latest, may_be_gone).await?;
        let mut renew_at = self.renewal(context, &[&answer, latest]);
        let renewed = object(self.root.shape(), |node| match answer.get(node.name()) {
            new if node.is_output() && !is_blank(new) => new.clone(),
            _ => latest.get(node.name()).clone(),
        });
        let is_rotated =
            |it: &Node| it.is_secret() && renewed.get(it.name()) != latest.get(it.name());
        let rotated = Vec::from_iter(self.root.children_where(is_rotated));
        // The client goes on using the token that it was given, which a new one does not prolong.
        if rotated.iter().any(|it| !Call::new(call).sends(it.name())) {
            renew_at = None;
        }
        issued.extend((!rotated.is_empty()).then(|| renewed.clone()));
        Ok(self.lease(&issued, renew_at))
    }

    async fn close(&self, context: &Context<Client>, private: Vec<u8>) -> Result<()> {
        let Some(call) = &self.model.close else {
            return Ok(());
        };
        let may_be_gone = true;
        let mut outcomes = Vec::new();
        for issued in self.issued(&private)?.iter().rev() {
            outcomes.push(self.follow_up(context, call, issued, may_be_gone).await);
        }
        // A renewal may have voided the earlier ones, and the server may then refuse to revoke them.
        outcomes.into_iter().next().transpose().map(drop)
    }
}
