//! One resource's test: its configuration at each step.

use tfgen_runtime::rest::resolved::Resource;

use super::arguments::Arguments;
use super::supplied::references;

pub(super) struct Case<'a> {
    pub name: &'a str,
    pub resource: &'a Resource,
    pub create: Arguments,
    /// The arguments of `create` that the server has to show as they were written.
    pub checked: Vec<String>,
    pub update: Arguments,
    pub unset: Vec<String>,
}

impl Case<'_> {
    /// The types that it refers to.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        let values = self.create.values().chain(self.update.values());
        values.flat_map(references).map(|(name, _)| name)
    }
}
