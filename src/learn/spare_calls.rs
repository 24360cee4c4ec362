//! The calls that the provider does not use, and that might change an argument where the update does not.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value as Json, json};
use tfgen_generator::catalog::{entries, operations_of};
use tfgen_generator::config::corrected;
use tfgen_generator::infer::always;
use tfgen_generator::pipeline::Resolved;
use tfgen_runtime::rest::model::{Change, Method, Model, Resource};

pub struct SpareCalls {
    by_resource: BTreeMap<String, Vec<Change>>,
    /// The operations of actions, and of resources that are marked `skip`.
    barred: BTreeSet<String>,
}

impl SpareCalls {
    pub fn new(resolved: &Resolved, spare: Model) -> Self {
        let model = &resolved.model;
        let by_resource = spare.resources.iter().filter_map(|(name, it)| {
            Some((name.clone(), changes_within(it, model.resources.get(name)?)))
        });
        let is_skipped =
            |name| (resolved.config.tests.get(name)).is_some_and(|it| it.skip.is_some());
        let skipped = entries(model).into_iter().filter(|it| is_skipped(it.name));
        let skipped = skipped.flat_map(|it| it.calls()).map(|it| it.1);
        let actions = model.actions.values().map(|it| &it.invoke);
        Self {
            by_resource: by_resource.collect(),
            barred: actions.chain(skipped).map(ToString::to_string).collect(),
        }
    }

    /// An entry of `changes` for just this argument. It sends the call's other arguments as they are.
    pub fn entry_for(&self, resource: &str, argument: &str) -> Option<Change> {
        let mut all = self.by_resource.get(resource)?.iter();
        let mut change = all
            .find(|it| it.attributes.iter().any(|it| it == argument))?
            .clone();
        let (names, calls) = change.parts_mut();
        let others = Vec::from_iter(names.extract_if(.., |it| it != argument));
        for call in calls {
            for other in &others {
                let field = call.fields.remove(other).filter(|it| !it.is_empty());
                call.always.extend(field.map(|it| always(&it, other)));
            }
        }
        Some(change)
    }

    /// A POST is a command, and so an action even where the provider leaves that out, unless it adds
    /// an element to a list.
    pub fn may_be_called(&self, change: &Change) -> bool {
        let is_command = change
            .calls()
            .any(|(key, it)| key != "add" && it.method == Method::Post);
        !is_command
            && !operations_of(change)
                .iter()
                .any(|it| self.barred.contains(it))
    }
}

/// Those of `spare` that can be undone, with no attribute that `own` lacks.
fn changes_within(spare: &Resource, own: &Resource) -> Vec<Change> {
    let names = spare.attributes.iter().map(|it| &it.name);
    let lacking = names.filter(|name| own.attributes.iter().all(|it| it.name != **name));
    let removals = Json::from_iter(lacking.map(|it| (it, false)));
    let narrowed = corrected(spare, &json!({"attributes": removals}));
    let mut changes = narrowed.map_or(Vec::new(), |it| it.changes);
    changes.retain(|it| {
        it.call.is_some()
            || it.set.as_ref().and(it.unset.as_ref()).is_some()
            || it.add.as_ref().and(it.remove.as_ref()).is_some()
    });
    changes
}
