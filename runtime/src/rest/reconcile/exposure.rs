//! Learns from a write which secrets the server returns as they are.

use std::collections::HashSet;

use super::compare::{is_blank, lenient_key};
use super::tree::walk;
use super::{AfterWrite, Stored};
use crate::rest::resolved::Node;

/// Notes each secret that has a value, and whether the read returned it as it is.
pub(super) fn note_secrets(root: &Node, write: AfterWrite<'_>, stored: &mut Stored) {
    let Stored { state, private } = stored;
    let collect = |value| {
        let mut found = HashSet::new();
        walk(root.shape(), value, &mut |node, value| {
            if node.is_secret() && !is_blank(value) {
                found.insert((node.stem_path(), lenient_key(node.shape(), value)));
            }
            !node.is_secret()
        });
        found
    };
    let returned = collect(write.after);
    let answered = collect(write.answer);
    let kept = collect(write.prior);
    let written = collect(write.configured);
    let known = collect(state);
    let outputs = root.descendants().into_iter().filter(|it| it.is_output());
    let outputs = HashSet::<_>::from_iter(outputs.map(Node::stem_path));
    // A read that still has what we wrote before shows secrets as they are, and that this write
    // was ignored.
    let mut ignored = HashSet::new();
    if !private.marks.is_empty() {
        let stale = kept
            .intersection(&returned)
            .filter(|it| !known.contains(it));
        ignored.extend(stale.map(|(path, _)| *path));
    }
    let fresh = || written.union(&known).filter(|it| !kept.contains(it));
    for (path, _) in fresh() {
        private.secrets.insert((*path).to_owned(), true);
    }
    for secret @ (path, _) in fresh() {
        // A value that only a read has shown may be a hash; only outputs can afford to trust it.
        let is_real =
            written.contains(secret) || answered.contains(secret) || outputs.contains(path);
        let is_returned = (is_real && returned.contains(secret)) || ignored.contains(path);
        if !is_returned {
            private.secrets.insert((*path).to_owned(), false);
        }
    }
}
