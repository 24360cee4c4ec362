//! The mode that made-up arguments of one object are in.

use tfgen_runtime::rest::resolved::Node;

/// One mode of an object, or none if it has no modes or nothing says which.
#[derive(Clone, Debug, Default)]
pub struct Mode(Option<String>);

impl Mode {
    /// `selected` is the selector's value. Without a selector, it is a mode that has every argument
    /// that `is_set`, and lacks the fewest that it requires.
    pub fn of(
        siblings: &[&Node],
        selected: Option<String>,
        is_set: &dyn Fn(&Node) -> bool,
    ) -> Self {
        if siblings.iter().any(|it| it.model.selects_mode) {
            return Self(selected);
        }
        let modes = named_modes(siblings).map(|it| Self(Some(it.clone())));
        let fitting = modes.filter(|mode| siblings.iter().all(|it| !is_set(it) || mode.has(it)));
        let lacking = |mode: &Self| {
            let required = siblings.iter().filter(|it| mode.requires(it));
            required.filter(|it| !is_set(it)).count()
        };
        fitting.min_by_key(lacking).unwrap_or_default()
    }

    pub fn is_known(&self) -> bool {
        self.0.is_some()
    }

    pub fn has(&self, node: &Node) -> bool {
        node.model.modes.is_empty() || self.is_among(&node.model.modes)
    }

    pub fn requires(&self, node: &Node) -> bool {
        self.is_among(&node.model.required_in)
    }

    fn is_among(&self, modes: &[String]) -> bool {
        self.0.as_ref().is_some_and(|it| modes.contains(it))
    }
}

/// The modes that some attribute names, with repeats.
pub fn named_modes<'n>(siblings: &[&'n Node]) -> impl Iterator<Item = &'n String> {
    let all = siblings.iter().map(|it| &it.model);
    all.flat_map(|it| it.modes.iter().chain(&it.required_in))
}
