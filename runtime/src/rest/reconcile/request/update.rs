//! Builds the body of one attempt at an update: what the user set, and what they removed.

use serde_json::Value as Json;

use super::Entry;
use super::attempt::{Body, Level, Update};
use super::clear::{mark_removed_keys, ways_to_clear, ways_to_drop};
use super::undescribed::{self, Graft};
use crate::rest::codec::{Writing, encode, encode_object};
use crate::rest::model::{Encoding, Kind, Role};
use crate::rest::modes::Modes;
use crate::rest::reconcile::masks::{MASK, has_mask};
use crate::rest::reconcile::tree::{any_text, elements};
use crate::rest::reconcile::{BeforeWrite, is_blank, same};
use crate::rest::resolved::{Form, Node, Shape, VERSION, WRITE_ONLY};
use crate::value::Value;

impl Update<'_> {
    /// `raw` is the object as the server sent it, which `versions.before` was read from.
    pub fn body(&self, root: &Node, versions: BeforeWrite<'_>, raw: &Json) -> Body {
        let mut body = Body::default();
        let mut entries = Vec::new();
        let modes = Modes::of(root, versions.configured, versions.planned);
        // The server may demand, or blank, what another call is in charge of.
        let is_wanted = |it: &&Node| self.repeat.also.contains(&it.update.pointer());
        for node in root
            .declared()
            .filter(|it| self.write.sets(it) || is_wanted(it))
        {
            let level = self.repeat.of(&node.update.pointer());
            let Some(mut entry) = self.entry(root, node, &modes, versions, level, &mut body) else {
                let is_kept = level >= Level::Whole && !modes.exclude(node);
                entries.extend(self.unreadable(node, versions, raw).filter(|_| is_kept));
                continue;
            };
            if let Some((sent, raw)) = entry.value.as_mut().zip(node.read.get(raw))
                && (!self.repeat.only_described || is_wanted(&node))
            {
                let is_replaced = level >= Level::Valid || self.replaces_objects();
                Graft { is_replaced }.onto(
                    node.shape(),
                    sent,
                    raw,
                    versions.prior.get(node.name()),
                );
            }
            entries.push(entry);
        }
        entries.extend(self.undescribed(root, versions, raw));
        body.entries = in_order(root, entries, versions);
        body
    }

    /// The fields of the object itself that the description lacks.
    fn undescribed(&self, root: &Node, versions: BeforeWrite<'_>, raw: &Json) -> Vec<Entry> {
        let (call, repeat) = (&self.write.call, &self.repeat);
        let mut fields = undescribed::fields(root, raw);
        fields.retain(|(field, json)| {
            let pointer = field.pointer();
            let least = match json {
                _ if undescribed::may_be_alias(root, json, versions) => Level::Everything,
                Json::Null => Level::Whole,
                _ => Level::Valid,
            };
            let is_wanted = repeat.of(&pointer) >= least
                && !repeat.only_described
                && !repeat.refused.contains(&pointer)
                && !undescribed::is_servers(field);
            let is_constant = call
                .constants
                .iter()
                .any(|(it, _)| it.keys() == field.keys());
            (is_wanted || repeat.also.contains(&pointer)) && !is_constant
        });
        let has_fields = !self.write.is_setter
            && !matches!(call.model.encoding, Encoding::Bare | Encoding::Bytes);
        let fields = fields.into_iter().filter(|_| has_fields);
        Vec::from_iter(fields.map(|(field, json)| Entry::unchanged(&field, json)))
    }

    /// An argument that is left alone, and for which the server has what its type cannot hold.
    fn unreadable(&self, node: &Node, objects: BeforeWrite<'_>, raw: &Json) -> Option<Entry> {
        let (own, json) = (objects.get(node.name()), node.read.get(raw)?);
        let is_plain = node.is_sent() && !node.is_secret() && !node.model.variant;
        let is_unread =
            own.before.is_null() && own.configured.is_null() && node.read == node.update;
        let says_something = match Value::from_json(json).ok()? {
            Value::Null => node.model.nullable && node.model.default.is_some(),
            value => !is_blank(&value) && !has_mask(&value),
        };
        (is_plain && is_unread && says_something && !self.is_fixed(node))
            .then(|| Entry::unchanged(&node.update, json.clone()))
    }

    /// Sets, clears or repeats one of `parent`'s arguments. `versions` are the parent's.
    fn entry(
        &self,
        parent: &Node,
        node: &Node,
        modes: &Modes,
        versions: BeforeWrite<'_>,
        level: Level,
        body: &mut Body,
    ) -> Option<Entry> {
        let own = versions.get(node.name());
        if !node.is_sent()
            || (self.is_fixed(node) && !self.repeat.also.contains(&node.update.pointer()))
        {
            return None;
        }
        let twin = parent.child(&format!("{}{WRITE_ONLY}", node.name()));
        let write_only = twin.filter(|twin| {
            node.has_write_only_form && !versions.configured.get(twin.name()).is_null()
        });
        let version = versions.get(&format!("{}{VERSION}", node.name()));
        let is_bumped = write_only.is_some() && version.planned != version.prior;
        let is_stale =
            (modes.exclude(node) || self.dropped.contains(&node.path)) && own.configured.is_null();
        let is_removed = own.planned.is_null() && !own.prior.is_null() && !node.model.replace;
        let is_dropped = is_stale && (is_removed || self.dropped.contains(&node.path));
        let changed = changes(versions, node) || is_bumped || is_dropped;
        let is_due = changed || self.is_sent_again(parent, node, own, level);

        let value = match write_only {
            Some(twin) => is_due.then(|| {
                encode(
                    twin.shape(),
                    versions.configured.get(twin.name()),
                    Writing::Update,
                )
            }),
            None if (node.model.replace && own.configured.is_null()) || is_our_mask(node, own) => {
                self.repeated(node, own.before, level, body)
            }
            None if !own.configured.is_null() => {
                is_due.then(|| self.set(node.shape(), own, level, body))
            }
            None if is_dropped => self.choose(node, ways_to_drop(self.write, Json::Null), body),
            None if is_removed => self.clear(node, own.prior, body),
            None if is_stale || (is_alias(parent, node, versions) && !self.is_whole()) => None,
            None if node.model.null_if_unset => {
                self.repeated_or_null(node, own.before, level, body)
            }
            None => self.repeated(node, own.before, level, body),
        };
        (value.is_some() || changed).then(|| Entry {
            field: node.update.clone(),
            value,
            changed,
            exists: !own.before.is_null(),
        })
    }

    /// Whether a configured argument is sent though it has not changed. Servers rotate a secret, and
    /// find a name taken by the object itself. An object might replace the one that they have filled in.
    fn is_sent_again(
        &self,
        parent: &Node,
        node: &Node,
        own: BeforeWrite<'_>,
        level: Level,
    ) -> bool {
        let is_top = parent.path.is_empty();
        let is_filled_in = || node.model.kind == Kind::Object && has_servers_values(node, own);
        match () {
            () if node.model.file => {
                level > Level::Nothing || self.write.call.model.encoding == Encoding::Bytes
            }
            () if node.is_secret() => level >= Level::Valid || (!is_top && !self.is_merge_patch()),
            () if !is_top || level > Level::Nothing => true,
            () => !node.identity && !node.has_role(Role::Name) && !is_filled_in(),
        }
    }

    fn clear(&self, node: &Node, prior: &Value, body: &mut Body) -> Option<Json> {
        let is_shown = self.private.returns_as_written(node);
        let way = self.choose(node, ways_to_clear(self.write, node, prior, is_shown), body);
        let is_unseen = (node.is_secret() && !is_shown) || !node.is_readable();
        if way.is_none() && is_unseen && !self.is_whole() && !self.replaces_objects() {
            body.uncleared.push(node.path.clone());
        }
        way
    }

    /// What to send for an argument that the user has set.
    fn set(
        &self,
        shape: Shape<'_>,
        versions: BeforeWrite<'_>,
        level: Level,
        body: &mut Body,
    ) -> Json {
        let parent = shape.node;
        if *shape.kind == Kind::Object {
            let level = if self.replaces_objects() {
                level.max(Level::Valid)
            } else {
                level
            };
            let modes = Modes::of(parent, versions.configured, versions.planned);
            let entry = |node| self.entry(parent, node, &modes, versions, level, body);
            let entries = in_order(
                parent,
                parent.declared().filter_map(entry).collect(),
                versions,
            );
            let sent = entries
                .iter()
                .filter_map(|it| Some((&it.field, it.value.clone()?)));
            return encode_object(parent, sent);
        }
        let plain = encode(shape, &self.complete(shape, versions), Writing::Update);
        let has_keys = matches!(shape.kind, Kind::Map(_) | Kind::Any | Kind::Json);
        if !has_keys || versions.prior.is_null() {
            return plain;
        }
        // A server that merges keeps the keys that are only left out.
        let mut removing = plain.clone();
        let prior = encode(shape, versions.prior, Writing::Update);
        mark_removed_keys(&mut removing, &prior);
        if self.is_merge_patch() || plain == removing {
            return removing;
        }
        self.choose(parent, vec![plain, removing], body)
    }

    /// The first of `ways` to clear something that has not failed yet, or else the last.
    fn choose<T>(&self, node: &Node, mut ways: Vec<T>, body: &mut Body) -> T {
        let failed = self.failed_clears.get(&node.path).copied().unwrap_or(0);
        if failed + 1 < ways.len() {
            body.clearing.push(node.path.clone());
        }
        ways.swap_remove(failed.min(ways.len() - 1))
    }
}

