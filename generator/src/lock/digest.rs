//! Short digests, by which the lock tells whether a file has changed.

use std::collections::BTreeMap;

use aws_lc_rs::digest::{Context, SHA256};
use rayon::prelude::*;

use crate::disk::Files;

const KEPT_BYTES: usize = 10;

/// By path under the crate.
pub type Digests = BTreeMap<String, String>;

pub fn digests(files: &Files) -> Digests {
    files
        .par_iter()
        .map(|(path, bytes)| (path.clone(), digest(bytes)))
        .collect()
}

/// It ignores carriage returns, which Git may add on checkout.
pub fn digest(bytes: &[u8]) -> String {
    let mut context = Context::new(&SHA256);
    // Searching is far quicker than splitting, and few files have any.
    if bytes.contains(&b'\r') {
        bytes
            .split(|&byte| byte == b'\r')
            .for_each(|part| context.update(part));
    } else {
        context.update(bytes);
    }
    let digest = context.finish();
    digest.as_ref()[..KEPT_BYTES]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}
