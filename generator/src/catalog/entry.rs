//! A type of any kind, with its name.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{
    Action, Attribute, Call, Change, DataSource, EphemeralResource, Model, Resource,
};
use tfgen_runtime::rest::resolved::{self, Node};

use crate::document::child;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TypeKind {
    Resource,
    DataSource,
    EphemeralResource,
    Action,
}

impl TypeKind {
    pub const ALL: [Self; 4] = [
        Self::Resource,
        Self::DataSource,
        Self::EphemeralResource,
        Self::Action,
    ];

    /// Its section in `tfgen.yaml`, the lock and `inspect --json`, and its module in a crate.
    pub fn section(self) -> &'static str {
        match self {
            Self::Resource => "resources",
            Self::DataSource => "data_sources",
            Self::EphemeralResource => "ephemeral_resources",
            Self::Action => "actions",
        }
    }

    /// The kind that a key of the lock's `names` is for, which its first word says.
    pub fn of_key(key: &str) -> Option<Self> {
        let word = key.split(' ').next()?;
        Self::ALL
            .into_iter()
            .find(|it| it.section().starts_with(word))
    }

    /// What one of them is called in a sentence.
    pub fn noun(self) -> &'static str {
        match self {
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::EphemeralResource => "ephemeral resource",
            Self::Action => "action",
        }
    }
}

/// A type of any kind, with its name.
#[derive(Clone, Copy)]
pub struct Entry<'a> {
    /// Without the provider's prefix.
    pub name: &'a str,
    pub definition: Definition<'a>,
}

#[derive(Clone, Copy)]
pub enum Definition<'a> {
    Resource(&'a Resource),
    DataSource(&'a DataSource),
    EphemeralResource(&'a EphemeralResource),
    Action(&'a Action),
}

/// Evaluates an expression over whichever kind of type a [`Definition`] holds.
macro_rules! each_kind {
    ($definition:expr, $it:ident => $body:expr) => {
        match $definition {
            Definition::Resource($it) => $body,
            Definition::DataSource($it) => $body,
            Definition::EphemeralResource($it) => $body,
            Definition::Action($it) => $body,
        }
    };
}

/// Every type of the model, by kind and then by name.
pub fn entries(model: &Model) -> Vec<Entry<'_>> {
    fn of<'a, T>(
        types: &'a BTreeMap<String, T>,
        wrap: fn(&'a T) -> Definition<'a>,
    ) -> impl Iterator<Item = Entry<'a>> {
        types.iter().map(move |(name, definition)| Entry {
            name,
            definition: wrap(definition),
        })
    }
    of(&model.resources, Definition::Resource)
        .chain(of(&model.data_sources, Definition::DataSource))
        .chain(of(
            &model.ephemeral_resources,
            Definition::EphemeralResource,
        ))
        .chain(of(&model.actions, Definition::Action))
        .collect()
}

/// The resources that it no longer has.
pub fn retired(model: &Model) -> impl Iterator<Item = Entry<'_>> {
    model.retired.iter().map(|(name, it)| Entry {
        name,
        definition: Definition::Resource(it),
    })
}

/// Keeps only the types for which `keep` is true.
pub fn retain(model: &mut Model, keep: impl Fn(TypeKind, &str) -> bool) {
    model
        .resources
        .retain(|name, _| keep(TypeKind::Resource, name));
    model
        .data_sources
        .retain(|name, _| keep(TypeKind::DataSource, name));
    model
        .ephemeral_resources
        .retain(|name, _| keep(TypeKind::EphemeralResource, name));
    model.actions.retain(|name, _| keep(TypeKind::Action, name));
}

/// Each operation that a change calls, once.
pub fn operations_of(change: &Change) -> Vec<String> {
    let mut all = Vec::from_iter(change.calls().map(|(_, it)| it.to_string()));
    all.dedup();
    all
}

impl<'a> Entry<'a> {
    pub fn kind(&self) -> TypeKind {
        match self.definition {
            Definition::Resource(_) => TypeKind::Resource,
            Definition::DataSource(_) => TypeKind::DataSource,
            Definition::EphemeralResource(_) => TypeKind::EphemeralResource,
            Definition::Action(_) => TypeKind::Action,
        }
    }

    /// Its name in configurations.
    pub fn full_name(&self, model: &Model) -> String {
        format!("{}_{}", model.provider.name, self.name)
    }

    /// Its JSON pointer in `tfgen.yaml`.
    pub fn pointer(&self) -> String {
        child(&format!("/{}", self.kind().section()), self.name)
    }

    pub fn deprecated(&self) -> bool {
        each_kind!(self.definition, it => it.deprecated)
    }

