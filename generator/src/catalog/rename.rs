//! Renames attributes without changing what goes over the wire.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{Attribute, Call};
use tfgen_runtime::rest::resolved::{self, Template};

use super::parts::Parts;
use super::templates::respell;

/// New names, by old name. They apply all at once, so two names can swap.
pub type Renames = BTreeMap<String, String>;

/// Renames a type's top-level attributes, and every reference to them.
pub fn rename_attributes(parts: &mut Parts<'_>, renames: &Renames) {
    if renames.is_empty() {
        return;
    }
    rename_siblings(parts.attributes, renames);
    for call in &mut parts.calls {
        rebind(call, renames, &BTreeMap::new());
    }
    for name in &mut parts.names {
        if let Some(new) = renames.get(*name) {
            name.clone_from(new);
        }
    }
    for template in &mut parts.templates {
        **template = respell(&Template::parse(template), |it| {
            renames.get(&it.name).unwrap_or(&it.name)
        });
    }
}

/// Renames attributes that nothing else refers to. Each keeps its field.
pub fn rename_siblings(attributes: &mut [Attribute], renames: &Renames) {
    let renamed = |name: &String| renames.get(name).unwrap_or(name).clone();
    for attribute in attributes {
        attribute.conflicts_with = attribute.conflicts_with.iter().map(renamed).collect();
        attribute.follows = attribute.follows.iter().map(renamed).collect();
        let Some(new) = renames.get(&attribute.name) else {
            continue;
        };
        let old = std::mem::replace(&mut attribute.name, new.clone());
        if !attribute.variant {
            attribute.field = Some(attribute.field.take().unwrap_or(old)).filter(|it| it != new);
        }
    }
}

/// What a dotted path becomes, given new names by path.
pub fn renamed_path(path: &str, by_path: &BTreeMap<String, String>) -> String {
    let names = Vec::from_iter(path.split('.'));
    let name = |at: usize| (by_path.get(&names[..=at].join("."))).map_or(names[at], |it| it);
    Vec::from_iter((0..names.len()).map(name)).join(".")
}

/// The `wanted` renames, and one for each of the other `names` that stands in their way.
pub fn with_room<'a>(names: impl Iterator<Item = &'a str> + Clone, mut wanted: Renames) -> Renames {
    for name in names.clone() {
        let is_claimed = |name: &str, by: &Renames| by.values().any(|it| it == name);
        if !wanted.contains_key(name) && is_claimed(name, &wanted) {
            let is_free = |it: &String| {
                let is_held = names.clone().any(|name| name == it) && !wanted.contains_key(it);
                !is_held && !is_claimed(it, &wanted)
            };
            let free = (2..).map(|number| format!("{name}_{number}")).find(is_free);
            wanted.extend(free.map(|it| (name.to_owned(), it)));
        }
    }
    wanted.retain(|old, new| old != new);
    wanted
}

/// `supplied` holds the placeholders that stand for no attribute.
fn rebind(call: &mut Call, renames: &Renames, supplied: &BTreeMap<String, String>) {
    // A source such as `rules.port` goes with its attribute.
    let renamed = |source: &str| {
        let name = source.split('.').next().unwrap_or(source);
        Some(format!("{}{}", renames.get(name)?, &source[name.len()..]))
    };
    let resolved = resolved::Call::new(call);
    for placeholder in resolved.placeholders() {
        let name = &placeholder.name;
        match renamed(&placeholder.source) {
            Some(_) if supplied.contains_key(name) => {}
            Some(new) if new == *name => _ = call.params.remove(name),
            Some(new) => _ = call.params.insert(name.clone(), new),
            None => {}
        }
    }
    for (entry, always) in call.always.iter_mut().zip(&resolved.always) {
        if let Some(new) = renames.get(&always.source) {
            let end = entry.len() - usize::from(always.is_text);
            entry.replace_range(end - always.source.len()..end, new);
        }
    }
    for fields in [&mut call.fields, &mut call.former_fields] {
        let former = std::mem::take(fields).into_iter();
        fields.extend(former.map(|(name, field)| (renamed(&name).unwrap_or(name), field)));
    }
    if let Some(poll) = &mut call.poll {
        rebind(&mut poll.call, renames, &poll.from);
    }
}
