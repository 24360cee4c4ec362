//! Tells arguments apart by what a test can do with them.

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use crate::words::{among, last_word};

/// The last words of arguments whose values usually have to be unique.
const NAMES: &str = "name key slug title username login label email identifier code path id";
/// The last words of arguments that take any text.
const PROSE: &str = "description comment comments note notes title summary body message text bio";

/// The sorts of argument, from the one that a real server is least likely to refuse.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Sort {
    Prose,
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

impl Sort {
    /// What sort of argument it is, if an update can change it.
    pub fn of(attribute: &Attribute) -> Option<Self> {
        if attribute.presence == Presence::Computed
            || attribute.replace
            || attribute.parameter
            || attribute.deprecated
        {
            return None;
        }
        let word = last_word(&attribute.name);
        Some(match &attribute.kind {
            _ if is_id(attribute) => return None,
            _ if is_hidden(attribute) => Self::Hidden,
            kind if *kind.innermost() == Kind::Object => Self::Object,
            kind if !kind.innermost().is_scalar() => Self::FreeForm,
            kind if !kind.is_scalar() => Self::Collection,
            _ if !attribute.values.is_empty() => Self::Choice,
            Kind::String if among(word, PROSE) => Self::Prose,
            Kind::String if among(word, "name label") => Self::Name,
            Kind::String => Self::Text,
            Kind::Bool => Self::Flag,
            _ => Self::Number,
        })
    }
}

/// Whether state and reads cannot be expected to show it.
pub fn is_hidden(attribute: &Attribute) -> bool {
    attribute.unreturned || attribute.sensitive || attribute.write_only
}

/// Whether its value usually has to be unique.
pub fn is_name(attribute: &Attribute) -> bool {
    attribute.kind == Kind::String
        && attribute.values.is_empty()
        && among(last_word(&attribute.name), NAMES)
}

/// Whether its name says that it holds ids.
pub fn is_id(attribute: &Attribute) -> bool {
    among(last_word(&attribute.name), "id ids")
}
