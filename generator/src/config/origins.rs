//! The other names that `tfgen.yaml` gives to types and attributes.

use std::collections::BTreeMap;

/// By JSON pointer into the model's YAML form.
#[derive(Default)]
pub struct Origins {
    /// The name that inference gave each.
    pub(super) from: BTreeMap<String, String>,
    /// Its name in the provider's previous version.
    pub(super) was: BTreeMap<String, String>,
}

impl Origins {
    /// The name that inference gave to what is at `pointer`, if it has been renamed.
    pub fn inferred_name(&self, pointer: &str) -> Option<&str> {
        self.from.get(pointer).map(String::as_str)
    }

    /// The same for every attribute and type.
    pub fn inferred_names(&self) -> &BTreeMap<String, String> {
        &self.from
    }

    /// What `was` says of it.
    pub fn previous_name(&self, pointer: &str) -> Option<&str> {
        self.was.get(pointer).map(String::as_str)
    }

    /// Whether what is at `pointer` once had this name.
    pub fn was_called(&self, pointer: &str, name: &str) -> bool {
        [&self.from, &self.was]
            .iter()
            .any(|names| names.get(pointer).is_some_and(|it| it == name))
    }
}
