//! A provider's types, each built and checked when it is first used.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::described::{Described, Schemas, fault};
use crate::framework::{
    Action, DataSource, Diagnostic, EphemeralResource, Factory, Function, ListResource, Provider,
    Registry, Resource, Result,
};
use crate::schema::{SchemaKind, Signature};

/// Builds every schema of a provider, and returns what a client would reject or crash on.
///
/// The server does the same when the client asks for the schemas. Call this from a test.
pub fn check(provider: impl Provider) -> Vec<Diagnostic> {
    Catalog::new(provider).check()
}

pub(crate) struct Catalog<C> {
    provider: Described<dyn Provider<Client = C>>,
    pub resources: Table<dyn Resource<C>>,
    pub data_sources: Table<dyn DataSource<C>>,
    pub ephemeral_resources: Table<dyn EphemeralResource<C>>,
    pub list_resources: Table<dyn ListResource<C>>,
    pub actions: Table<dyn Action<C>>,
    functions: BTreeMap<String, Factory<dyn Function>>,
}

/// The types of one kind.
pub(crate) struct Table<H: ?Sized> {
    kind: SchemaKind,
    describe: fn(&H) -> Schemas,
    entries: BTreeMap<String, Entry<H>>,
}

struct Entry<H: ?Sized> {
    factory: Factory<H>,
    built: OnceLock<Box<Described<H>>>,
}

impl<C: Send + Sync + 'static> Catalog<C> {
    pub fn new(provider: impl Provider<Client = C>) -> Self {
        use SchemaKind as Kind;

        let mut types = Registry::new();
        provider.register(&mut types);
        let schemas = (provider.schema(), None);
        Self {
            provider: Described::new("provider", Kind::Provider, Box::new(provider) as _, schemas),
            resources: Table::new(Kind::Resource, types.resources, |h| {
                (h.schema(), h.identity())
            }),
            data_sources: Table::new(Kind::DataSource, types.data_sources, |h| (h.schema(), None)),
            ephemeral_resources: Table::new(
                Kind::EphemeralResource,
                types.ephemeral_resources,
                |h| (h.schema(), None),
            ),
            list_resources: Table::new(Kind::ListResource, types.list_resources, |h| {
                (h.schema(), None)
            }),
            actions: Table::new(Kind::Action, types.actions, |h| (h.schema(), None)),
            functions: types.functions,
        }
    }

    pub fn provider(&self) -> Result<&Described<dyn Provider<Client = C>>> {
        self.provider.checked()
    }

    pub fn function_names(&self) -> impl Iterator<Item = &String> {
        self.functions.keys()
    }

    pub fn function(&self, name: &str) -> Result<(Box<dyn Function>, Signature)> {
        let factory = self.functions.get(name);
        let function = factory.ok_or_else(|| not_found("function", name))?();
        let signature = function.signature();
        fault("function", name, signature.check()).map_or(Ok((function, signature)), Err)
    }

    /// The managed resource whose objects the list resource `name` finds.
    pub fn listed_resource(&self, name: &str) -> Result<&Described<dyn Resource<C>>> {
        let found = self.resources.entries.contains_key(name);
        let resource = found.then(|| self.resources.get(name)).transpose()?;
        resource.filter(|r| r.identity.is_some()).ok_or_else(|| {
            Diagnostic::bug(
                format!("Invalid list resource `{name}`"),
                "It needs a managed resource of the same name that has an identity.",
            )
        })
    }

    pub fn check(&self) -> Vec<Diagnostic> {
        let mut faults = Vec::from_iter(self.provider().err());
        faults.extend(self.resources.all().filter_map(Result::err));
        faults.extend(self.data_sources.all().filter_map(Result::err));
        faults.extend(self.ephemeral_resources.all().filter_map(Result::err));
        faults.extend(self.list_resources.all().filter_map(Result::err));
        faults.extend(self.actions.all().filter_map(Result::err));
        let functions = self.function_names().map(|name| self.function(name));
        faults.extend(functions.filter_map(Result::err));
        for name in self.list_resources.names() {
            let fault = self.listed_resource(name).err();
            faults.extend(fault.filter(|fault| !faults.contains(fault)));
        }
        faults
    }
}

impl<H: ?Sized> Table<H> {
    fn new(
        kind: SchemaKind,
        factories: BTreeMap<String, Factory<H>>,
        describe: fn(&H) -> Schemas,
    ) -> Self {
        let entries = factories.into_iter().map(|(name, factory)| {
            let built = OnceLock::new();
            (name, Entry { factory, built })
        });
        Self {
            kind,
            describe,
            entries: entries.collect(),
        }
    }

    pub fn get(&self, name: &str) -> Result<&Described<H>> {
        let entry = self.entries.get(name);
        let entry = entry.ok_or_else(|| not_found(&self.kind.to_string(), name))?;
        let described = entry.built.get_or_init(|| {
            let handler = (entry.factory)();
            let schemas = (self.describe)(&handler);
            Box::new(Described::new(name, self.kind, handler, schemas))
        });
        described.checked()
    }

    pub fn names(&self) -> impl Iterator<Item = &String> {
        self.entries.keys()
    }

    pub fn all(&self) -> impl Iterator<Item = Result<&Described<H>>> {
        self.names().map(|name| self.get(name))
    }
}

fn not_found(kind: &str, name: &str) -> Diagnostic {
    Diagnostic::error(format!("The provider has no {kind} `{name}`"))
}
