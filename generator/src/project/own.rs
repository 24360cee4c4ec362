//! The user's own text among tfgen's files: examples that they have taken over, and the ends of pages.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use tfgen_runtime::rest::model::Model;

use crate::catalog::entries;
use crate::document::decode;
use crate::emit::{OWN_TEXT_MARK, OwnExamples};
use crate::lock::{Lock, digest};

/// The files in the folders of `examples/` that are not as tfgen left them.
pub(super) fn examples(folder: &Path, lock: &Lock) -> Result<OwnExamples> {
    let (mut own, mut pending) = (OwnExamples::new(), vec!["examples".to_owned()]);
    while let Some(path) = pending.pop() {
        let file = folder.join(&path);
        if file.is_dir() && path.matches('/').count() < 3 {
            let names = fs::read_dir(&file).into_iter().flatten().flatten();
            pending.extend(names.map(|it| format!("{path}/{}", it.file_name().display())));
        } else if file.is_file() && (path.ends_with(".tf") || path.ends_with(".hcl")) {
            let bytes = fs::read(&file).with_context(|| format!("cannot read `{path}`"))?;
            if lock.files.get(&path) != Some(&digest(&bytes)) {
                own.insert(path, decode(&bytes).0.replace("\r\n", "\n"));
            }
        }
    }
    Ok(own)
}

/// Those that lie in the folder of a type which `old` has and `new` lacks.
pub(super) fn unshown(own: &OwnExamples, old: &Model, new: &Model) -> Vec<String> {
    let has_type = |model: &Model, path: &str| {
        let folder = path.split('/').nth(2).unwrap_or_default();
        entries(model)
            .iter()
            .any(|it| it.full_name(model) == folder)
    };
    let lost = own
        .keys()
        .filter(|it| has_type(old, it) && !has_type(new, it));
    lost.cloned().collect()
}

/// A file's bytes as tfgen's part and the user's. Only a page has the second.
pub(super) fn split(path: &str, mut bytes: Vec<u8>) -> (Vec<u8>, Vec<u8>) {
    let mark = OWN_TEXT_MARK.as_bytes();
    let is_page = path.starts_with("docs/");
    let found = is_page.then(|| bytes.windows(mark.len()).position(|it| it == mark));
    let Some(at) = found.flatten() else {
        return (bytes, Vec::new());
    };
    let rest = bytes.split_off(at + mark.len());
    bytes.push(b'\n');
    let own = [&b"\r\n"[..], b"\n"]
        .iter()
        .find_map(|it| rest.strip_prefix(*it));
    (bytes, own.unwrap_or(&rest).to_vec())
}
