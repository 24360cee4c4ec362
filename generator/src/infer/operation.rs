//! What an operation says about itself, in its words, its parameters and its statuses.

use std::collections::HashSet;
use std::ptr;

use indexmap::IndexSet;

use super::route::Route;
use super::vocabulary::{ASKS, CREATES, GENERIC_KEYS, QUERY_PATHS, VERBS};
use crate::annotations::{Fact, stated};
use crate::spec::{Location, Method, Operation, Parameter, Response, Status};
use crate::text::template_names;
use crate::words::{Prose, abridge, among, last_word, snake};

/// What an operation says that it does: its summary, its id and its description's first sentence.
pub fn purpose(operation: &Operation) -> Prose {
    let sentence = operation
        .description
        .split(['.', '\n'])
        .next()
        .unwrap_or_default();
    let id = snake(&operation.id).replace('_', " ");
    Prose::new(&format!("{} {id} {sentence}", operation.summary))
}

/// A type's description, from its main operation. Its later sections are about the call: its errors,
/// its limits, its samples.
pub fn describe(operation: &Operation) -> String {
    let sections = operation.description.trim().split("\n#");
    match { sections }.next().unwrap_or_default() {
        "" => abridge(&operation.summary, 400),
        description => abridge(description, 400),
    }
}

/// What tells it from an operation whose path has the same outline. The path has the placeholders that
/// the lock knows, and only the key has a fragment or a query.
pub fn spelling(operation: &Operation) -> &str {
    match operation.key.contains(['#', '?', ':']) {
        true => &operation.key,
        false => &operation.path,
    }
}

/// One of [`VERBS`] that is not as often a noun.
pub fn is_verb(word: &str) -> bool {
    among(word, VERBS) && word != "backup"
}

/// A POST that only asks.
pub fn is_query(route: &Route, operation: &Operation) -> bool {
    if operation.method != Method::Post {
        return false;
    }
    let purpose = purpose(operation);
    let path_asks = among(last_word(route.last_word()), QUERY_PATHS);
    (path_asks || purpose.opens_with(ASKS)) && !purpose.has(CREATES)
}

pub fn requires_body(operation: &Operation) -> bool {
    operation.body.as_ref().is_some_and(|body| body.required)
}

/// The answer that is declared for a status.
pub fn response(operation: &Operation, code: u16) -> Option<&Response> {
    operation
        .responses
        .iter()
        .find(|it| it.status == Status::Code(code))
}

pub fn has_status(operation: &Operation, code: u16) -> bool {
    response(operation, code).is_some()
}

pub fn successes(operation: &Operation) -> impl Iterator<Item = &Response> {
    operation
        .responses
        .iter()
        .filter(|it| it.status.is_success())
}

/// In path order.
pub fn path_parameters(operation: &Operation) -> Vec<&Parameter> {
    let declared = |name| {
        let mut all = operation.parameters.iter();
        all.find(|it| it.location == Location::Path && it.name == name)
    };
    let names: IndexSet<_> = template_names(&operation.path).collect();
    names.into_iter().filter_map(declared).collect()
}

/// The name that an annotation gives a parameter.
pub fn stated_name(parameter: &Parameter) -> Option<String> {
    stated(&parameter.extensions, Fact::Name)?
        .as_str()
        .map(snake)
}

/// That, or else its own in snake_case, without a header's `x_`.
pub fn parameter_name(parameter: &Parameter) -> String {
    if let Some(name) = stated_name(parameter) {
        return name;
    }
    let name = snake(&parameter.name);
    if parameter.location == Location::Header
        && let Some(rest) = name.strip_prefix("x_")
        && !rest.starts_with(char::is_numeric)
    {
        return rest.into();
    }
    name
}

/// A parameter of this name needs its owner's noun to be told apart.
pub fn is_generic(name: &str) -> bool {
    among(name, GENERIC_KEYS)
}

/// Such as `id_or_name`, which says nothing of whose.
pub fn is_choice_of_keys(name: &str) -> bool {
    name.contains("_or_") && name.split("_or_").all(is_generic)
}

/// Operations by identity, since two descriptions may have the same path.
#[derive(Default)]
pub struct OperationSet(HashSet<*const Operation>);

impl OperationSet {
    pub fn extend(&mut self, operations: &[&Operation]) {
        self.0.extend(operations.iter().copied().map(ptr::from_ref));
    }

    pub fn contains(&self, operation: &Operation) -> bool {
        self.0.contains(&ptr::from_ref(operation))
    }
}
