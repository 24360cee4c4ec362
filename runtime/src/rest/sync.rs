//! Values that concurrent calls share.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::{Mutex as AsyncMutex, OwnedMutexGuard};

/// Values that tasks take turns with, by key.
#[derive(Default)]
pub(crate) struct Shared<T>(Mutex<HashMap<String, Arc<AsyncMutex<T>>>>);

impl<T: Default> Shared<T> {
    pub async fn lock(&self, key: &str) -> OwnedMutexGuard<T> {
        let entry = lock(&self.0).entry(key.to_owned()).or_default().clone();
        entry.lock_owned().await
    }

    pub fn forget_under(&self, prefix: &str) {
        lock(&self.0).retain(|key, _| !key.starts_with(prefix));
    }
}

/// A handler's panic is reported to the user, and must not take later calls with it.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
