//! Checks that a model makes sense: that its names are usable and its references lead somewhere.

mod attributes;
mod calls;
mod changes;
mod checker;
mod layout;
mod names;
mod provider;
mod sparing;
mod types;

use tfgen_runtime::rest::model::Model;

pub use names::check_provider_name;

use super::file::Config;
use crate::catalog::entries;
use crate::report::Diagnostic;
use checker::Checker;

/// Everything that is wrong with a model, each at the place where `config` has its key, or
/// would have.
pub fn check(model: &Model, config: &Config) -> Vec<Diagnostic> {
    let mut checker = Checker::new(&model.provider, &config.tree);
    provider::check(&mut checker, &config.place("/provider"), &model.provider);
    for entry in entries(model) {
        types::check(&mut checker, &config.place(&entry.pointer()), entry);
        layout::check(&mut checker, &config.place(&entry.pointer()), entry);
        sparing::check(&mut checker, &config.place(&entry.pointer()), entry, model);
    }
    checker.errors
}
