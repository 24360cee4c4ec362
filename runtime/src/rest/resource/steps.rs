//! Hands each of the framework's requests to its step, with stored state read and written.

use std::sync::{Arc, OnceLock};
use std::time::Duration;

use async_trait::async_trait;
use serde_json::Value as Json;

use super::files::{Files, IfMissing};
use super::identity::Identity;
use super::known::Known;
use super::remote::Remote;
use super::{create, delete, foreign, import, plan, refresh, retired, update, warnings};
use crate::rest::codec::Purpose;
use crate::rest::deferred::Deferred;
use crate::rest::reconcile::{Change, Private, Stored, request};
use crate::rest::resolved::{Resource, TIMEOUTS};
use crate::rest::session::{DEFAULT_TIMEOUT, Session};
use crate::rest::{Client, Hooks, made, schema, time, upgrade, validate};
use crate::{
    ApplyError, AttributePath, Context, CreateRequest, Diagnostic, IdentitySchema, ImportRequest,
    Instance, MoveRequest, Moved, Plan, PlanRequest, Result, Schema, UpdateRequest, Value,
};

pub(crate) struct RestResource {
    pub resource: Deferred<Resource>,
    pub hooks: Option<Arc<dyn Hooks>>,
    /// It talks to tfgen's mock.
    pub on_mock: bool,
    pub is_retired: bool,
    /// Made together with the schema, so that the resource is resolved once for both.
    identity: OnceLock<IdentitySchema>,
}

impl RestResource {
    pub fn new(resolve: impl Fn() -> Resource + Send + Sync + 'static) -> Self {
        Self {
            resource: Deferred::new(resolve),
            hooks: None,
            on_mock: false,
            is_retired: false,
            identity: OnceLock::new(),
        }
    }

    /// The API for one step, under the timeout that the first of `values` gives that step.
    pub(super) fn remote<'a>(
        &'a self,
        context: &'a Context<Client>,
        step: &str,
        values: &[&Value],
    ) -> Result<Remote<'a>> {
        self.require_current()?;
        let resource = &*self.resource;
        let stated = values.first().and_then(|value| timeout(value, step));
        let mut session = Session::new(context, &resource.root, stated.unwrap_or(DEFAULT_TIMEOUT))?;
        session.interceptor = self.hooks.as_ref().map(|hooks| hooks as _);
        for value in values {
            session.hide_secrets(&resource.root, value);
        }
        Ok(Remote { session, resource })
    }

    /// What the user set, with the provider's defaults, as far as it was `planned`. `held` is null
    /// for a new object.
    fn configured(
        &self,
        context: &Context<Client>,
        config: &Value,
        planned: &Value,
        held: &Value,
    ) -> Result<Value> {
        let root = &self.resource.root;
        let change = Change {
            configured: &context.client()?.with_defaults(root, config, held)?,
            planned,
            ..Change::default()
        };
        Ok(request::configured(root.shape(), change))
    }

    fn require_current(&self) -> Result<()> {
        match self.is_retired {
            true => Err(retired::refusal(&self.resource.name)),
            false => Ok(()),
        }
    }

    fn files(&self) -> Files<'_> {
        Files(&self.resource.root)
    }

    pub(super) fn load(&self, instance: &Instance) -> Result<Stored> {
        let Resource { root, model, .. } = &*self.resource;
        let mut private = Private::load(root, &model.upgrades, &instance.private)?;
        private.is_taken_over |= private.is_foreign && model.takeover.is_some();
        let (summary, detail) = match (private.mock, self.on_mock) {
            (true, false) => (
                "This object was made on the mock",
                "On the real API its id would name another object. Remove it with \
                 `terraform state rm`, or delete the state file.",
            ),
            (false, true) => (
                "This object was not made on the mock",
                "The mock does not hold it, so going on would drop it from state. Use `--mock` \
                 in a folder or workspace of its own.",
            ),
            _ => {
                let state = instance.state.clone();
                return Ok(Stored { state, private });
            }
        };
        Err(Diagnostic::error(summary).detail(detail))
    }

    fn save(&self, mut stored: Stored) -> Instance {
        stored.keep_exact_address(&self.resource.root);
        let Stored {
            mut state,
            mut private,
        } = stored;
        made::fill(&self.resource.root, &mut state);
        private.mock = self.on_mock;
        Instance::new(state)
            .with_private(private.save(&self.resource.model.upgrades))
            .with_identity(Identity(&self.resource).fixed())
    }
}

