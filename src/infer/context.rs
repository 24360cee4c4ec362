//! What every rule needs to know about one description, and what a rule produces.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{Action, DataSource, EphemeralResource, Resource, Setting};

use super::naming::Proposal;
use super::route::{Routes, Segment, outline};
use super::shape::Shapes;
use super::waiting::Job;
use super::{Explanation, TypeKind};
use crate::spec::{Api, Operation};
use crate::words::{Prose, abridge, snake};

pub struct Context<'a> {
    pub api: &'a Api,
    pub shapes: Shapes<'a>,
    pub routes: Routes<'a>,
    /// The provider's base URL or base path, which may come from another description.
    pub endpoint: &'a str,
    /// The operations that report on slow work.
    pub jobs: Vec<Job<'a>>,
    /// The segments that nearly all paths start with.
    pub prefix: Vec<Segment<'a>>,
    /// The parameters that a provider setting can fill.
    pub tenants: BTreeMap<String, Setting>,
}

impl<'a> Context<'a> {
    pub fn new(api: &'a Api, endpoint: &'a str) -> Self {
        let (shapes, routes) = (Shapes::new(&api.schemas), Routes::new(api));
        let prefix = super::naming::common_prefix(&routes);
        let mut context = Self {
            api,
            shapes,
            routes,
            endpoint,
            jobs: Vec::new(),
            prefix,
            tenants: BTreeMap::new(),
        };
        context.tenants = super::settings::tenants(&context);
        context.jobs = super::waiting::jobs(&context);
        context
    }
}

pub enum Definition {
    Resource(Box<Resource>),
    DataSource(Box<DataSource>),
    Ephemeral(Box<EphemeralResource>),
    Action(Box<Action>),
}

/// A type that has no name yet.
pub struct Draft<'a> {
    pub definition: Definition,
    pub proposal: Proposal,
    pub explanation: Explanation,
    /// The operations that it uses.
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

impl<'a> Context<'a> {
    /// Whether a tenth of the API, or more, lies under the items of this collection.
    pub fn is_container(&self, collection: &[Segment]) -> bool {
        self.routes.count_under(collection) * 10 >= self.routes.count_under(&[])
    }

    /// An explanation that so far has only its key.
    pub fn explanation(&self, kind: &str, operation: &'a Operation) -> Explanation {
        let key = format!(
            "{kind} {} {}",
            operation.method.as_str(),
            outline(&self.routes.of(operation).segments)
        );
        Explanation {
            key,
            ..Explanation::default()
        }
    }
}

impl Explanation {
    pub(super) fn because(&mut self, reason: impl Into<String>) {
        self.reasons.push(reason.into());
    }

    pub(super) fn note(&mut self, attribute: &str, reason: impl Into<String>) {
        self.attributes
            .entry(attribute.into())
            .or_default()
            .push(reason.into());
    }
}

/// What an operation says that it does: its summary, its id and its description's first sentence.
pub fn purpose(operation: &Operation) -> Prose {
    let sentence = operation
        .description
        .split(['.', '\n'])
        .next()
        .unwrap_or_default();
    Prose::new(&format!(
        "{} {} {sentence}",
        operation.summary,
        snake(&operation.id).replace('_', " ")
    ))
}

/// A type's description, from its main operation.
pub fn describe(operation: &Operation) -> String {
    abridge(
        if operation.description.trim().is_empty() {
            &operation.summary
        } else {
            &operation.description
        },
        400,
    )
}