/// What the server is to decide anew is no change of the user's.
fn changes(objects: BeforeWrite<'_>, node: &Node) -> bool {
    let own = objects.get(node.name());
    !own.planned.is_unknown() && !same(node.shape(), own.planned, own.prior)
}

/// Under `ignore_changes`, the plan has what state does, where a secret may have been masked.
fn is_our_mask(node: &Node, own: BeforeWrite<'_>) -> bool {
    let is_shown = !own.before.is_null() && !has_mask(own.before);
    let has_ours = any_text(own.planned, &|it| it.contains(MASK));
    !node.is_secret()
        && !node.shape().is_nested()
        && own.planned == own.prior
        && is_shown
        && has_ours
}

fn has_servers_values(parent: &Node, objects: BeforeWrite<'_>) -> bool {
    parent
        .children_where(|it| it.is_sent() && it.form == Form::Plain)
        .any(|node| match objects.get(node.name()) {
            own if own.configured.is_null() => !own.before.is_null(),
            own => node.model.kind == Kind::Object && has_servers_values(node, own),
        })
}

/// Variants share fields, and what the new one sets must win over what the old one clears.
fn in_order(parent: &Node, mut entries: Vec<Entry>, versions: BeforeWrite<'_>) -> Vec<Entry> {
    let clears_variant = |entry: &Entry| {
        let Some(Json::Object(fields)) = &entry.value else {
            return false;
        };
        let is_its_variant = |node: &Node| {
            node.model.variant
                && node.update == entry.field
                && versions.configured.get(node.name()).is_null()
        };
        fields.values().all(Json::is_null) && parent.children.iter().any(is_its_variant)
    };
    entries.sort_by_key(|entry| !clears_variant(entry));
    entries
}

/// Whether `node` is the singular of a list that is changing, as `assignee` is of `assignees`.
/// Repeating it would bring back an element that was removed.
fn is_alias(parent: &Node, node: &Node, versions: BeforeWrite<'_>) -> bool {
    let is_plural = |list: &&Node| {
        let singular = list.api_name().and_then(|name| name.strip_suffix('s'));
        singular.is_some() && singular == node.api_name()
    };
    parent.children.iter().find(is_plural).is_some_and(|list| {
        let former = elements(versions.before.get(list.name()));
        changes(versions, list) && former.contains(versions.before.get(node.name()))
    })
}
