//! The life of a managed resource: each step calls its handler and enforces the client's rules.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::Described;
use super::objects::blank;
use super::plan::default_plan;
use crate::framework::{
    ApplyError, Context, CreateRequest, Diagnostic, ImportRequest, Instance, ListItem, MoveRequest,
    Plan, PlanRequest, Resource, Result, Severity, UpdateRequest, catch_panic_in,
};
use crate::value::{Type, Value};

/// Starts the private data between an import and its read, which alone may correct an identity.
const JUST_IMPORTED: &[u8] = b"\0tfgen:imported\0";

/// What the client asks an apply to do.
pub(crate) struct Change {
    pub config: Value,
    pub prior: Value,
    pub planned: Instance,
}

impl<C: Send + Sync + 'static> Described<dyn Resource<C>> {
    pub async fn plan(&self, context: &Context<C>, mut request: PlanRequest) -> Result<Plan> {
        take_import_mark(&mut request.prior);
        let call_handler = context.deferred().is_none();
        if request.proposed.is_null() {
            if call_handler {
                self.handler.plan_destroy(context, &request.prior).await?;
            }
            return Ok(Plan {
                private: request.prior.private,
                identity: request.prior.identity,
                ..Plan::default()
            });
        }
        if !context.capabilities().write_only {
            self.refuse_write_only(context, &request.config);
        }

        blank(&self.schema.attributes, &mut request.proposed);
        let mut plan = default_plan(&self.schema.attributes, self.ty(), &request);
        if call_handler && !context.has_errors() {
            self.handler.plan(context, &request, &mut plan).await?;
        }
        plan.state = self.tidy(context, plan.state);

        let prior = Some(&request.prior).filter(|it| !it.state.is_null());
        let before = prior.map_or(&Value::Null, |it| &it.identity);
        plan.identity = self.identity_or(context, plan.identity, before);
        if plan.replace.is_empty() {
            self.check_identity_kept(context, before, &plan.identity);
        }
        Ok(plan)
    }

    /// Returns what the client should store. With an error, a null state means "as it was".
    pub async fn apply(&self, context: &Context<C>, change: Change) -> Instance {
        let (config, planned) = (change.config, change.planned);
        let mut before = planned.identity.clone();
        let prior = Instance::new(change.prior)
            .with_private(planned.private.clone())
            .with_identity(before.clone());
        let outcome = if planned.state.is_null() {
            self.handler.delete(context, prior).await.map(|()| None)
        } else if prior.state.is_null() {
            before.null_unknowns();
            let request = CreateRequest { config, planned };
            self.create(context, request).await.map(Some)
        } else {
            let request = UpdateRequest {
                config,
                prior,
                planned,
            };
            self.handler.update(context, request).await.map(Some)
        };
        let instance = outcome.unwrap_or_else(|error| {
            context.report(Diagnostic {
                severity: Severity::Error,
                ..error.diagnostic
            });
            error.partial.map(|instance| *instance)
        });
        instance.map_or_else(Instance::default, |instance| {
            self.stored_as_same(context, instance, &before)
        })
    }

    /// An object that is known to have been made outlives any panic or error after that.
    async fn create(
        &self,
        context: &Context<C>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        let outcome = catch_panic_in(async { self.handler.create(context, request).await }).await;
        let created = || context.take_created().map(Box::new);
        outcome.map_err(|error| ApplyError {
            partial: error.partial.or_else(created),
            ..error
        })
    }

    /// Returns an instance with a null state if the object is gone.
    pub async fn read(&self, context: &Context<C>, mut current: Instance) -> Result<Instance> {
        let imported = take_import_mark(&mut current);
        if context.deferred().is_some() {
            return Ok(current);
        }
        let before = current.identity.clone();
        let Some(mut found) = self.handler.read(context, current).await? else {
            return Ok(Instance::default());
        };
        if !imported {
            return Ok(self.stored_as_same(context, found, &before));
        }
        found.identity = self.identity_or(context, found.identity, &before);
        Ok(self.stored_as_same(context, found, &Value::Null))
    }

    pub async fn import(&self, context: &Context<C>, request: ImportRequest) -> Result<Instance> {
        let asked = match &request {
            ImportRequest::Identity(identity) => identity.clone(),
            ImportRequest::Id(_) => Value::Null,
        };
        if context.deferred().is_some() {
            return Ok(Instance::new(Value::Unknown).with_identity(asked));
        }
        let found = self.handler.import(context, request).await?;
        let mut found = self.stored(context, found, &asked);
        if self.identity.is_some() {
            found.private.splice(..0, JUST_IMPORTED.iter().copied());
        }
        Ok(found)
    }

    pub fn upgrade_state(
        &self,
        context: &Context<C>,
        version: u32,
        mut json: Json,
    ) -> Result<Value> {
        if is_older(version, self.schema.version)? {
            json = self.handler.upgrade_state(context, version, json)?;
        }
        let json = self.handler.fit_state(json);
        Ok(self.finish(context, from_stored(&json, self.ty())?))
    }

    pub fn upgrade_identity(
        &self,
        context: &Context<C>,
        version: u32,
        mut json: Json,
    ) -> Result<Value> {
        let schema = match &self.identity {
            Some(schema) if !json.is_null() => schema,
            _ => return Ok(Value::Null),
        };
        if is_older(version, schema.version)? {
            json = self.handler.upgrade_identity(context, version, json)?;
        }
        from_stored(&json, &schema.ty())
    }

    pub fn move_state(&self, context: &Context<C>, request: MoveRequest) -> Result<Instance> {
        let refusal = Diagnostic::error("This move is not supported").detail(format!(
            "`{}` cannot take over an object of type `{}`. \
             Remove it from state and import it instead.",
            self.name, request.type_name
        ));
        let moved = self.handler.move_state(context, request)?.ok_or(refusal)?;
        let state = from_stored(&self.handler.fit_state(moved.state), self.ty())?;
        let mut instance = Instance::new(state).with_private(moved.private);
        if let Some(schema) = &self.identity {
            instance.identity = from_stored(&moved.identity, &schema.ty())?;
        }
        Ok(self.stored(context, instance, &Value::Null))
    }

    /// Holds an object that a list resource found to the rules of this resource.
    pub fn listed(&self, context: &Context<C>, item: ListItem) -> Result<Instance> {
        let state = if item.state.is_null() {
            Value::Map([].into())
        } else {
            item.state
        };
        let found = Instance::new(state).with_identity(item.identity);
        let found = self.stored(context, found, &Value::Null);
        if found.identity.is_null() {
            return Err(self.invalid_result("a listed object has no identity"));
        }
        Ok(found)
    }

    /// As [`Self::stored`], for the result of a read or an apply, which must keep its identity.
    fn stored_as_same(&self, context: &Context<C>, instance: Instance, before: &Value) -> Instance {
        let instance = self.stored(context, instance, before);
        self.check_identity_kept(context, before, &instance.identity);
        if self.identity.as_ref().is_some_and(|schema| !schema.derived)
            && instance.identity.is_null()
            && context.deferred().is_none()
            && !context.has_errors()
        {
            context.report(self.invalid_result("the identity is missing"));
        }
        instance
    }

    /// Makes an instance fit for the state file.
    fn stored(&self, context: &Context<C>, mut instance: Instance, before: &Value) -> Instance {
        instance.state = self.finish(context, instance.state);
        if let Some(schema) = self.identity.as_ref().filter(|schema| schema.derived) {
            let names = schema.attributes.iter().map(|attribute| &attribute.name);
            instance.identity = Value::object(names.map(|name| (name, instance.state.get(name))));
        }
        instance.identity.null_unknowns();
        instance.identity = self.identity_or(context, instance.identity, before);
        instance
    }

    /// `identity`, or `fallback` if it is blank: answering with none would erase the stored one.
    fn identity_or(&self, context: &Context<C>, mut identity: Value, fallback: &Value) -> Value {
        let Some(schema) = &self.identity else {
            return Value::Null;
        };
        self.conform(context, &mut identity, &schema.ty());
        let is_set = |map: &BTreeMap<_, _>| !map.values().all(Value::is_null);
        let mut candidates = [&identity, fallback].into_iter();
        let found = candidates.find(|it| it.as_map().is_some_and(is_set));
        found.cloned().unwrap_or_default()
    }

    fn check_identity_kept(&self, context: &Context<C>, before: &Value, after: &Value) {
        let fixed = self.identity.iter().filter(|schema| !schema.mutable);
        for attribute in fixed.flat_map(|schema| &schema.attributes) {
            let (before, after) = (before.get(&attribute.name), after.get(&attribute.name));
            if !before.is_null() && before.is_known() && !before.same_as(after, &attribute.ty) {
                context.report(Diagnostic::error("Unexpected identity change").detail(format!(
                    "The identity's `{}` was {} and is now {}, so this may be a different `{}`. \
                     If it is the same one, remove it from state and import it again.",
                    attribute.name,
                    before.to_json(),
                    after.to_json(),
                    self.name
                )));
            }
        }
    }
}

fn take_import_mark(instance: &mut Instance) -> bool {
    let marked = instance.private.starts_with(JUST_IMPORTED);
    if marked {
        instance.private.drain(..JUST_IMPORTED.len());
    }
    marked
}

fn is_older(stored: u32, current: u32) -> Result<bool> {
    if stored > current {
        return Err(
            Diagnostic::error("The state was written by a newer provider").detail(format!(
                "It has version {stored}, and this provider knows versions up to {current}."
            )),
        );
    }
    Ok(stored < current)
}

fn from_stored(json: &Json, ty: &Type) -> Result<Value> {
    Value::from_state_json(json, ty).map_err(|error| {
        Diagnostic::error("The stored state does not fit the schema").detail(error.to_string())
    })
}
