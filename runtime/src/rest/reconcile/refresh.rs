//! Brings what is stored about an object up to date with a read.

use std::collections::{BTreeSet, HashSet};

use super::compare::{equivalent, is_blank};
use super::create_only::Drifted;
use super::disagreement::judge;
use super::masks::is_concealed;
use super::merger::merge;
use super::plan::as_configured;
use super::screen::{Screen, Withheld};
use super::secrets::comparable;
use super::tree::{object, walk};
use super::versions::{Outcome, Refresh};
use super::{Origin, Private, Stored, import, strays};
use crate::rest::codec::text;
use crate::rest::resolved::Node;
use crate::value::Value;

/// The outcome of a refresh.
#[derive(Debug)]
pub(crate) struct Refreshed {
    pub stored: Stored,
    /// Arguments, by path, whose elements came in a new order. That is drift unless the server
    /// shuffles them, which another read can show.
    pub reordered: BTreeSet<String>,
    /// The attributes, by path, that were found to hold a secret for the first time.
    pub screened: Vec<String>,
}

/// Merges `read` into `state`, ignoring the order of the `shuffled` attributes.
pub(crate) fn refresh(
    root: &Node,
    stored: &Stored,
    read: &Value,
    shuffled: &BTreeSet<String>,
) -> Refreshed {
    let mut stored = stored.clone();
    let is_import = stored.private.origin == Origin::Importing;
    // What the screen leaves out is not blank, so it comes second.
    let filled = is_import.then(|| import::with_required_blanks(root, read));
    let (mut read, screened) = screen(root, &mut stored, filled.as_ref().unwrap_or(read));
    judge_again(root, &mut stored);
    let (state, echo) = (&stored.state, &stored.echo(root));
    let echo = &strays::adopt(
        root,
        Refresh {
            state,
            echo,
            read: &read,
        },
        &mut stored.private.strays,
    );
    let merge = |read: &Value| {
        merge(
            root,
            Refresh { state, echo, read },
            &stored.private,
            shuffled,
        )
    };
    let (mut merged, mut reordered) = merge(&read);
    let (drifted, undone) = Drifted::find(root, &stored, echo, &read, &merged);
    if let Some(undone) = undone {
        read = undone;
        (merged, reordered) = merge(&read);
    }
    let objects = Refresh {
        state,
        echo,
        read: &read,
    };
    let mut private = stored.private;
    private.drifted = drifted.values;

    keep_spellings(root, objects, &mut merged, &mut private);
    walk(root.shape(), &merged, &mut |node, value| {
        if node.is_secret() && (node.is_output() || is_import) && !value.is_null() {
            private.secrets.entry(node.path.clone()).or_insert(true);
        }
        true
    });
    if is_import {
        merged = import::configurable(root.shape(), &merged);
        private.origin = Origin::Imported;
    }
    let mut stored = Stored {
        state: merged,
        private,
    };
    stored.keep_echo(root, &read);
    Refreshed {
        stored,
        reordered,
        screened,
    }
}

/// Keeps in `merged` what addresses the object, and the user's spelling of what has drifted back.
fn keep_spellings(root: &Node, objects: Refresh<'_>, merged: &mut Value, private: &mut Private) {
    for node in &root.children {
        let (name, own) = (node.name(), objects.get(node.name()));
        if node.identity && (node.is_output() || is_blank(merged.get(name))) {
            // Whatever a read says, the value that led to the object is the one to keep.
            // So is an id that another provider made of several parts, since others refer to it.
            let is_part = |key: &Value| {
                text(key)
                    .zip(text(own.state))
                    .is_some_and(|(key, id)| id.contains(&key))
            };
            let is_composite =
                private.is_taken_over && private.address.get(name).is_some_and(is_part);
            let moved = (node.is_output() && !is_composite).then(|| private.address.remove(name));
            merged.set(name, moved.flatten().unwrap_or_else(|| own.state.clone()));
        } else if !equivalent(node.shape(), own.echo, own.read) && node.is_readable() {
            private.address.remove(name);
            if let Some(spelling) = recall_spelling(node, private, own) {
                merged.set(name, spelling);
            }
        }
    }
}

