//! The report: what carries over whole, what needs a decision, and what has no counterpart.

use serde_json::{Value as Json, json};

use super::earlier::Earlier;
use crate::catalog::entries;
use crate::pipeline::Resolved;
use crate::text::printable;

pub struct Carryover {
    address: String,
    pub(super) items: Vec<Item>,
    /// What is to be said of the provider as a whole.
    notes: Vec<String>,
}

/// A type of the earlier provider, or its provider block.
pub(super) struct Item {
    kind: &'static str,
    earlier: String,
    /// What stands in for it.
    pub name: Option<String>,
    /// How that reads its object, by which a vendor can check the match.
    pub call: Option<String>,
    /// Our types that may, as `from` takes them.
    candidates: Vec<String>,
    pub findings: Vec<Finding>,
}

/// Something for the vendor to decide.
pub(super) struct Finding {
    /// Empty if it is about the whole type.
    attribute: String,
    message: String,
}

impl Finding {
    pub fn new(attribute: &str, message: impl Into<String>) -> Self {
        Self {
            attribute: attribute.to_owned(),
            message: message.into(),
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Group {
    Whole,
    Decision,
    NoCounterpart,
}

const GROUPS: [(Group, &str, &str); 3] = [
    (Group::Whole, "whole", "carries over whole"),
    (Group::Decision, "needs_decision", "needs a decision"),
    (Group::NoCounterpart, "no_counterpart", "has no counterpart"),
];

impl Item {
    pub fn new(kind: &'static str, earlier: String) -> Self {
        Self {
            kind,
            earlier,
            name: None,
            call: None,
            candidates: Vec::new(),
            findings: Vec::new(),
        }
    }

    /// Leaves it unmatched, though it may be one of the `candidates`.
    pub fn doubt(&mut self, candidates: &[&str], why: &str) {
        self.candidates = candidates.iter().map(|it| (*it).to_owned()).collect();
        let noun = self.earlier.split_once('_').map_or("", |it| it.1);
        let (all, first) = (candidates.join("` or `"), candidates.first().unwrap_or(&""));
        let message = format!(
            "not matched: it may be `{all}`, but {why}; `{noun}: {{from: {first}}}` in tfgen.yaml says that it is"
        );
        self.findings.push(Finding::new("", message));
    }

    /// Leaves it unmatched, since our type would not work in its shape.
    pub fn refuse(&mut self, ours: &str, why: &str) {
        self.candidates = vec![ours.to_owned()];
        let message =
            format!("not matched: it is our `{ours}`, which cannot take its shape: {why}");
        self.findings.push(Finding::new("", message));
    }

    pub fn become_alias(&mut self, name: String) {
        self.findings.push(Finding::new(
            "",
            format!("it is served as a deprecated name of `{name}`"),
        ));
        self.name = Some(name);
    }

    fn group(&self) -> Group {
        match (&self.name, &self.findings[..]) {
            (_, [_, ..]) => Group::Decision,
            (Some(_), []) => Group::Whole,
            (None, []) => Group::NoCounterpart,
        }
    }

    fn to_json(&self) -> Json {
        let finding = |it: &Finding| json!({"attribute": Some(&it.attribute).filter(|it| !it.is_empty()), "message": it.message});
        json!({
            "kind": self.kind,
            "earlier": self.earlier,
            "name": self.name,
            "read": self.call,
            "candidates": self.candidates,
            "findings": Vec::from_iter(self.findings.iter().map(finding)),
        })
    }

    /// Attributes of which the same is said share a line.
    fn lines(&self) -> Vec<String> {
        let renamed = self.name.as_ref().filter(|it| **it != self.earlier);
        let mut lines = vec![format!(
            "  {} {}{}{}",
            self.kind,
            self.earlier,
            renamed.map_or(String::new(), |it| format!(", as {it}")),
            self.call
                .as_ref()
                .map_or(String::new(), |it| format!("  ({it})"))
        )];
        for (at, Finding { message, .. }) in self.findings.iter().enumerate() {
            if self.findings[..at].iter().all(|it| it.message != *message) {
                let alike = self
                    .findings
                    .iter()
                    .filter(|it| it.message == *message && !it.attribute.is_empty());
                let names =
                    Vec::from_iter(alike.map(|it| format!("`{}`", it.attribute))).join(", ");
                lines.push(format!(
                    "    - {names}{}{message}",
                    if names.is_empty() { "" } else { ": " }
                ));
            }
        }
        lines
    }
}

impl Carryover {
    pub(super) fn new(earlier: &Earlier) -> Self {
        Self {
            address: earlier.address.clone(),
            items: Vec::new(),
            notes: Vec::new(),
        }
    }

    pub(super) fn note_renamed(&mut self, kind: &str, from: &str, name: &str) {
        self.notes.push(format!("Our {kind} `{from}` is called `{name}`, since it is not known to be the earlier one of that name."));
    }

    /// Adds what only the finished provider shows.
    pub(super) fn finish(&mut self, earlier: &Earlier, resolved: &Resolved) {
        let model = &resolved.model;
        for (kind, name) in &earlier.others {
            let mut item = Item::new(kind, name.clone());
            if entries(model)
                .iter()
                .any(|it| it.kind().noun() == *kind && it.full_name(model) == *name)
            {
                item.name = Some(name.clone());
                item.findings.push(Finding::new(
                    "",
                    "ours has its name; their arguments were not compared",
                ));
            }
            self.items.push(item);
        }
        let (old, new) = (&earlier.address, &resolved.address);
        if old != new {
            self.notes.push(format!(
                "The address differs, so users run `terraform state replace-provider {old} {new}`. `--source {old}` spares them that."
            ));
        }
    }

    fn of(&self, group: Group) -> impl Iterator<Item = &Item> {
        self.items.iter().filter(move |it| it.group() == group)
    }

    pub fn to_json(&self) -> Json {
        let mut json = json!({"source": self.address});
        for (group, key, _) in GROUPS {
            json[key] = self.of(group).map(Item::to_json).collect();
        }
        json["notes"] = json!(self.notes);
        json
    }

    pub fn to_text(&self) -> String {
        let mut lines = vec![format!("replacing {}", self.address)];
        for (group, _, heading) in GROUPS
            .into_iter()
            .filter(|it| self.of(it.0).next().is_some())
        {
            lines.extend([
                String::new(),
                format!("{heading} ({})", self.of(group).count()),
            ]);
            lines.extend(self.of(group).flat_map(Item::lines));
        }
        lines.extend((!self.notes.is_empty()).then(String::new));
        lines.extend_from_slice(&self.notes);
        lines.iter().map(|it| printable(it) + "\n").collect()
    }
}
