//! Keeps the arguments that a test makes up within one mode of their object.

use serde_json::{Map, Value as Json};
use tfgen_generator::catalog::Mode;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::resolved::Node;

pub(super) fn mode_of(siblings: &[&Node], arguments: &Map<String, Json>) -> Mode {
    let is_set = |it: &Node| arguments.contains_key(it.name());
    Mode::of(siblings, selected(siblings, arguments), &is_set)
}

/// Whether some mode is left that has both `node` and the arguments that are there.
pub(super) fn may_join(node: &Node, siblings: &[&Node], arguments: &Map<String, Json>) -> bool {
    if siblings.iter().any(|it| it.model.selects_mode) {
        let mode = mode_of(siblings, arguments);
        return !mode.is_known() || mode.has(node);
    }
    let is_set = |it: &Node| it.name() == node.name() || arguments.contains_key(it.name());
    Mode::of(siblings, None, &is_set).has(node)
}

/// Whether a test may set or change an argument of `object`, and stay in the mode that it is in.
pub fn keeps_mode(node: &Node, object: &Node, arguments: &Map<String, Json>) -> bool {
    let siblings = Vec::from_iter(object.arguments());
    !node.model.selects_mode && mode_of(&siblings, arguments).has(node)
}

fn selected(siblings: &[&Node], arguments: &Map<String, Json>) -> Option<String> {
    let selector = siblings.iter().find(|it| it.model.selects_mode)?;
    text_of(
        arguments
            .get(selector.name())
            .or(selector.model.default.as_ref())?,
    )
}
