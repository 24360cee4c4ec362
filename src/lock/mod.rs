//! `tfgen.lock`: what was generated last time, and what follows from comparing with it.
//!
//! The lock holds the model in the form of `tfgen.yaml`, without its prose, beside the names that
//! inference gave and a digest of each file that tfgen owns.

mod changes;
mod compare;
mod digest;
mod draft;
mod file;
mod forms;
mod names;
mod pairing;

pub use changes::{Change, Diff, Impact};
pub use compare::evolve;
pub use digest::{Digests, digest, digests};
pub use draft::Draft;
pub use file::{FILE_NAME, Lock};
pub use forms::{OtherForms, keep_attribute_forms};
pub use names::keep_attribute_names;
