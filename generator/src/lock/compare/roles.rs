//! Keeps a lock that has no roles from showing each inferred role as a change.

use std::borrow::Cow;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Model};

use crate::catalog::{entries, parts_mut};

/// The model to compare with `locked`. A lock with no role at all was written before inference
/// gave any, so then only the roles that `tfgen.yaml` has `stated` are news.
pub(super) fn comparable<'a>(model: &'a Model, locked: &Model, stated: &Json) -> Cow<'a, Model> {
    if entries(locked).iter().any(|it| has_role(it.attributes())) {
        return Cow::Borrowed(model);
    }
    let mut model = model.clone();
    for (kind, name, parts) in parts_mut(&mut model) {
        keep_stated(parts.attributes, &stated[kind.section()][name]);
    }
    Cow::Owned(model)
}

fn has_role(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .any(|it| it.role.is_some() || has_role(&it.attributes))
}

/// `owner` is what `tfgen.yaml` says of the type or object that has these attributes.
fn keep_stated(attributes: &mut [Attribute], owner: &Json) {
    for attribute in attributes {
        let stated = &owner["attributes"][&attribute.name];
        attribute.role.take_if(|_| stated["role"].is_null());
        keep_stated(&mut attribute.attributes, stated);
    }
}
