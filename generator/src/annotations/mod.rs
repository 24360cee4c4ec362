//! What the `x-` keys of a description state outright, in tfgen's own convention and in others'.
//!
//! `marks` is the one table of keys. The other modules read the facts that have some structure, and
//! inference decides what follows from them.

mod calls;
mod entities;
mod idle;
mod marks;
mod summary;

pub use calls::{Awaited, Pagination, awaited, missing_codes, pagination, pointer_of};
pub use entities::{Duty, Entity, Step, entities, names};
pub use idle::warn_of_idle;
pub use marks::{Fact, OWN_KEY, has_marks, stated};
pub use summary::Summary;
