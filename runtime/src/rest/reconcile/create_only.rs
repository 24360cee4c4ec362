//! The arguments that only a create takes. Only a changed configuration replaces an object.
//!
//! So their drift never enters state, where the client would take it for a change and pass it on to
//! whatever refers to them. Private state holds it, for a warning.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::compare::{equivalent, same};
use super::likeness::{Leniency, shows};
use super::plan::as_configured;
use super::private::{restore, sparse};
use super::screen::outline;
use super::secrets::comparable;
use super::tree::{object, rewrite, walk};
use super::versions::Drift;
use super::{Change, Origin, Private, Stored, satisfied};
use crate::rest::codec::decode;
use crate::rest::model::{Kind, Presence};
use crate::rest::modes::uses_write_only;
use crate::rest::resolved::{Form, Node, Shape};
use crate::value::Value;

/// The create-only arguments that a read would change.
#[derive(Default)]
pub(super) struct Drifted {
    /// What the server has for each, by path. Those that only came in a new order are left out.
    pub values: BTreeMap<String, Json>,
    count: usize,
    origin: Origin,
}

impl Drifted {
    /// Finds them, given what state would become by `read`. If there are any, it also returns
    /// `read` with the echo in their places.
    pub fn find(
        root: &Node,
        stored: &Stored,
        echo: &Value,
        read: &Value,
        merged: &Value,
    ) -> (Self, Option<Value>) {
        let versions = Drift {
            state: &stored.state,
            marks: &Value::Map(stored.private.marks.clone()),
            echo,
            read,
            merged,
        };
        let mut drifted = Self {
            origin: stored.private.origin,
            ..Self::default()
        };
        let undone = drifted.undo(root, versions);
        (drifted, undone)
    }

    fn undo(&mut self, parent: &Node, objects: Drift<'_>) -> Option<Value> {
        let before = self.count;
        let undone = object(parent.shape(), |node| {
            let own = objects.get(node.name());
            let is_entered = node.model.kind == Kind::Object && !own.state.is_null();
            let undone = match node.model.replace {
                true if node.is_sent() && has_drifted(node, own, self.origin) => {
                    self.note(node, own);
                    Some(own.echo.clone())
                }
                false if is_entered => self.undo(node, own),
                _ => None,
            };
            undone.unwrap_or_else(|| own.read.clone())
        });
        (self.count > before).then_some(undone)
    }

    fn note(&mut self, node: &Node, own: Drift<'_>) {
        let shape = node.shape();
        self.count += 1;
        let was = arguments_in(shape, own.state);
        if node.is_secret() {
            self.values.insert(node.path.clone(), Json::Null);
        } else if was.is_null() || !shows(shape, &was, own.merged, Leniency::Order) {
            let now = comparable(shape, own.merged);
            self.values.insert(node.path.clone(), sparse(&now));
        }
    }
}

fn has_drifted(node: &Node, own: Drift<'_>, origin: Origin) -> bool {
    let shape = node.shape();
    match origin {
        Origin::Importing => false,
        _ if own.state.is_null() => node.model.variant && !own.merged.is_null(),
        // Until its first write, nothing says which arguments the configuration sets.
        Origin::Imported => {
            !equivalent(
                shape,
                &arguments_in(shape, own.state),
                &arguments_in(shape, own.merged),
            ) || own.merged.is_null()
        }
        Origin::Written => {
            let wanted = as_configured(shape, own.state, own.marks);
            !wanted.is_null() && (own.merged.is_null() || !satisfied(shape, &wanted, own.merged))
        }
    }
}

fn arguments_in(shape: Shape<'_>, value: &Value) -> Value {
    rewrite(shape, value, &mut |node, _| {
        node.is_output().then_some(Value::Null)
    })
}

