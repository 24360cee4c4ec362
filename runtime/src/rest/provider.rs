//! Joins a model's types into one provider.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::sync::Arc;

use async_trait::async_trait;

use super::action::RestAction;
use super::data_source::RestDataSource;
use super::ephemeral::RestEphemeralResource;
use super::http::{Connection, Network};
use super::model::{self, Declaration, Model};
use super::redirect::{OwnCode, Redirect};
use super::resolved::Resource;
use super::resource::{Hooked, RestListResource, RestResource};
use super::settings::{self, Settings};
use super::{Client, Hooks, Signer, schema, validate};
use crate::framework::TypeAlias;
use crate::{
    Context, DeferReason, Diagnostic, Provider, Registry, Result, Schema, SchemaKind, Value,
};

type Registration = Box<dyn Fn(&mut Registry<Client>) + Send + Sync>;

#[derive(Clone)]
struct Declared {
    declare: Declaration<model::Resource>,
    hooks: Option<Arc<dyn Hooks>>,
    is_retired: bool,
}

/// A provider whose types the engine runs. Each is declared only when a process first needs it.
///
/// Names are given without the provider's prefix.
pub struct RestProvider {
    /// Boxed, since generated code passes the provider by value once for each type.
    model: Box<model::Provider>,
    version: String,
    /// Kept apart from the other types, so that hooks can be added later.
    resources: BTreeMap<String, Declared>,
    registrations: Vec<Registration>,
    aliases: Vec<TypeAlias>,
    signer: Option<Arc<dyn Signer>>,
    redirect: Redirect,
}

impl RestProvider {
    /// A provider with no types yet. `version` goes into its `User-Agent`.
    pub fn new(model: model::Provider, version: &str) -> Self {
        Self {
            model: model.into(),
            version: version.to_owned(),
            resources: BTreeMap::new(),
            registrations: Vec::new(),
            aliases: Vec::new(),
            signer: None,
            redirect: Redirect::default(),
        }
    }

