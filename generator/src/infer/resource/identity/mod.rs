//! Binds every placeholder of a resource's paths to an attribute, and so finds its identity.
//!
//! One that the first write's path has too is an argument (`paths`). Any other is a field of the
//! object (`keys`), whose attribute is fitted to that job once it exists (`complete`).

mod address;
mod complete;
pub mod keys;
pub mod paths;

pub use address::{Address, Bound};
pub use complete::{complete, names};
pub use keys::Keys;
