//! Which of an object's arguments go together, where its variants' fields are all siblings.

mod prose;
mod union;

use tfgen_runtime::rest::model::Presence;

use super::Node;
use super::kind::Sides;
use crate::infer::shape::Shapes;

/// Gives modes to the arguments among `siblings`, whose object has these `sides`.
pub(super) fn assign<'a>(shapes: &Shapes<'a>, sides: &Sides<'a>, mut siblings: Vec<&mut Node<'a>>) {
    siblings.retain(|it| {
        let attribute = &it.attribute;
        !attribute.name.is_empty() && attribute.presence != Presence::Computed && !attribute.variant
    });
    union::assign(shapes, sides, &mut siblings);
    if !siblings.iter().any(|it| it.has_modes()) {
        prose::assign(&mut siblings);
    }
}
