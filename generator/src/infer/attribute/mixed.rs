//! Arguments that may be scalars of more than one type.

use std::mem;

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::kind::{Sides, kind_of_mixed};
use crate::infer::shape::{Form, Shapes};

pub(super) const LOOSE: &str = "any value: one of its variants does not say what it holds";

/// Lets an argument take each such value in plain HCL. Returns its former type, if that changes.
/// `sides` are the shapes inside its collections, or the whole if it is any value.
pub(super) fn widen<'a>(
    shapes: &Shapes<'a>,
    attribute: &mut Attribute,
    sides: &Sides<'a>,
    in_collection: bool,
) -> Option<Kind> {
    let shape = sides
        .written()
        .filter(|_| attribute.presence != Presence::Computed)?;
    let kind = if shape.is_loose && attribute.kind.innermost().is_scalar() {
        attribute.values.clear();
        (attribute.min_items, attribute.max_items) = (None, None);
        (attribute.ordered, attribute.distinct) = (false, false);
        if !in_collection {
            return Some(mem::replace(&mut attribute.kind, Kind::Any));
        }
        attribute.text_or = vec![Kind::Number.to_string(), Kind::Bool.to_string()];
        Kind::Json
    } else if in_collection && attribute.kind == Kind::Any {
        let (kind, forms) = kind_of_mixed(shapes, shape)?;
        attribute.text_or = types_beside_text(&forms)?;
        kind
    } else {
        return None;
    };
    Some(mem::replace(&mut attribute.kind, kind)).filter(|it| *it != attribute.kind)
}

fn types_beside_text(forms: &[Form]) -> Option<Vec<String>> {
    let has_fractions = forms.contains(&Form::Number);
    let types = [
        (
            Kind::Integer,
            forms.contains(&Form::Integer) && !has_fractions,
        ),
        (Kind::Number, has_fractions),
        (Kind::Bool, forms.contains(&Form::Bool)),
    ];
    let types = Vec::from_iter(types.iter().filter(|it| it.1).map(|it| it.0.to_string()));
    (forms.contains(&Form::String) && !types.is_empty()).then_some(types)
}
