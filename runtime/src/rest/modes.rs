//! Which of an object's modes it is in, where some of its attributes exist only in some of them.

use super::codec::text;
use super::resolved::{Node, WRITE_ONLY};
use crate::value::Value;

/// The modes that an object may be in. Where nothing says, it may be in any.
pub(crate) struct Modes(Option<Vec<String>>);

impl Modes {
    /// By the attribute that selects the mode, as configured or else as `held`; with no such
    /// attribute, by which arguments are configured.
    pub fn of(parent: &Node, configured: &Value, held: &Value) -> Self {
        if let Some(selector) = parent.mode_selector() {
            let mut values = [configured, held]
                .into_iter()
                .map(|it| it.get(selector.name()));
            let mode = values.find(|it| !it.is_null()).and_then(text);
            // The description says nothing of a mode that it does not know.
            let members = &selector.model.values;
            let mode = mode.filter(|it| members.is_empty() || is_among(it, members));
            return Self(mode.map(|it| vec![it]));
        }
        let telling = parent
            .declared()
            .filter(|it| !it.model.modes.is_empty() && is_set(it, configured));
        let common = telling
            .map(|it| it.model.modes.clone())
            .reduce(|mut common, modes| {
                common.retain(|it| modes.contains(it));
                common
            });
        Self(common.filter(|it| !it.is_empty()))
    }

    pub fn is_certain(&self) -> bool {
        self.0.is_some()
    }

    /// Whether `node` belongs only to other modes.
    pub fn exclude(&self, node: &Node) -> bool {
        let own = &node.model.modes;
        (self.0.as_ref())
            .is_some_and(|it| !own.is_empty() && !it.iter().any(|it| is_among(it, own)))
    }

    /// The arguments that the nearest of these modes requires, and that `has` denies.
    pub fn lacking<'a>(&self, parent: &'a Node, has: impl Fn(&Node) -> bool) -> Vec<&'a Node> {
        let named = parent
            .declared()
            .flat_map(|it| it.model.modes.iter().chain(&it.model.required_in));
        let modes: Vec<_> = match &self.0 {
            Some(modes) => modes.iter().collect(),
            None if parent.mode_selector().is_some() => Vec::new(),
            None => named.collect(),
        };
        let lacking = |mode: &String| {
            let required = parent
                .declared()
                .filter(|it| is_among(mode, &it.model.required_in));
            Vec::from_iter(required.filter(|it| !has(it)))
        };
        modes
            .into_iter()
            .map(lacking)
            .min_by_key(Vec::len)
            .unwrap_or_default()
    }
}

/// Whether `object` has a value for `node`, in either of its forms.
pub(crate) fn is_set(node: &Node, object: &Value) -> bool {
    !object.get(node.name()).is_null() || uses_write_only(node, object)
}

pub(crate) fn uses_write_only(node: &Node, object: &Value) -> bool {
    let name = || format!("{}{WRITE_ONLY}", node.name());
    node.has_write_only_form && !object.get(&name()).is_null()
}

fn is_among(mode: &str, modes: &[String]) -> bool {
    modes.iter().any(|it| it.eq_ignore_ascii_case(mode))
}
