//! Renames attributes without changing what goes over the wire.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{Attribute, Call};

use super::{Parts, bound, call_placeholders, split_always};

/// New names, by old name. They apply all at once, so two names can swap.
pub type Renames = BTreeMap<String, String>;

/// Renames a type's top-level attributes, and every reference to them.
pub fn rename_attributes(parts: Parts<'_>, renames: &Renames) {
    rename_siblings(parts.attributes, renames);
    for call in parts.calls {
        rebind(call, renames, &BTreeMap::new());
    }
    for name in parts.names {
        if let Some(new) = renames.get(name) {
            name.clone_from(new);
        }
    }
    for template in parts.templates {
        let pieces = template.split_inclusive(['{', '}']).map(|piece| {
            let name = piece.trim_end_matches(['*', '}']);
            match renames.get(name) {
                Some(new) if piece.ends_with('}') => format!("{new}{}", &piece[name.len()..]),
                _ => piece.to_owned(),
            }
        });
        *template = pieces.collect();
    }
}

/// Renames attributes that nothing else refers to. Each keeps its field.
pub fn rename_siblings(attributes: &mut [Attribute], renames: &Renames) {
    for attribute in attributes {
        let Some(new) = renames.get(&attribute.name) else {
            continue;
        };
        let old = std::mem::replace(&mut attribute.name, new.clone());
        if !attribute.variant {
            attribute.field = Some(attribute.field.take().unwrap_or(old)).filter(|it| it != new);
        }
    }
}

/// `supplied` holds the placeholders that stand for no attribute.
fn rebind(call: &mut Call, renames: &Renames, supplied: &BTreeMap<String, String>) {
    let rebound: Vec<_> = call_placeholders(call)
        .filter(|&placeholder| !supplied.contains_key(placeholder))
        .filter_map(|name| Some((name.to_owned(), renames.get(bound(call, name))?.clone())))
        .collect();
    for (placeholder, new) in rebound {
        if placeholder == new {
            call.params.remove(&placeholder);
        } else {
            call.params.insert(placeholder, new);
        }
    }
    for entry in &mut call.always {
        let (field, name) = split_always(entry);
        if let Some(new) = renames.get(name) {
            *entry = field.map_or_else(|| new.clone(), |field| format!("{field}={new}"));
        }
    }
    if let Some(poll) = &mut call.poll {
        rebind(&mut poll.call, renames, &poll.from);
    }
}
