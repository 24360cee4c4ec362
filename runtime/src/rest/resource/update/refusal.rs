//! What a refusal says about the arguments.

use std::collections::HashSet;

use crate::Value;
use crate::rest::codec::text;
use crate::rest::http::Failure;
use crate::rest::model::Kind;
use crate::rest::reconcile::defaults::is_default;
use crate::rest::reconcile::{BeforeWrite, Private, is_blank};
use crate::rest::resolved::{Field, Form, Node};
use crate::rest::vocabulary::{EXCLUSIONS, folded};

/// The words of a refusal.
pub(super) struct Complaint(HashSet<String>);

impl Complaint {
    pub fn of(refusal: &Failure) -> Self {
        let words = refusal
            .detail
            .split(|c: char| !c.is_alphanumeric() && c != '_');
        Self(words.map(|word| folded(word).collect()).collect())
    }

    pub fn names(&self, field: &Field) -> bool {
        let key = field.keys().last();
        key.is_some_and(|key| self.0.contains(&String::from_iter(folded(key))))
    }

    /// Whether it says that something is missing.
    pub fn is_demand(&self) -> bool {
        self.0.contains("missing") || self.0.contains("required")
    }

    fn is_exclusion(&self) -> bool {
        let says = |word| self.0.contains(word);
        EXCLUSIONS.iter().any(says)
            || (says("one") && says("of") && (says("only") || says("exactly")))
    }

    /// The values, by path, that the server gave an object for a mode which it is leaving, and that
    /// it now refuses; or that it refuses beside a configured one.
    pub fn leftovers(
        &self,
        parent: &Node,
        objects: BeforeWrite<'_>,
        private: &Private,
    ) -> Vec<String> {
        let former_mode = |node: &Node| {
            let own = objects.get(node.name());
            let former = text(own.before)
                .filter(|_| !own.configured.is_null() && own.planned != own.prior)?;
            let is_choice = !node.model.values.is_empty() || node.model.kind == Kind::Bool;
            Some((String::from_iter(folded(&former)), is_choice))
        };
        let left = Vec::from_iter(parent.arguments().filter_map(former_mode));
        let is_ours =
            |it: &Node| !objects.configured.get(it.name()).is_null() && self.names(&it.update);
        let excludes_ours = self.is_exclusion() && parent.arguments().any(is_ours);
        let mut paths = Vec::new();
        for node in parent.arguments() {
            let own = objects.get(node.name());
            let is_object = node.model.kind == Kind::Object;
            if !own.configured.is_null() && is_object {
                paths.extend(self.leftovers(node, own, private));
            } else if own.configured.is_null() && !own.before.is_null() && self.names(&node.update)
            {
                let name = String::from_iter(folded(node.api_name().unwrap_or_default()));
                let is_its = |(mode, is_choice): &(String, bool)| {
                    *mode == name || (*is_choice && is_servers(node, own.before, private))
                };
                paths.extend((excludes_ours || left.iter().any(is_its)).then(|| node.path.clone()));
            }
        }
        paths
    }
}

/// Whether nobody has chosen any part of `value`.
fn is_servers(node: &Node, value: &Value, private: &Private) -> bool {
    match node.model.kind {
        _ if is_blank(value) => true,
        Kind::Object => node
            .arguments()
            .all(|it| is_servers(it, value.get(it.name()), private)),
        _ => is_default(node, value, private),
    }
}

/// The arguments that the user left unset, and that a refusal says are missing.
pub(crate) fn demanded<'a>(root: &'a Node, refusal: &Failure, configured: &Value) -> Vec<&'a Node> {
    let complaint = Complaint::of(refusal);
    if !matches!(refusal.status, Some(400 | 422)) || !complaint.is_demand() {
        return Vec::new();
    }
    let unset = root.children_where(|node| {
        let is_argument =
            node.form == Form::Plain && !node.is_output() && !node.has_write_only_form;
        is_argument && configured.get(node.name()).is_null()
    });
    unset.filter(|it| complaint.names(&it.create)).collect()
}
