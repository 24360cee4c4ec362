//! Where reading `tfgen.yaml` has got to, and the mistakes that it has found.

use anyhow::Result;
use serde_json::{Map, Value as Json};

use super::origins::Origins;
use crate::fail;
use crate::report::{Diagnostic, Place};

/// That of `tfgen.yaml` and of `learned.yaml`.
pub(super) const FORMAT_VERSION: u64 = 1;

pub(super) struct Reader {
    pub place: Place,
    /// What stands before the names of inferred types, in Terraform but not here.
    pub prefix: String,
    pub errors: Vec<Diagnostic>,
    pub origins: Origins,
}

impl Reader {
    pub fn new(place: Place) -> Self {
        Self {
            place,
            prefix: String::new(),
            errors: Vec::new(),
            origins: Origins::default(),
        }
    }

    /// Runs `read` one level down.
    pub fn at<T>(&mut self, key: &str, read: impl FnOnce(&mut Self) -> T) -> T {
        let inner = self.place.child(key);
        let outer = std::mem::replace(&mut self.place, inner);
        let result = read(self);
        self.place = outer;
        result
    }

    pub fn complain(&mut self, code: &'static str, message: &str, hint: &str) {
        let error = Diagnostic::new(code, message).at(&self.place).hint(hint);
        self.errors.push(error);
    }

    /// Complains of a key one level down.
    pub fn complain_at(&mut self, code: &'static str, key: &str, message: &str, hint: &str) {
        self.at(key, |reader| reader.complain(code, message, hint));
    }

    /// Fails at once for a newer format, whose other keys may mean anything.
    pub fn require_version(&mut self, tree: &Json) -> Result<()> {
        match tree.get("tfgen") {
            Some(version) if version.as_u64() == Some(FORMAT_VERSION) => {}
            Some(version) if version.as_u64() > Some(FORMAT_VERSION) => fail!(
                at & self.place.child("tfgen"),
                "newer-format",
                "format {version} needs a newer tfgen; this one reads format {FORMAT_VERSION}"
            ),
            _ => {
                let message = format!("the file must say `tfgen: {FORMAT_VERSION}`");
                self.complain_at("missing-key", "tfgen", &message, "");
            }
        }
        Ok(())
    }

    /// In a file that people edit, a key given twice would silently lose one meaning.
    pub fn refuse_duplicates(&mut self, pointers: &[String]) {
        for pointer in pointers {
            let error = Diagnostic::new("duplicate-key", "this key is given twice");
            let place = Place::new(&self.place.source, pointer);
            self.errors.push(error.at(&place).hint("merge the two"));
        }
    }

    pub fn missing(&mut self, key: &str) {
        self.complain("missing-key", &format!("`{key}` is missing"), "");
    }

    pub fn expected(&mut self, what: &str, found: &Json) {
        let (found, hint) = match found {
            Json::Null => ("nothing".into(), ""),
            Json::Array(_) => ("a list".into(), ""),
            Json::Object(map) if map.len() == 1 && map.values().all(Json::is_null) => (
                "a mapping".into(),
                "put quotes around text that holds braces",
            ),
            Json::Object(_) => ("a mapping".into(), ""),
            // What is meant for a test may be a real secret.
            _ if self.place.pointer.starts_with("/tests") => ("a single value".into(), ""),
            Json::String(text) => (format!("`{text}`"), ""),
            scalar => (format!("`{scalar}`"), ""),
        };
        let message = format!("expected {what}, found {found}");
        self.complain("wrong-value", &message, hint);
    }

    pub fn expected_one_of(&mut self, words: &[&str], found: &Json) {
        self.expected(&format!("one of `{}`", words.join("`, `")), found);
    }

    pub fn mapping<'a>(&mut self, json: &'a Json) -> Option<&'a Map<String, Json>> {
        if !json.is_object() {
            self.expected("a mapping", json);
        }
        json.as_object()
    }
}
