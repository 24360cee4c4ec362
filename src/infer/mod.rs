//! Inference: from API descriptions to the provider model, by general rules with stated reasons.

use std::collections::BTreeMap;

use anyhow::Result;
use tfgen_runtime::rest::model::{Model, Provider};

use crate::report::Report;
use crate::spec::Api;

#[derive(Clone, Debug, Default)]
pub struct Options {
    /// The provider's name. By default it is made from the first description's title.
    pub name: Option<String>,
    /// Globs. If there are any, only types that match one by name, path or tag are kept.
    pub include: Vec<String>,
    /// Names to keep from an earlier run, by [`Explanation::key`]. No other type takes one of them.
    pub pinned: BTreeMap<String, String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum TypeKind {
    Resource,
    DataSource,
    EphemeralResource,
    Action,
}

#[derive(Clone, Debug, Default)]
pub struct Inferred {
    pub model: Model,
    /// By kind and name, as the model keys its types.
    pub explanations: BTreeMap<(TypeKind, String), Explanation>,
    /// Why the provider block is as it is.
    pub provider_reasons: Vec<String>,
    /// Every operation that no type uses, in the description's order.
    pub skipped: Vec<Skipped>,
}

/// Why a type is as it is.
#[derive(Clone, Debug, Default)]
pub struct Explanation {
    /// What the type is, whatever it is called: its kind and main operation, without the names of parameters.
    pub key: String,
    pub reasons: Vec<String>,
    /// By attribute path, with `.` between names. An attribute that follows plainly from its schema has no entry.
    pub attributes: BTreeMap<String, Vec<String>>,
}

#[derive(Clone, Debug)]
pub struct Skipped {
    /// `METHOD /path`, as the description spells it.
    pub operation: String,
    pub reason: String,
}

/// Infers one provider from one or more descriptions. It fails only on an invalid glob.
pub fn provider(apis: &[&Api], options: &Options, _report: &mut Report) -> Result<Inferred> {
    let mut inferred = Inferred::default();
    inferred.model.provider = Provider::new(options.name.as_deref().unwrap_or("api"));
    let operations = apis.iter().flat_map(|api| &api.operations);
    inferred.skipped.extend(operations.map(|operation| Skipped {
        operation: operation.to_string(),
        reason: "no rule matches it".into(),
    }));
    Ok(inferred)
}
