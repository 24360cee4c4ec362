//! Collects a model's mistakes, and follows its references to settings and attributes.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Provider};

use crate::config::hint::suggest;
use crate::report::{Diagnostic, Place};

pub(super) struct Checker<'a> {
    pub settings: BTreeSet<&'a str>,
    pub errors: Vec<Diagnostic>,
    /// What `tfgen.yaml` says.
    stated: &'a Json,
}

impl<'a> Checker<'a> {
    pub fn new(provider: &'a Provider, stated: &'a Json) -> Self {
        let own = provider.settings.keys().chain(provider.api_keys.keys());
        let own = own.chain(provider.servers.keys());
        let built_in = Provider::BUILT_IN_SETTINGS.iter();
        let built_in = built_in.chain(Provider::YIELDING_SETTINGS).copied();
        // A template needs its setting, while a call merely goes without a credential.
        let is_lost = |name: &&str| {
            let is_plain = provider
                .settings
                .get(*name)
                .is_some_and(|it| it.fallback.is_none());
            is_plain && provider.omitted_settings.iter().any(|it| it == name)
        };
        Self {
            settings: own
                .map(String::as_str)
                .chain(built_in)
                .filter(|it| !is_lost(it))
                .collect(),
            errors: Vec::new(),
            stated,
        }
    }

    pub fn is_stated(&self, at: &Place) -> bool {
        self.stated.pointer(&at.pointer).is_some()
    }

    pub fn complain(
        &mut self,
        at: &Place,
        code: &'static str,
        message: impl Into<String>,
        hint: impl Into<String>,
    ) {
        self.errors
            .push(Diagnostic::new(code, message).at(at).hint(hint));
    }

    /// Checks a reference to a setting.
    pub fn setting(&mut self, at: &Place, name: &str) {
        if !self.settings.contains(name) {
            let message = format!("the provider has no setting `{name}`");
            let hint = suggest(name, self.settings.iter().copied());
            self.complain(at, "unknown-setting", message, hint);
        }
    }

    /// Checks a reference to an attribute.
    pub fn attribute<'b>(
        &mut self,
        at: &Place,
        name: &str,
        scope: &[&'b Attribute],
    ) -> Option<&'b Attribute> {
        let found = scope.iter().find(|it| it.name == name).copied();
        if found.is_none() {
            let message = format!("there is no attribute `{name}`");
            let hint = suggest(name, scope.iter().map(|it| it.name.as_str()));
            self.complain(at, "unknown-attribute", message, hint);
        }
        found
    }

    /// Checks a reference to either.
    pub fn source(&mut self, at: &Place, name: &str, scope: &[&Attribute]) {
        let attributes = scope.iter().map(|it| it.name.as_str());
        let known = attributes.chain(self.settings.iter().copied());
        if !known.clone().any(|it| it == name) {
            let message = format!("there is no attribute or setting `{name}`");
            self.complain(at, "unknown-attribute", message, suggest(name, known));
        }
    }
}
