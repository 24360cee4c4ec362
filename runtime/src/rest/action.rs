//! An action, run from its model.

use async_trait::async_trait;

use super::http::{Failure, Session};
use super::model::{self, Method};
use super::operation::Operation;
use super::resolved::Node;
use super::{Client, schema, stateless, validate};
use crate::{Action, Context, Progress, Result, Schema, SchemaKind, Value};

pub(super) struct Verb {
    model: model::Action,
    root: Node,
}

impl Verb {
    pub fn new(mut model: model::Action) -> Self {
        Self {
            root: stateless::root(std::mem::take(&mut model.attributes), &model.invoke),
            model,
        }
    }

    async fn perform(
        &self,
        session: &Session<'_>,
        config: &Value,
        progress: &Progress,
    ) -> Result<(), Failure> {
        let call = &self.model.invoke;
        let mut request = stateless::request(session, call, config)?;
        // Restarting or rotating twice is not the same as once.
        request.repeatable = call.method == Method::Get || call.idempotency_header.is_some();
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
impl Action<Client> for Verb {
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
