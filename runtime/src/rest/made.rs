//! The outputs that the provider makes from other attributes, by their `template`.

use super::codec::text;
use super::resolved::{Node, Template};
use crate::Value;

fn made(root: &Node) -> impl Iterator<Item = (&str, Template)> {
    let templates = root.children.iter();
    templates.filter_map(|it| Some((it.name(), Template::parse(it.model.template.as_ref()?))))
}

/// Null while one of its parts is.
fn value(template: &Template, object: &Value) -> Value {
    let filled = template.fill(|it| text(object.get(&it.source)).ok_or(()));
    filled.map_or(Value::Null, Value::String)
}

/// Makes those that `object` lacks.
pub(super) fn fill(root: &Node, object: &mut Value) {
    for (name, template) in made(root) {
        if object.get(name).is_null() || object.get(name).is_unknown() {
            object.set(name, value(&template, object));
        }
    }
}

/// Each stays as it is, unless it was made from something that changes.
pub(super) fn plan(root: &Node, prior: &Value, planned: &mut Value) {
    for (name, template) in made(root) {
        let stored = prior.get(name);
        let follows = stored.is_null() || *stored == value(&template, prior);
        let changes = template
            .sources()
            .any(|it| planned.get(it) != prior.get(it));
        planned.set(
            name,
            if follows && changes {
                &Value::Unknown
            } else {
                stored
            },
        );
    }
}

/// Takes out of `state` those that the plan left open, so that they are made again.
pub(super) fn forget_outdated(root: &Node, planned: &Value, state: &mut Value) {
    for (name, _) in made(root).filter(|(name, _)| planned.get(name).is_unknown()) {
        state.set(name, Value::Null);
    }
}
