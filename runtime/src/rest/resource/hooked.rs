//! A generated resource with hooks around its steps.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::RestResource;
use crate::rest::redirect::ErrorLabel;
use crate::rest::{Client, Hooks};
use crate::{
    ApplyError, Context, CreateRequest, Diagnostic, IdentitySchema, ImportRequest, Instance,
    MoveRequest, Moved, Plan, PlanRequest, Resource, Result, Schema, UpdateRequest, Value,
};

pub(crate) struct Hooked {
    generated: RestResource,
    hooks: Arc<dyn Hooks>,
    /// The name by which a test knows its errors.
    label: Option<String>,
}

struct Unchanged;

impl Hooks for Unchanged {}

impl Hooked {
    pub fn new(
        mut generated: RestResource,
        hooks: Option<Arc<dyn Hooks>>,
        label: Option<String>,
    ) -> Self {
        // The hooks for requests, answers and upgrades run inside its own steps.
        generated.hooks.clone_from(&hooks);
        let hooks = hooks.unwrap_or_else(|| Arc::new(Unchanged));
        Self {
            generated,
            hooks,
            label,
        }
    }

    fn labelled(&self, mut error: Diagnostic) -> Diagnostic {
        self.label
            .iter()
            .for_each(|it| ErrorLabel::attach(it, &mut error));
        error
    }

    fn labelled_apply(&self, mut error: ApplyError) -> ApplyError {
        error.diagnostic = self.labelled(error.diagnostic);
        error
    }
}

#[async_trait]
impl Resource<Client> for Hooked {
    fn schema(&self) -> Schema {
        self.generated.schema()
    }

    fn identity(&self) -> Option<IdentitySchema> {
        self.generated.identity()
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        self.generated.validate(context, config)?;
        self.hooks.validate(context, config)
    }

    async fn plan(
        &self,
        context: &Context<Client>,
        request: &PlanRequest,
        plan: &mut Plan,
    ) -> Result<()> {
        self.generated.plan(context, request, plan).await?;
        self.hooks.plan(context, request, plan).await
    }

    async fn plan_destroy(&self, context: &Context<Client>, prior: &Instance) -> Result<()> {
        self.generated.plan_destroy(context, prior).await
    }

    async fn create(
        &self,
        context: &Context<Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        let outcome = self.hooks.create(&self.generated, context, request).await;
        outcome.map_err(|it| self.labelled_apply(it))
    }

    async fn read(&self, context: &Context<Client>, current: Instance) -> Result<Option<Instance>> {
        let outcome = self.hooks.read(&self.generated, context, current).await;
        outcome.map_err(|it| self.labelled(it))
    }

    async fn update(
        &self,
        context: &Context<Client>,
        request: UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        self.hooks.update(&self.generated, context, request).await
    }

    async fn delete(&self, context: &Context<Client>, prior: Instance) -> Result<(), ApplyError> {
        let outcome = self.hooks.delete(&self.generated, context, prior).await;
        outcome.map_err(|it| self.labelled_apply(it))
    }

    async fn import(&self, context: &Context<Client>, request: ImportRequest) -> Result<Instance> {
        let outcome = self.hooks.import(&self.generated, context, request).await;
        outcome.map_err(|it| self.labelled(it))
    }

    fn upgrade_state(&self, context: &Context<Client>, version: u32, state: Json) -> Result<Json> {
        self.generated.upgrade_state(context, version, state)
    }

    fn fit_state(&self, state: Json) -> Json {
        self.generated.fit_state(state)
    }

    fn upgrade_identity(
        &self,
        context: &Context<Client>,
        version: u32,
        identity: Json,
    ) -> Result<Json> {
        self.generated.upgrade_identity(context, version, identity)
    }

    fn move_state(&self, context: &Context<Client>, request: MoveRequest) -> Result<Option<Moved>> {
        self.generated.move_state(context, request)
    }
}
