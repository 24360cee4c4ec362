//! One resource's test: its configuration at each step.

use serde_json::Value as Json;
use tfgen_runtime::rest::resolved::Resource;

use super::arguments::{Arguments, Invented};
use super::supplied::{as_reference, references};

pub struct Case<'a> {
    pub name: &'a str,
    pub resource: &'a Resource,
    /// `resource` stands in for an ephemeral resource, which is opened with `create`.
    pub is_ephemeral: bool,
    pub create: Arguments,
    /// The arguments of `create` that the server has to show as they were written. For an ephemeral
    /// resource, the outputs of which one must have a value.
    pub checked: Vec<String>,
    pub update: Arguments,
    pub unset: Vec<String>,
    pub(super) invented: Invented,
}

impl<'a> Case<'a> {
    /// One that only makes an object.
    pub fn new(resource: &'a Resource, create: Arguments, invented: &Invented) -> Self {
        Self {
            name: &resource.name,
            resource,
            is_ephemeral: false,
            create,
            checked: Vec::new(),
            update: Arguments::new(),
            unset: Vec::new(),
            invented: invented.clone(),
        }
    }

    /// The arguments of its create that the test has made unique, each with its text.
    pub fn own_texts(&self) -> impl Iterator<Item = (&str, &str)> {
        let texts = self.create.iter();
        let texts = texts.filter_map(|(name, json)| Some((name.as_str(), json.as_str()?)));
        texts.filter(|(_, text)| self.invented.is_in(text))
    }

    /// Whether it lies under a parent that the test makes, and so goes with that parent.
    pub fn is_under_own_parent(&self) -> bool {
        let mut in_path = self.resource.first_call().path.sources();
        in_path.any(|name| self.create.get(name).and_then(as_reference).is_some())
    }

    /// Whether the object that its create gave, and that `read` shows, can only be the test's own.
    pub fn has_made(&self, read: impl FnOnce() -> Json) -> bool {
        let is_in_address = |name: &str| self.resource.model.identity.iter().any(|it| it == name);
        if self.is_under_own_parent() || self.own_texts().any(|(name, _)| is_in_address(name)) {
            return true;
        }
        // The create may have picked an object by any other text, and written ours into it.
        let texts = self.create.values().filter(|it| it.is_string());
        if texts.count() > self.own_texts().count() {
            return false;
        }
        let answer = read().to_string().to_lowercase();
        (self.own_texts()).any(|(_, text)| answer.contains(&text.to_lowercase()))
    }

    /// The types that it refers to.
    pub fn parents(&self) -> impl Iterator<Item = &str> {
        let values = self.create.values().chain(self.update.values());
        values.flat_map(references).map(|(name, _)| name)
    }
}
