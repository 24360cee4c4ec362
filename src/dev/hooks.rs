//! What the provider does around its resources' steps during `tfgen test`.

use tfgen_runtime::rest::{Client, Generated, Hooks};
use tfgen_runtime::{
    ApplyError, Context, CreateRequest, Diagnostic, ImportRequest, Instance, Result, async_trait,
};

/// Stands between an error and its label.
const SEPARATOR: &str = "\n\nFrom the resource: ";

/// What a client does not pass on about an error, and so travels at the end of its detail.
#[derive(Clone, Copy)]
pub struct ErrorLabel<'a> {
    /// The name of the resource that it is from. A client gives some errors no address.
    pub resource: &'a str,
    /// The engine's code for it, or nothing.
    pub code: &'a str,
}

impl<'a> ErrorLabel<'a> {
    /// An error's own detail, and its label.
    pub fn split(detail: &'a str) -> (&'a str, Option<Self>) {
        let Some((detail, label)) = detail.rsplit_once(SEPARATOR) else {
            return (detail, None);
        };
        let (resource, code) = label.split_once('/').unwrap_or((label, ""));
        (detail, Some(Self { resource, code }))
    }
}

/// Gives an [`ErrorLabel`] to the errors of the resource of this name.
pub(super) struct Labelling(pub String);

impl Labelling {
    fn label(&self, mut error: Diagnostic) -> Diagnostic {
        error.detail += &format!("{SEPARATOR}{}/{}", self.0, error.code.unwrap_or_default());
        error
    }

    fn label_apply(&self, mut error: ApplyError) -> ApplyError {
        error.diagnostic = self.label(error.diagnostic);
        error
    }
}

#[async_trait]
impl Hooks for Labelling {
    async fn create(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        let created = generated.create(context, request).await;
        created.map_err(|it| self.label_apply(it))
    }

    async fn read(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        let read = generated.read(context, current).await;
        read.map_err(|it| self.label(it))
    }

    async fn delete(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        prior: Instance,
    ) -> Result<(), ApplyError> {
        let deleted = generated.delete(context, prior).await;
        deleted.map_err(|it| self.label_apply(it))
    }

    async fn import(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: ImportRequest,
    ) -> Result<Instance> {
        let imported = generated.import(context, request).await;
        imported.map_err(|it| self.label(it))
    }
}
