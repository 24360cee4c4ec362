//! An action, run from its model.

use async_trait::async_trait;

use super::model;
use super::resolved::{Call, Node};
use super::session::Operation;
use super::{Client, schema, stateless, validate};
use crate::{Action, Context, Progress, Result, Schema, Value};

pub(super) struct RestAction {
    model: model::Action,
    invoke: Call,
    root: Node,
}

impl RestAction {
    pub fn new(mut model: model::Action) -> Self {
        let invoke = Call::new(&model.invoke);
        Self {
            root: Node::of_call(std::mem::take(&mut model.attributes), &invoke),
            invoke,
            model,
        }
    }
}

#[async_trait]
impl Action<Client> for RestAction {
    fn schema(&self) -> Schema {
        schema::of_action(&self.root, &self.model)
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &self.root, config);
        Ok(())
    }

    async fn invoke(
        &self,
        context: &Context<Client>,
        config: Value,
        progress: &Progress,
    ) -> Result<()> {
        let (session, config) = &stateless::begin(context, &self.root, &config)?;
        let call = &self.invoke;
        let invoking = async {
            let mut request = stateless::request(session, call, config)?;
            // Restarting or rotating twice is not the same as once.
            request.repeatable = call.model.idempotency_header.is_some();
            progress.send(format!("Sending {call}"));
            let response = session.expect(call, request.clone()).await?;
            let report = |_: &_, status: Option<&str>| {
                let status = status.unwrap_or("under way");
                progress.send(format!("The operation is {status}"));
            };
            match Operation::started(session, call, config, &request, &response, |_| false)? {
                Some(operation) => operation.finish(session, report).await,
                None => Ok(()),
            }
        };
        invoking.await.map_err(|failure| session.diagnose(failure))
    }
}
