//! Removes all that a batch has made, and lists what stays.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;

use super::Batch;
use super::blocks::import_id;
use crate::acceptance::client::{Error, attributes};
use crate::acceptance::outcome::Leftover;
use crate::acceptance::witness::Sighting;

const DESTROY: &[&str] = &["destroy", "-auto-approve", "-refresh=false"];
/// How the engine says that a create may have made an object whose id it did not learn.
const DOUBTS: [&str; 2] = [
    "may exist without being in state",
    "may have made the object",
];

impl Batch<'_> {
    pub(super) fn note_doubt(&mut self, error: &Error) {
        if DOUBTS.iter().any(|it| error.text.contains(it))
            && let Some((case, _)) = self.culprit(error)
        {
            let reason = "its create may have made an object; \
                          the names that tests make up start with `tfgen`";
            self.leftovers.push(Leftover {
                name: self.around.trial.full_name(case.name),
                id: None,
                reason: reason.into(),
            });
        }
    }

    /// The first Ctrl-C is what may have led here, and only a second one cuts this short.
    pub(super) fn sweep(&mut self, label: &str) -> Result<()> {
        let mut made = self.workspace.state()?;
        made.append(&mut self.aside);
        // The mock's objects go with it.
        if made.is_empty() || !self.around.is_live {
            return Ok(());
        }
        (self.around.progress)(&format!("Resources {label}: cleaning up"));
        let destroyed = self.destroy_all(made.clone());
        for (address, entry) in &made {
            let error = match &destroyed {
                Ok(errors) => errors.get(address).map(String::as_str),
                Err(_) => Some("the test could not clean up"),
            };
            self.note_if_left(entry, error);
        }
        destroyed.map(drop)
    }

    /// Destroys these entries of state. Returns the error of each that stays, by address.
    fn destroy_all(&self, mut waiting: BTreeMap<String, Json>) -> Result<BTreeMap<String, String>> {
        self.workspace.configure(&[])?;
        let mut errors = BTreeMap::new();
        // What cannot be deleted keeps its parents from their turn, so it is left out of the next.
        while !waiting.is_empty() && self.around.interrupts.count() < 2 {
            self.workspace.set_state(&waiting)?;
            let run = self.workspace.run(DESTROY, 1)?;
            let before = waiting.len();
            waiting = self.workspace.state()?;
            for address in run.failed {
                let error = self.error_of(&address, &run.errors);
                errors.insert(address, error);
            }
            waiting.retain(|address, _| !errors.contains_key(address));
            if waiting.len() == before {
                break;
            }
        }
        Ok(errors)
    }

    /// A destroy's errors have no address, only the signature of their type.
    fn error_of(&self, address: &str, errors: &[Error]) -> String {
        let is_its_type = |name: &String| address.starts_with(&self.address(name, ""));
        let error = errors
            .iter()
            .find(|it| it.resource.as_ref().is_some_and(is_its_type));
        error.map_or("its delete was cut short".into(), |it| it.text.clone())
    }

    /// Reads an object that the test made, and lists it unless it is gone.
    fn note_if_left(&mut self, entry: &Json, error: Option<&str>) {
        let trial = self.around.trial;
        let state = attributes(entry);
        let mut resources = trial.resolved.model.resources.iter();
        let Some((name, resource)) = resources.find(|it| entry["type"] == trial.full_name(it.0))
        else {
            return;
        };
        let reason = match (self.around.witness.look(resource, state), error) {
            (Sighting::Gone, _) => return,
            (_, Some(error)) => error,
            (Sighting::Refused(Some(400..500), _), None)
                if resource.delete.is_some() && self.around.interrupts.count() < 2 =>
            {
                return;
            }
            _ if resource.create.is_none() => "it has the settings that the test left it with",
            _ if resource.delete.is_none() => "the API cannot delete it",
            _ => "it can still be read",
        };
        self.leftovers.push(Leftover {
            name: trial.full_name(name),
            id: Some(import_id(resource, state)),
            reason: reason.to_owned(),
        });
    }
}
