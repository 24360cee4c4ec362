//! Writes a batch's configuration.

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Kind, Resource};

use super::Batch;
use super::subject::Subject;
use crate::acceptance::arguments::{Arguments, is_hidden};
use crate::acceptance::case::Case;
use crate::acceptance::client::attributes;
use crate::acceptance::outcome::Step;
use crate::acceptance::supplied::{as_reference, references};
use crate::emit::hcl;
use crate::values::{folded, text_of};

/// The label of the block of the object under test.
pub(super) const TESTED: &str = "tested";
/// The label under which the same object is imported.
pub(super) const IMPORTED: &str = "imported";
/// The label of an object that others need.
pub(super) const PARENT: &str = "parent";

/// The mock answers at once, so a step that waits on it will never end.
const MOCK_TIMEOUTS: &str = r#"{ create = "25s", update = "25s", delete = "25s" }"#;

impl Batch<'_> {
    /// The blocks of a step, by address.
    pub(super) fn blocks(&self, step: Step) -> Result<Vec<(String, String)>> {
        let mut blocks = Vec::new();
        for case in self.parents.values() {
            let block = self.block(case, PARENT, &case.create);
            blocks.push((self.address(case.name, PARENT), block));
        }
        if step == Step::Destroy {
            return Ok(blocks);
        }
        for subject in self.active() {
            let block = self.block(subject.case, TESTED, &subject.arguments);
            blocks.push((subject.address.clone(), block));
        }
        if step == Step::Import {
            let state = self.workspace.state()?;
            for subject in self.active() {
                if let Some(entry) = state.get(&subject.address) {
                    blocks.push(self.import(subject, attributes(entry)));
                }
            }
        }
        Ok(blocks)
    }

    /// A second address for the object, and the blocks that import it there.
    fn import(&self, subject: &Subject<'_>, state: &Json) -> (String, String) {
        let case = subject.case;
        let address = self.address(case.name, IMPORTED);
        let id = hcl::string(&import_id(case.resource, state));
        let arguments = [("to".into(), address.clone()), ("id".into(), id)];
        let import = hcl::block("import", &arguments, &[]);
        let resource = self.block(case, IMPORTED, &self.as_spelled_by_server(subject));
        (address, import + &resource)
    }

    /// An import knows only the server's spelling of a text, so that is what its user writes.
    fn as_spelled_by_server(&self, subject: &Subject<'_>) -> Arguments {
        let Subject { case, answer, .. } = subject;
        let mut arguments = subject.arguments.clone();
        if !self.around.is_live {
            return arguments;
        }
        let witness = &self.around.witness;
        for attribute in &case.attributes {
            if attribute.kind == Kind::String
                && !is_hidden(attribute)
                && let Some(Json::String(written)) = arguments.get_mut(&attribute.name)
                && let Some(Json::String(shown)) =
                    witness.value(case, &Json::Null, answer, attribute)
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
