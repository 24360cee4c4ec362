//! The provider itself, and the register of its types.

use std::collections::BTreeMap;
use std::sync::Arc;

use async_trait::async_trait;

use super::{
    Action, Context, DataSource, EphemeralResource, Function, ListResource, Resource, Result,
};
use crate::schema::{Schema, SchemaKind};
use crate::value::Value;

/// A provider: its settings, the client that it makes from them, and its types.
///
/// The [crate's front page](crate) has an example.
#[async_trait]
pub trait Provider: Send + Sync + 'static {
    /// What handlers reach through [`Context::client`]. Each alias of the provider has its own.
    type Client: Send + Sync + 'static;

    /// The schema of the provider block.
    fn schema(&self) -> Schema {
        Schema::default()
    }

    /// Names the provider's types and functions.
    fn register(&self, registry: &mut Registry<Self::Client>);

    /// Checks what the schema cannot. Any value may be unknown.
    fn validate(&self, _context: &Context<Self::Client>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Makes the client. During a plan, values in `config` may be unknown.
    ///
    /// Calling [`Context::defer`] here defers every later read, plan, import and open that allows
    /// it.
    async fn configure(
        &self,
        context: &Context<Self::Client>,
        config: Value,
    ) -> Result<Self::Client>;
}

pub(crate) type Factory<T> = Arc<dyn Fn() -> Box<T> + Send + Sync>;

/// A provider's types by their full names, such as `acme_widget`.
///
/// A factory runs when its type is first used, so a process pays only for the types that it needs.
/// Registering a name again replaces the earlier entry.
pub struct Registry<C> {
    pub(crate) resources: BTreeMap<String, Factory<dyn Resource<C>>>,
    pub(crate) data_sources: BTreeMap<String, Factory<dyn DataSource<C>>>,
    pub(crate) ephemeral_resources: BTreeMap<String, Factory<dyn EphemeralResource<C>>>,
    pub(crate) list_resources: BTreeMap<String, Factory<dyn ListResource<C>>>,
    pub(crate) actions: BTreeMap<String, Factory<dyn Action<C>>>,
    pub(crate) functions: BTreeMap<String, Factory<dyn Function>>,
    pub(crate) aliases: Vec<TypeAlias>,
}

/// A deprecated second name for a type.
#[derive(Clone)]
pub(crate) struct TypeAlias {
    pub kind: SchemaKind,
    pub alias: String,
    pub name: String,
}

macro_rules! registration {
    ($(#[$doc:meta])* $method:ident, $field:ident, $handler:path) => {
        $(#[$doc])*
        pub fn $method<T: $handler>(
            &mut self,
            name: impl Into<String>,
            factory: impl Fn() -> T + Send + Sync + 'static,
        ) -> &mut Self {
            self.$field.insert(name.into(), Arc::new(move || Box::new(factory())));
            self
        }
    };
}

impl<C: Send + Sync + 'static> Registry<C> {
    pub(crate) fn new() -> Self {
        Self {
            resources: BTreeMap::new(),
            data_sources: BTreeMap::new(),
            ephemeral_resources: BTreeMap::new(),
            list_resources: BTreeMap::new(),
            actions: BTreeMap::new(),
            functions: BTreeMap::new(),
            aliases: Vec::new(),
        }
    }

    registration! {
        /// Adds a managed resource.
        resource, resources, Resource<C>
    }
    registration! {
        /// Adds a data source.
        data_source, data_sources, DataSource<C>
    }
    registration! {
        /// Adds an ephemeral resource.
        ephemeral_resource, ephemeral_resources, EphemeralResource<C>
    }
    registration! {
        /// Adds a list resource, under the name of a managed resource that has an identity.
        list_resource, list_resources, ListResource<C>
    }
    registration! {
        /// Adds an action.
        action, actions, Action<C>
    }
    registration! {
        /// Adds a function. Its name has no provider prefix.
        function, functions, Function
    }
}
