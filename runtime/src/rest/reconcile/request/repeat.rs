//! What an update sends back of what the user left alone, lest the server reset it.

use serde_json::Value as Json;

use super::attempt::{Body, Level, Update};
use crate::rest::codec::{Writing, encode};
use crate::rest::model::{Kind, Role};
use crate::rest::modes::Modes;
use crate::rest::reconcile::masks::{has_mask, unmasked};
use crate::rest::reconcile::secrets::is_shown;
use crate::rest::reconcile::tree::{elements, map_elements, object, paired};
use crate::rest::reconcile::{BeforeWrite, Origin, is_blank, pairing};
use crate::rest::resolved::{Form, Node, Shape};
use crate::rest::validate;
use crate::value::Value;

impl Update<'_> {
    /// What to send for an argument that is not configured: the server's own value, if that is
    /// safe to send back.
    pub(super) fn repeated(
        &self,
        node: &Node,
        before: &Value,
        level: Level,
        body: &mut Body,
    ) -> Option<Json> {
        if level < Level::Valid || node.model.variant {
            return None;
        }
        if self.is_hidden(node, before) {
            let may_be_set = self.private.origin != Origin::Written
                || self.private.secrets.contains_key(&node.path)
                || !is_blank(before);
            // A read that has it as empty has shown that there is none.
            if self.is_whole() && may_be_set && before.as_str() != Some("") {
                body.left_out.push(node.path.clone());
            }
            return None;
        }
        if self.is_whole() && !node.shape().is_nested() && has_mask(before) {
            body.left_out.push(format!("{}.…", node.path));
        }
        let is_valid = || validate::accepts(node, before);
        let is_wanted = match before {
            Value::Null => false,
            // An alias that is on its way out could override the argument that replaces it.
            _ if node.model.deprecated && (level == Level::Valid || is_blank(before)) => false,
            // The server's own value may break the description, as a new member of an enum does.
            _ if !is_blank(before) => level >= Level::Whole || is_valid(),
            Value::Bool(_) | Value::Number(_) => is_valid(),
            _ if node.model.default.is_some() || node.model.nullable => is_valid(),
            Value::String(_) => level == Level::Everything && is_valid(),
            _ => level >= Level::Whole && is_valid(),
        };
        is_wanted.then(|| {
            encode(
                node.shape(),
                &self.sendable(node.shape(), before),
                Writing::Update,
            )
        })
    }

    /// The same for a field that the API needs, where null says that the server has no value.
    pub(super) fn repeated_or_null(
        &self,
        node: &Node,
        before: &Value,
        level: Level,
        body: &mut Body,
    ) -> Option<Json> {
        let was_never_set = self.private.origin == Origin::Written && node.model.nullable;
        if before.is_null() && (was_never_set || Writing::Update.sends_null(node)) {
            return Some(Json::Null);
        }
        self.repeated(node, before, level.max(Level::Valid), body)
    }

    /// Whether what a read has for it is not its value.
    fn is_hidden(&self, node: &Node, before: &Value) -> bool {
        match self.private.secrets.get(node.stem_path()) {
            _ if !node.is_secret() => !node.shape().is_nested() && unmasked(before).is_none(),
            Some(true) => before.is_null() || has_mask(before),
            Some(false) => true,
            None => !is_shown(node, before),
        }
    }

    /// A value of the server's, without what is hidden, fixed or of another mode.
    fn sendable(&self, shape: Shape<'_>, value: &Value) -> Value {
        match (shape.kind, value) {
            _ if !shape.is_nested() => unmasked(value).unwrap_or_default(),
            (Kind::Object, Value::Map(_)) => {
                let modes = Modes::of(shape.node, &Value::Null, value);
                object(shape, |node| match value.get(node.name()) {
                    own if self.is_hidden(node, own)
                        || self.is_fixed(node)
                        || modes.exclude(node) =>
                    {
                        Value::Null
                    }
                    own => self.sendable(node.shape(), own),
                })
            }
            _ => map_elements(value, |it| self.sendable(shape.element(), it)),
        }
    }

    /// A collection is replaced whole, so each element also repeats what the plan says it keeps.
    pub(super) fn complete(&self, shape: Shape<'_>, own: BeforeWrite<'_>) -> Value {
        let element = shape.element();
        match (shape.kind, own.configured) {
            _ if !shape.is_nested() => own.configured.clone(),
            (Kind::Object, Value::Map(_)) => {
                let modes = Modes::of(shape.node, own.configured, own.planned);
                object(shape, |child| match own.get(child.name()) {
                    it if !it.configured.is_null() => self.complete(child.shape(), it),
                    _ if modes.exclude(child) || child.form != Form::Plain => Value::Null,
                    it => self.kept(child, it).unwrap_or_default(),
                })
            }
            (_, Value::List(wanted)) => {
                let [planned, prior, before] = [own.planned, own.prior, own.before].map(elements);
                let plans = match shape.kind {
                    Kind::Set(_) => pairing::by_subset(element, wanted, planned),
                    _ => (0..wanted.len()).map(Some).collect(),
                };
                let priors = pairing::for_plan(element, wanted, prior, prior);
                let reads = pairing::by_likeness(element, prior, before);
                Value::list(wanted.iter().enumerate().map(|(at, configured)| {
                    let own = BeforeWrite {
                        configured,
                        planned: paired(planned, plans[at]),
                        prior: paired(prior, priors[at]),
                        before: paired(before, priors[at].and_then(|it| reads[it])),
                    };
                    self.complete(element, own)
                }))
            }
            (_, Value::Map(wanted)) => {
                let keys = wanted.keys();
                Value::object(keys.map(|key| (key, self.complete(element, own.get(key)))))
            }
            _ => own.configured.clone(),
        }
    }

    /// The value that an element keeps in an argument that is not configured. The read is fresher
    /// than the plan, and has the secrets that state was not given.
    fn kept(&self, node: &Node, own: BeforeWrite<'_>) -> Option<Value> {
        let is_removed = own.planned.is_null() && !own.prior.is_null();
        let is_same_element = own.planned == own.prior && !node.has_role(Role::Id);
        let kept = match own.before {
            before if is_same_element && !before.is_null() && !self.is_hidden(node, before) => {
                before
            }
            _ => own.planned,
        };
        let says_something = !is_blank(kept) || matches!(kept, Value::Bool(_) | Value::Number(_));
        let is_allowed =
            (self.repeat.level >= Level::Whole && !is_blank(kept)) || validate::accepts(node, kept);
        let can_be_sent = says_something && kept.is_known() && !has_mask(kept) && is_allowed;
        (can_be_sent && !is_removed && !node.model.variant).then(|| kept.clone())
    }
}
