//! The lines of `tfgen.yaml` that would mend each sort of failure.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::resolved::Node;

use super::case::Case;
use super::compare::{is_blank, place_of};
use super::outcome::{Step, Verdict};
use crate::values::is_same_word;

/// Stands for what only the user knows.
const VALUE: &str = "VALUE";

pub(super) fn needs_value(name: &str, argument: &str) -> Verdict {
    Verdict::NotTried {
        reason: format!("`{argument}` of `{name}` needs a value that cannot be made up"),
        fix: json!({"tests": {name: {"create": {argument: VALUE}}}}),
    }
}

/// Sets keys of the attribute at a [`Node::path`].
pub(super) fn attribute(name: &str, path: &str, keys: Json) -> Json {
    let outwards = path.rsplit_terminator('.');
    let nested = outwards.fold(keys, |inner, step| json!({"attributes": {step: inner}}));
    json!({"resources": {name: nested}})
}

/// Sets keys of the resource's read.
pub(super) fn read_call(name: &str, keys: Json) -> Json {
    json!({"resources": {name: {"read": keys}}})
}

/// For a value that was written, and that a read then does not show.
pub(super) fn not_arrived(
    case: &Case<'_>,
    step: Step,
    argument: &Node,
    written: &Json,
    answer: &Json,
) -> Json {
    let payload = case.resource.read.unwrap.get(answer);
    let elsewhere = payload.and_then(|it| place_of(written.as_str()?, it));
    let keys = match (elsewhere, step) {
        (_, Step::Unset) => json!({"clear": VALUE}),
        (Some(pointer), _) => json!({"read_field": pointer}),
        (None, Step::Create) if case.resource.create.is_some() => {
            json!({"unreturned": true})
        }
        (None, _) => json!({"replace": true}),
    };
    attribute(case.name, &argument.path, keys)
}

/// Whether the server's words in an error have the name of an argument's field.
pub fn is_named_in(node: &Node, error: &str) -> bool {
    let quoted = error.split_once(": ").map_or(error, |it| it.1);
    let mut words = quoted.split(|c: char| !c.is_alphanumeric() && !"_-".contains(c));
    let key = node.create.keys().last().filter(|_| !node.model.parameter);
    key.is_some_and(|key| words.any(|word| is_same_word(word, key)))
}

/// For an error, by the arguments that it names.
pub fn refused(case: &Case<'_>, step: Step, error: &str) -> Json {
    let named = case
        .resource
        .root
        .arguments()
        .filter(|it| is_named_in(it, error));
    let values: Json = named.take(3).map(|it| (it.name(), VALUE)).collect();
    match step {
        _ if is_blank(&values) => Json::Null,
        Step::Create => json!({"tests": {case.name: {"create": values}}}),
        Step::Update => json!({"tests": {case.name: {"update": values}}}),
        Step::Unset => {
            let first = case.unset.first().map_or("", String::as_str);
            attribute(case.name, first, json!({"clear": VALUE}))
        }
        _ => Json::Null,
    }
}