/// How a change touches the arguments that only create takes.
#[derive(Debug, Default)]
pub(crate) struct CreateOnly<'a> {
    /// The object must be replaced to get these.
    pub changed: Vec<&'a Node>,
    /// These were removed from the configuration, and the object keeps them.
    pub removed: Vec<&'a Node>,
    /// These are as they were configured, and the server has the value beside each.
    pub drifted: Vec<(&'a Node, Value)>,
    /// These have only their elements in a new order, which the object will not get.
    pub reordered: Vec<&'a Node>,
    /// State takes these on trust. See [`Predating`].
    pub adopted: Vec<&'a Node>,
}

/// Compares the create-only arguments. One that is unset never counts as changed; nor does one
/// that is merely respelled as the server has it, or that an import could not read.
pub(crate) fn compare<'a>(root: &'a Node, change: Change<'_>, prior: &Stored) -> CreateOnly<'a> {
    let mut found = CreateOnly::default();
    let imported = prior.private.origin != Origin::Written;
    let (echo, predating) = (prior.echo(root), Predating::new(root, &prior.private));
    let mut pending = vec![(root, change, &echo)];
    while let Some((parent, objects, echo)) = pending.pop() {
        for node in parent.children_where(|it| it.form != Form::WriteOnly) {
            let (own, echo) = (objects.get(node.name()), echo.get(node.name()));
            if !node.model.replace {
                let is_object =
                    node.model.kind == Kind::Object && matches!(own.prior, Value::Map(_));
                if is_object && !own.configured.is_null() {
                    pending.push((node, own, echo));
                }
            } else if own.configured.is_null() {
                let is_removed = own.planned.is_null() && !own.prior.is_null();
                if node.form == Form::Plain
                    && is_removed
                    && !uses_write_only(node, objects.configured)
                {
                    found.removed.push(node);
                }
            } else if node.form == Form::Version {
                let switches_form = !objects.prior.get(node.stem()).is_null();
                let is_late = (parent.child(node.stem())).is_some_and(|it| predating.covers(it));
                let is_first = own.prior.is_null() && (imported || switches_form || is_late);
                if own.configured != own.prior && !is_first {
                    found.changed.push(node);
                }
            } else {
                let configured = &found.without_newcomers(node, own, &predating);
                if !configured.is_null() {
                    found.judge(node, Change { configured, ..own }, echo, prior);
                }
            }
        }
    }
    found
}

impl<'a> CreateOnly<'a> {
    /// What is configured for an argument, less what is ignored and what the object predates.
    fn without_newcomers(
        &mut self,
        node: &'a Node,
        own: Change<'_>,
        predating: &Predating<'_>,
    ) -> Value {
        let is_written = predating.private.origin == Origin::Written;
        if own.prior.is_null() && is_written && predating.covers(node) {
            self.adopted.push(node);
            return Value::Null;
        }
        let (mut unset, mut set) = (Vec::new(), Vec::new());
        walk(node.shape(), own.prior, &mut |inner, value| {
            let list = if value.is_null() {
                &mut unset
            } else {
                &mut set
            };
            list.push(&inner.path);
            true
        });
        let mut has_newcomer = false;
        let known = rewrite(node.shape(), own.configured, &mut |inner, value| {
            let is_new = !value.is_null()
                && is_written
                && predating.covers(inner)
                && unset.contains(&&inner.path)
                && !set.contains(&&inner.path);
            has_newcomer |= is_new;
            (is_new || inner.model.ignored).then_some(Value::Null)
        });
        self.adopted.extend(has_newcomer.then_some(node));
        known
    }

