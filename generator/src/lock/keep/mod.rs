//! Gives a freshly inferred model back what the provider's users already depend on.
//!
//! Each pass runs before `tfgen.yaml` is applied, so that file sees the names that it saw before.

mod constants;
mod departed;
mod forms;
mod names;
mod secrets;
mod settings;
mod variants;

use std::collections::HashMap;

use tfgen_runtime::rest::model::{Attribute, Model};
use tfgen_runtime::rest::resolved::Field;

pub use constants::keep_constants;
pub(super) use departed::DEPARTED;
pub use departed::keep_departed_attributes;
pub use forms::keep_attribute_forms;
pub use names::keep_attribute_names;
pub use secrets::keep_secrets;
pub use settings::keep_settings;

use crate::catalog::{Entry, TypeKind, entries};

/// The locked types, by kind and name.
fn by_name(locked: &Model) -> HashMap<(TypeKind, &str), Entry<'_>> {
    let all = entries(locked).into_iter();
    all.map(|it| ((it.kind(), it.name), it)).collect()
}

/// Where an attribute lies in a body.
fn field(attribute: &Attribute) -> Field {
    Field::parse(attribute.field.as_ref().unwrap_or(&attribute.name))
}
