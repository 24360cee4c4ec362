//! What the description does not say about books.

use tfgen_runtime::rest::model::{Call, Method, json};
use tfgen_runtime::rest::{Client, Generated, Hooks, Request, Response};
use tfgen_runtime::{
    ApplyError, Context, Diagnostic, Instance, Plan, PlanRequest, Result, Value, async_trait,
};

pub struct Book;

#[async_trait]
impl Hooks for Book {
    /// The shop refuses a new book that has no currency.
    fn before_request(&self, request: &mut Request) -> Result<()> {
        if request.method() == Method::Post {
            request.body_mut()["currency"] = json!("EUR");
        }
        Ok(())
    }

    /// The shop appends the printing to a title, which is no change to the book.
    fn after_response(&self, _: &Request, response: &mut Response) -> Result<()> {
        let title = response.body()["title"].as_str().unwrap_or_default();
        if let Some((bare, _)) = title
            .strip_suffix(" printing)")
            .and_then(|it| it.rsplit_once(" ("))
        {
            response.body_mut()["title"] = json!(bare);
        }
        Ok(())
    }

    fn validate(&self, _: &Context<Client>, config: &Value) -> Result<()> {
        match config.get("title").as_str().map(str::trim) {
            Some("") => Err(Diagnostic::error("A book needs a title").at("title")),
            _ => Ok(()),
        }
    }

    async fn plan(
        &self,
        context: &Context<Client>,
        request: &PlanRequest,
        plan: &mut Plan,
    ) -> Result<()> {
        let price = |state: &Value| state.get("price_cents").as_i64();
        if let (Some(old), Some(new)) = (price(&request.prior.state), price(&plan.state))
            && new < old / 2
        {
            context.report(Diagnostic::warning("The price falls by more than half"));
        }
        Ok(())
    }

    /// A book cannot be withdrawn while it is in stock.
    async fn delete(
        &self,
        generated: Generated<'_>,
        context: &Context<Client>,
        prior: Instance,
    ) -> Result<(), ApplyError> {
        let call = Call::patch("/shelves/{shelf_id}/books/{id}");
        let mut request = context.client()?.request(&call, &prior.state)?;
        *request.body_mut() = json!({"stock": 0});
        request.send(context).await?.unless_gone()?;
        generated.delete(context, prior).await
    }
}
