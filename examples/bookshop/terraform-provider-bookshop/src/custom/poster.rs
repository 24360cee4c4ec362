//! A resource written by hand, for an endpoint that the description leaves out.

use tfgen_runtime::rest::Client;
use tfgen_runtime::rest::model::{Call, Json, json};
use tfgen_runtime::{
    ApplyError, Attribute, Context, CreateRequest, Instance, Resource, Result, Schema, Type, Value,
    async_trait,
};

pub struct Poster;

#[async_trait]
impl Resource<Client> for Poster {
    fn schema(&self) -> Schema {
        Schema::new([
            Attribute::new("id", Type::Number).computed().stable(),
            Attribute::new("text", Type::String)
                .required()
                .requires_replace(),
        ])
        .description("A poster in the shop's window.")
    }

    async fn create(
        &self,
        context: &Context<Client>,
        create: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        let mut request = context
            .client()?
            .request(&Call::post("/posters"), &create.config)?;
        *request.body_mut() = json!({"text": create.config.get("text").to_json()});
        Ok(instance(&request.send(context).await?.success()?)?)
    }

    async fn read(&self, context: &Context<Client>, current: Instance) -> Result<Option<Instance>> {
        let request = context
            .client()?
            .request(&Call::get("/posters/{id}"), &current.state)?;
        let poster = request.send(context).await?.unless_gone()?;
        poster.as_ref().map(instance).transpose()
    }

    async fn delete(&self, context: &Context<Client>, prior: Instance) -> Result<(), ApplyError> {
        let request = context
            .client()?
            .request(&Call::delete("/posters/{id}"), &prior.state)?;
        request.send(context).await?.unless_gone()?;
        Ok(())
    }
}

fn instance(poster: &Json) -> Result<Instance> {
    Ok(Instance::new(Value::from_state_json(
        poster,
        &Poster.schema().ty(),
    )?))
}
