//! Collects the changes to one type, or to the provider.

use crate::lock::changes::Change;
use crate::lock::changes::Impact::{self, Added, Breaking, Compatible};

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
            id: Change::id(self.kind, &self.name, attribute),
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

    /// Notes a change of name, or of the aliases beside it. `prefix` stands before each in messages.
    pub fn names(
        &mut self,
        at: &str,
        prefix: &str,
        old: (&str, &[String]),
        new: (&str, &[String]),
    ) {
        let has = |(own, aliases): (&str, &[String]), name: &str| {
            own == name || aliases.iter().any(|it| it == name)
        };
        if old.0 != new.0 {
            let was = format!("was called `{prefix}{}`", old.0);
            match has(new, old.0) {
                true => self.note(Added, at, was + ", which still works with a warning"),
                false => self.note(Breaking, at, was),
            };
        }
        for alias in old.1.iter().filter(|it| !has(new, it)) {
            self.note(
                Breaking,
                at,
                format!("can no longer be written `{prefix}{alias}`"),
            );
        }
        for alias in new.1.iter().filter(|it| !has(old, it)) {
            self.note(Added, at, format!("can also be written `{prefix}{alias}`"));
        }
    }

    pub fn note_all(&mut self, at: &str, changes: Vec<(Impact, String)>) {
        for (impact, message) in changes {
            self.note(impact, at, message);
        }
    }
}
