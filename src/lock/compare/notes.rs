//! Collects the changes to one type, or to the provider.

use crate::lock::changes::Change;
use crate::lock::changes::Impact::{self, Compatible};

/// What to say when a property appears, and when it goes.
pub(super) struct Toggle {
    pub on: (Impact, &'static str),
    pub off: (Impact, &'static str),
}

pub(super) const DEPRECATED: Toggle = Toggle {
    on: (Compatible, "is deprecated"),
    off: (Compatible, "is no longer deprecated"),
};

pub(super) struct Notes {
    pub kind: &'static str,
    name: String,
    pub changes: Vec<Change>,
}

impl Notes {
    pub fn new(kind: &'static str, name: String) -> Self {
        Self {
            kind,
            name,
            changes: Vec::new(),
        }
    }

    /// Notes a change to `attribute`, or to the whole if that is empty.
    pub fn note(
        &mut self,
        impact: Impact,
        attribute: &str,
        message: impl Into<String>,
    ) -> &mut Change {
        let index = self.changes.len();
        self.changes.push(Change {
            impact,
            kind: self.kind,
            name: self.name.clone(),
            attribute: attribute.to_owned(),
            message: message.into(),
            hint: String::new(),
            paste: serde_json::Value::Null,
            needs_hook: false,
        });
        &mut self.changes[index]
    }

    /// Notes a property that has appeared or gone. `states` says whether it held, and holds.
    pub fn toggle(&mut self, at: &str, states: [bool; 2], toggle: Toggle) {
        let (impact, message) = match states {
            [false, true] => toggle.on,
            [true, false] => toggle.off,
            _ => return,
        };
        self.note(impact, at, message);
    }

    pub fn note_all(&mut self, at: &str, changes: Vec<(Impact, String)>) {
        for (impact, message) in changes {
            self.note(impact, at, message);
        }
    }
}
