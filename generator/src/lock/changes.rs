//! What changed for a provider's users, as text, Markdown and JSON.

use serde::Serialize;
use serde_json::{Value as Json, json};

use crate::config::yaml;
use crate::text::printable;

#[derive(Clone, Debug, Default)]
pub struct Diff {
    pub changes: Vec<Change>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Change {
    pub impact: Impact,
    /// `provider`, `resource`, `data source` and so on.
    pub kind: &'static str,
    /// The type's full name, or the provider's.
    pub name: String,
    #[serde(skip_serializing_if = "String::is_empty")]
    pub attribute: String,
    pub message: String,
    /// What it is about, as `--accept` takes it.
    pub id: String,
    /// Advice for the provider's author.
    #[serde(skip_serializing_if = "String::is_empty")]
    pub hint: String,
    /// For what looks like a rename, the lines of `tfgen.yaml` that say so.
    #[serde(skip_serializing_if = "Json::is_null", serialize_with = "as_yaml")]
    pub paste: Json,
    /// Stored state cannot be upgraded without a hook.
    pub needs_hook: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Impact {
    Compatible,
    Added,
    Breaking,
}

impl Diff {
    pub fn count(&self, impact: Impact) -> usize {
        self.changes.iter().filter(|it| it.impact == impact).count()
    }

    /// The greatest of their impacts.
    pub fn impact(&self) -> Option<Impact> {
        self.changes.iter().map(|it| it.impact).max()
    }

    /// The part of a semantic version that these changes call for raising.
    pub fn bump(&self) -> &'static str {
        match self.impact() {
            Some(Impact::Breaking) => "major",
            Some(Impact::Added) => "minor",
            Some(Impact::Compatible) => "patch",
            None => "none",
        }
    }

    pub fn to_json(&self) -> Json {
        json!({
            "breaking": self.count(Impact::Breaking) > 0,
            "bump": self.bump(),
            "changes": self.changes,
        })
    }

    /// For the provider's author, with hints.
    pub fn to_text(&self) -> String {
        if self.changes.is_empty() {
            return "No change for the provider's users.\n".to_owned();
        }
        let groups = self.grouped(
            |heading| format!("{heading}:\n"),
            |change| match &*change.hint {
                "" => format!("  {}\n", change.sentence()),
                hint => format!("  {}\n    hint: {hint}\n", change.sentence()),
            },
        );
        let (renames, bump) = (self.suggested_renames(), self.bump());
        format!("{groups}{renames}\nThis calls for a {bump} version.\n")
    }

    fn suggested_renames(&self) -> String {
        let mut lines = Json::Null;
        for change in &self.changes {
            merge(&mut lines, &change.paste);
        }
        if lines.is_null() {
            return String::new();
        }
        format!(
            "\nTo have stored state follow the renames that you agree with, add to \
             tfgen.yaml:\n\n{}",
            yaml::print(&lines)
        )
    }

    /// For release notes.
    pub fn to_markdown(&self) -> String {
        self.grouped(
            |heading| format!("### {heading}\n\n"),
            |change| format!("- {}\n", change.sentence()),
        )
    }

    fn grouped(&self, heading: fn(&str) -> String, line: fn(&Change) -> String) -> String {
        let headings = [
            (Impact::Breaking, "Breaking changes"),
            (Impact::Added, "Added"),
            (Impact::Compatible, "Compatible changes"),
        ];
        let group = |(impact, title): (Impact, &str)| {
            let lines: String = self
                .changes
                .iter()
                .filter(|it| it.impact == impact)
                .map(line)
                .collect();
            (!lines.is_empty()).then(|| heading(title) + &lines)
        };
        headings
            .into_iter()
            .filter_map(group)
            .collect::<Vec<_>>()
            .join("\n")
    }
}

impl Change {
    /// As a configuration refers to it: `data.acme_widget.size`.
    pub(super) fn id(kind: &str, name: &str, attribute: &str) -> String {
        let keyword = kind.split(' ').next().filter(|it| *it != "resource");
        let parts = keyword.into_iter().chain([name, attribute]);
        Vec::from_iter(parts.filter(|it| !it.is_empty())).join(".")
    }

    /// Suggests that what was called `old` is now the entry at `pointer`.
    pub(super) fn suggest_rename(&mut self, old: &str, pointer: &str) {
        let mut keys = pointer.rsplit('/').filter(|key| !key.is_empty()).peekable();
        self.hint = format!("it may have become `{}`", keys.peek().unwrap_or(&""));
        self.paste = keys.fold(json!({"was": old}), |inner, key| json!({key: inner}));
    }

    pub fn sentence(&self) -> String {
        let subject = format!("{} `{}`", self.kind, self.name);
        printable(&match self.attribute.as_str() {
            "" => format!("{subject} {}", self.message),
            attribute => format!("{subject}: `{attribute}` {}", self.message),
        })
    }
}

/// One block for all the hints, since YAML takes no key twice.
fn merge(lines: &mut Json, more: &Json) {
    match more {
        Json::Null => {}
        Json::Object(entries) => {
            for (key, value) in entries {
                merge(&mut lines[key], value);
            }
        }
        name => *lines = name.clone(),
    }
}

fn as_yaml<S: serde::Serializer>(lines: &Json, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.serialize_str(&yaml::print(lines))
}
