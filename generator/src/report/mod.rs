//! What tfgen says about its input: one [`Diagnostic`] for each error and each warning.

mod diagnostic;
mod excerpt;
mod place;
mod progress;
#[cfg(test)]
mod tests;
mod warnings;

pub use diagnostic::Diagnostic;
pub use place::Place;
pub use progress::Progress;
pub use warnings::Report;
