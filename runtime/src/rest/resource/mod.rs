//! A managed resource, run from its model.

mod confirm;
mod create;
mod delete;
mod existing;
mod import;
mod list;
mod locate;
mod plan;
mod read;
mod renames;
mod tactics;
mod update;
mod wait;
mod write;

use std::sync::Arc;
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value as Json;

pub(crate) use existing::Known;
pub(crate) use list::{Listed, list_arguments};
pub(crate) use renames::Renames;

use super::http::{DEFAULT_TIMEOUT, Failure, Session};
use super::model::{self};
use super::resolved::{Form, Node, TIMEOUTS};
use super::settle::Memory;
use super::{Client, Hooks, schema, time, upgrade, validate};
use crate::{
    ApplyError, AttributePath, Context, CreateRequest, Diagnostic, IdentityAttribute,
    IdentitySchema, ImportRequest, Instance, MoveRequest, Moved, Plan, PlanRequest, Resource,
    Result, Schema, SchemaKind, Type, UpdateRequest, Value,
};

/// The identity of an object that needs no values to address it.
const SINGLETON: (&str, &str) = ("id", "singleton");

pub(crate) struct Managed {
    /// The type's full name.
    name: String,
    /// The calls. The attributes have moved to `root`.
    model: model::Resource,
    root: Node,
    pub hooks: Option<Arc<dyn Hooks>>,
    /// It talks to tfgen's mock.
    pub on_mock: bool,
}

impl Managed {
    pub fn new(name: &str, mut model: model::Resource) -> Self {
        let root = super::resolved::Resource::new(name, model.clone()).root;
        model.attributes.clear();
        Self {
            name: name.to_owned(),
            model,
            root,
            hooks: None,
            on_mock: false,
        }
    }

    pub fn resource_schema(&self) -> Schema {
        schema::of(
            &self.root,
            SchemaKind::Resource,
            &self.model.description,
            self.model.deprecated,
        )
        .version(self.version())
    }

    /// The version of its schema, of its identity, and of the shape of its private state.
    fn version(&self) -> u32 {
        self.model.upgrades.len() as u32
    }

    /// The top-level arguments whose change replaces the object.
    pub fn replacing(&self) -> Vec<String> {
        let replacing = self
            .root
            .children
            .iter()
            .filter(|node| node.form == Form::Plain && node.model.replace);
        replacing.map(|node| node.name().to_owned()).collect()
    }

    pub fn identity_schema(&self) -> IdentitySchema {
        IdentitySchema {
            version: self.version(),
            ..self.unversioned_identity()
        }
    }

    fn unversioned_identity(&self) -> IdentitySchema {
        if self.model.identity.is_empty() {
            let (name, value) = SINGLETON;
            let description = format!("Always `{value}`: there is one such object.");
            return IdentitySchema::new([IdentityAttribute::new(name, Type::String)
                .optional()
                .description(description)]);
        }
        let attributes = self.identity_nodes().map(|node| {
            let attribute =
                IdentityAttribute::new(node.name(), schema::type_of(node, &node.model.kind));
            let attribute = attribute.description(&node.model.description);
            if self.is_optional_in_identity(node) {
                attribute.optional()
            } else {
                attribute
            }
        });
        let identity = IdentitySchema::derived(attributes);
        // A rename of the object or of a parent changes it. The engine keeps it from anything else.
        let can_be_renamed =
            self.model.update.is_some() || self.identity_nodes().any(|node| !node.is_output());
        if can_be_renamed {
            identity.mutable()
        } else {
            identity
        }
    }

    fn is_optional_in_identity(&self, node: &Node) -> bool {
        let is_optional_parameter =
            node.model.parameter && node.model.presence == model::Presence::Optional;
        node.model.setting.is_some() || is_optional_parameter
    }

    /// The identity's attributes, in path order.
    fn identity_nodes(&self) -> impl Iterator<Item = &Node> {
        self.model
            .identity
            .iter()
            .filter_map(|name| self.root.child(name))
    }

    fn instance(&self, state: Value, memory: &Memory) -> Instance {
        let memory = Memory {
            mock: self.on_mock,
            ..memory.clone()
        };
        let instance = Instance::new(state).with_private(memory.save(self.version()));
        if self.model.identity.is_empty() {
            instance.with_identity(Value::object([SINGLETON]))
        } else {
            instance
        }
    }

    fn memory(&self, private: &[u8]) -> Result<Memory> {
        let memory = Memory::load(&self.root, &self.model.upgrades, private)
            .map_err(|why| Diagnostic::error("The stored state is too new").detail(why))?;
        if memory.mock && !self.on_mock {
            return Err(
                Diagnostic::error("This object was made on the mock").detail(
                    "On the real API its id would name another object. Remove it with \
                 `terraform state rm`, or delete the state file.",
                ),
            );
        }
        if self.on_mock && !memory.mock {
            return Err(
                Diagnostic::error("This object was not made on the mock").detail(
                    "The mock does not hold it, so going on would drop it from state. Use `--mock` \
                 in a folder or workspace of its own.",
                ),
            );
        }
        Ok(memory)
    }

