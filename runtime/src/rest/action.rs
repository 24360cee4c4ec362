//! An action, run from its model.

use async_trait::async_trait;

use super::http::Failure;
use super::model::{self, Method};
use super::resolved::{Call, Node};
use super::session::{Operation, Session};
use super::{Client, schema, stateless, validate};
use crate::{Action, Context, Progress, Result, Schema, SchemaKind, Value};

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

    async fn perform(
        &self,
        session: &Session<'_>,
        config: &Value,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let call = &self.invoke;
        let mut request = stateless::request(session, call, config)?;
        // Restarting or rotating twice is not the same as once.
        request.repeatable =
            call.model.method == Method::Get || call.model.idempotency_header.is_some();
        progress.send(format!("Sending {call}"));
        let response = session.expect(request.clone()).await?;
        let operation = Operation::started(session, call, config, &request, &response, |_| false)?;
        if let Some(operation) = operation {
            let report = |_: &_, status: Option<&str>| {
                let status = status.unwrap_or("under way");
                progress.send(format!("The operation is {status}"));
            };
            operation.finish(session, report).await?;
        }
        Ok(())
    }
}

#[async_trait]
impl Action<Client> for RestAction {
    fn schema(&self) -> Schema {
        schema::of(
            &self.root,
            SchemaKind::Action,
            &self.model.description,
            self.model.deprecated,
        )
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
        let (session, config) = stateless::begin(context, &self.root, &config)?;
        self.perform(&session, &config, progress)
            .await
            .map_err(|failure| session.diagnose(failure))
    }
}
