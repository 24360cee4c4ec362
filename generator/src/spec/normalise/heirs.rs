//! Which components extend which. Often nothing refers to a discriminator's subclasses.

use std::collections::{HashMap, HashSet};
use std::ptr;

use serde_json::Value;

use crate::spec::node::Node;

/// The components that have a schema in their `allOf`, by that schema's address in the tree.
pub(super) struct Heirs<'a>(HashMap<*const Value, Vec<Node<'a>>>);

impl<'a> Heirs<'a> {
    pub fn of(root: &Node<'a>) -> Self {
        let components = root.get("components").and_then(|it| it.resolve().ok());
        let schemas = components.and_then(|it| it.get("schemas"));
        let schemas = schemas.or_else(|| root.get("definitions"));
        let schemas = schemas.and_then(|it| it.resolve().ok());
        let mut heirs: HashMap<_, Vec<_>> = HashMap::new();
        for (_, component) in schemas.iter().flat_map(Node::entries) {
            // With fields beside it, a `$ref` extends what it refers to.
            let component = match component.get("properties") {
                Some(_) => component,
                None => component.resolve().unwrap_or(component),
            };
            let mut parts = vec![component.clone()];
            while let Some(part) = parts.pop() {
                parts.extend(part.elements_of("allOf"));
                if let Some(base) = part.reference().and_then(|_| part.resolve().ok()) {
                    let own = heirs.entry(ptr::from_ref(base.value)).or_default();
                    own.push(component.clone());
                }
            }
        }
        Self(heirs)
    }

    /// The components that extend `base`, at any remove.
    pub fn below(&self, base: &Node<'a>) -> Vec<Node<'a>> {
        let mut seen = HashSet::from([ptr::from_ref(base.value)]);
        let (mut found, mut next) = (vec![base.clone()], 0);
        while let Some(parent) = found.get(next) {
            let heirs = self.0.get(&ptr::from_ref(parent.value));
            let heirs = heirs.into_iter().flatten();
            found.extend(
                heirs
                    .filter(|it| seen.insert(ptr::from_ref(it.value)))
                    .cloned(),
            );
            next += 1;
        }
        found.split_off(1)
    }
}
