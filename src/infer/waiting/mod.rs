//! Slow work: an operation to poll, or a status field on the object itself.

mod job;
mod started;
mod status;

pub use job::{Job, jobs};
pub use started::{StartedJob, started};
pub use status::status;

use super::shape::{Field, Shapes, text};
use crate::words::{has_word, snake};

/// The values of a status field's enum.
struct States(Vec<String>);

impl States {
    fn of(shapes: &Shapes, field: &Field) -> Self {
        let shape = shapes.flat_of(field);
        Self(shape.values.iter().copied().filter_map(text).collect())
    }

    /// Those that have one of these words.
    fn with(&self, words: &str) -> Vec<String> {
        self.0
            .iter()
            .filter(|state| has_word(&snake(state), words))
            .cloned()
            .collect()
    }

    fn has(&self, words: &str) -> bool {
        self.0.iter().any(|state| has_word(&snake(state), words))
    }
}
