//! What every rule needs to know about one description.

use std::collections::{BTreeMap, BTreeSet};

use tfgen_runtime::rest::model::Setting;

use super::precedent::Precedent;
use super::route::{Routes, Segment, outline};
use super::settings::{Block, Credentials};
use super::shape::{Shapes, shapes_of};
use super::waiting::{self, Job};
use super::{Explanation, payload, settings};
use crate::spec::{Api, Operation};

/// What the lock and `tfgen.yaml` ask of every type. `infer::Options` says what each is.
#[derive(Clone, Copy)]
pub struct Guidance<'a> {
    pub precedents: &'a BTreeMap<String, Precedent<'a>>,
    pub traced_schemas: &'a BTreeSet<String>,
}

pub struct Context<'a> {
    pub guidance: Guidance<'a>,
    pub api: &'a Api,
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
    pub fn new(api: &'a Api, block: &'a Block, guidance: Guidance<'a>) -> Self {
        let shapes = shapes_of(&api.schemas);
        let routes = Routes::new(api);
        Self {
            guidance,
            api,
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

    /// An explanation that so far has only its key.
    pub fn explanation(&self, kind: &str, operation: &'a Operation) -> Explanation {
        let path = outline(&self.routes.of(operation).segments);
        Explanation::new(format!("{kind} {} {path}", operation.method.as_str()))
    }
}
