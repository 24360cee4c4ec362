//! The emitter: from the model to the files of a provider crate. It touches no disk.

mod code;
mod docs;
mod file;
pub mod hcl;
pub mod layout;
pub mod scaffold;

use anyhow::Result;
use tfgen_runtime::rest::model::Model;

pub use docs::{OWN_TEXT_MARK, OwnExamples};

use crate::disk::Files;

/// The files that tfgen owns and that follow from the model, which must have passed the check
/// and have at least one type.
pub fn generated(model: &Model, address: &str, own: &OwnExamples) -> Result<Files> {
    let (code, docs) = rayon::join(
        || code::files(model, address),
        || docs::files(model, address, own),
    );
    Ok(code?.into_iter().chain(docs?).collect())
}
