//! What becomes of a data source's inferred `search` when the file changes what it stood on.

use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::{DataSource, Presence};
use tfgen_runtime::rest::resolved::Call;

/// Comes before the keys are read, so that what they say of an attribute stands.
pub(super) fn drop_if_overridden(source: &mut DataSource, stated: &Map<String, Json>) {
    let Some(search) = source.search.as_ref().map(Call::new) else {
        return;
    };
    let is_name = |name: &str| {
        let mut all = source.attributes.iter();
        all.any(|it| {
            it.name == name
                && it.presence == Presence::Optional
                && !it.parameter
                && !Call::new(&source.read).uses(name)
        })
    };
    let attributes = stated.get("attributes").and_then(Json::as_object);
    let takes_away = |(name, keys): (&String, &Json)| {
        (*keys == false || keys["computed"] == true) && (search.uses(name) || is_name(name))
    };
    let read = stated.get("read").map(|it| it.get("call").unwrap_or(it));
    let is_overridden = match stated.get("search") {
        Some(search) => search.is_null(),
        None => {
            read.and_then(Json::as_str)
                .is_some_and(|it| it != source.read.to_string())
                || stated.contains_key("results")
                || attributes.into_iter().flatten().any(takes_away)
        }
    };
    if !is_overridden {
        return;
    }
    source.search = None;
    let read = Call::new(&source.read);
    for it in (source.attributes.iter_mut()).filter(|it| it.presence == Presence::Optional) {
        if read.path.sources().last() == Some(&it.name) {
            (it.presence, it.read_field) = (Presence::Required, None);
        } else if !read.uses(&it.name) {
            it.presence = Presence::Computed;
        }
    }
}
