//! What a type is run from, built when a step first needs it.

use std::ops::Deref;
use std::sync::OnceLock;

/// Every command asks for every schema and uses few types. To keep what the schemas are made from
/// costs more in fresh memory than to make some of it again.
pub(crate) struct Deferred<T> {
    build: Box<dyn Fn() -> T + Send + Sync>,
    kept: OnceLock<Box<T>>,
}

impl<T> Deferred<T> {
    pub fn new(build: impl Fn() -> T + Send + Sync + 'static) -> Self {
        Self {
            build: Box::new(build),
            kept: OnceLock::new(),
        }
    }

    /// One that is not kept, to make a schema from.
    pub fn passing(&self) -> T {
        (self.build)()
    }
}

impl<T> Deref for Deferred<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.kept.get_or_init(|| self.passing().into())
    }
}
