//! A further call that `tfgen.yaml` adds to a resource waits as its operation does elsewhere.

use std::collections::HashMap;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{self, Model, Poll};
use tfgen_runtime::rest::resolved::Call;

use crate::catalog::entries;

/// The inferred calls that start a slow operation, by `METHOD /path`.
pub(super) struct Polls(HashMap<String, model::Call>);

impl Polls {
    pub fn of(inferred: &Model) -> Self {
        let mut all = HashMap::new();
        for entry in entries(inferred) {
            let own = entry.calls().into_iter().map(|it| it.1);
            let calls = own.chain(entry.further_calls().into_iter().map(|it| it.1));
            all.extend(
                calls
                    .filter(|it| it.poll.is_some())
                    .map(|it| (it.to_string(), it.clone())),
            );
        }
        Self(all)
    }

    /// Gives a poll to each such call that does not have the key.
    pub fn lend(&self, model: &mut Model, tree: &Json) {
        for (name, resource) in &mut model.resources {
            let stated = &tree["resources"][name];
            let element = |key: &str, at: usize| stated[key].get(at).unwrap_or(&stated[key]);
            let mut calls = Vec::new();
            for (key, all) in [
                ("after_create", &mut resource.after_create),
                ("before_delete", &mut resource.before_delete),
            ] {
                calls.extend(
                    all.iter_mut()
                        .enumerate()
                        .map(|(at, it)| (element(key, at), it)),
                );
            }
            for (at, change) in resource.changes.iter_mut().enumerate() {
                let keys = Vec::from_iter(change.calls().map(|it| it.0));
                let stated = keys.into_iter().map(|key| &element("changes", at)[key]);
                calls.extend(stated.zip(change.parts_mut().1));
            }
            for (stated, call) in calls {
                if !stated.is_null() && stated.get("poll").is_none() && call.poll.is_none() {
                    call.poll = self.poll(&Call::beside(call, &resource.read)).map(Box::new);
                }
            }
        }
    }

    /// The poll, with each attribute of the other type replaced by the one that `call` has there.
    fn poll(&self, call: &Call) -> Option<Poll> {
        let other = self.0.get(&call.to_string())?;
        let mut poll = *other.poll.clone()?;
        let other = Call::new(other);
        for it in Call::new(&poll.call).placeholders() {
            if !poll.from.contains_key(&it.name) {
                let at = other
                    .path
                    .sources()
                    .position(|source| source == it.source)?;
                let source = call.path.sources().nth(at)?;
                poll.call.params.insert(it.name.clone(), source.into());
            }
        }
        poll.call.params.retain(|name, source| name != source);
        poll.id = None;
        Some(poll)
    }
}
