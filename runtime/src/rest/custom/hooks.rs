//! The hooks on a generated resource.

use std::sync::Arc;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::{Request, Response};
use crate::framework::catch_panic;
use crate::rest::Client;
use crate::rest::http::{self, Failure};
use crate::rest::session::{Interceptor, Session};
use crate::{
    ApplyError, Context, CreateRequest, ImportRequest, Instance, Plan, PlanRequest, Resource,
    Result, UpdateRequest, Value,
};

/// A resource as it is without the hook that is running.
pub type Generated<'a> = &'a dyn Resource<Client>;

/// Changes what a generated resource does. Attach it with
/// [`RestProvider::hooks`](crate::rest::RestProvider::hooks), and implement only what you need.
///
/// ```
/// use tfgen_runtime::Result;
/// use tfgen_runtime::rest::{Hooks, Request};
///
/// struct Preview;
///
/// impl Hooks for Preview {
///     fn before_request(&self, request: &mut Request) -> Result<()> {
///         request.set_header("X-Preview", "widgets")
///     }
/// }
/// ```
#[async_trait]
pub trait Hooks: Send + Sync + 'static {
    /// Sees each request of the generated steps once, before credentials and retries.
    fn before_request(&self, _request: &mut Request) -> Result<()> {
        Ok(())
    }

    /// Sees each final answer, of any status, before the engine reads it.
    ///
    /// An error here does not undo the request, so after a create prefer mending the answer.
    fn after_response(&self, _request: &Request, _response: &mut Response) -> Result<()> {
        Ok(())
    }

    /// Checks a configuration after the generated checks. Any value may be unknown.
    fn validate(&self, _context: &Context<Client>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Amends the generated plan.
    async fn plan(
        &self,
        _context: &Context<Client>,
        _request: &PlanRequest,
        _plan: &mut Plan,
    ) -> Result<()> {
        Ok(())
    }

    /// Rewrites stored state on its way from `version` to the next, before the derived steps run.
    /// Its attributes still have the names that they had in `version`.
    fn upgrade(&self, _version: u32, _state: &mut Json) -> Result<()> {
        Ok(())
    }

    /// Replaces or wraps the creation of an object.
    async fn create(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        generated.create(context, request).await
    }

    /// Replaces or wraps a refresh. Keep [`Instance::private`], which the other steps rely on.
    async fn read(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        current: Instance,
    ) -> Result<Option<Instance>> {
        generated.read(context, current).await
    }

    /// Replaces or wraps an update.
    async fn update(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        generated.update(context, request).await
    }

    /// Replaces or wraps the deletion of an object.
    async fn delete(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        prior: Instance,
    ) -> Result<(), ApplyError> {
        generated.delete(context, prior).await
    }

    /// Replaces or wraps the reading of an import's id.
    async fn import(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        request: ImportRequest,
    ) -> Result<Instance> {
        generated.import(context, request).await
    }
}

#[async_trait]
impl Interceptor for Arc<dyn Hooks> {
    async fn send(
        &self,
        session: &Session<'_>,
        request: http::Request,
    ) -> Result<http::Response, Failure> {
        let mut request = Request(request);
        self.before_request(&mut request)?;
        let answer = session.send_directly(request.finished()).await?;
        let confirmation = (request.0.creates && answer.is_success()).then(|| answer.clone());
        let mut response = Response::new(session, answer);
        let outcome = catch_panic(|| self.after_response(&request, &mut response));
        match (outcome, confirmation) {
            (Ok(Ok(())), _) => Ok(response.inner),
            // The call fails, but goes on with the answer as it came, for the id in it.
            (Err(panic), Some(confirmation)) => {
                session.context.report(session.diagnose(panic.into()));
                Ok(confirmation)
            }
            (Ok(Err(error)) | Err(error), _) => Err(Failure::from(error).in_doubt(true)),
        }
    }
}
