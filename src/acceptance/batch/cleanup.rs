//! Removes all that a batch has made on a live API, and lists what stays.

use std::collections::BTreeMap;

use anyhow::Result;
use serde_json::Value as Json;

use super::blocks::import_id;
use super::steps::Batch;
use crate::acceptance::client::attributes;
use crate::acceptance::leftover::{Leftover, why_left};
use crate::acceptance::reader::Read;
use crate::acceptance::shared::Shared;

const DESTROY: &[&str] = &["destroy", "-auto-approve", "-refresh=false"];

impl Batch<'_> {
    /// Destroys what is in state, and what was put aside. The first Ctrl-C is what may have led
    /// here, and only a second one cuts this short.
    pub fn clean_up(&mut self, label: &str) -> Result<()> {
        let mut made = self.workspace.state()?;
        made.append(&mut self.aside);
        if made.is_empty() {
            return Ok(());
        }
        (self.shared.progress)(&format!("Resources {label}: cleaning up"));
        let destroyed = self.destroy_all(made.clone());
        for (address, entry) in &made {
            let error = match &destroyed {
                Ok(errors) => errors.get(address).map(String::as_str),
                Err(_) => Some("the test could not clean up"),
            };
            self.leftovers.extend(leftover(self.shared, entry, error));
        }
        destroyed.map(drop)
    }

    /// Destroys these entries of state. Returns the error of each that stays, by address.
    fn destroy_all(&self, mut waiting: BTreeMap<String, Json>) -> Result<BTreeMap<String, String>> {
        let (shared, workspace) = (self.shared, &self.workspace);
        workspace.configure(&[])?;
        let mut errors = BTreeMap::new();
        // What cannot be deleted keeps its parents from their turn, so it is left out of the next.
        while !waiting.is_empty() && shared.interrupts.count() < 2 {
            workspace.set_state(&waiting)?;
            let run = workspace.run(DESTROY, 1)?;
            let before = waiting.len();
            waiting = workspace.state()?;
            for address in run.failed {
                // A destroy's errors have no address, only the label of their type.
                let is_its_type = |name: &String| address.starts_with(&shared.address(name, ""));
                let error =
                    (run.errors.iter()).find(|it| it.resource.as_ref().is_some_and(is_its_type));
                let text = error.map_or("its delete was cut short", |it| &it.text);
                errors.insert(address, text.to_owned());
            }
            waiting.retain(|address, _| !errors.contains_key(address));
            if waiting.len() == before {
                break;
            }
        }
        Ok(errors)
    }
}

/// Reads an object that the test made, which is a leftover unless it is gone.
fn leftover(shared: &Shared<'_>, entry: &Json, error: Option<&str>) -> Option<Leftover> {
    let mut resources = shared.resources.by_name.values();
    let resource = resources.find(|it| entry["type"] == shared.full_name(&it.name))?;
    let state = &attributes(resource, entry);
    let read = match shared.reader.read(resource, state) {
        Read::Gone => return None,
        Read::Present(_) => None,
        Read::Failed(status, _) => status,
    };
    let reason = why_left(resource, read, error, shared.interrupts.count() < 2)?;
    Some(Leftover {
        name: shared.full_name(&resource.name),
        id: Some(import_id(resource, state)),
        reason: reason.to_owned(),
    })
}
