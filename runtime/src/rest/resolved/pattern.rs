//! A `pattern`, which means what it does in ECMAScript or is not checked.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use regex_lite::Regex;

use super::ecmascript::{Unchecked, translate};
use crate::rest::sync::lock;

/// A regular expression to find in a text.
#[derive(Clone, Copy, Debug)]
pub struct Pattern<'a>(pub &'a str);

impl Pattern<'_> {
    /// Whether it is found in `text`, or is not checked.
    pub fn allows(self, text: &str) -> bool {
        let Ok(regex) = self.compiled() else {
            return true;
        };
        // Without the `u` flag, which a pattern cannot state, a character beyond U+FFFF counts as
        // two. Any range that has those two and does not name them also has U+D7FF.
        let is_wide = |it: char| it.len_utf16() > 1;
        regex.is_match(text) || regex.is_match(&text.replace(is_wide, "\u{d7ff}\u{d7ff}"))
    }

    /// Why it is not checked, if it is not.
    pub fn why_unchecked(self) -> Option<Unchecked> {
        self.compiled().err()
    }

    /// The same expression in the syntax of the `regex` crates.
    pub fn translated(self) -> Result<String, Unchecked> {
        translate(self.0)
    }

    /// Each pattern is compiled once in a process, and only if a value meets it.
    fn compiled(self) -> Result<Arc<Regex>, Unchecked> {
        type Cache = HashMap<String, Result<Arc<Regex>, Unchecked>>;
        static CACHE: LazyLock<Mutex<Cache>> = LazyLock::new(Mutex::default);
        let compile = || {
            let regex = Regex::new(&self.translated()?).map(Arc::new);
            regex.map_err(|_| Unchecked::Unsupported("too many repetitions or groups"))
        };
        let mut cache = lock(&CACHE);
        cache
            .entry(self.0.to_owned())
            .or_insert_with(compile)
            .clone()
    }
}
