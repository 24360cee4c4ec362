//! What all the batches of one test share.

use std::path::Path;

use super::interrupt::Interrupts;
use super::reader::Reader;
use crate::catalog::Resources;
use crate::dev::Redirect;
use crate::pipeline::Resolved;

pub(super) struct Shared<'a> {
    pub resolved: &'a Resolved,
    pub resources: &'a Resources,
    /// Terraform or OpenTofu.
    pub client: &'a Path,
    pub redirect: Redirect,
    pub is_live: bool,
    pub reader: Reader<'a>,
    pub interrupts: Interrupts,
    pub progress: &'a dyn Fn(&str),
}

impl Shared<'_> {
    /// A resource's name in configurations.
    pub fn full_name(&self, name: &str) -> String {
        format!("{}_{name}", self.resolved.model.provider.name)
    }

    pub fn address(&self, name: &str, label: &str) -> String {
        format!("{}.{label}", self.full_name(name))
    }
}
