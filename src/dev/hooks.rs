//! What a provider that tfgen serves does around its resources' steps, under `--mock` and in a test.

use tfgen_runtime::rest::{Client, Generated, Hooks};
use tfgen_runtime::{
    ApplyError, Context, CreateRequest, Diagnostic, ImportRequest, Instance, Plan, PlanRequest,
    Result, UpdateRequest, async_trait,
};

/// The key that marks an object's private state as the mock's.
const MARK: &str = "mock";
/// Stands between an error and the name of the resource that it is from.
pub const SIGNATURE: &str = "\n\nFrom the resource: ";

/// Keeps the mock away from the state of real objects. It holds none of them, so a refresh would
/// drop them all, and their ids would be lost.
pub(super) struct OnlyMocked;

fn marked(mut instance: Instance) -> Instance {
    let stored = serde_json::from_slice(&instance.private);
    let mut private: serde_json::Map<_, _> = stored.unwrap_or_default();
    private.insert(MARK.to_owned(), true.into());
    instance.private = serde_json::Value::from(private).to_string().into_bytes();
    instance
}

fn require_mark(private: &[u8]) -> Result<()> {
    let private: serde_json::Value = serde_json::from_slice(private).unwrap_or_default();
    if private[MARK] == true {
        return Ok(());
    }
    Err(
        Diagnostic::error("This object was not made on the mock").detail(
            "The mock does not hold it, so going on would drop it from state. Use `--mock` in a \
         folder or workspace of its own.",
        ),
    )
}

fn mark_any(outcome: Result<Instance, ApplyError>) -> Result<Instance, ApplyError> {
    outcome.map(marked).map_err(|mut error| {
        error.partial = error.partial.map(|it| marked(*it).into());
        error
    })
}

#[async_trait]
impl Hooks for OnlyMocked {
    async fn plan(&self, _: &Context<Client>, request: &PlanRequest, _: &mut Plan) -> Result<()> {
        match request.prior.state.is_null() {
            true => Ok(()),
            false => require_mark(&request.prior.private),
        }
    }

    async fn create(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        mark_any(generated.create(context, request).await)
    }

    async fn read(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        require_mark(&current.private)?;
        Ok(generated.read(context, current).await?.map(marked))
    }

    async fn update(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        mark_any(generated.update(context, request).await)
    }

    async fn import(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: ImportRequest,
    ) -> Result<Instance> {
        generated.import(context, request).await.map(marked)
    }
}

/// Names the resource in the errors for which a client gives no address.
pub(super) struct Signing(pub String);

impl Signing {
    fn sign(&self, mut error: Diagnostic) -> Diagnostic {
        error.detail += &format!("{SIGNATURE}{}", self.0);
        error
    }
}

#[async_trait]
impl Hooks for Signing {
    async fn read(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        generated
            .read(context, current)
            .await
            .map_err(|it| self.sign(it))
    }

    async fn delete(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        prior: Instance,
    ) -> Result<(), ApplyError> {
        generated.delete(context, prior).await.map_err(|mut error| {
            error.diagnostic = self.sign(error.diagnostic);
            error
        })
    }

    async fn import(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: ImportRequest,
    ) -> Result<Instance> {
        generated
            .import(context, request)
            .await
            .map_err(|it| self.sign(it))
    }
}
