//! Tells arguments apart by what a test can do with them.

use tfgen_generator::words::last_word;
use tfgen_runtime::rest::model::{Kind, Role};
use tfgen_runtime::rest::resolved::Node;
use tfgen_runtime::rest::vocabulary::Words;

use crate::values::field_name;

/// The last words of fields whose values usually have to be unique.
const NAMES: Words =
    Words("name key slug title username login label email identifier code path id");
/// The last words of fields that take any text.
const PROSE: Words =
    Words("description comment comments note notes title summary body message text bio");

/// The last words of collections whose texts users choose.
const LABELS: Words = Words("labels tags annotations metadata");

/// The categories of argument, from the one that a real server is least likely to refuse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Prose,
    /// Texts of the user's own choosing, such as tags.
    Labels,
    Name,
    Flag,
    Number,
    Choice,
    Text,
    Collection,
    Object,
    FreeForm,
    /// Reads do not show it.
    Hidden,
}

impl Category {
    /// Its category, if an update can change it.
    pub fn of(node: &Node) -> Option<Self> {
        let model = &node.model;
        if model.replace || model.parameter || model.modifier || model.deprecated || is_id(node) {
            return None;
        }
        Some(match &model.kind {
            _ if is_hidden(node) => Self::Hidden,
            kind if *kind.innermost() == Kind::Object => Self::Object,
            kind if !kind.innermost().is_scalar() => Self::FreeForm,
            _ if is_labels(node) => Self::Labels,
            kind if !kind.is_scalar() => Self::Collection,
            _ if !node.model.values.is_empty() => Self::Choice,
            Kind::String if ends_in(node, PROSE) => Self::Prose,
            Kind::String if ends_in(node, Words("name label")) => Self::Name,
            Kind::String => Self::Text,
            Kind::Bool => Self::Flag,
            _ => Self::Number,
        })
    }

    /// The same, but for an object that of the best argument inside it.
    pub fn of_best_part(node: &Node) -> Option<Self> {
        match Self::of(node)? {
            Self::Object if node.model.kind == Kind::Object => {
                let parts = node.arguments().filter(|it| has_known_form(it));
                parts.filter_map(Self::of_best_part).min()
            }
            own => Some(own),
        }
    }
}

fn is_labels(node: &Node) -> bool {
    let is_text = node.model.kind.element() == Some(&Kind::String) && node.model.values.is_empty();
    is_text && ends_in(node, LABELS)
}

/// Whether a made-up value is likely to be of the form that a real server wants. Text that the
/// description says nothing of may be a version, a duration or an address.
pub fn has_known_form(node: &Node) -> bool {
    let model = &node.model;
    let is_described =
        model.format.is_some() || model.pattern.is_some() || !model.values.is_empty();
    match model.kind.innermost() {
        _ if is_described || is_labels(node) => true,
        Kind::String => ends_in(node, PROSE) || ends_in(node, Words("name label")),
        kind => !matches!(kind, Kind::Any | Kind::Json),
    }
}

/// Whether state and reads cannot be expected to show it.
pub fn is_hidden(node: &Node) -> bool {
    node.model.unreturned || node.is_secret()
}

/// Whether its value usually has to be unique.
pub fn is_name(node: &Node) -> bool {
    node.model.kind == Kind::String
        && node.model.values.is_empty()
        && (node.has_role(Role::Name) || ends_in(node, NAMES))
}

/// Whether it seems to hold ids. Its name in Terraform counts here too: the API may call it only
/// `team`, and an id that is made up may be that of somebody's own object.
pub fn is_id(node: &Node) -> bool {
    let ids = Words("id ids");
    ends_in(node, ids) || ids.contains(last_word(node.name()))
}

fn ends_in(node: &Node, words: Words) -> bool {
    words.contains(last_word(&field_name(node)))
}
