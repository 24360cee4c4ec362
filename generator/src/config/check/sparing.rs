//! Checks the keys that spare users a change, and that no two names compete for one thing.

use tfgen_runtime::rest::model::{Attribute, Model, Presence};
use tfgen_runtime::rest::resolved::{Call, Node};

use super::checker::Checker;
use super::names;
use crate::catalog::{Entry, NO_REFERENCE, accepts, entries, reference_of};
use crate::config::hint::suggest;
use crate::report::Place;

pub(super) fn check(checker: &mut Checker, at: &Place, entry: Entry, model: &Model) {
    for alias in entry.aliases() {
        let at = at.child("aliases");
        names::of_type(checker, &at, alias);
        let siblings = entries(model)
            .into_iter()
            .filter(|it| it.kind() == entry.kind());
        let names = siblings.flat_map(|it| it.aliases().iter().map(|it| &**it).chain([it.name]));
        if names.filter(|it| it == alias).count() > 1 {
            let message = format!("another {} is called `{alias}`", entry.kind().noun());
            checker.complain(&at, "duplicate-name", message, "");
        }
    }
    // Inference makes none of these mistakes, and resolving every type would be slow.
    if checker.is_stated(&at.child("attributes")) {
        let mut owner = Owner {
            checker,
            entry,
            model,
        };
        owner.check(&at.child("attributes"), &entry.root(), Within::default());
    }
}

struct Owner<'a, 'c> {
    checker: &'a mut Checker<'c>,
    entry: Entry<'a>,
    model: &'a Model,
}

/// What lies around an attribute.
#[derive(Clone, Copy, Default)]
struct Within {
    create_only: bool,
    collection: bool,
}

impl Owner<'_, '_> {
    fn check(&mut self, at: &Place, object: &Node, within: Within) {
        for node in object.children_where(|it| it.model.ignored) {
            self.ignored(&at.child(node.name()), node);
        }
        let declared = Vec::from_iter(object.declared());
        for (index, node) in declared.iter().enumerate() {
            let (own, it) = (at.child(node.name()), &node.model);
            let create_only = within.create_only || it.replace;
            self.fallback(&own.child("fallback"), it, create_only && within.collection);
            self.reference(&own.child("references"), it);
            if let Some(other) = declared[..index].iter().find(|it| self.compete(it, node)) {
                self.one_field(at, other, node);
            }
            let collection = within.collection || it.kind.element().is_some();
            self.check(
                &own.child("attributes"),
                node,
                Within {
                    create_only,
                    collection,
                },
            );
        }
    }

    fn ignored(&mut self, at: &Place, node: &Node) {
        let is_sent = (self.entry.all_calls()).any(|(_, it)| Call::new(it).sends(&node.path));
        if node.identity || node.model.variant || is_sent {
            let message = format!("`{}` cannot be ignored, since a call needs it", node.name());
            let hint = "take it out of the calls and the identity first";
            self.checker.complain(at, "conflicting-keys", message, hint);
        }
    }

    fn fallback(&mut self, at: &Place, it: &Attribute, is_in_fixed_collection: bool) {
        let message = match &it.fallback {
            None => return,
            Some(_) if it.presence == Presence::Computed || it.variant || it.file => {
                "an output, a variant or a file has no `fallback`".to_owned()
            }
            Some(_) if it.sensitive || it.write_only => {
                "a secret has no `fallback`, since it would be published".into()
            }
            Some(_) if is_in_fixed_collection => {
                "inside a collection, a `fallback` that only create takes could replace objects"
                    .into()
            }
            Some(json) if accepts(it, json) => return,
            Some(_) => format!("this is no `{}` that the argument accepts", it.kind),
        };
        self.checker.complain(at, "wrong-value", message, "");
    }

    fn reference(&mut self, at: &Place, it: &Attribute) {
        let Some(text) = it.references.as_ref().filter(|it| *it != NO_REFERENCE) else {
            return;
        };
        let (name, key) = reference_of(it).unwrap_or((text, ""));
        if let Some(resource) = self.model.resources.get(name).filter(|_| !key.is_empty()) {
            self.checker
                .attribute(at, key, &Vec::from_iter(&resource.attributes));
        } else {
            let message =
                format!("`{text}` is not a resource and its attribute, as `network.id` is");
            let hint = suggest(name, self.model.resources.keys().map(|it| &**it));
            self.checker.complain(at, "wrong-value", message, hint);
        }
    }

    /// Whether one body could have both arguments in one field.
    fn compete(&self, one: &Node, other: &Node) -> bool {
        let (a, b) = (&one.model, &other.model);
        let changes = self.entry.resource().into_iter().flat_map(|it| &it.changes);
        let has_own_call = |it: &Node| changes.clone().any(|of| of.attributes.contains(&it.path));
        let both = |test: &dyn Fn(&Node) -> bool| test(one) && test(other);
        let shares_mode = a.modes.is_empty()
            || b.modes.is_empty()
            || a.modes.iter().any(|it| b.modes.contains(it));
        let in_create = one.create == other.create && both(&|it| !it.model.update_only);
        let in_update =
            one.update == other.update && both(&|it| !it.model.replace && !has_own_call(it));
        both(&|it| it.is_sent() && !it.model.variant && !it.model.parameter)
            && shares_mode
            && (in_create || in_update)
    }

    fn one_field(&mut self, at: &Place, one: &Node, other: &Node) {
        let has_field = |it: &Node| {
            ["field", "update_field"]
                .iter()
                .any(|key| self.checker.is_stated(&at.child(it.name()).child(key)))
        };
        let (own, second) = match (has_field(one), has_field(other)) {
            (_, true) => (one.name(), other.name()),
            (true, _) => (other.name(), one.name()),
            _ => return,
        };
        let message = format!("`{second}` and `{own}` would be sent in the same field");
        let hint =
            format!("for a second name, remove this entry and give `{own}` `aliases: [{second}]`");
        self.checker
            .complain(&at.child(second), "conflicting-keys", message, hint);
    }
}
