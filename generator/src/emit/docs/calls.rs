//! What a page says of the further calls: how arguments change in place, and how to find by name.

use tfgen_runtime::rest::model::{DataSource, Presence, Resource};
use tfgen_runtime::rest::resolved::{Call, Node};

use super::markdown::code;
use crate::catalog::{Resources, operations_of, reference_of};

/// The section on a resource's `changes`, if it has any.
pub fn changes(resource: &Resource) -> String {
    let is_modifier = |name: &&String| {
        let mut all = resource.attributes.iter();
        all.any(|it| it.name == **name && it.modifier)
    };
    let mut lines = String::new();
    for change in &resource.changes {
        let (modifiers, arguments): (Vec<_>, Vec<_>) =
            change.attributes.iter().partition(is_modifier);
        let calls = operations_of(change);
        lines += &format!(
            "- {}: {}",
            listed(&arguments, ", "),
            listed(&calls, " and ")
        );
        if !modifiers.is_empty() {
            lines += &format!(", with {}", listed(&modifiers, ", "));
        }
        lines.push('\n');
    }
    if lines.is_empty() {
        return lines;
    }
    format!(
        "\n## Changes in place\n\nThese arguments have calls of their own, which are made in this \
         order and only for what changes. If one fails, the next plan shows what is left.\n\n{lines}"
    )
}

/// The section on a data source's `search`. It makes `root` require a name, as an example should.
pub fn search(source: &DataSource, resources: &Resources, root: &mut Node) -> String {
    let read = Call::new(&source.read);
    let key = read.path.sources().last().unwrap_or_default();
    let owner = root
        .child(key)
        .and_then(|it| resources.by_name.get(reference_of(&it.model)?.0));
    let mut names = Vec::new();
    for it in root.children.iter_mut().map(|it| &mut it.model) {
        let is_name = it.presence == Presence::Optional && !read.uses(&it.name);
        if is_name || it.name == key {
            let is_shown = is_name && names.is_empty();
            it.presence = if is_shown {
                Presence::Required
            } else {
                Presence::Computed
            };
            let owner = owner.filter(|owner| is_shown && owner.root.child(&it.name).is_some());
            it.references = owner.map(|owner| format!("{}.{}", owner.name, it.name));
            names.extend(is_name.then(|| it.name.clone()));
        }
    }
    format!(
        "\n## Usage\n\nSet {}, or else {}, which exactly one object must have.\n",
        code(key),
        listed(&names, " or ")
    )
}

fn listed(all: &[impl AsRef<str>], separator: &str) -> String {
    Vec::from_iter(all.iter().map(|it| code(it.as_ref()))).join(separator)
}
