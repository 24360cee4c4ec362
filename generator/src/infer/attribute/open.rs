//! Arguments whose objects allow keys beside the declared ones. Terraform silently drops such a key
//! from an object, so they become maps or any value.

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::kind::{Sides, kind};
use crate::infer::secrets::holds_secret;
use crate::infer::shape::{Shape, Shapes};
use crate::words::abridge;

/// The attribute to use in place of `object`, if its `sides` allow more keys or other values.
pub(super) fn loosened<'a>(
    shapes: &Shapes<'a>,
    object: &Attribute,
    sides: &Sides<'a>,
    is_managed: bool,
) -> Option<Attribute> {
    let shape = sides.written()?;
    let is_open = shape.is_open && shape.variants.is_empty();
    if !(is_open || shape.is_loose) || object.variant {
        return None;
    }
    let extra = shape.element.as_ref().map(|it| shapes.flat(it));
    let extra = extra.filter(|it| it.form.is_scalar() && !shape.is_loose);
    let is_like_extra = |form| extra.as_ref().is_some_and(|it| it.form == form);
    let is_uniform = shape
        .fields
        .iter()
        .all(|it| is_like_extra(shapes.of(it).form));
    let map = extra.clone().filter(|_| is_uniform);
    let map = map.map(|it| kind(shapes, Sides::output(it)).0.map());
    let mut loose = object.clone();
    loose.attributes.clear();
    loose.constants.clear();
    loose.description = format!(
        "{} {}",
        object.description,
        known_keys(shapes, &shapes.flatten(shape))
    );
    loose.description = loose.description.trim().into();
    loose.kind = match (map, &object.kind) {
        (Some(map), Kind::Object) => map,
        (Some(map), Kind::List(_)) => map.list(),
        (Some(map), Kind::Map(_)) => map.map(),
        _ => {
            (loose.min_items, loose.max_items, loose.ordered) = (None, None, false);
            Kind::Any
        }
    };
    if has_secret(object) || sides.iter().any(|it| holds_secret(shapes, it)) {
        loose.sensitive = true;
        loose.write_only = is_managed && loose.presence != Presence::Computed;
    }
    Some(loose)
}

/// The declared keys as a sentence, since no attribute documents them any more.
fn known_keys(shapes: &Shapes, shape: &Shape) -> String {
    let writable = shape.fields.iter().filter(|it| !shapes.of(it).read_only);
    let keys = writable.map(|it| match it.required {
        true => format!("`{}` (required)", it.field),
        false => format!("`{}`", it.field),
    });
    match Vec::from_iter(keys).join(", ") {
        none if none.is_empty() => none,
        keys => abridge(&format!("Its keys include {keys}."), 400),
    }
}

fn has_secret(attribute: &Attribute) -> bool {
    attribute.sensitive || attribute.attributes.iter().any(has_secret)
}
