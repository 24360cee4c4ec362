//! Tells a child whose parent is being renamed from one that is moving to another parent.
//!
//! The client plans and applies a parent before its children, in the same process, so the parent
//! leaves word here.

use std::collections::HashMap;
use std::sync::Mutex;

use crate::Value;
use crate::rest::codec::text;
use crate::rest::model::Role;
use crate::rest::resolved::Node;
use crate::rest::sync::lock;

/// The renames of this run, by the old name.
#[derive(Default)]
pub(crate) struct Renames(Mutex<HashMap<String, Vec<Rename>>>);

struct Rename {
    /// Unknown, if only the apply will tell.
    to: Option<String>,
    /// The renamed object's own parents, which its children name too.
    under: Vec<String>,
}

impl Renames {
    /// Notes the names that change as an object goes from `prior` to `next` in place.
    pub fn record(&self, root: &Node, prior: &Value, next: &Value) {
        for node in root
            .children
            .iter()
            .filter(|node| node.identity || node.has_role(Role::Name))
        {
            let (old, new) = (prior.get(node.name()), next.get(node.name()));
            if old == new || new.is_null() {
                continue;
            }
            let Some(from) = text(old) else {
                continue;
            };
            let before_it = root
                .children
                .iter()
                .filter(|other| other.identity && other.model.parameter && other.path != node.path);
            let under = before_it.filter(|other| prior.get(other.name()) == next.get(other.name()));
            let under = under
                .filter_map(|other| text(prior.get(other.name())))
                .collect();
            lock(&self.0).entry(from).or_default().push(Rename {
                to: text(new),
                under,
            });
        }
    }

    /// Whether `node`, a reference to a parent, only follows that parent's new name.
    pub fn explains(&self, root: &Node, node: &Node, prior: &Value, planned: &Value) -> bool {
        if !can_refer(node) {
            return false;
        }
        let Some(from) = text(prior.get(&node.path)) else {
            return false;
        };
        let own: Vec<_> = root
            .children
            .iter()
            .filter_map(|other| text(prior.get(other.name())))
            .collect();
        let to = text(planned.get(&node.path));
        let renames = lock(&self.0);
        let mut candidates = renames.get(&from).into_iter().flatten();
        candidates
            .any(|rename| rename.to == to && rename.under.iter().all(|parent| own.contains(parent)))
    }
}

/// An object's own name may be made from the same variable as its parent's, and still needs
/// replacing: only a parameter under another name is taken for a reference.
fn can_refer(node: &Node) -> bool {
    node.model.parameter && !node.has_role(Role::Name)
}