    pub fn aliases(&self) -> &'a [String] {
        each_kind!(self.definition, it => &it.aliases)
    }

    pub fn subcategory(&self) -> &'a str {
        each_kind!(self.definition, it => &it.subcategory)
    }

    pub fn attributes(&self) -> &'a [Attribute] {
        each_kind!(self.definition, it => &it.attributes)
    }

    /// Its attributes as the engine takes them.
    pub fn root(&self) -> Node {
        let of = |call| Node::of_call(self.attributes().to_vec(), &resolved::Call::new(call));
        match self.definition {
            Definition::Resource(it) => resolved::Resource::new(self.name, it.clone()).root,
            Definition::DataSource(it) => of(&it.read),
            Definition::EphemeralResource(it) => of(&it.open),
            Definition::Action(it) => of(&it.invoke),
        }
    }

    pub fn resource(&self) -> Option<&'a Resource> {
        match self.definition {
            Definition::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// A model that has this type alone.
    pub fn to_model(&self) -> Model {
        let (mut model, name) = (Model::default(), self.name.to_owned());
        match self.definition {
            Definition::Resource(it) => model.resources = [(name, it.clone())].into(),
            Definition::DataSource(it) => model.data_sources = [(name, it.clone())].into(),
            Definition::EphemeralResource(it) => {
                model.ephemeral_resources = [(name, it.clone())].into();
            }
            Definition::Action(it) => model.actions = [(name, it.clone())].into(),
        }
        model
    }

    /// Whether it is a resource that `terraform query` can list.
    pub fn is_listed(&self) -> bool {
        self.resource().is_some_and(|it| it.list.is_some())
    }

    /// The calls that it has, by their keys in `tfgen.yaml`.
    pub fn calls(&self) -> Vec<(&'static str, &'a Call)> {
        let present = |(key, call): (_, Option<_>)| Some((key, call?));
        self.call_keys().into_iter().filter_map(present).collect()
    }

    pub fn read_call(&self) -> Option<&'a Call> {
        self.calls()
            .into_iter()
            .find(|it| it.0 == "read")
            .map(|it| it.1)
    }

    /// The call that takes its arguments: a resource's first write, or else its first call.
    pub fn main_call(&self) -> Option<&'a Call> {
        let write = (self.resource()).and_then(|it| it.create.as_ref().or(it.update.as_ref()));
        write.or_else(|| self.calls().first().map(|it| it.1))
    }

    /// Its own calls and its further ones, each with its JSON pointer in the type.
    pub fn all_calls(&self) -> impl Iterator<Item = (String, &'a Call)> + use<'a> {
        let own = self.calls().into_iter();
        (own.map(|(key, it)| (format!("/{key}"), it))).chain(self.further_calls())
    }

    /// The calls that it has besides, each with its JSON pointer in the type.
    pub fn further_calls(&self) -> Vec<(String, &'a Call)> {
        let resource = match self.definition {
            Definition::Resource(it) => it,
            Definition::DataSource(it) => {
                return Vec::from_iter(it.search.iter().map(|it| ("/search".into(), it)));
            }
            _ => return Vec::new(),
        };
        let mut all = Vec::new();
        for (at, change) in resource.changes.iter().enumerate() {
            all.extend(
                change
                    .calls()
                    .map(|(key, it)| (format!("/changes/{at}/{key}"), it)),
            );
        }
        let reads = resource.reads.iter().enumerate();
        all.extend(reads.map(|(at, it)| (format!("/reads/{at}/call"), &it.call)));
        for (key, calls) in [
            ("after_create", &resource.after_create),
            ("before_delete", &resource.before_delete),
        ] {
            all.extend(
                calls
                    .iter()
                    .enumerate()
                    .map(|(at, it)| (format!("/{key}/{at}"), it)),
            );
        }
        all
    }

    /// Each key that can hold a call in this kind of type, with its call.
    pub fn call_keys(&self) -> Vec<(&'static str, Option<&'a Call>)> {
        match self.definition {
            Definition::Resource(it) => vec![
                ("create", it.create.as_ref()),
                ("read", Some(&it.read)),
                ("update", it.update.as_ref()),
                ("delete", it.delete.as_ref()),
                ("list", it.list.as_ref()),
            ],
            Definition::DataSource(it) => vec![("read", Some(&it.read))],
            Definition::EphemeralResource(it) => vec![
                ("open", Some(&it.open)),
                ("renew", it.renew.as_ref()),
                ("close", it.close.as_ref()),
            ],
            Definition::Action(it) => vec![("invoke", Some(&it.invoke))],
        }
    }
}
