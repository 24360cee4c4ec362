//! What every rule needs to know about one description.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{Attribute, Setting};

use super::operation::spelling;
use super::precedent::Precedent;
use super::route::{Routes, Segment, outline};
use super::settings::{Block, Credentials};
use super::shape::{Shapes, Traced, shapes_of};
use super::waiting::{self, Job};
use super::{Explanation, payload, settings};
use crate::annotations::Entity;
use crate::spec::{Api, Operation};

/// What the lock and `tfgen.yaml` ask of every type. `infer::Options` says what each is.
pub struct Guidance<'a> {
    pub precedents: &'a BTreeMap<String, Precedent<'a>>,
    pub traced: Traced<'a>,
    pub seeks_spare_calls: bool,
}

impl<'a> Guidance<'a> {
    /// Those of the type that has this key in the lock.
    pub fn former_attributes(&self, key: &str) -> &'a [Attribute] {
        self.precedents.get(key).map_or(&[], |it| it.attributes)
    }
}

pub struct Context<'a> {
    pub guidance: Guidance<'a>,
    pub api: &'a Api,
    /// The types that its annotations name.
    pub entities: Vec<Entity<'a>>,
    pub shapes: Shapes<'a>,
    pub routes: Routes<'a>,
    /// The provider block, which other descriptions may have added to.
    pub block: &'a Block,
    pub credentials: Credentials,
    /// What most of its operations ask for, if that is not plain JSON.
    pub accept: Option<String>,
    /// The operations that report on slow work.
    pub jobs: Vec<Job<'a>>,
    /// The segments that nearly all paths start with.
    pub prefix: Vec<Segment<'a>>,
    /// The parameters that a provider setting can fill.
    pub tenants: BTreeMap<String, Setting>,
}

impl<'a> Context<'a> {
    pub fn new(
        api: &'a Api,
        block: &'a Block,
        guidance: Guidance<'a>,
        entities: Vec<Entity<'a>>,
    ) -> Self {
        let shapes = shapes_of(&api.schemas);
        let routes = Routes::new(api);
        Self {
            guidance,
            api,
            entities,
            block,
            credentials: Credentials::of(&block.provider, api),
            accept: payload::usual_accept(api),
            jobs: waiting::jobs(&shapes, &routes),
            prefix: routes.common_prefix(),
            tenants: settings::tenants(&routes, &shapes),
            shapes,
            routes,
        }
    }

    /// An explanation that so far has only its key. Of operations with one outline, the plain key stays
    /// with the one that had it, wherever the description now lists that.
    pub fn explanation(&self, kind: &str, operation: &'a Operation) -> Explanation {
        let path = outline(&self.routes.of(operation).segments);
        let plain = format!("{kind} {} {path}", operation.method.as_str());
        let (full, precedents) = (
            format!("{plain} {}", spelling(operation)),
            self.guidance.precedents,
        );
        let is_anothers = |it: &Precedent| {
            let is_its = |other: &Operation| {
                other.method == operation.method && [&other.key, &other.path].contains(&&it.path)
            };
            !is_its(operation) && self.api.operations.iter().any(is_its)
        };
        let is_taken =
            precedents.contains_key(&full) || precedents.get(&plain).is_some_and(is_anothers);
        Explanation::new(if is_taken { full } else { plain })
    }
}
