//! `tfgen.lock`: what was generated last time, and what follows from comparing with it.
//!
//! The lock holds the model in the form of `tfgen.yaml`, without its prose, beside the names that
//! inference gave and a digest of each file that tfgen owns.

mod changes;
mod compare;
mod digest;
mod draft;
mod file;
mod history;
mod keep;
mod pairing;

pub use changes::{Change, Diff, Impact};
pub use compare::{evolve, since};
pub use digest::{Digests, digest, digests};
pub use draft::Draft;
pub use file::{FILE_NAME, Lock};
pub use keep::{
    keep_attribute_forms, keep_attribute_names, keep_constants, keep_departed_attributes,
    keep_secrets, keep_settings,
};