    /// Judges an argument that is set.
    fn judge(&mut self, node: &'a Node, own: Change<'_>, echo: &Value, prior: &Stored) {
        let (shape, private) = (node.shape(), &prior.private);
        let drift = private.drifted.get(&node.path);
        let drift = drift.map(|json| restore(shape, json));
        if (drift.iter()).any(|now| !now.is_null() && satisfied(shape, own.configured, now)) {
            return;
        }
        let has_same_elements = || {
            let mut versions = [own.prior, echo].into_iter();
            versions.any(|had| !had.is_null() && shows(shape, own.configured, had, Leniency::Order))
        };
        // Before drift was kept out of state, a value that vanished left it null there.
        let was_set =
            private.marks.contains_key(&node.path) && node.is_readable() && !node.is_secret();
        if was_set && own.prior.is_null() && !node.model.variant {
            self.drifted.push((node, Value::Null));
        } else if breaks_outline(node, own.configured, &private.outlines) {
            self.changed.push(node);
        } else if is_met(node, own, echo, private.origin != Origin::Written) {
            self.drifted.extend(drift.map(|now| (node, now)));
        } else if has_same_elements() {
            self.reordered.push(node);
        } else {
            self.changed.push(node);
        }
    }
}

/// Tells where it is the provider's doing that state has no value for an argument: the object was made
/// before that was required, or an upgrade dropped it. Setting it is then no change to the object.
struct Predating<'a> {
    private: &'a Private,
    /// The paths of what the last write set.
    marked: Vec<String>,
}

impl<'a> Predating<'a> {
    fn new(root: &Node, private: &'a Private) -> Self {
        let (marks, mut marked) = (Value::Map(private.marks.clone()), Vec::new());
        walk(root.shape(), &marks, &mut |node, mark| {
            marked.extend((!mark.is_null()).then(|| node.path.clone()));
            true
        });
        Self { private, marked }
    }

    fn covers(&self, node: &Node) -> bool {
        let Self { private, marked } = self;
        let was_given = private.secrets.contains_key(&node.path)
            || (private.marks.contains_key(&node.path) && node.is_readable());
        // Nothing is required of an object that was left out.
        let parent = node.path.rsplit_once('.').map(|it| it.0);
        let was_required = node.model.presence == Presence::Required
            && parent.is_none_or(|parent| marked.iter().any(|it| it == parent));
        !was_given
            && !node.model.variant
            && (was_required || private.unrecorded.contains(&node.path))
    }
}

/// Whether the object already has what is configured for a create-only argument.
fn is_met(node: &Node, change: Change<'_>, echo: &Value, imported: bool) -> bool {
    let (wanted, had) = (change.configured, change.prior);
    let shape = node.shape();
    let unread = had.is_null() && !node.is_readable();
    if imported && !node.model.variant {
        return was_unread(node, had) || satisfied(shape, &readable_part(shape, change), had);
    }
    let is_default = || {
        let default = node.model.default.as_ref();
        default.is_some_and(|json| same(shape, wanted, &decode(shape, json)))
    };
    if unread && node.model.default.is_some() {
        return is_default();
    }
    satisfied(shape, wanted, had) || (!echo.is_null() && satisfied(shape, wanted, echo))
}

/// Whether a configured text differs in more than its secrets from one that an import left out.
fn breaks_outline(node: &Node, configured: &Value, outlines: &BTreeMap<String, String>) -> bool {
    match (outlines.get(&node.path), configured.as_str()) {
        (Some(had), Some(wanted)) => outline(wanted) != *had,
        _ if node.model.kind == Kind::Object => (node.children.iter())
            .any(|child| breaks_outline(child, configured.get(child.name()), outlines)),
        _ => false,
    }
}

/// An import leaves null what the read lacked, or empty where that is required text.
fn was_unread(node: &Node, had: &Value) -> bool {
    had.is_null() || (node.model.presence == Presence::Required && had.as_str() == Some(""))
}

/// What is configured, without what an import cannot have read.
fn readable_part(shape: Shape<'_>, change: Change<'_>) -> Value {
    if *shape.kind == Kind::Object && matches!(change.configured, Value::Map(_)) {
        return object(shape, |child| match change.get(child.name()) {
            own if was_unread(child, own.prior) && !child.model.variant => Value::Null,
            own => readable_part(child.shape(), own),
        });
    }
    comparable(shape, change.configured)
}
