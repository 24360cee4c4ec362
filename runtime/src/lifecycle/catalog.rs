//! A provider's types, each built and checked when it is first used.

use std::collections::BTreeMap;
use std::sync::OnceLock;

use super::aliases;
use super::described::{Described, Schemas, fault};
use crate::framework::{
    Action, DataSource, Diagnostic, EphemeralResource, Factory, Function, ListResource, Provider,
    Registry, Resource, Result, TypeAlias, catch_panic,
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
    /// The type's present name, if this is an alias.
    successor: Option<String>,
    built: OnceLock<Box<Described<H>>>,
}

impl<C: Send + Sync + 'static> Catalog<C> {
    pub fn new(provider: impl Provider<Client = C>) -> Self {
        use SchemaKind as Kind;

        let mut types = Registry::new();
        provider.register(&mut types);
        let (schemas, aliases) = ((provider.schema(), None), &types.aliases);
        Self {
            provider: Described::new("provider", Kind::Provider, Box::new(provider) as _, schemas),
            resources: Table::new(Kind::Resource, types.resources, aliases, |h| {
                (h.schema(), h.identity())
            }),
            data_sources: Table::new(Kind::DataSource, types.data_sources, aliases, |h| {
                (h.schema(), None)
            }),
            ephemeral_resources: Table::new(
                Kind::EphemeralResource,
                types.ephemeral_resources,
                aliases,
                |h| (h.schema(), None),
            ),
            list_resources: Table::new(Kind::ListResource, types.list_resources, aliases, |h| {
                (h.schema(), None)
            }),
            actions: Table::new(Kind::Action, types.actions, aliases, |h| (h.schema(), None)),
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

    /// Builds every type. Data sources are most of a large provider, so a second thread starts at their end.
    pub fn check(&self) -> Vec<Diagnostic> {
        let sources = &self.data_sources;
        let backwards = || {
            sources
                .entries
                .keys()
                .rev()
                .for_each(|it| _ = sources.get(it))
        };
        std::thread::scope(|threads| {
            // Whatever it leaves undone, this thread does, and reports.
            _ = std::thread::Builder::new().spawn_scoped(threads, || catch_panic(backwards));
            self.faults()
        })
    }

    fn faults(&self) -> Vec<Diagnostic> {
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
        aliases: &[TypeAlias],
        describe: fn(&H) -> Schemas,
    ) -> Self {
        let entry = |factory: &Factory<H>, successor| Entry {
            factory: factory.clone(),
            successor,
            built: OnceLock::new(),
        };
        let mut entries = BTreeMap::new();
        // A resource's list has its names.
        let is_own = |it: &&TypeAlias| {
            it.kind == kind || (it.kind, kind) == (SchemaKind::Resource, SchemaKind::ListResource)
        };
        for TypeAlias { alias, name, .. } in aliases.iter().filter(is_own) {
            if let Some(factory) = factories.get(name) {
                entries.insert(alias.clone(), entry(factory, Some(name.clone())));
            }
        }
        for (name, factory) in factories {
            entries.insert(name, entry(&factory, None));
        }
        Self {
            kind,
            describe,
            entries,
        }
    }

    pub fn get(&self, name: &str) -> Result<&Described<H>> {
        let entry = self.entries.get(name);
        let entry = entry.ok_or_else(|| not_found(&self.kind.to_string(), name))?;
        let described = entry.built.get_or_init(|| {
            let handler = (entry.factory)();
            let mut schemas = (self.describe)(&handler);
            if let Some(successor) = &entry.successor {
                let mut advice = aliases::advice(successor);
                if self.kind == SchemaKind::Resource {
                    advice += " A `moved` block keeps the object.";
                }
                schemas.0.deprecation = Some(advice);
            }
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
