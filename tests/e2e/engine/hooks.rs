//! Hand-written hooks that go wrong once the server has made the object.

use tfgen_runtime::rest::model::{self, Call, Method};
use tfgen_runtime::rest::{self, Generated, Hooks, RestProvider};
use tfgen_runtime::{
    ApplyError, Context, CreateRequest, Diagnostic, Instance, Result, Server, async_trait,
};
use tokio::runtime::Runtime;

use super::*;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Fault {
    PanicOnTheAnswer,
    PanicBeforeTheRead,
    PanicAfterTheStep,
    ErrorAfterTheStep,
    ErrorAfterUndoingTheStep,
    ErrorAfterDeletingAnother,
}

#[async_trait]
impl Hooks for Fault {
    fn before_request(&self, request: &mut rest::Request) -> Result<()> {
        if *self == Self::PanicBeforeTheRead && request.method() == Method::Get {
            panic!("the hook broke");
        }
        Ok(())
    }

    fn after_response(&self, request: &rest::Request, response: &mut rest::Response) -> Result<()> {
        if *self == Self::PanicOnTheAnswer && request.method() == Method::Post {
            response.body_mut().take();
            panic!("the hook broke");
        }
        Ok(())
    }

    async fn create(
        &self,
        generated: Generated<'_>,
        context: &Context<rest::Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        let created = generated.create(context, request).await?;
        match self {
            Self::PanicOnTheAnswer | Self::PanicBeforeTheRead => return Ok(created),
            Self::PanicAfterTheStep => panic!("the hook broke"),
            Self::ErrorAfterTheStep => {}
            Self::ErrorAfterUndoingTheStep => generated.delete(context, created).await?,
            Self::ErrorAfterDeletingAnother => {
                let mut another = created;
                another.state.set("id", "older");
                generated.delete(context, another).await?;
            }
        }
        Err(Diagnostic::error("the hook broke").into())
    }
}

fn declare_widget() -> model::Resource {
    model::Resource::new(Call::get("/widgets/{id}"))
        .create(Call::post("/widgets"))
        .delete(Call::delete("/widgets/{id}"))
        .identity(&["id"])
        .attributes(|a| {
            a.string("id").computed();
            a.string("name");
        })
}

/// Fails to create a widget, with a provider that runs in this process and has `fault` as hooks.
fn after_failed_create(fault: Fault, check: impl FnOnce(&Setup)) {
    setup(widget(""), crud, |t| {
        let provider = RestProvider::new(model::Provider::new("t").endpoint(&t.api.url), "0")
            .resource("widget", declare_widget)
            .hooks("widget", fault);
        let runtime = Runtime::new().unwrap();
        let server = runtime.block_on(Server::start(provider)).unwrap();
        let reattach = server.reattach_json("terraform.local/local/t");
        t.workspace.env("TF_REATTACH_PROVIDERS", reattach);
        t.widget(r#"name = "a""#).apply_fails("the hook broke");
        check(t);
    });
}

#[test]
fn the_id_reaches_state_tainted_whatever_a_hook_does_after_the_create() {
    for fault in [
        Fault::PanicOnTheAnswer,
        Fault::PanicBeforeTheRead,
        Fault::PanicAfterTheStep,
        Fault::ErrorAfterTheStep,
        Fault::ErrorAfterDeletingAnother,
    ] {
        after_failed_create(fault, |t| {
            assert_eq!(t.instance(W)["status"], "tainted", "{fault:?}");
            assert_eq!(t.attributes(W)["id"], t.held()["id"], "{fault:?}");
        });
    }
}

#[test]
fn an_object_that_a_hook_deletes_again_stays_out_of_state() {
    after_failed_create(Fault::ErrorAfterUndoingTheStep, |t| {
        assert!(t.api.store().objects.is_empty());
        assert_eq!(t.instance(W), Json::Null);
    });
}
