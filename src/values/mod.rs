//! JSON values against a description's schemas: checking one, making one up, and fitting one.
//!
//! This reads schemas for itself and shares nothing with inference, so that the mock can
//! contradict it.

mod answer;
mod attribute;
mod check;
mod json;
mod request;
mod sample;
#[cfg(test)]
mod tests;
mod view;

pub use answer::{as_answered, at_rest};
pub use attribute::{field_name, schema_of};
pub use check::Nulls;
pub use json::{is_same, is_same_word};
pub use request::{accepts_as_text, typed, writable_part};
pub use sample::Sampling;
pub use view::View;
