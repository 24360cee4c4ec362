//! The unique texts of one run. Nothing else shows that an object is the run's own: a stranger's name may
//! look just like one of them, and so may a value that the user supplied.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tfgen_generator::catalog::{TOKEN_LENGTH, token};

/// The random part of each. Its clones share one record.
#[derive(Clone, Default)]
pub struct Invented(Arc<Mutex<HashSet<Vec<u8>>>>);

impl Invented {
    pub(super) fn add(&self, seed: u64) {
        self.tokens().insert(token(seed).into_bytes());
    }

    /// Whether `text` holds one of them, in any case.
    pub fn is_in(&self, text: &str) -> bool {
        let (tokens, text) = (self.tokens(), text.to_ascii_lowercase());
        text.as_bytes()
            .windows(TOKEN_LENGTH)
            .any(|it| tokens.contains(it))
    }

    fn tokens(&self) -> MutexGuard<'_, HashSet<Vec<u8>>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
