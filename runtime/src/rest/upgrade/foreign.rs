//! Reads state in the forms that other providers store, and that blocks have.

use serde_json::{Map, Value as Json};

use crate::rest::codec::scalar_text;
use crate::rest::model::{Kind, Upgrade};
use crate::rest::resolved::{Node, Resource, Shape, Template};

/// What providers put between the parts of an id.
const SEPARATORS: [&str; 8] = ["/", ":", ",", "|", ";", "__", "#", "."];

/// What lies between any of those.
pub(crate) fn words_of_id(id: &str) -> impl Iterator<Item = &str> {
    let is_separator = |it: char| SEPARATORS.contains(&&*it.encode_utf8(&mut [0; 4]));
    let words = id.split("__").flat_map(move |it| it.split(is_separator));
    words.filter(|it| !it.is_empty())
}

/// Another provider's state, after the renames that the resource has had since it took that over.
pub(crate) fn with_present_names(upgrades: &[Upgrade], mut state: Json) -> Json {
    for (old, new) in upgrades.iter().flat_map(|it| &it.rename) {
        if let Some(object) = state.as_object_mut()
            && let Some(value) = object.get(old).cloned()
        {
            object.entry(new).or_insert(value);
        }
    }
    state
}

/// `state`, shaped as the resource's attributes are, as far as that loses nothing.
pub fn fit(resource: &Resource, mut state: Json) -> Json {
    let Some(object) = state.as_object_mut() else {
        return state;
    };
    for node in &resource.root.children {
        if object.get(node.name()).is_none_or(Json::is_null)
            && let Some(value) = inside_another(node, object)
        {
            object.insert(node.name().to_owned(), value);
        }
    }
    complete_address(resource, object);
    fit_value(resource.root.shape(), &state).unwrap_or(state)
}

/// An attribute that lies `within` an object; or a part of the address that only one object has.
fn inside_another(node: &Node, state: &Map<String, Json>) -> Option<Json> {
    let inside = |holder: &Json| Some(only(holder).get(node.name())?.clone());
    if let Some(holder) = &node.model.within {
        return inside(state.get(holder)?);
    }
    let is_sought = node.identity && !node.is_output() && !state.contains_key(node.name());
    let mut found = state.values().filter(|_| is_sought).filter_map(inside);
    found.next().filter(|_| found.next().is_none())
}

fn only(json: &Json) -> &Json {
    match json.as_array().map(Vec::as_slice) {
        Some([only]) => only,
        _ => json,
    }
}

/// Takes from `id` the parts of the address that are stored nowhere else.
fn complete_address(resource: &Resource, state: &mut Map<String, Json>) {
    let Some(id) = state.get("id").and_then(scalar_text) else {
        return;
    };
    let parts = parts_of_id(resource, &id, |name| scalar_text(state.get(name)?));
    let own = resource.own_key().filter(|it| it.is_output());
    let whole = own.map(|it| (it.name().to_owned(), id));
    for (name, part) in parts.unwrap_or_else(|| Vec::from_iter(whole)) {
        // A number has no room for the other parts.
        let is_number = |it: &Node| it.name() == "id" && it.model.kind != Kind::String;
        let is_missing = state.get(&name).is_none_or(Json::is_null);
        if (resource.root.child(&name))
            .is_some_and(|it| it.identity && (is_missing || is_number(it)))
        {
            state.insert(name, part.into());
        }
    }
}

/// The address that an id of several parts spells, if that agrees with what else is `stored`.
pub(crate) fn parts_of_id(
    resource: &Resource,
    id: &str,
    stored: impl Fn(&str) -> Option<String>,
) -> Option<Vec<(String, String)>> {
    let names = &resource.model.identity;
    let stored = |name: &str| stored(name).filter(|_| name != "id");
    let made = resource
        .root
        .child("id")
        .and_then(|it| it.model.template.as_deref());
    let made = made
        .map(Template::parse)
        .filter(|it| it.segments().len() == id.split('/').count());
    let path = Some(&resource.read.path).filter(|it| it.segments().len() > names.len());
    let by_template = made.iter().chain(path).filter_map(|it| it.match_path(id));
    let by_separator = SEPARATORS.iter().filter_map(|separator| {
        let mut parts = Vec::from_iter(id.split(separator));
        if parts.len() != names.len() || parts.len() < 2 {
            return None;
        }
        // Those that are known may stand in any place. The others keep their order.
        let known = Vec::from_iter(names.iter().filter_map(|it| stored(it)));
        for value in &known {
            parts.remove(parts.iter().position(|it| it == value)?);
        }
        let unknown = names.iter().filter(|it| stored(it).is_none()).cloned();
        Some(Vec::from_iter(
            unknown.zip(parts.into_iter().map(str::to_owned)),
        ))
    });
    let agrees = |(name, part): &(String, String)| {
        !part.is_empty() && stored(name).is_none_or(|it| it == *part)
    };
    let mut readings = by_template.map(Vec::from_iter).chain(by_separator);
    readings.find(|parts| !parts.is_empty() && parts.iter().all(agrees))
}

/// `None` if it is no value of this shape.
fn fit_value(shape: Shape<'_>, json: &Json) -> Option<Json> {
    let element = |json| fit_value(shape.element(), json);
    match (shape.kind, json) {
        (_, Json::Null) | (Kind::Any, _) | (Kind::String | Kind::Json, Json::String(_)) => {
            Some(json.clone())
        }
        (Kind::Json, _) => Some(json.to_string().into()),
        (Kind::List(_) | Kind::Set(_), Json::Array(all)) => all.iter().map(element).collect(),
        (Kind::Map(_), Json::Object(all)) => all
            .iter()
            .map(|(key, it)| Some((key.clone(), element(it)?)))
            .collect(),
        (_, Json::String(text)) if text.is_empty() => Some(Json::Null),
        (Kind::List(_) | Kind::Set(_), _) => Some(vec![element(json)?].into()),
        (_, Json::Array(all)) => match &all[..] {
            [] => Some(Json::Null),
            [only] => fit_value(shape, only),
            _ => None,
        },
        (Kind::Object, Json::Object(_)) => {
            let attribute = |it: &Node| (it.name().to_owned(), fit_attribute(it, &json[it.name()]));
            Some(shape.children().iter().map(attribute).collect())
        }
        (Kind::String, Json::Bool(_) | Json::Number(_))
        | (Kind::Bool, Json::Bool(_))
        | (Kind::Integer | Kind::Number, Json::Number(_)) => Some(json.clone()),
        (Kind::Bool, Json::String(text)) => text.parse::<bool>().ok().map(Json::from),
        (Kind::Integer | Kind::Number, Json::String(text)) => {
            text.parse::<crate::Number>().ok().map(|_| json.clone())
        }
        _ => None,
    }
}

/// What does not fit is dropped if the next read brings it back, and otherwise left to be refused.
fn fit_attribute(node: &Node, json: &Json) -> Json {
    let comes_back = node.is_readable() && !node.identity && !node.is_secret();
    fit_value(node.shape(), json).unwrap_or_else(|| match comes_back || node.model.ignored {
        true => Json::Null,
        false => json.clone(),
    })
}
