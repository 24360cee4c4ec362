//! One view of the model's four kinds of type, for the stages that treat them alike.

mod family;
mod rename;

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{
    Action, Attribute, Call, DataSource, EphemeralResource, Kind, Model, Resource,
};
use tfgen_runtime::rest::schema;

pub use family::{Family, Parent, first_write, parameters};
pub use rename::{Renames, rename_attributes, rename_siblings};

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

/// Keeps only the types for which `keep` is true.
pub fn retain(model: &mut Model, keep: impl Fn(TypeKind, &str) -> bool) {
    (model.resources).retain(|name, _| keep(TypeKind::Resource, name));
    (model.data_sources).retain(|name, _| keep(TypeKind::DataSource, name));
    (model.ephemeral_resources).retain(|name, _| keep(TypeKind::EphemeralResource, name));
    (model.actions).retain(|name, _| keep(TypeKind::Action, name));
}

/// Every type's parts, with its kind and name.
pub fn parts_mut(model: &mut Model) -> Vec<(TypeKind, &str, Parts<'_>)> {
    fn of<T: Type>(
        types: &mut BTreeMap<String, T>,
    ) -> impl Iterator<Item = (TypeKind, &str, Parts<'_>)> {
        types
            .iter_mut()
            .map(|(name, it)| (T::KIND, name.as_str(), it.parts()))
    }
    of(&mut model.resources)
        .chain(of(&mut model.data_sources))
        .chain(of(&mut model.ephemeral_resources))
        .chain(of(&mut model.actions))
        .collect()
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

    pub fn attributes(&self) -> &'a [Attribute] {
        each_kind!(self.definition, it => &it.attributes)
    }

    /// Its attributes as the engine takes them: it replaces the object unasked for a parent's id,
    /// and stores a free-form value inside a collection as a string of JSON.
    pub fn effective_attributes(&self) -> Vec<Attribute> {
        let replacing = self.resource().map(schema::replacing).unwrap_or_default();
        let mut attributes = self.attributes().to_vec();
        attributes
            .iter_mut()
            .for_each(|it| it.replace = replacing.contains(&it.name));
        settle_free_form(&mut attributes, false);
        attributes
    }

    pub fn resource(&self) -> Option<&'a Resource> {
        match self.definition {
            Definition::Resource(resource) => Some(resource),
            _ => None,
        }
    }

    /// The calls that it has, by their keys in `tfgen.yaml`.
    pub fn calls(&self) -> Vec<(&'static str, &'a Call)> {
        let calls = match self.definition {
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
        };
        let present = |(role, call): (_, Option<_>)| Some((role, call?));
        calls.into_iter().filter_map(present).collect()
    }
}

fn settle_free_form(attributes: &mut [Attribute], in_collection: bool) {
    fn as_json(kind: &mut Kind) {
        match kind {
            Kind::Any => *kind = Kind::Json,
            Kind::List(element) | Kind::Set(element) | Kind::Map(element) => as_json(element),
            _ => {}
        }
    }
    for attribute in attributes {
        let in_collection = in_collection || attribute.kind.element().is_some();
        if in_collection {
            as_json(&mut attribute.kind);
        }
        settle_free_form(&mut attribute.attributes, in_collection);
    }
}

/// A kind of type, for the stages that change one.
pub trait Type {
    const KIND: TypeKind;

    fn parts(&mut self) -> Parts<'_>;
}

/// A type's attributes, and everything in it that refers to them by name.
pub struct Parts<'a> {
    pub attributes: &'a mut Vec<Attribute>,
    pub description: &'a mut String,
    calls: Vec<&'a mut Call>,
    names: Vec<&'a mut String>,
    templates: Vec<&'a mut String>,
}

impl Type for Resource {
    const KIND: TypeKind = TypeKind::Resource;

    fn parts(&mut self) -> Parts<'_> {
        let optional = [
            &mut self.create,
            &mut self.update,
            &mut self.delete,
            &mut self.list,
        ];
        let calls = optional.into_iter().flatten().chain([&mut self.read]);
        Parts {
            attributes: &mut self.attributes,
            description: &mut self.description,
            calls: calls.collect(),
            names: self.identity.iter_mut().collect(),
            templates: self.lock.iter_mut().collect(),
        }
    }
}

impl Type for DataSource {
    const KIND: TypeKind = TypeKind::DataSource;

    fn parts(&mut self) -> Parts<'_> {
        Parts {
            attributes: &mut self.attributes,
            description: &mut self.description,
            calls: vec![&mut self.read],
            names: self.results.iter_mut().collect(),
            templates: Vec::new(),
        }
    }
}

impl Type for EphemeralResource {
    const KIND: TypeKind = TypeKind::EphemeralResource;

    fn parts(&mut self) -> Parts<'_> {
        let optional = [&mut self.renew, &mut self.close].into_iter().flatten();
        Parts {
            attributes: &mut self.attributes,
            description: &mut self.description,
            calls: optional.chain([&mut self.open]).collect(),
            names: self.expires.iter_mut().collect(),
            templates: Vec::new(),
        }
    }
}

impl Type for Action {
    const KIND: TypeKind = TypeKind::Action;

    fn parts(&mut self) -> Parts<'_> {
        Parts {
            attributes: &mut self.attributes,
            description: &mut self.description,
            calls: vec![&mut self.invoke],
            names: Vec::new(),
            templates: Vec::new(),
        }
    }
}

/// The JSON pointer to `key` under `pointer`.
pub fn child(pointer: &str, key: &str) -> String {
    let mut pointer = pointer.to_owned();
    crate::document::push_key(&mut pointer, key);
    pointer
}

/// The names between braces in a template, without their `*`.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    crate::spec::template_names(template).map(|name| name.trim_end_matches('*'))
}

/// The placeholders of a call's path, query and headers.
pub fn call_placeholders(call: &Call) -> impl Iterator<Item = &str> {
    let path = call.path.split('#').take(1);
    let values = call.query.values().chain(call.headers.values());
    path.chain(values.map(String::as_str))
        .flat_map(placeholders)
}

/// The attribute or setting that a placeholder of `call` stands for.
pub fn bound<'a>(call: &'a Call, placeholder: &'a str) -> &'a str {
    call.params
        .get(placeholder)
        .map_or(placeholder, |name| name)
}

/// An entry of [`Call::always`], as its field, if it names one, and its attribute.
pub fn split_always(entry: &str) -> (Option<&str>, &str) {
    let split = entry.rsplit_once('=');
    split.map_or((None, entry), |(field, name)| (Some(field), name))
}

/// Where an attribute lies in bodies, which stays the same when it is renamed.
pub fn field(attribute: &Attribute) -> &str {
    attribute.field.as_ref().unwrap_or(&attribute.name)
}

/// An operation without the names of its placeholders, which do not change what it is.
pub fn shape(operation: &str) -> String {
    operation
        .split(['{', '}'])
        .step_by(2)
        .collect::<Vec<_>>()
        .join("{}")
}
