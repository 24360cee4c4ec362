//! What the provider does around its resources' steps during `tfgen test`.

use tfgen_runtime::rest::{Client, Generated, Hooks};
use tfgen_runtime::{
    ApplyError, Context, Diagnostic, ImportRequest, Instance, Result, async_trait,
};

/// Stands between an error and the name of the resource that it is from.
pub const RESOURCE_LABEL: &str = "\n\nFrom the resource: ";

/// Names the resource in the errors for which a client gives no address.
pub(super) struct Labelling(pub String);

impl Labelling {
    fn label(&self, mut error: Diagnostic) -> Diagnostic {
        error.detail += &format!("{RESOURCE_LABEL}{}", self.0);
        error
    }
}

#[async_trait]
impl Hooks for Labelling {
    async fn read(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        generated
            .read(context, current)
            .await
            .map_err(|it| self.label(it))
    }

    async fn delete(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        prior: Instance,
    ) -> Result<(), ApplyError> {
        generated.delete(context, prior).await.map_err(|mut error| {
            error.diagnostic = self.label(error.diagnostic);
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
            .map_err(|it| self.label(it))
    }
}
