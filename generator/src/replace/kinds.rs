//! The keys that give an attribute the type and the syntax that it had.

use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::earlier::Old;

/// Adds those that `ours` needs. Returns what they cannot settle. An attribute that `is_sent_back`
/// must keep the API's type.
pub(super) fn fit(
    old: &Old,
    ours: &Attribute,
    is_sent_back: bool,
    keys: &mut Map<String, Json>,
) -> Option<String> {
    let is_free_form = |it: &Kind| matches!(it.innermost(), Kind::Any | Kind::Json);
    let mut problem = None;
    let kind = match (&old.kind, &ours.kind) {
        (Kind::Any, own) => own.clone(),
        // The client converts what users write, and the API gets the type that it describes.
        (Kind::String, own)
            if own.is_scalar() && ours.presence == Presence::Computed && !is_sent_back =>
        {
            Kind::String
        }
        (theirs, own) if theirs.is_scalar() && own.is_scalar() => own.clone(),
        (_, Kind::Object) if old.has_objects() && !matches!(old.kind, Kind::Map(_)) => {
            let takes_many = !old.is_one_object() && old.is_argument();
            problem =
                takes_many.then(|| "the API takes one object, so a second is refused".to_owned());
            Kind::Object
        }
        (Kind::String, own)
            if *own == Kind::Object || (is_free_form(own) && ours.text_or.is_empty()) =>
        {
            problem =
                Some("it was text and the API takes any value, so it is taken to be JSON; give plain text `type: any`".into());
            Kind::Json
        }
        (_, own) if is_free_form(own) && old.has_objects() && !old.is_block => own.clone(),
        (theirs, own) if is_free_form(own) && ours.text_or.is_empty() => {
            problem = old.has_objects().then(|| {
                "the description does not say what is in it; give each attribute its `field`"
                    .to_owned()
            });
            theirs.clone()
        }
        (theirs, own) if theirs.is_scalar() && *own == Kind::Any => own.clone(),
        (Kind::Map(element), Kind::Object) if element.is_scalar() => old.kind.clone(),
        (Kind::List(theirs), Kind::List(own) | Kind::Set(own)) if are_alike(theirs, own) => {
            (**own).clone().list()
        }
        (Kind::Set(theirs), Kind::List(own) | Kind::Set(own)) if are_alike(theirs, own) => {
            (**own).clone().set()
        }
        (Kind::Map(theirs), Kind::Map(own)) if are_alike(theirs, own) => ours.kind.clone(),
        (theirs, own) => return Some(format!("it was a `{theirs}`, and the API takes a `{own}`")),
    };
    if kind != ours.kind {
        keys.insert("type".into(), kind.to_string().into());
    }
    let has_objects = *kind.innermost() == Kind::Object;
    let flags = [
        ("block", old.is_block && has_objects && !ours.block),
        (
            "as_list",
            kind == Kind::Object && old.kind.element().is_some() && !ours.as_list,
        ),
    ];
    keys.extend(
        flags
            .into_iter()
            .filter(|it| it.1)
            .map(|it| (it.0.into(), true.into())),
    );
    problem
}

fn are_alike(theirs: &Kind, own: &Kind) -> bool {
    let takes_scalars = own.is_scalar() || matches!(own, Kind::Any | Kind::Json);
    theirs == own
        || (theirs.is_scalar() && takes_scalars)
        || theirs
            .element()
            .zip(own.element())
            .is_some_and(|(a, b)| are_alike(a, b))
}

/// The keys that declare an attribute anew, `with_parts` or without those inside it.
pub(super) fn declared(old: &Old, with_parts: bool) -> Map<String, Json> {
    let kind = match &old.kind {
        _ if old.is_single => Kind::Object,
        // Only one collection may lie around an object.
        kind if old.has_objects() && kind.element().and_then(Kind::element).is_some() => Kind::Any,
        kind => kind.clone(),
    };
    let mut keys = Map::from_iter([("type".to_owned(), kind.to_string().into())]);
    let flags = [
        ("block", old.is_block),
        ("as_list", old.is_single),
        (
            "sensitive",
            old.is_sensitive || (kind == Kind::Any && old.holds_secret()),
        ),
    ];
    keys.extend(
        flags
            .into_iter()
            .filter(|it| it.1)
            .map(|it| (it.0.into(), true.into())),
    );
    if with_parts && kind != Kind::Any && !old.attributes.is_empty() {
        let parts = old.attributes.iter().filter(|it| !it.is_write_only);
        let parts = parts.map(|it| (it.name.clone(), declared(it, true).into()));
        keys.insert("attributes".into(), Map::from_iter(parts).into());
    }
    keys
}
