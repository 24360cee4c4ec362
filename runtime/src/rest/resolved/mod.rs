//! The [model](super::model), parsed once: its templates, fields and limits as types, and every
//! default decided.
//!
//! The engine runs this form, and the generator checks, compares, mocks and tests by it, so they
//! cannot disagree about what a model means. Each part keeps its declaration as `model`, for the
//! keys that need no parsing. This module is no part of the runtime's stable interface.

mod call;
mod change;
mod ecmascript;
mod field;
mod limits;
mod node;
mod pattern;
mod resource;
mod status;
mod template;
mod tree;
mod write;

pub(crate) use call::or_json;
pub use call::{Always, Call, Paging, Parameter, Poll};
pub use change::{Change, MemberCall, Members, Portion, Way};
pub use ecmascript::Unchecked;
pub use field::Field;
pub use limits::{Bounds, Limits};
pub use node::{FILE_DIGEST, FILE_PATH, Form, Node, Shape, TIMEOUTS, VERSION, WRITE_ONLY};
pub use pattern::Pattern;
pub(crate) use resource::list_arguments;
pub use resource::{FurtherRead, Resource, SINGLETON};
pub use status::{Phase, Status};
pub use template::{Part, Placeholder, Template};
pub use write::{Effect, Write};
