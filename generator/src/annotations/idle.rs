//! An `x-tfgen` that nothing has taken, where it could have hidden a secret.

use serde_json::Value as Json;

use super::marks::{Fact, OWN_KEY, stated};
use crate::report::{Place, Report};
use crate::spec::Api;

/// The keys that a parameter takes.
const OF_PARAMETERS: [&str; 2] = ["name", "sensitive"];

/// `used` are the places of those that the provider has taken.
pub fn warn_of_idle(api: &Api, used: &[&Place], report: &mut Report) {
    let mut warn = |place: &Place, hint: &str| {
        report.warn(
            "annotation",
            place,
            format!("this `{OWN_KEY}` has no effect"),
            hint,
        );
    };
    for schema in api.schemas.iter() {
        let (Some(keys), Some(place)) = (stated(&schema.extensions, Fact::Keys), &schema.place)
        else {
            continue;
        };
        let place = place.child(OWN_KEY);
        let entries = keys["attributes"].as_object().into_iter().flatten();
        let entries = entries
            .filter(|it| *it.1 != false)
            .map(|it| place.child("attributes").child(it.0));
        let has_own = keys
            .as_object()
            .is_none_or(|it| it.keys().any(|key| key != "attributes"));
        for place in entries.chain(has_own.then(|| place.clone())) {
            if used.iter().all(|it| it.pointer != place.pointer) {
                warn(
                    &place,
                    "no type or attribute comes from here; check its name, or whether it lies in a free-form value",
                );
            }
        }
    }
    for operation in &api.operations {
        let keys = operation
            .parameters
            .iter()
            .filter_map(|it| stated(&it.extensions, Fact::Keys));
        let mut keys = keys.filter_map(Json::as_object).flat_map(|it| it.keys());
        if keys.any(|it| !OF_PARAMETERS.contains(&it.as_str())) {
            warn(
                &operation.place,
                "a parameter takes `name` and `sensitive`; put other keys on its schema",
            );
        }
    }
}
