//! Checks the calls that a resource makes besides its create, read, update and delete.

use std::collections::BTreeSet;

use tfgen_runtime::rest::model::{Attribute, Change, Kind, Method, Presence, Resource};
use tfgen_runtime::rest::resolved::Call;

use super::calls;
use super::checker::Checker;
use crate::report::Place;
use crate::words::{fold, snake};

pub(super) fn check(checker: &mut Checker, at: &Place, resource: &Resource, scope: &[&Attribute]) {
    let element = |key: &str, index: usize| at.child(key).child(&index.to_string());
    let beside = |call| Call::beside(call, &resource.read);
    for (key, all) in [
        ("after_create", &resource.after_create),
        ("before_delete", &resource.before_delete),
    ] {
        for (index, call) in all.iter().enumerate() {
            calls::check(checker, &element(key, index), &beside(call), scope, &[]);
        }
    }
    for (index, read) in resource.reads.iter().enumerate() {
        let at = element("reads", index);
        calls::check(checker, &at.child("call"), &beside(&read.call), scope, &[]);
        for name in &read.attributes {
            checker.attribute(&at.child("attributes"), name, scope);
        }
    }
    let mut taken = BTreeSet::new();
    for (index, change) in resource.changes.iter().enumerate() {
        let at = element("changes", index);
        let arguments = arguments(checker, &at.child("attributes"), change, scope);
        for twice in arguments.iter().filter(|it| !taken.insert(&it.name)) {
            let message = format!("another entry of `changes` has `{}`", twice.name);
            checker.complain(&at.child("attributes"), "conflicting-keys", message, "");
        }
        keys(checker, &at, change, &arguments);
        for (key, call) in change.calls() {
            let is_member = matches!(key, "add" | "edit" | "remove");
            let list = arguments.first().filter(|_| is_member).copied();
            own_call(checker, &at.child(key), &beside(call), list, scope);
        }
    }
}

/// The entry's attributes that are not modifiers.
fn arguments<'a>(
    checker: &mut Checker,
    at: &Place,
    change: &Change,
    scope: &[&'a Attribute],
) -> Vec<&'a Attribute> {
    let named = change.attributes.iter();
    let mut all = Vec::from_iter(named.filter_map(|it| checker.attribute(at, it, scope)));
    for it in all
        .iter()
        .filter(|it| it.replace || it.presence == Presence::Computed)
    {
        let key = if it.replace { "replace" } else { "computed" };
        let message = format!("`{}` has `{key}`, so no call can change it", it.name);
        checker.complain(at, "conflicting-keys", message, format!("remove `{key}`"));
    }
    let is_complete = all.len() == change.attributes.len();
    all.retain(|it| !it.modifier);
    if all.is_empty() && is_complete {
        checker.complain(at, "missing-key", "the entry changes no argument", "");
    }
    all
}

/// An entry works in one of three ways, and two of them serve one argument.
fn keys(checker: &mut Checker, at: &Place, change: &Change, arguments: &[&Attribute]) {
    let has_members = change.add.is_some() || change.remove.is_some();
    let has_switch = change.set.is_some() || (change.unset.is_some() && change.call.is_none());
    let ways = [change.call.is_some(), has_switch, has_members];
    let is_flag = arguments.iter().any(|it| it.kind == Kind::Bool);
    let message = match ways.iter().filter(|it| **it).count() {
        0 => {
            return checker.complain(
                at,
                "missing-key",
                "the entry needs `call`, `set` or `add`",
                "",
            );
        }
        1 if change.edit.is_some() && !has_members => "`edit` goes with `add` and `remove`",
        1 if change.unset.is_some() && has_members => "`unset` goes with `call` or `set`",
        1 if has_switch && change.set.is_none() && !is_flag => "`unset` alone serves only a flag",
        1 if arguments.len() > 1 && (has_members || (has_switch && is_flag)) => {
            "these calls change one argument, so each needs an entry of its own"
        }
        1 => return,
        _ => "an entry has `call`, or `set` and `unset`, or `add` and `remove`",
    };
    checker.complain(at, "conflicting-keys", message, "");
}

/// A call that takes an element of `list` may name its parts, and its last placeholder stands for one.
fn own_call(
    checker: &mut Checker,
    at: &Place,
    call: &Call,
    list: Option<&Attribute>,
    scope: &[&Attribute],
) {
    let is_part = |source: &str| {
        list.zip(source.split_once('.'))
            .is_some_and(|(list, (name, part))| {
                let is_it =
                    |it: &Attribute| it.name == part || fold(&it.name) == fold(&snake(part));
                name == list.name && list.attributes.iter().any(is_it)
            })
    };
    let mut supplied = Vec::from_iter(
        call.placeholders()
            .map(|it| &*it.source)
            .filter(|it| is_part(it)),
    );
    supplied.extend(call.path.sources().last().filter(|_| list.is_some()));
    calls::check(checker, at, call, scope, &supplied);
    if matches!(call.model.method, Method::Get | Method::Head) {
        let message = format!("`{call}` cannot change anything");
        checker.complain(
            at,
            "wrong-value",
            message,
            "a further read goes into `reads`",
        );
    }
    for (key, fields) in [
        ("fields", &call.fields),
        ("former_fields", &call.former_fields),
    ] {
        for (name, _) in fields.iter().filter(|it| !is_part(&it.0)) {
            checker.attribute(&at.child(key), name, scope);
        }
    }
}