fn timeout(values: &Value, step: &str) -> Option<Duration> {
    let limit = |step| values.get(TIMEOUTS).get(step).as_str();
    time::duration(limit(step).or_else(|| limit("default"))?)
}

#[async_trait]
impl crate::Resource<Client> for RestResource {
    fn schema(&self) -> Schema {
        let resource = self.resource.passing();
        self.identity.get_or_init(|| schema::of_identity(&resource));
        let schema = schema::of_resource(&resource);
        match self.is_retired {
            true => schema
                .description(retired::ADVICE)
                .deprecated("It has been removed."),
            false => schema,
        }
    }

    fn identity(&self) -> Option<IdentitySchema> {
        let identity = || schema::of_identity(&self.resource);
        Some(self.identity.get_or_init(identity).clone())
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        self.require_current()?;
        validate::report(context, &self.resource.root, config);
        self.files().validate(context, config);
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
        let files = self.files();
        foreign::require_here(context.client()?, &self.resource, &request.config)?;
        if request.prior.state.is_null() {
            let config = files.load(&request.config, IfMissing::Wait)?.config;
            // The private data stays: the delete half of a replacement gets it from this plan.
            let planned = plan::create(context, &self.resource.root, &config)?;
            plan.state = files.outward(planned, &[&request.config]);
            return Ok(());
        }
        let config = files.load(&request.config, IfMissing::Fail)?.config;
        let (root, mut prior) = (&self.resource.root, self.load(&request.prior)?);
        for node in prior.private.unsent.iter().filter_map(|it| root.child(it)) {
            context.report(warnings::unsent(node));
        }
        prior.show_unsent(root);
        prior.state = files.inward(&prior.state);
        let remote = |planned: &Value| self.remote(context, "update", &[planned]);
        let (mut planned, replace) =
            plan::update(context, &self.resource, &config, &prior, remote).await?;
        made::plan(root, &prior.state, &mut planned);
        plan.state = files.outward(planned, &[&request.config]);
        plan.replace = replace.into_iter().map(|it| files.changed_at(it)).collect();
        Ok(())
    }

    async fn plan_destroy(&self, context: &Context<Client>, prior: &Instance) -> Result<()> {
        self.require_current()?;
        let prior = self.load(prior)?;
        warnings::if_left_in_force(context, &self.resource, &prior.state);
        Ok(())
    }

    async fn create(
        &self,
        context: &Context<Client>,
        request: CreateRequest,
    ) -> Result<Instance, ApplyError> {
        let (files, as_planned) = (self.files(), &request.planned.state);
        let mut remote = self.remote(context, "create", &[as_planned, &request.config])?;
        let config = files.open(&mut remote.session, &request.config, as_planned)?;
        let planned = &files.settled(as_planned, &config)?;
        let change = Change {
            configured: &self.configured(context, &config, planned, &Value::Null)?,
            planned,
            ..Change::default()
        };
        let save = |mut stored: Stored| {
            stored.state = files.outward(stored.state, &[as_planned]);
            self.save(stored)
        };
        create::create(&remote, change, save).await
    }

    async fn read(&self, context: &Context<Client>, current: Instance) -> Result<Option<Instance>> {
        if self.is_retired {
            return Ok(Some(current));
        }
        if !context.client()?.is_ready() {
            context.report(Diagnostic::warning("State was not refreshed").detail(
                "The provider's configuration is not known yet, so the plan relies on stored \
                 state.",
            ));
            return Ok(Some(current));
        }
        let mut remote = self.remote(context, "read", &[&current.state])?;
        remote.session.purpose = Some(Purpose::Refresh(&self.resource));
        remote.session.may_share_pages = true.into();
        let stored = foreign::locate(&remote, self.load(&current)?).await?;
        let refreshed = refresh::refresh(&remote, stored).await?;
        Ok(refreshed.map(|stored| self.save(stored)))
    }

