//! What the rules produce: types that have no names yet, and why each other operation is in none.

use std::collections::{HashMap, HashSet};
use std::ptr;

use tfgen_runtime::rest::model::{Action, Attribute, DataSource, EphemeralResource, Resource};

use super::Explanation;
use super::naming::Proposal;
use super::operation::{OperationSet, spelling};
use crate::catalog::{Parts, Type, TypeKind};
use crate::spec::{Method, Operation};

/// The types found so far, and what became of each operation.
#[derive(Default)]
pub struct Findings<'a> {
    pub drafts: Vec<Draft<'a>>,
    keys: HashSet<String>,
    used: OperationSet,
    refusals: HashMap<*const Operation, String>,
    left_out: HashMap<*const Operation, String>,
}

impl<'a> Findings<'a> {
    pub fn add(&mut self, mut draft: Draft<'a>) {
        // Paths that differ only in their parameters' names need those names to be told apart.
        let path = draft.operations.first().map_or("", |it| spelling(it));
        while self.has_key(&draft.explanation.key) {
            draft.explanation.key.extend([" ", path]);
        }
        self.keys.insert(draft.explanation.key.clone());
        self.used.extend(&draft.operations);
        self.drafts.push(draft);
    }

    /// Whether a type has this [`Explanation::key`].
    pub fn has_key(&self, key: &str) -> bool {
        self.keys.contains(key)
    }

    pub fn is_used(&self, operation: &Operation) -> bool {
        self.used.contains(operation)
    }

    /// Says why a rule did not take an operation. The first reason stands, and counts only if no
    /// other rule takes it.
    pub fn refuse(&mut self, operation: &Operation, reason: impl Into<String>) {
        self.refusals
            .entry(operation)
            .or_insert_with(|| reason.into());
    }

    /// Says why a type is not published.
    pub fn leave_out(&mut self, draft: &Draft, reason: &str) {
        for &operation in &draft.operations {
            self.left_out
                .entry(operation)
                .or_insert_with(|| reason.into());
        }
    }

    /// Why an operation is not in the provider.
    pub fn reason(&self, operation: &Operation) -> String {
        if let Some(reason) = self.left_out.get(&ptr::from_ref(operation)) {
            return reason.clone();
        }
        if let Some(refusal) = self.refusals.get(&ptr::from_ref(operation)) {
            return refusal.clone();
        }
        match operation.method {
            Method::Post => {
                "what it makes or does has no path at which to read and then change or delete it"
            }
            Method::Put | Method::Patch => "no GET on its path reads back what it writes",
            Method::Delete => "it deletes something that no resource creates",
            _ => "no kind of type uses this method",
        }
        .into()
    }
}

/// A type that has no name yet.
pub struct Draft<'a> {
    pub definition: Definition,
    pub proposal: Proposal,
    pub explanation: Explanation,
    /// The operations that it uses, the main one first.
    pub operations: Vec<&'a Operation>,
}

impl Draft<'_> {
    pub fn kind(&self) -> TypeKind {
        match self.definition {
            Definition::Resource(_) => TypeKind::Resource,
            Definition::DataSource(_) => TypeKind::DataSource,
            Definition::Ephemeral(_) => TypeKind::EphemeralResource,
            Definition::Action(_) => TypeKind::Action,
        }
    }
}

pub enum Definition {
    Resource(Box<Resource>),
    DataSource(Box<DataSource>),
    Ephemeral(Box<EphemeralResource>),
    Action(Box<Action>),
}

impl Definition {
    pub fn parts(&mut self) -> Parts<'_> {
        match self {
            Self::Resource(it) => it.parts(),
            Self::DataSource(it) => it.parts(),
            Self::Ephemeral(it) => it.parts(),
            Self::Action(it) => it.parts(),
        }
    }

    pub fn attributes(&self) -> &[Attribute] {
        match self {
            Self::Resource(resource) => &resource.attributes,
            Self::DataSource(source) => &source.attributes,
            Self::Ephemeral(ephemeral) => &ephemeral.attributes,
            Self::Action(action) => &action.attributes,
        }
    }
}