    /// A provider with all of a model's types.
    pub fn from_model(model: Model, version: &str) -> Self {
        fn stored<T: Clone + Send + Sync + 'static>(declared: T) -> Declaration<T> {
            Arc::new(move || declared.clone())
        }
        let mut provider = Self::new(model.provider, version);
        for (name, resource) in model.retired {
            provider = provider.add_resource(&name, stored(resource), true);
        }
        for (name, resource) in model.resources {
            provider.add_aliases(SchemaKind::Resource, &name, &resource.aliases);
            let is_listed = resource.list.is_some();
            let declare = stored(resource);
            if is_listed {
                provider = provider.add_list_resource(&name, declare.clone());
            }
            provider = provider.add_resource(&name, declare, false);
        }
        for (name, source) in model.data_sources {
            provider.add_aliases(SchemaKind::DataSource, &name, &source.aliases);
            provider = provider.add_data_source(&name, stored(source));
        }
        for (name, resource) in model.ephemeral_resources {
            provider.add_aliases(SchemaKind::EphemeralResource, &name, &resource.aliases);
            provider = provider.add_ephemeral_resource(&name, stored(resource));
        }
        for (name, action) in model.actions {
            provider.add_aliases(SchemaKind::Action, &name, &action.aliases);
            provider = provider.add_action(&name, stored(action));
        }
        provider
    }

    /// Adds a managed resource.
    #[must_use]
    pub fn resource(self, name: &str, declare: fn() -> model::Resource) -> Self {
        self.add_resource(name, Arc::new(declare), false)
    }

    /// Keeps the schema of a managed resource that was removed, so that users can have its objects
    /// forgotten. It makes no calls.
    #[must_use]
    pub fn retired_resource(self, name: &str, declare: fn() -> model::Resource) -> Self {
        self.add_resource(name, Arc::new(declare), true)
    }

    /// Serves a type under an earlier name too, with a warning.
    #[must_use]
    pub fn alias(mut self, kind: SchemaKind, alias: &str, name: &str) -> Self {
        self.add_aliases(kind, name, &[alias.to_owned()]);
        self
    }

    /// Lets `terraform query` list a managed resource that has a `list` call.
    #[must_use]
    pub fn list_resource(self, name: &str, declare: fn() -> model::Resource) -> Self {
        self.add_list_resource(name, Arc::new(declare))
    }

    /// Adds a data source.
    #[must_use]
    pub fn data_source(self, name: &str, declare: fn() -> model::DataSource) -> Self {
        self.add_data_source(name, Arc::new(declare))
    }

    /// Adds an ephemeral resource.
    #[must_use]
    pub fn ephemeral_resource(self, name: &str, declare: fn() -> model::EphemeralResource) -> Self {
        self.add_ephemeral_resource(name, Arc::new(declare))
    }

    /// Adds an action.
    #[must_use]
    pub fn action(self, name: &str, declare: fn() -> model::Action) -> Self {
        self.add_action(name, Arc::new(declare))
    }

    /// Attaches hooks to a managed resource.
    ///
    /// # Panics
    ///
    /// If the provider has no such resource, or it has hooks already.
    #[must_use]
    pub fn hooks(mut self, name: &str, hooks: impl Hooks) -> Self {
        match self.resources.get_mut(name) {
            Some(it) if it.hooks.is_none() && !it.is_retired => it.hooks = Some(Arc::new(hooks)),
            _ => panic!("there is no resource `{name}` without hooks"),
        }
        self
    }

    /// Has every request signed, in place of any signer that it had.
    #[must_use]
    pub fn signer(mut self, signer: impl Signer) -> Self {
        self.signer = Some(Arc::new(signer));
        self
    }

    /// Adds hand-written types and functions, by their full names. Each replaces any type of its
    /// kind and name that was added before.
    #[must_use]
    pub fn custom(
        mut self,
        register: impl Fn(&mut Registry<Client>) + Send + Sync + 'static,
    ) -> Self {
        self.registrations.push(Box::new(register));
        self
    }

    /// Serves the provider until the client ends it. `source` is its address, for `--debug`.
    pub fn serve(self, source: &str) -> ExitCode {
        match Redirect::of_this_process(|| self.own_code()) {
            Some(redirect) => crate::serve(source, self.redirected(redirect)),
            None => crate::serve(source, self),
        }
    }

    /// For `tfgen dev` and `tfgen test`.
    #[doc(hidden)]
    #[must_use]
    pub fn redirected(mut self, redirect: Redirect) -> Self {
        self.model.login.take_if(|_| redirect.skips_login);
        Self { redirect, ..self }
    }

    fn own_code(&self) -> OwnCode {
        let mut registry = Registry::new();
        self.registrations.iter().for_each(|it| it(&mut registry));
        let hooked = self.resources.iter().filter(|it| it.1.hooks.is_some());
        OwnCode {
            hooked: hooked.map(|it| it.0.clone()).collect(),
            hand_written: registry.resources.into_keys().collect(),
            has_signer: self.signer.is_some(),
        }
    }

    /// Every reason for which a client would refuse one of its schemas.
    pub fn check(self) -> Vec<Diagnostic> {
        crate::check(self)
    }

    fn add_resource(
        mut self,
        name: &str,
        declare: Declaration<model::Resource>,
        is_retired: bool,
    ) -> Self {
        let declared = Declared {
            declare,
            hooks: None,
            is_retired,
        };
        self.resources.insert(name.to_owned(), declared);
        self
    }

    fn add_aliases(&mut self, kind: SchemaKind, name: &str, aliases: &[String]) {
        for alias in aliases {
            let [alias, name] = [alias, name].map(|it| format!("{}_{it}", self.model.name));
            self.aliases.push(TypeAlias { kind, alias, name });
        }
    }

    fn add_list_resource(self, name: &str, declare: Declaration<model::Resource>) -> Self {
        self.add(name, declare, |registry, name, declare| {
            registry.list_resource(name.clone(), move || {
                RestListResource::new(name.clone(), declare.clone())
            });
        })
    }

    fn add_data_source(self, name: &str, declare: Declaration<model::DataSource>) -> Self {
        self.add(name, declare, |registry, name, declare| {
            registry.data_source(name, move || RestDataSource::new(declare.clone()));
        })
    }

    fn add_ephemeral_resource(
        self,
        name: &str,
        declare: Declaration<model::EphemeralResource>,
    ) -> Self {
        self.add(name, declare, |registry, name, declare| {
            registry.ephemeral_resource(name, move || RestEphemeralResource::new(declare()));
        })
    }

    fn add_action(self, name: &str, declare: Declaration<model::Action>) -> Self {
        self.add(name, declare, |registry, name, declare| {
            registry.action(name, move || RestAction::new(declare()));
        })
    }

    fn add<T: 'static>(
        mut self,
        name: &str,
        declare: Declaration<T>,
        register: fn(&mut Registry<Client>, String, Declaration<T>),
    ) -> Self {
        let name = format!("{}_{name}", self.model.name);
        self.registrations.push(Box::new(move |registry| {
            register(registry, name.clone(), declare.clone())
        }));
        self
    }
}

#[async_trait]
impl Provider for RestProvider {
    type Client = Client;

    fn schema(&self) -> Schema {
        schema::provider(&self.model)
    }

    fn register(&self, registry: &mut Registry<Client>) {
        for (name, declared) in &self.resources {
            let label = self.redirect.labels_errors.then(|| name.clone());
            let name = format!("{}_{name}", self.model.name);
            let Declared {
                declare,
                hooks,
                is_retired,
            } = declared.clone();
            let (full_name, on_mock) = (name.clone(), self.redirect.refuses_real_objects);
            let generated = move || {
                let (name, declare) = (full_name.clone(), declare.clone());
                let mut it = RestResource::new(move || Resource::new(&name, declare()));
                (it.on_mock, it.is_retired) = (on_mock, is_retired);
                it
            };
            if hooks.is_none() && label.is_none() {
                registry.resource(name, generated);
            } else {
                let hooked = move || Hooked::new(generated(), hooks.clone(), label.clone());
                registry.resource(name, hooked);
            }
        }
        for register in &self.registrations {
            register(registry);
        }
        registry.aliases.clone_from(&self.aliases);
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &settings::root(&self.model), config);
        Ok(())
    }

    async fn configure(&self, context: &Context<Client>, mut config: Value) -> Result<Client> {
        self.redirect.apply(&mut config);
        if !config.is_known() && context.capabilities().deferral {
            context.defer(DeferReason::ProviderConfigUnknown);
        }
        let settings = Settings::read(&self.model, &config);
        let connection = config.is_known().then(|| {
            let network = Network::new(&self.model, &self.version, &settings)?;
            Connection::new(&self.model, &settings, Box::new(network))
        });
        let mut client = Client::new(settings, connection.transpose()?);
        client.signer.clone_from(&self.signer);
        Ok(client)
    }
}
