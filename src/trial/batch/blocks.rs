//! Writes a batch's configuration.

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Kind, Resource};

use super::{Batch, Subject};
use crate::emit::hcl;
use crate::trial::arguments::Arguments;
use crate::trial::case::Case;
use crate::trial::client::attributes;
use crate::trial::outcome::Step;
use crate::trial::probe::is_hidden;
use crate::trial::supplied::{as_reference, references};
use crate::values::{folded, text_of};

// The labels of the blocks: the object under test, the same when imported, and one that others need.
pub(super) const TESTED: &str = "tested";
pub(super) const IMPORTED: &str = "imported";
pub(super) const PARENT: &str = "parent";

/// The mock answers at once, so a step that waits on it will never end.
const MOCK_TIMEOUTS: &str = r#"{ create = "25s", update = "25s", delete = "25s" }"#;

impl Batch<'_> {
    /// The blocks of a step, by address.
    pub(super) fn blocks(&self, step: Step) -> Result<Vec<(String, String)>> {
        let mut blocks = Vec::new();
        for case in self.parents.values() {
            blocks.push((
                self.address(case.name, PARENT),
                self.block(case, PARENT, &case.create),
            ));
        }
        let state = if step == Step::Import {
            self.workspace.state()?
        } else {
            Default::default()
        };
        for subject in self.active().filter(|_| step != Step::Destroy) {
            let block = |label, arguments| self.block(subject.case, label, arguments);
            blocks.push((subject.address.clone(), block(TESTED, &subject.arguments)));
            if let Some(entry) = state.get(&subject.address) {
                let address = self.address(subject.case.name, IMPORTED);
                let id = hcl::string(&import_id(subject.case.resource, attributes(entry)));
                let import = hcl::block(
                    "import",
                    &[("to".into(), address.clone()), ("id".into(), id)],
                    &[],
                );
                let arguments = self.as_spelled_by_server(subject);
                blocks.push((
                    address,
                    import + &self.block(subject.case, IMPORTED, &arguments),
                ));
            }
        }
        Ok(blocks)
    }

    /// An import knows only the server's spelling of a text, so that is what its user writes.
    fn as_spelled_by_server(&self, subject: &Subject<'_>) -> Arguments {
        let (case, mut arguments) = (subject.case, subject.arguments.clone());
        let texts = case
            .attributes
            .iter()
            .filter(|it| it.kind == Kind::String && !is_hidden(it));
        for attribute in texts.filter(|_| self.around.is_live) {
            let shown = self
                .around
                .witness
                .value(case, &Json::Null, &subject.answer, attribute);
            if let Some((Json::String(written), Json::String(shown))) =
                arguments.get_mut(&attribute.name).zip(shown)
                && folded(written) == folded(&shown)
            {
                *written = shown;
            }
        }
        arguments
    }

    pub(super) fn block(&self, case: &Case<'_>, label: &str, arguments: &Arguments) -> String {
        let written = arguments
            .iter()
            .map(|(name, json)| (name.clone(), self.expression(json)));
        let mut arguments: Vec<_> = written.collect();
        if !self.around.is_live && label != IMPORTED {
            arguments.push(("timeouts".into(), MOCK_TIMEOUTS.into()));
        }
        // A parent's own faults are for its own test to find.
        let still = (label == PARENT).then(|| "lifecycle { ignore_changes = all }\n".to_owned());
        let header = format!(
            "resource \"{}\" \"{label}\"",
            self.around.trial.full_name(case.name)
        );
        hcl::block(&header, &arguments, still.as_slice())
    }

    fn expression(&self, json: &Json) -> String {
        match (as_reference(json), json) {
            (Some((name, attribute)), _) => format!("{}.{attribute}", self.address(name, PARENT)),
            _ if references(json).is_empty() => hcl::value(json),
            (_, Json::Object(entries)) => {
                let entries = entries
                    .iter()
                    .map(|(key, it)| (hcl::string(key), self.expression(it)));
                hcl::object(&entries.collect::<Vec<_>>())
            }
            _ => {
                let elements = json.as_array().into_iter().flatten();
                hcl::list(&elements.map(|it| self.expression(it)).collect::<Vec<_>>())
            }
        }
    }
}

/// The id that the documentation tells users to import by.
pub(super) fn import_id(resource: &Resource, state: &Json) -> String {
    let parts: Option<Vec<_>> = resource
        .identity
        .iter()
        .map(|it| text_of(&state[it]))
        .collect();
    match parts.filter(|parts| parts.iter().rev().skip(1).all(|it| !it.contains('/'))) {
        Some(parts) if parts.is_empty() => "singleton".into(),
        Some(parts) => parts.join("/"),
        None => resource
            .identity
            .iter()
            .map(|it| (it, state[it].clone()))
            .collect::<Json>()
            .to_string(),
    }
}
