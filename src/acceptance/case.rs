//! One resource's test: its configuration at each step.

use tfgen_runtime::rest::resolved::Resource;

use super::arguments::Arguments;
use super::supplied::{as_reference, references};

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
    /// The arguments of its create that the test has made unique, each with its text.
    pub fn own_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let texts = self.create.iter();
        let texts = texts.filter_map(|(name, json)| Some((name.as_str(), json.as_str()?)));
        texts.filter(|(_, text)| text.to_lowercase().contains("tfgen"))
    }

    /// Whether it lies under a parent that the test makes, and so goes with that parent.
    pub fn is_under_own_parent(&self) -> bool {
        let mut in_path = self.resource.first_call().path.sources();
        in_path.any(|name| self.create.get(name).and_then(as_reference).is_some())
    }

    /// The types that it refers to.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        let values = self.create.values().chain(self.update.values());
        values.flat_map(references).map(|(name, _)| name)
    }
}
