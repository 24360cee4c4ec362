//! Removes a lab's objects, and lists those that stay.

use std::collections::BTreeMap;

use serde_json::json;
use tfgen_runtime::rest::probe::Probe;

use super::{Handle, Held, Lab};
use crate::acceptance::leftover::{Leftover, why_left};

impl Lab<'_> {
    /// Deletes what is still there, the newest first, and lists what stays.
    pub fn clean_up(&mut self) -> Vec<Leftover> {
        let may_go_on = |lab: &Self| lab.engine.interrupts.count() < 2;
        self.collect_strays();
        let mut doubtful = Vec::new();
        for index in (0..self.held.len()).rev() {
            let Held {
                probe, deletion, ..
            } = &self.held[index];
            if !matches!(deletion, Some(Ok(()))) || probe.resource().delete.is_empty() {
                doubtful.push(index);
            }
            if deletion.is_none() && may_go_on(self) {
                _ = self.delete(Handle(index), &probe.clone());
            }
        }
        // What could not be deleted may have gone with its parent.
        for index in doubtful {
            let Held {
                probe,
                specimen,
                deletion,
            } = &self.held[index];
            let sight = self
                .engine
                .run(usize::MAX, async |it| probe.look(it, specimen).await);
            let error = deletion.as_ref().and_then(|it| it.as_ref().err());
            let is_listed = || {
                let step = async |it: &_| probe.is_listed(it, specimen).await;
                self.engine.run(usize::MAX, step) == Some(true)
            };
            let reason = match sight {
                Ok(None) if error.is_some() && is_listed() => Some("only its list still shows it"),
                Ok(None) => None,
                // The engine has seen it go, however it reads now.
                Ok(Some(_)) if error.is_none() && deletion.is_some() && is_removable(probe) => None,
                sight => {
                    let (refusal, error) = (sight.err(), error.map(|it| it.text.as_str()));
                    let status = refusal.and_then(|it| it.status);
                    why_left(probe.resource(), status, error, deletion.is_some())
                }
            };
            if let Some(reason) = reason.map(str::to_owned) {
                let (name, id) = (probe.resource().name.clone(), probe.id(specimen));
                self.leave(&name, Some(id), &reason);
            }
        }
        std::mem::take(&mut self.leftovers)
    }

    /// Takes charge of what the failed creates have made, which their unique names give away.
    fn collect_strays(&mut self) {
        let mut lists = BTreeMap::new();
        for (probe, config) in std::mem::take(&mut self.failed) {
            let name = probe.resource().name.clone();
            let listed = lists.entry(name.clone()).or_insert_with(|| {
                self.engine
                    .run(1, async |it| probe.neighbours(it, &config, &[]).await)
            });
            let case = self.case(probe.resource(), &config);
            let names = Vec::from_iter(case.own_texts().filter(|it| self.is_new(it.1)));
            for specimen in listed.iter().flatten() {
                let (state, id) = (specimen.state(), probe.id(specimen));
                let is_held =
                    |it: &Held| it.probe.resource().name == name && it.probe.id(&it.specimen) == id;
                let is_named = names.iter().any(|(key, text)| state[key] == *text);
                if is_named && !self.held.iter().any(is_held) {
                    self.held.push(Held {
                        probe: probe.clone(),
                        specimen: specimen.clone(),
                        deletion: None,
                    });
                }
            }
        }
    }

    /// Whether `text` was made up for one create. Other objects may have a parent's name.
    fn is_new(&self, text: &str) -> bool {
        let quoted = json!(text).to_string();
        !(self.held.iter()).any(|it| it.specimen.state().to_string().contains(&quoted))
    }
}

fn is_removable(probe: &Probe) -> bool {
    probe.resource().create.is_some() && !probe.resource().delete.is_empty()
}
