//! How far some long work has come.

const WIDTH: usize = 30;

/// Something that has just happened, or is about to.
#[derive(Clone, Copy)]
pub struct Progress<'a> {
    pub line: &'a str,
    /// How many of the work's parts are over.
    pub done: usize,
    pub total: usize,
}

impl Progress<'_> {
    pub fn bar(&self) -> String {
        let Self { done, total, .. } = *self;
        let filled = "=".repeat(WIDTH * done.min(total) / total.max(1));
        format!("[{filled:WIDTH$}] {done}/{total}")
    }
}