/// `read` without the secrets that no schema expects, and where those were. Earlier echoes lose
/// them too.
fn screen(root: &Node, stored: &mut Stored, read: &Value) -> (Value, Vec<String>) {
    let Stored { state, private } = stored;
    let configured = as_configured(root.shape(), state, &Value::Map(private.marks.clone()));
    let mut screen = Screen::new(root, &configured, &[state, read]);
    let mut stored_secrets = HashSet::new();
    walk(root.shape(), state, &mut |node, value| {
        !value.is_null() && (!node.is_secret() || stored_secrets.insert(&node.path))
    });
    let is_write_only = |node: &&Node| {
        node.has_write_only_form
            && private.secrets.contains_key(&node.path)
            && !stored_secrets.contains(&node.path)
    };
    if root.descendants().iter().any(is_write_only) {
        screen = screen.doubting_all_but(state);
    }
    let mut withheld = Withheld::default();
    let read = screen.apply(read, &mut withheld);
    let echoes = screen.apply(
        &Value::Map(private.echoes.clone()),
        &mut Withheld::default(),
    );
    for (name, echo) in &mut private.echoes {
        echo.clone_from(echoes.get(name));
    }
    if private.origin != Origin::Written {
        private.outlines = std::mem::take(&mut withheld.outlines);
    }
    let screened = private.note_withheld(withheld);
    (private.without_withheld(root, read), screened)
}

/// Holds the stored pairs to the rule for a write, since an earlier release took any answer for a
/// respelling. What it noted as ignored had the value from before.
fn judge_again(root: &Node, stored: &mut Stored) {
    let echo = stored.echo(root);
    let private = &mut stored.private;
    let ignored = std::mem::take(&mut private.ignored);
    let before = object(root.shape(), |it| match ignored.contains(it.name()) {
        true => echo.get(it.name()).clone(),
        false => Value::Null,
    });
    let of = Outcome {
        wanted: &stored.state,
        shown: &echo,
        before: &before,
        ..Outcome::default()
    };
    let (found, corrected) = judge(root, of, &Value::Null);
    for name in found.iter().map(|it| it.node.top()) {
        private
            .echoes
            .insert(name.to_owned(), corrected.get(name).clone());
    }
    let [wanted, shown] =
        &[&private.spellings, &private.spelling_echoes].map(|it| Value::Map(it.clone()));
    let of = Outcome {
        wanted,
        shown,
        ..Outcome::default()
    };
    for name in judge(root, of, &Value::Null)
        .0
        .iter()
        .map(|it| it.node.top())
    {
        private.spellings.remove(name);
        private.spelling_echoes.remove(name);
    }
}

/// The lists, by path, that come in different orders in two reads made one after the other.
pub(crate) fn reordered_between(root: &Node, first: &Value, second: &Value) -> BTreeSet<String> {
    let first = Stored {
        state: comparable(root.shape(), first),
        ..Stored::default()
    };
    refresh(root, &first, second, &BTreeSet::new()).reordered
}

/// On drift, sets the user's spelling aside; when the server is back at its echo, returns it.
fn recall_spelling(node: &Node, private: &mut Private, own: Refresh<'_>) -> Option<Value> {
    let (name, Refresh { state, read, .. }) = (node.name(), own);
    if let Some(echo) = private.spelling_echoes.get(name) {
        if !equivalent(node.shape(), echo, read) {
            return None;
        }
        private.spelling_echoes.remove(name);
        return private.spellings.remove(name);
    }
    // A value that the server hides, wholly or in part, may be a secret that nothing marks as one.
    let plain = node.model.kind.innermost().is_scalar() && !matches!(state, Value::Map(_));
    let is_shown = |echo: &&Value| plain && !is_blank(echo) && !is_concealed(echo);
    let is_respelled = |echo: &&Value| !equivalent(node.shape(), echo, state);
    if let Some(echo) = private
        .echoes
        .get(name)
        .filter(is_shown)
        .filter(is_respelled)
        .cloned()
    {
        private.spelling_echoes.insert(name.to_owned(), echo);
        private.spellings.insert(name.to_owned(), state.clone());
    }
    None
}
