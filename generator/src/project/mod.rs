//! A provider crate as a whole: the files of a new one, and the update that an old one needs.

mod inputs;
mod own;
mod regenerate;

use std::fs;
use std::path::Path;

use anyhow::Result;

pub use regenerate::{Regeneration, regenerate};

use crate::disk::Files;
use crate::emit::{OwnExamples, scaffold};
use crate::lock::{self, digest, digests};
use crate::pipeline::Resolved;
use regenerate::generated;

/// Every file of a new crate.
pub fn new_crate(resolved: &Resolved) -> Result<Files> {
    let kept_inputs = || inputs::of_new_crate(resolved).map(|files| (digests(&files), files));
    let (generated, inputs) = rayon::join(|| generated(resolved, &OwnExamples::new()), kept_inputs);
    let ((mut files, draft), (input_digests, inputs)) = (generated?, inputs?);
    files.extend(scaffold::runtime());
    let lock = draft.finish(&input_digests, &digests(&files));
    files.insert(lock::FILE_NAME.into(), lock);
    files.extend(inputs);
    files.extend(scaffold::user_files(&resolved.model.provider.name)?);
    Ok(files)
}

/// Whether the user has written anything in the crate's `src/custom/`.
pub fn has_custom_code(folder: &Path) -> bool {
    let code = fs::read(folder.join("src/custom/mod.rs"));
    code.is_ok_and(|code| digest(&code) != digest(scaffold::BLANK_CUSTOM_CODE.as_bytes()))
}
