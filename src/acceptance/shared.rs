//! What all the batches of one test share.

use std::path::Path;

use tfgen_generator::catalog::Resources;
use tfgen_generator::pipeline::Resolved;

use super::abilities::Abilities;
use super::interrupt::Interrupts;
use super::reader::Reader;
use crate::dev::{Built, Redirect};

pub(super) struct Shared<'a> {
    pub resolved: &'a Resolved,
    pub resources: &'a Resources,
    /// Terraform or OpenTofu.
    pub client: &'a Path,
    pub abilities: Abilities<'a>,
    /// The crate's own provider, if it has custom code.
    pub built: Option<&'a Built>,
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

    /// Whether a read past the provider can judge it. Custom code may be what makes a request valid, and
    /// may change what is sent.
    pub fn can_read(&self, name: &str) -> bool {
        let own = self.built.map(|it| &it.own_code);
        !own.is_some_and(|it| {
            (it.has_signer && self.is_live) || it.hooked.iter().any(|it| it == name)
        })
    }

    pub fn address(&self, name: &str, label: &str) -> String {
        format!("{}.{label}", self.full_name(name))
    }
}
