//! Finds the operation behind a call, whose path may be written differently in the description:
//! with `:id` for `{id}`, say, or with a query.

use std::collections::HashMap;

use tfgen_runtime::rest::model::Call;

use crate::catalog::Entry;
use crate::spec::{Api, Description, Operation};

/// The descriptions' operations, by method and standard path.
pub struct OperationIndex<'a>(HashMap<(&'a str, &'a str), Vec<(&'a Api, &'a Operation)>>);

impl<'a> OperationIndex<'a> {
    pub fn new(descriptions: &'a [Description]) -> Self {
        let mut all: HashMap<_, Vec<_>> = HashMap::new();
        for api in descriptions.iter().map(|it| &it.api) {
            for operation in &api.operations {
                let key = (operation.method.as_str(), operation.path.as_str());
                all.entry(key).or_default().push((api, operation));
            }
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
        let described = self.described(call);
        described.map_or_else(|| call.to_string(), |(_, it)| it.to_string())
    }

    pub fn described(&self, call: &Call) -> Option<(&'a Api, &'a Operation)> {
        let all: &HashMap<(&str, &str), _> = &self.0;
        let alike = all.get(&(call.method.as_str(), call.path.as_str()))?;
        let scored = alike.iter().rev();
        let scored = scored.filter_map(|it| Some((query_in_common(it.1, call)?, *it)));
        // Of those with the most in common, one that the call names exactly, or else the first.
        let best = scored.max_by_key(|(count, it)| (*count, it.1.key == call.path))?;
        Some(best.1)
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
