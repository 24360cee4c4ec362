//! Finds the operation behind a call, whose path may be written differently in the description:
//! with `:id` for `{id}`, say, or with a query.

use std::collections::HashMap;

use tfgen_runtime::rest::model::Call;

use crate::catalog::Entry;
use crate::spec::{Description, Operation};

/// The descriptions' operations, by method and standard path.
pub struct OperationIndex<'a>(HashMap<(&'a str, &'a str), Vec<&'a Operation>>);

impl<'a> OperationIndex<'a> {
    pub fn new(descriptions: &'a [Description]) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for operation in descriptions.iter().flat_map(|it| &it.api.operations) {
            let key = (operation.method.as_str(), operation.path.as_str());
            all.entry(key).or_default().push(operation);
        }
        Self(all)
    }

    /// Each call of a type, and each that it polls, by step.
    pub fn of_type(&self, entry: Entry<'_>) -> Vec<(String, String)> {
        let mut operations = Vec::new();
        for (step, call) in entry.calls() {
            operations.push((step.to_owned(), self.of(call)));
            if let Some(poll) = &call.poll {
                operations.push((format!("{step}_poll"), self.of(&poll.call)));
            }
        }
        operations
    }

    /// `METHOD /path` as a description spells it, or else as the call does.
    pub fn of(&self, call: &Call) -> String {
        let alike = self.0.get(&(call.method.as_str(), call.path.as_str()));
        let scored = alike.into_iter().flatten().rev();
        let scored = scored.filter_map(|it| Some((query_in_common(it, call)?, it)));
        // Of those with the most in common, one that the call names exactly, or else the first.
        match scored.max_by_key(|(count, it)| (*count, it.key == call.path)) {
            Some((_, operation)) => operation.to_string(),
            None => call.to_string(),
        }
    }
}

/// How many parameters the query in the operation's key has, if the call sends them all.
fn query_in_common(operation: &Operation, call: &Call) -> Option<usize> {
    let pairs = operation.query_in_key();
    let is_sent = |(name, constant): &(&str, Option<String>)| {
        let sent = call.query.get(*name);
        sent.is_some_and(|sent| constant.as_ref().is_none_or(|it| it == sent))
    };
    pairs.iter().all(is_sent).then_some(pairs.len())
}
