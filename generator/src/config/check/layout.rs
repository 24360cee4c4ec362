//! Checks the keys that keep another provider's syntax.

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};
use tfgen_runtime::rest::resolved::Template;

use super::checker::Checker;
use crate::catalog::{Entry, TypeKind};
use crate::report::Place;

/// The most that an earlier provider's schema version may be.
const LAST_VERSION: u64 = 60_000;

pub(super) fn check(checker: &mut Checker, at: &Place, entry: Entry) {
    let takeover = entry.resource().and_then(|it| it.takeover.as_ref());
    if takeover.is_some_and(|it| it.version > LAST_VERSION) {
        let message = format!("a version is at most {LAST_VERSION}");
        checker.complain(
            &at.child("takeover").child("version"),
            "wrong-value",
            message,
            "",
        );
    }
    let has_layout = matches!(entry.kind(), TypeKind::Resource | TypeKind::DataSource);
    let around = Around {
        has_layout,
        is_top: true,
        holds_blocks: true,
    };
    siblings(checker, &at.child("attributes"), entry.attributes(), around);
}

#[derive(Clone, Copy)]
struct Around {
    has_layout: bool,
    is_top: bool,
    holds_blocks: bool,
}

fn siblings(checker: &mut Checker, at: &Place, all: &[Attribute], around: Around) {
    let scope = Vec::from_iter(all);
    for attribute in all {
        let at = at.child(&attribute.name);
        for (key, message) in faults(attribute, around) {
            checker.complain(&at.child(key), "conflicting-keys", message, "");
        }
        // What inference chose may name an attribute that tfgen.yaml removes, and then has no effect.
        let is_stated = checker.is_stated(&at.child("conflicts_with"));
        for name in attribute.conflicts_with.iter().filter(|_| is_stated) {
            checker.attribute(&at.child("conflicts_with"), name, &scope);
        }
        for name in &attribute.follows {
            checker.attribute(&at.child("follows"), name, &scope);
        }
        for name in Template::parse(attribute.template.as_deref().unwrap_or_default()).sources() {
            let source = checker.attribute(&at.child("template"), name, &scope);
            if source.is_some_and(|it| {
                !it.kind.is_scalar() || it.sensitive || it.write_only || it.template.is_some()
            }) {
                let message = format!(
                    "`{name}` must be a single value that is no secret and has no template"
                );
                checker.complain(&at.child("template"), "wrong-value", message, "");
            }
        }
        if let Some(name) = &attribute.within
            && let Some(holder) = checker.attribute(&at.child("within"), name, &scope)
            && let Some(message) = why_no_room(holder, attribute)
        {
            checker.complain(&at.child("within"), "conflicting-keys", message, "");
        }
        let inside = Around {
            is_top: false,
            holds_blocks: attribute.block,
            ..around
        };
        siblings(
            checker,
            &at.child("attributes"),
            &attribute.attributes,
            inside,
        );
    }
}

/// Each key that does not go with the rest, and why.
fn faults(it: &Attribute, around: Around) -> impl Iterator<Item = (&'static str, &'static str)> {
    let (within, template) = (it.within.is_some(), it.template.is_some());
    let only_two = "only resources and data sources take this key";
    let only_top = "only a top-level attribute takes this key";
    let rules = [
        (it.block && !around.has_layout, "block", only_two),
        (
            it.block && *it.kind.innermost() != Kind::Object,
            "block",
            "a block is an `object`, or a collection of `object`",
        ),
        (
            it.block && !around.holds_blocks,
            "block",
            "what a block lies in must be a block too",
        ),
        (
            it.block && it.presence == Presence::Computed,
            "block",
            "an output cannot be a block; `as_list` may be what it needs",
        ),
        (
            it.as_list && it.kind != Kind::Object,
            "as_list",
            "only an `object` can be shown as a list of one",
        ),
        (it.set_once && !around.is_top, "set_once", only_top),
        (
            !it.follows.is_empty() && !around.is_top,
            "follows",
            only_top,
        ),
        (within && !around.has_layout, "within", only_two),
        (within && !around.is_top, "within", only_top),
        (template && !around.has_layout, "template", only_two),
        (template && !around.is_top, "template", only_top),
        (
            template && (it.kind != Kind::String || it.presence != Presence::Computed),
            "template",
            "a template makes a computed `string`",
        ),
        (
            it.never_stored && !it.write_only,
            "never_stored",
            "`never_stored` needs `write_only`",
        ),
        (
            it.locates && !it.ignored,
            "locates",
            "`locates` needs `ignored`",
        ),
        (
            it.protects && !it.ignored,
            "protects",
            "`protects` needs `ignored`",
        ),
    ];
    rules.into_iter().filter(|it| it.0).map(|it| (it.1, it.2))
}

fn why_no_room(holder: &Attribute, guest: &Attribute) -> Option<String> {
    let (name, own) = (&holder.name, &guest.name);
    let is_dynamic = *guest.kind.innermost() == Kind::Any && holder.as_list;
    Some(match holder {
        it if it.kind != Kind::Object || it.within.is_some() || it.write_only || name == own => {
            format!("`{name}` must be another `object` at the top, and not write-only")
        }
        it if it.attributes.iter().any(|it| it.name == *own) => {
            format!("`{name}` has an attribute `{own}` already")
        }
        it if it.presence == Presence::Computed && guest.presence != Presence::Computed => {
            format!("`{name}` is computed, so nothing can be written in it")
        }
        it if guest.block && !it.block => "what a block lies in must be a block too".into(),
        _ if is_dynamic => "a list cannot hold an `any`; make it `json`".into(),
        _ => return None,
    })
}
