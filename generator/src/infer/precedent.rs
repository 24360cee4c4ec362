//! What a type was in the provider's last version, which its users' configurations are written for.

use tfgen_runtime::rest::model::{Attribute, Presence};

/// It is empty for a type that `tfgen.yaml` leaves out.
#[derive(Clone, Debug, Default)]
pub struct Precedent<'a> {
    pub attributes: &'a [Attribute],
    /// That of its main call, unless `tfgen.yaml` states it.
    pub path: String,
    /// For a resource, the outline of its read.
    pub read: Option<String>,
}

/// What an attribute was, among the former attributes of its object.
pub fn counterpart<'a>(attribute: &Attribute, former: &'a [Attribute]) -> Option<&'a Attribute> {
    let field = |it: &Attribute| it.field.clone().unwrap_or_else(|| it.name.clone());
    let (own, mut all) = (field(attribute), former.iter());
    let has_same_tag =
        |it: &Attribute| !it.constants.is_empty() && it.constants == attribute.constants;
    all.find(|it| {
        it.variant == attribute.variant && (field(it) == own || it.variant && has_same_tag(it))
    })
}

/// How many attributes lie inside the objects whose presence `counts`.
pub fn nested(attributes: &[Attribute], counts: fn(Presence) -> bool) -> usize {
    let inside = |it: &Attribute| {
        let own = if counts(it.presence) {
            it.attributes.len()
        } else {
            0
        };
        own + nested(&it.attributes, counts)
    };
    attributes.iter().map(inside).sum()
}