    async fn update(
        &self,
        context: &Context<Client>,
        request: UpdateRequest,
    ) -> Result<Instance, ApplyError> {
        let (files, as_planned, was) = (self.files(), &request.planned.state, &request.prior.state);
        let mut remote = self.remote(context, "update", &[as_planned, was, &request.config])?;
        let config = files.open(&mut remote.session, &request.config, as_planned)?;
        let stored = Stored {
            state: was.clone(),
            ..self.load(&request.planned)?
        };
        let mut stored = foreign::locate(&remote, stored).await?;
        stored.show_unsent(&self.resource.root);
        let was = &stored.state;
        let (planned, prior) = (&files.settled(as_planned, &config)?, &files.inward(was));
        let change = Change {
            configured: &self.configured(context, &config, planned, prior)?,
            planned,
            prior,
        };
        let stored = Stored {
            state: prior.clone(),
            private: stored.private,
        };
        let save = |mut stored: Stored| {
            stored.state = files.outward(stored.state, &[as_planned, was]);
            made::forget_outdated(&self.resource.root, as_planned, &mut stored.state);
            self.save(stored)
        };
        update::update(&remote, change, stored, save).await
    }

    async fn delete(&self, context: &Context<Client>, prior: Instance) -> Result<(), ApplyError> {
        let remote = self.remote(context, "delete", &[&prior.state])?;
        let diagnose = |failure| remote.session.diagnose(failure);
        let is_tainted = prior.private.is_empty();
        let stored = match is_tainted {
            true => Stored {
                state: prior.state.clone(),
                private: Private::foreign(),
            },
            false => self.load(&prior)?,
        };
        foreign::require_unprotected(&self.resource, &stored.state)?;
        let stored = foreign::locate(&remote, stored).await?;
        foreign::require_found(&remote, &stored).await?;
        let known = Known::of(&self.resource, &stored);
        delete::delete(&remote, &known, is_tainted)
            .await
            .map_err(diagnose)?;
        // A hook may be undoing the create that it wraps, or deleting some other object.
        let id = |it: &Instance| remote.identity().import_id(&it.state);
        context.set_created(context.take_created().filter(|it| id(it) != id(&prior)));
        Ok(())
    }

    async fn import(&self, context: &Context<Client>, request: ImportRequest) -> Result<Instance> {
        let stored = import::import(context.client()?, &self.resource, &request)?;
        Ok(self.save(stored))
    }

    fn upgrade_state(&self, _: &Context<Client>, version: u32, state: Json) -> Result<Json> {
        let hook = |version, state: &mut Json| {
            (self.hooks.as_ref()).map_or(Ok(()), |hooks| hooks.upgrade(version, state))
        };
        upgrade::state(&self.resource.model, hook, version, state)
    }

    fn fit_state(&self, state: Json) -> Json {
        upgrade::foreign::fit(&self.resource, state)
    }

    fn upgrade_identity(&self, _: &Context<Client>, version: u32, identity: Json) -> Result<Json> {
        Ok(upgrade::identity(&self.resource.model, version, identity))
    }

    fn move_state(&self, context: &Context<Client>, request: MoveRequest) -> Result<Option<Moved>> {
        let Resource { name, model, .. } = &*self.resource;
        let [(prefix, own), (source, noun)] =
            [name, &request.type_name].map(|it| it.split_once('_').unwrap_or_default());
        let mut former = model.former_names.iter().chain(&model.aliases);
        let is_former = former.any(|it| it == noun);
        if is_former && source == prefix {
            let state = self.upgrade_state(context, request.version, request.state)?;
            return Ok(Some(Moved {
                private: request.private,
                ..Moved::new(state)
            }));
        }
        let is_stated = (model.takeover.iter()).any(|it| it.types.contains(&request.type_name));
        if !(is_stated || is_former || noun == own) {
            return Ok(None);
        }
        let private = Private {
            is_taken_over: true,
            ..Private::foreign()
        };
        let state = upgrade::foreign::with_present_names(&model.upgrades, request.state);
        Ok(Some(Moved {
            private: private.save(&model.upgrades),
            ..Moved::new(state)
        }))
    }
}
