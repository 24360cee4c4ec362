//! The keys that let one of our types open an earlier one's state.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::earlier::Earlier;
use super::matching::Match;
use super::pairing::{Counterpart, Pair};
use super::vocabulary::PROSE;
use crate::text::dotted;
use crate::words::{among, last_word};

/// The value of `takeover`. `is_renamed` says that users must move their objects.
pub(super) fn takeover(earlier: &Earlier, found: &Match, is_renamed: bool) -> Json {
    let Match {
        old, twins, pairs, ..
    } = found;
    let all = twins.iter().chain([old]);
    let mut takeover = json!({"version": all.clone().map(|it| it.version).max()});
    if is_renamed {
        takeover["types"] = all.map(|it| earlier.full_name(&it.name)).collect();
    }
    let has_defaults = old
        .attributes
        .iter()
        .any(|it| it.name == "id" && it.is_optional);
    let configured = configured(pairs, "", has_defaults);
    if !configured.is_empty() {
        takeover["configured"] = configured.into();
    }
    takeover
}

/// The arguments that had a value in state only where they were configured. One SDK stores its own
/// defaults as if they were, though not for a collection. Whether it fills in a block, no schema says;
/// a plan that would remove one at least shows, and one that kept it would not.
fn configured(pairs: &[Pair], parent: &str, has_defaults: bool) -> Vec<String> {
    let mut paths = Vec::new();
    for pair in pairs {
        let Some(counterpart) = pair
            .ours
            .filter(|it| !it.attribute().ignored && it.attribute().presence != Presence::Computed)
        else {
            continue;
        };
        let (old, name) = (pair.old, &pair.old.name);
        let path = if matches!(counterpart, Counterpart::Above(_)) {
            name.clone()
        } else {
            dotted(parent, name)
        };
        // `external_policies` may say that something else fills `policies`.
        let is_qualified = pairs
            .iter()
            .any(|it| it.old.name.ends_with(&format!("_{name}")) && it.old.kind == Kind::Bool);
        let is_users = !has_defaults || old.kind.element().is_some() || among(name, PROSE);
        paths.extend(configured(&pair.inside, &path, has_defaults));
        if old.is_optional && !old.is_computed && is_users && !is_qualified {
            paths.push(path);
        }
    }
    paths
}

/// Where the earlier `id` is not our key, the provider makes one, and keeps those that are stored.
pub(super) fn identify(found: &Match, stated: &Json, attributes: &mut Json) {
    let Some(pair) = found
        .pairs
        .iter()
        .find(|it| it.old.name == "id" && !it.old.is_argument())
    else {
        return;
    };
    let name_of = |name: &String| {
        let mut all = found.pairs.iter().flat_map(|it| {
            it.inside
                .iter()
                .filter(|it| matches!(it.ours, Some(Counterpart::Above(_))))
                .chain([it])
        });
        all.find(|it| it.ours.is_some_and(|it| it.attribute().name == *name))
            .map_or(name.clone(), |it| it.old.name.clone())
    };
    let is_key =
        |it: &&Attribute| it.presence == Presence::Required && it.kind.is_scalar() && !it.sensitive;
    let keys = match found.ours.resource() {
        Some(resource) => resource.identity.clone(),
        None => found
            .ours
            .attributes()
            .iter()
            .filter(is_key)
            .map(|it| it.name.clone())
            .collect(),
    };
    let apis = found.ours.attributes().iter().find(|it| it.name == "id");
    let own = format!("{}_id", last_word(found.name));
    let is_taken = found.ours.attributes().iter().any(|it| it.name == own)
        || found.pairs.iter().any(|it| it.old.name == own);
    let parts = match (pair.ours.map(Counterpart::attribute), apis) {
        (Some(key), Some(id)) if key.name != id.name => {
            attributes[if is_taken { "api_id" } else { &own }] = json!({"from": "id"});
            return;
        }
        (Some(id), _)
            if keys.contains(&id.name)
                || found.ours.resource().is_none()
                || is_taken
                || !stated["attributes"]["id"].is_null() =>
        {
            return;
        }
        (Some(_), _) => {
            attributes[&own] = json!({"from": "id"});
            vec![own]
        }
        (None, _) => keys.iter().map(name_of).collect(),
    };
    let template = Vec::from_iter(parts.iter().map(|it| format!("{{{it}}}"))).join("/");
    let template = if template.is_empty() {
        found.name
    } else {
        &template
    };
    attributes["id"] = json!({"type": "string", "computed": true, "template": template});
}
