//! Which outputs an update can change. A plan that promised one of them would leave it stale, and
//! one that doubted the others would replace whatever refers to them.

use std::collections::BTreeSet;

use super::compare::{changes, equivalent, loosely_same};
use super::tree::{any_text, rewrite};
use super::{AfterWrite, Change, Private};
use crate::rest::model::{Kind, Role};
use crate::rest::resolved::Node;
use crate::rest::vocabulary::{OBJECT_IDS, REALISED, REFERENCE_KEYS, words_of};
use crate::value::Value;

/// The plan, with the outputs unknown that are volatile or follow an argument which is changing.
pub(crate) fn with_unknown(
    root: &Node,
    change: Change<'_>,
    private: &Private,
    mutable_identity: bool,
) -> Value {
    let mut old = Vec::new();
    changing(root, change, &mut old);
    let made_from_old = |output: &Value| old.iter().any(|(_, old)| is_made_from(output, old));
    let follows = |node: &Node, value: &Value| {
        let seen = private.followers.get(&node.path);
        let is_its = |(argument, old): &(&Node, &Value)| {
            seen.is_some_and(|it| it.contains(argument.top()))
                || node.model.follows.iter().any(|it| it == argument.top())
                || describes(node, argument)
                || (node.model.kind == Kind::Object && is_named(node, value, old))
        };
        made_from_old(value) || old.iter().any(is_its)
    };
    let mut planned = rewrite(root.shape(), change.planned, &mut |node, value| {
        let is_open = || match node.is_secret() {
            true => private.followers.contains_key(&node.path),
            false => !node.identity && follows(node, value),
        };
        (node.is_output() && (node.model.volatile || is_open())).then_some(Value::Unknown)
    });
    for id in root.children_where(|node| node.identity && node.is_output()) {
        let value = change.prior.get(id.name());
        let mut top = old.iter().filter(|(node, _)| node.top() == node.name());
        let follows = top.any(|(node, old)| {
            let is_text = old.as_str().unwrap_or("").contains(char::is_alphabetic);
            (is_text && loosely_same(old, value))
                || (mutable_identity && (node.has_role(Role::Name) || is_made_from(value, old)))
        });
        planned.set(id.name(), if follows { &Value::Unknown } else { value });
    }
    planned
}

/// Notes the outputs that a write changed against its plan, and the arguments that it was for.
pub(super) fn note_followers(root: &Node, write: AfterWrite<'_>, private: &mut Private) {
    let changed = root
        .arguments()
        .filter(|it| changes(it, write.planned, write.prior));
    let changed = BTreeSet::from_iter(changed.map(|it| it.name().to_owned()));
    // After a change of several, nothing says which an output follows.
    let is_seen = changed.len() == 1
        && !write.prior.is_null()
        && !write.before.is_null()
        && !write.after.is_null();
    for node in
        root.children_where(|it| is_seen && it.is_output() && !it.identity && !it.is_secret())
    {
        let own = write.get(node.name());
        if own.planned.is_known() && !equivalent(node.shape(), own.before, own.after) {
            let arguments = private.followers.entry(node.path.clone()).or_default();
            arguments.extend(changed.iter().cloned());
        }
    }
}

/// The arguments that change, at any depth of objects, each with its old value.
fn changing<'a>(parent: &'a Node, objects: Change<'a>, old: &mut Vec<(&'a Node, &'a Value)>) {
    for node in parent
        .arguments()
        .filter(|it| changes(it, objects.planned, objects.prior))
    {
        let own = objects.get(node.name());
        old.push((node, own.prior));
        if node.model.kind == Kind::Object {
            changing(node, own, old);
        }
    }
}

/// Whether an output is about what an argument beside it says: `team` and `team_name` are about
/// `team_id`, `tags` about `tag_ids`, `effective_size` about `size`, and so is one whose
/// description cites it.
fn describes(output: &Node, argument: &Node) -> bool {
    fn holder(node: &Node) -> &str {
        &node.path[..node.path.len() - node.name().len()]
    }
    let words = |field: Option<&String>| {
        let words = words_of(field.map_or("", String::as_str)).map(str::to_lowercase);
        Vec::from_iter(words.map(|it| it.trim_end_matches('s').to_owned()))
    };
    let [own, theirs] = [output.read.keys(), argument.create.keys()].map(|it| words(it.last()));
    let is_about = match &theirs[..] {
        [] => false,
        [stem @ .., last] if OBJECT_IDS.contains(last) => !stem.is_empty() && own.starts_with(stem),
        [stem @ .., last] if REFERENCE_KEYS.contains(last) => own == stem,
        _ => {
            own.starts_with(&theirs)
                || matches!(&own[..], [first, rest @ ..] if REALISED.contains(first) && *rest == theirs)
        }
    };
    let holds_it = argument.is_readable() && argument.read.keys().starts_with(output.read.keys());
    let cites = |key: &String| output.model.description.contains(&format!("`{key}`"));
    let cites_it = argument.create.keys().last().is_some_and(cites);
    holder(output) == holder(argument) && (is_about || holds_it || cites_it)
}

/// Whether `object` is the one that the text `reference` names.
fn is_named(node: &Node, object: &Value, reference: &Value) -> bool {
    any_text(reference, &|it| it.contains(char::is_alphabetic))
        && (node.called(REFERENCE_KEYS).iter()).any(|it| object.get(it.name()) == reference)
}

/// Whether the words of `argument` stand together among those of `output`.
fn is_made_from(output: &Value, argument: &Value) -> bool {
    let words = |text: &str| {
        let words = text.split(|c: char| !c.is_alphanumeric());
        let words = words.filter(|word| !word.is_empty());
        String::from_iter(words.map(|word| format!(" {} ", word.to_lowercase())))
    };
    let holds = |output: &str| match argument {
        Value::String(argument) => {
            argument.contains(char::is_alphabetic) && words(output).contains(&words(argument))
        }
        // Any other number stands in times and ids by chance.
        Value::Number(port) => {
            let after_colon = output
                .split("://")
                .nth(1)
                .and_then(|it| it.split('/').next()?.rsplit_once(':'));
            after_colon.is_some_and(|(_, it)| it == port.as_str())
        }
        _ => false,
    };
    let texts = output.as_list().unwrap_or(std::slice::from_ref(output));
    texts.iter().filter_map(Value::as_str).any(holds)
}
