//! Finds what a write has cost that it was to leave alone.

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::rest::codec::is_blank_json;
use crate::rest::model::Kind;
use crate::rest::reconcile::defaults::is_default;
use crate::rest::reconcile::request::{Entry, Update};
use crate::rest::reconcile::verdict::blanked;
use crate::rest::reconcile::{AfterWrite, Private};
use crate::rest::resolved::Node;

/// What became of the top-level fields, by pointer, of which a write left something out.
#[derive(Debug, Default)]
pub(super) struct Losses {
    /// The server blanked them, or set them back to their defaults.
    pub blanked: BTreeSet<String>,
    /// Those, and any that it may have reset to a default that is not known.
    pub lost: BTreeSet<String>,
    pub kept: BTreeSet<String>,
    /// Others that have changed: by a colleague's edit, or because they follow from ours.
    pub changed: BTreeSet<String>,
    /// A field was lost of which nothing was sent, so the server does not merge at all.
    pub is_general: bool,
    /// Nothing suggests that the server merges, or that anyone else has been at work.
    pub is_certain: bool,
}

impl Losses {
    /// Compares the bodies that would keep everything as it was `before` the write, and as it is
    /// `after`. `sent` is what the write had.
    pub fn of(
        root: &Node,
        write: AfterWrite<'_>,
        update: &Update<'_>,
        [sent, before, after]: [&[Entry]; 3],
    ) -> Self {
        let value = |entries: &'_ [Entry], entry: &Entry| {
            let same_field = entries.iter().find(|it| it.field == entry.field);
            same_field.and_then(|it| it.value.clone())
        };
        let mut found = Self::default();
        let mut suspects = BTreeSet::new();
        for entry in before.iter().filter(|it| it.value != value(sent, it)) {
            let (Some(was), now) = (&entry.value, value(after, entry).unwrap_or_default()) else {
                continue;
            };
            let node = root.declared().find(|it| it.update == entry.field);
            let set = match () {
                () if has_lost(was, &now) => &mut found.lost,
                () if node.is_some_and(|it| is_reset(it, write, update.private)) => &mut found.lost,
                () if *was != now => {
                    // A PUT has sent all but empty text, and other names for what it changed.
                    let is_filled = update.is_whole() && is_blank_json(was);
                    suspects.extend(is_filled.then(|| entry.field.pointer()));
                    &mut found.changed
                }
                () if !is_blank_json(was) && value(sent, entry).is_none() => &mut found.kept,
                () => continue,
            };
            set.insert(entry.field.pointer());
        }
        let is_sent = |pointer: &String| sent.iter().any(|it| it.field.pointer() == *pointer);
        // Those bodies have no place for a create-only value, and take a configured one on trust.
        let unsent = blanked(root, write).filter(|it| {
            let has_no_place = it.model.replace || !update.write.sets(it);
            has_no_place || !write.configured.get(it.name()).is_null()
        });
        found.lost.extend(
            unsent
                .map(|it| it.update.pointer())
                .filter(|it| !is_sent(it)),
        );
        let merged = &update.private.omissions.merged;
        found.lost.retain(|it| !merged.contains(it));
        let is_argument = |it: &&String| root.arguments().any(|node| node.update.pointer() == **it);
        let is_general = |lost: &BTreeSet<_>| !update.is_whole() && !lost.iter().all(is_sent);
        // Values may go with our change, as a reason for being disabled does, but hardly all.
        let is_all = found.kept.is_empty() && found.lost.iter().filter(is_argument).count() > 1;
        found.is_certain = !found.lost.is_empty() && (is_all || !is_general(&found.lost));
        found.blanked.clone_from(&found.lost);
        // Without the server's defaults, any change may be a return to one.
        if is_general(&found.lost) || !(update.private.knows_defaults || update.is_whole()) {
            suspects.extend(found.changed.iter().filter(is_argument).cloned());
        }
        found.lost.extend(suspects.difference(merged).cloned());
        found.is_general = is_general(&found.lost);
        found.kept.retain(|it| !found.lost.contains(it));
        found
    }
}

fn has_lost(before: &Json, after: &Json) -> bool {
    match (before, after) {
        (Json::Object(before), _) => before.iter().any(|(key, it)| has_lost(it, &after[key])),
        (Json::Array(before), Json::Array(after)) => after.len() < before.len(),
        _ => !is_blank_json(before) && is_blank_json(after),
    }
}

fn is_reset(node: &Node, objects: AfterWrite<'_>, private: &Private) -> bool {
    let own = objects.get(node.name());
    match node.model.kind {
        Kind::Object => node.arguments().any(|it| is_reset(it, own, private)),
        _ => {
            let is_left_alone = own.configured.is_null() && own.planned == own.prior;
            let is_nulled =
                node.model.nullable && own.after.is_null() && own.before.as_str().is_none();
            let has_changed = !own.before.is_null() && own.before != own.after;
            is_left_alone && has_changed && (is_nulled || is_default(node, own.after, private))
        }
    }
}
