//! A call that writes arguments, and what it does to those that it leaves out.

use super::call::Call;
use super::node::Node;
use crate::rest::model::{self, Method};

/// One call of a create or an update.
#[derive(Clone, Debug)]
pub struct Write {
    /// The call.
    pub call: Call,
    /// What it does to the object.
    pub effect: Effect,
    /// The top-level attributes that it is in charge of.
    pub arguments: Vec<String>,
    /// It is a call of `changes`, and so about those arguments alone.
    pub is_setter: bool,
}

/// What a [`Write`] does to the object.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effect {
    /// It makes it.
    Create,
    /// It keeps what the body leaves out.
    Partial,
    /// It resets what the body leaves out.
    Whole,
}

impl Effect {
    /// The effect of `update`, as a call of a resource that has this `create`.
    pub fn of_update(update: &model::Call, create: Option<&model::Call>) -> Self {
        // An update that is also the create has to be taken for a whole write.
        let is_upsert =
            create.is_some_and(|it| it.method == update.method && it.path == update.path);
        let is_usually_partial = update.method != Method::Put && !is_upsert;
        if update.partial.unwrap_or(is_usually_partial) || update.mask.is_some() {
            Self::Partial
        } else {
            Self::Whole
        }
    }
}

impl Write {
    /// Whether it is in charge of a top-level attribute, in any of its forms.
    pub fn sets(&self, node: &Node) -> bool {
        self.arguments.iter().any(|name| name == node.stem())
    }
}
