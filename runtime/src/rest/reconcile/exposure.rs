//! Learns from a write what the server does with secrets: which it returns, and where it repeats
//! them.

use std::collections::HashSet;

use super::compare::{is_blank, lenient_key};
use super::secrets::{any_text, comparable, texts};
use super::tree::walk;
use super::{AfterWrite, Private, Stored};
use crate::rest::resolved::{Form, Node};

/// A shorter secret could stand in other text by chance.
const MIN_TRACEABLE_SECRET: usize = 6;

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
    let fresh = || written.union(&known).filter(|it| !kept.contains(it));
    for (path, _) in fresh() {
        private.secrets.insert((*path).to_owned(), true);
    }
    for secret in fresh() {
        // A value that only a read has shown may be a hash; only outputs can afford to trust it.
        let is_it = |node: &Node| node.path == secret.0 && node.is_output();
        let is_output = || root.descendants().into_iter().any(is_it);
        let is_real = written.contains(secret) || answered.contains(secret) || is_output();
        if !returned.contains(secret) || !is_real {
            private.secrets.insert(secret.0.to_owned(), false);
        }
    }
}

/// Finds where the server repeats a secret: a write-only one anywhere, or a stored one in an
/// argument, whose echo would take it into private state.
pub(super) fn withhold(root: &Node, write: AfterWrite<'_>, private: &mut Private) {
    let shape = root.shape();
    let public = comparable(shape, write.configured);
    let traceable = |mut secrets: Vec<String>| {
        secrets.retain(|secret| {
            secret.len() >= MIN_TRACEABLE_SECRET
                && !any_text(&public, &|text| text.contains(secret))
        });
        secrets
    };
    let write_only = traceable(texts(shape, write.configured, |node| {
        node.form == Form::WriteOnly
    }));
    let stored = traceable(texts(shape, write.configured, Node::is_secret));
    if stored.is_empty() {
        return;
    }
    let mut configured = HashSet::new();
    walk(shape, &public, &mut |node, value| {
        if !value.is_null() {
            configured.insert(&node.path);
        }
        !value.is_null()
    });
    for seen in [write.answer, write.after] {
        walk(shape, seen, &mut |node, value| {
            let is_configured = configured.contains(&node.path);
            let secrets = if is_configured { &stored } else { &write_only };
            let repeats = |text: &str| secrets.iter().any(|secret| text.contains(secret));
            let is_plain = !node.shape().is_nested() && !node.identity && !node.has_write_only_form;
            if is_plain && any_text(value, &repeats) {
                private.withheld.insert(node.path.clone());
            }
            true
        });
    }
}
