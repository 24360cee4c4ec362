//! The values that the server gave to arguments which the user left unset. Nobody chose them, so
//! an argument that returns to one has been reset, and a new mode may do without one.

use super::compare::is_blank;
use super::private::sparse;
use super::secrets::is_comparable;
use super::{AfterWrite, Private};
use crate::rest::codec::{canonical, decode};
use crate::rest::model::Kind;
use crate::rest::resolved::Node;
use crate::value::Value;

/// The most characters of JSON that are kept of one.
const LONGEST: usize = 64;

/// Notes those that came with a write.
pub(super) fn note(parent: &Node, write: AfterWrite<'_>, private: &mut Private) {
    for node in parent
        .arguments()
        .filter(|it| is_comparable(it) && !it.model.replace)
    {
        let own = write.get(node.name());
        if node.model.kind == Kind::Object {
            note(node, own, private);
        } else if [own.configured, own.prior, own.before]
            .iter()
            .all(|it| it.is_null())
        {
            let json = sparse(own.after);
            if !is_blank(own.after) && canonical(&json).len() <= LONGEST {
                private.defaults.insert(node.path.clone(), json);
            }
        }
    }
}

/// Whether `value` is the argument's default, as the description or the server gave it.
pub(crate) fn is_default(node: &Node, value: &Value, private: &Private) -> bool {
    let described = node
        .model
        .default
        .as_ref()
        .map(|it| decode(node.shape(), it));
    described.as_ref() == Some(value) || private.defaults.get(&node.path) == Some(&sparse(value))
}
