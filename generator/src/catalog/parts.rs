//! The parts that every kind of type has, for the stages that change them.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{
    Action, Attribute, Call, DataSource, EphemeralResource, Model, Resource,
};
use tfgen_runtime::rest::resolved::Always;

use super::entry::TypeKind;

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

/// A kind of type.
pub trait Type {
    const KIND: TypeKind;

    fn parts(&mut self) -> Parts<'_>;
}

/// A type's attributes, and everything in it that refers to them by name.
pub struct Parts<'a> {
    pub attributes: &'a mut Vec<Attribute>,
    pub description: &'a mut String,
    pub subcategory: &'a mut String,
    pub(super) calls: Vec<&'a mut Call>,
    /// Keys whose value is an attribute's name.
    pub(super) names: Vec<&'a mut String>,
    pub(super) templates: Vec<&'a mut String>,
}

impl Parts<'_> {
    /// The attributes that some call lists in `always`.
    pub fn always_sent(&self) -> Vec<String> {
        let entries = self.calls.iter().flat_map(|it| &it.always);
        entries.map(|it| Always::parse(it).source).collect()
    }
}

impl Type for Resource {
    const KIND: TypeKind = TypeKind::Resource;

    fn parts(&mut self) -> Parts<'_> {
        let optional = [
            &mut self.create,
            &mut self.update,
            &mut self.delete,
            &mut self.list,
            &mut self.lookup,
        ];
        let calls = optional.into_iter().flatten().chain([&mut self.read]);
        let mut calls = Vec::from_iter(calls.chain(&mut self.after_create));
        calls.extend(&mut self.before_delete);
        let mut names = Vec::from_iter(self.identity.iter_mut().chain(&mut self.unique));
        for change in &mut self.changes {
            let (attributes, own) = change.parts_mut();
            names.extend(attributes);
            calls.extend(own);
        }
        for read in &mut self.reads {
            names.extend(&mut read.attributes);
            calls.push(&mut read.call);
        }
        Parts {
            attributes: &mut self.attributes,
            description: &mut self.description,
            subcategory: &mut self.subcategory,
            calls,
            names,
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
            subcategory: &mut self.subcategory,
            calls: self.search.iter_mut().chain([&mut self.read]).collect(),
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
            subcategory: &mut self.subcategory,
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
            subcategory: &mut self.subcategory,
            calls: vec![&mut self.invoke],
            names: Vec::new(),
            templates: Vec::new(),
        }
    }
}
