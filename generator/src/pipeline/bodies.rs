//! Fits the calls that `tfgen.yaml` adds to `changes` to the bodies that the description gives them.

use tfgen_runtime::rest::model::Model;
use tfgen_runtime::rest::resolved::{Call, Change, Field, Resource, Way};

use super::OperationIndex;
use crate::config::Config;
use crate::document::child;
use crate::infer::body_keys;
use crate::report::Report;

/// A call with one argument, whose own field the body lacks, sends it in the one field that the
/// body still needs. Any other such need gets a warning.
pub fn fit(model: &mut Model, config: &Config, index: &OperationIndex, report: &mut Report) {
    for (name, resource) in &mut model.resources {
        let pointer = child(&child("/resources", name), "changes");
        if config.tree.pointer(&pointer).is_none() {
            continue;
        }
        let resolved = Resource::new(name, resource.clone());
        for (at, (change, own)) in resolved
            .changes
            .iter()
            .zip(&mut resource.changes)
            .enumerate()
        {
            let keys = Vec::from_iter(own.calls().map(|it| it.0));
            for ((key, model), call) in keys.into_iter().zip(own.parts_mut().1).zip(change.calls())
            {
                let pointer = format!("{pointer}/{at}/{key}");
                let Some((api, operation)) =
                    config.tree.pointer(&pointer).and(index.described(model))
                else {
                    continue;
                };
                let (taken, sent) = (body_keys(api, operation), sent_keys(change, call));
                let Some(sent) = sent.filter(|_| call.wrap.keys().is_empty()) else {
                    continue;
                };
                let is_needed = |(key, is_required): &&(String, bool)| {
                    (*is_required || taken.len() == 1) && !sent.contains(key)
                };
                let needed = Vec::from_iter(taken.iter().filter(is_needed));
                let is_unknown = |key: &String| taken.iter().all(|it| it.0 != *key);
                match (&needed[..], &change.root.declared().collect::<Vec<_>>()[..]) {
                    ([(field, _)], [only])
                        if model.fields.is_empty() && sent.iter().any(is_unknown) =>
                    {
                        model.fields.insert(only.name().into(), field.clone());
                    }
                    _ => needed.iter().filter(|it| it.1).for_each(|(field, _)| {
                        let message =
                            format!("`{operation}` requires `{field}`, which is not sent");
                        let hint = "give the call `fields`, `always` or `constants`";
                        report.warn("unsent-field", &config.place(&pointer), message, hint);
                    }),
                }
            }
        }
    }
}

/// The keys at the top of a call's body; `None` if a value is spread over all of it.
fn sent_keys(change: &Change, call: &Call) -> Option<Vec<String>> {
    let mut fields: Vec<Field> = match &change.way {
        Way::Setter { write, .. } if write.call.model == call.model => {
            change.root.declared().map(|it| it.update.clone()).collect()
        }
        Way::Members(members) => {
            let own = members.each().filter(|it| it.call.model == call.model);
            own.flat_map(|it| &it.in_body)
                .map(|it| it.0.clone())
                .collect()
        }
        _ => Vec::new(),
    };
    fields.extend(call.constants.iter().map(|it| it.0.clone()));
    fields.extend(call.former_fields.iter().map(|it| it.1.clone()));
    let always = call.always.iter();
    fields.extend(always.map(|it| it.field.clone().unwrap_or_else(|| Field::parse(&it.source))));
    fields.iter().map(|it| it.keys().first().cloned()).collect()
}