    /// A session for one step of the resource's life, under that step's timeout.
    fn session<'a>(
        &'a self,
        context: &'a Context<Client>,
        step: &str,
        values: &[&Value],
    ) -> Result<Session<'a>> {
        let stated = values.first().and_then(|value| timeout(value, step));
        let mut session = Session::new(context, &self.root, stated.unwrap_or(DEFAULT_TIMEOUT))?;
        session.hooks = self.hooks.as_deref();
        for value in values {
            session.guard(value);
        }
        Ok(session)
    }

    /// Waits for this object's turn among those that cannot change at once.
    async fn take_turn(
        &self,
        session: &Session<'_>,
        values: &Value,
    ) -> Result<Option<impl Sized + use<>>, Failure> {
        let Some(template) = &self.model.lock else {
            return Ok(None);
        };
        let key = session
            .fill(template, values)
            .unwrap_or_else(|| template.clone());
        let turn = session.client.locks.lock(&key);
        Ok(Some(session.context.unless_cancelled(turn).await?))
    }
}

fn timeout(values: &Value, step: &str) -> Option<Duration> {
    time::duration(values.get(TIMEOUTS).get(step).as_str()?)
}

#[async_trait]
impl Resource<Client> for Managed {
    fn schema(&self) -> Schema {
        self.resource_schema()
    }

    fn identity(&self) -> Option<IdentitySchema> {
        Some(self.identity_schema())
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &self.root, config);
        for (step, limit) in config.get(TIMEOUTS).as_map().into_iter().flatten() {
            if limit.as_str().is_some() && timeout(config, step).is_none() {
                let error = Diagnostic::error("Invalid timeout")
                    .detail("Write a duration such as `30s`, `10m` or `1h30m`.");
                context.report(error.at(AttributePath::from(TIMEOUTS).attribute(step)));
            }
        }
        Ok(())
    }

    async fn plan(
        &self,
        context: &Context<Client>,
        request: &PlanRequest,
        plan: &mut Plan,
    ) -> Result<()> {
        self.plan_change(context, request, plan).await
    }

    async fn plan_destroy(&self, context: &Context<Client>, prior: &Instance) -> Result<()> {
        self.memory(&prior.private)?;
        self.warn_if_left_in_force(context, &prior.state);
        Ok(())
    }

    async fn create(
        &self,
        context: &Context<Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        self.create_object(context, &request.config, &request.planned.state)
            .await
    }

    async fn read(&self, context: &Context<Client>, current: Instance) -> Result<Option<Instance>> {
        self.refresh(context, current).await
    }

    async fn update(
        &self,
        context: &Context<Client>,
        request: UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        self.update_object(context, &request).await
    }

    async fn delete(&self, context: &Context<Client>, prior: Instance) -> Result<(), ApplyError> {
        let session = self.session(context, "delete", &[&prior.state])?;
        let diagnose = |failure| session.diagnose(failure);
        let memory = if prior.private.is_empty() {
            self.require_at_own_name(&session, &prior.state)
                .await
                .map_err(diagnose)?;
            Memory::default()
        } else {
            self.memory(&prior.private)?
        };
        let values = locate::address(&prior.state, &memory);
        self.delete_object(&session, &values)
            .await
            .map_err(diagnose)?;
        // A hook may be undoing the create that it wraps, or deleting some other object.
        let is_another = |it: &Instance| self.import_id(&it.state) != self.import_id(&prior.state);
        context.set_created(context.take_created().filter(is_another));
        Ok(())
    }

    async fn import(&self, context: &Context<Client>, request: ImportRequest) -> Result<Instance> {
        self.import_object(context, request)
    }

    fn upgrade_state(&self, _: &Context<Client>, version: u32, state: Json) -> Result<Json> {
        upgrade::state(&self.model.upgrades, self.hooks.as_deref(), version, state)
    }

    fn upgrade_identity(&self, _: &Context<Client>, version: u32, identity: Json) -> Result<Json> {
        Ok(upgrade::identity(
            &self.model.upgrades,
            &self.model.identity,
            version,
            identity,
        ))
    }

    fn move_state(&self, context: &Context<Client>, request: MoveRequest) -> Result<Option<Moved>> {
        let prefix = self.name.split_inclusive('_').next().unwrap_or_default();
        let former = request.type_name.strip_prefix(prefix);
        if !self
            .model
            .former_names
            .iter()
            .any(|name| Some(name.as_str()) == former)
        {
            return Ok(None);
        }
        let state = self.upgrade_state(context, request.version, request.state)?;
        Ok(Some(Moved {
            private: request.private,
            ..Moved::new(state)
        }))
    }
}
