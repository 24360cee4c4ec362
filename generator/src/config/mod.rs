//! `tfgen.yaml`: the whole model written down, or overrides of an inferred one.

mod check;
mod expand;
mod file;
mod format;
mod hint;
mod keys;
pub mod learned;
mod named;
mod omitted;
mod origins;
mod polls;
mod reader;
mod record;
mod stated;
pub mod yaml;

pub use check::{check, check_provider_name};
pub use expand::{Annotation, SchemaUse, Subject, expand, underlay};
pub use file::{Config, FILE_NAME, corrected, from_tree, json_schema, to_tree};
pub use format::Written;
pub use hint::{did_you_mean, suggest};
pub use keys::{Input, Test};
pub use origins::Origins;
pub use stated::{overrides, was_called};
