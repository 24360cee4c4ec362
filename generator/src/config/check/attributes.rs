//! Checks attributes: their names, and that their keys go together.

use std::collections::BTreeSet;

use tfgen_runtime::SchemaKind;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};
use tfgen_runtime::rest::resolved::{FILE_DIGEST, FILE_PATH, Pattern, TIMEOUTS, Unchecked};

use super::checker::Checker;
use super::names;
use crate::catalog::{Entry, TypeKind, name_suffixes};
use crate::report::Place;

/// Checks the attributes of a type.
pub(super) fn of_type(checker: &mut Checker, at: &Place, entry: Entry) {
    let reserved = match entry.kind() {
        TypeKind::Resource => [SchemaKind::Resource.reserved_names(), &[TIMEOUTS]].concat(),
        // An action's arguments lie in a `config` block of their own.
        TypeKind::Action => Vec::new(),
        _ => SchemaKind::DataSource.reserved_names().to_vec(),
    };
    let is_stored = entry.kind() == TypeKind::Resource;
    check(checker, at, entry.attributes(), &reserved, is_stored);
}

/// Where the attributes are stored in state, a write-only one or a file takes up three names.
pub(super) fn check(
    checker: &mut Checker,
    at: &Place,
    all: &[Attribute],
    reserved: &[&str],
    is_stored: bool,
) {
    let mut taken = BTreeSet::new();
    for attribute in all {
        let at = at.child(&attribute.name);
        let of_file = [FILE_PATH, FILE_DIGEST].iter().filter(|_| attribute.file);
        let suffixes = name_suffixes(is_stored && attribute.write_only)
            .iter()
            .chain(of_file);
        for name in [&attribute.name].into_iter().chain(&attribute.aliases) {
            names::of_attribute(checker, &at, name, reserved);
            for suffix in suffixes.clone() {
                if let Some(name) = taken.replace(name.clone() + suffix) {
                    let message = format!("two attributes are called `{name}`");
                    checker.complain(&at, "duplicate-name", message, "");
                }
            }
        }
        keys(checker, &at, attribute);
        if !attribute.attributes.is_empty() {
            let at = at.child("attributes");
            check(checker, &at, &attribute.attributes, &[], is_stored);
        }
    }
}

fn keys(checker: &mut Checker, at: &Place, attribute: &Attribute) {
    let kind = &attribute.kind;
    let holds_objects = *kind.innermost() == Kind::Object;
    if !holds_objects && !attribute.attributes.is_empty() {
        let message = format!("a `{kind}` has no `attributes`");
        let hint = "make its type `object`, or a collection of `object`";
        checker.complain(at, "conflicting-keys", message, hint);
    }
    if holds_objects && kind.element().and_then(Kind::element).is_some() {
        let message = "at most one collection may lie around an object";
        let hint = "use `json` for the inner part";
        checker.complain(&at.child("type"), "wrong-value", message, hint);
    }
    if attribute.write_only && attribute.presence == Presence::Computed {
        let message = "a computed attribute cannot be write-only";
        checker.complain(at, "conflicting-keys", message, "");
    }
    if attribute.file && (*kind != Kind::String || attribute.presence == Presence::Computed) {
        let message = "a file is an argument of the type `string`";
        checker.complain(at, "conflicting-keys", message, "");
    }
    if let Some(pattern) = &attribute.pattern
        && let Err(Unchecked::Malformed(why)) = Pattern(pattern).translated()
    {
        let message = format!("the pattern does not compile: {why}");
        let hint = "write it as ECMAScript does, without slashes or flags";
        checker.complain(&at.child("pattern"), "wrong-value", message, hint);
    }
    let is_other_scalar = |it: &String| {
        it.parse()
            .is_ok_and(|it: Kind| it.is_scalar() && it != Kind::String)
    };
    if !attribute.text_or.iter().all(is_other_scalar) {
        let message = "`text_or` takes `integer`, `number` and `bool`";
        checker.complain(&at.child("text_or"), "wrong-value", message, "");
    }
    if let Some(name) = &attribute.setting {
        checker.setting(&at.child("setting"), name);
    }
}
