//! What the experiments have found, as it is shown and as it is saved.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::Result;
use tfgen_generator::config::learned::{self, FILE_NAME, Fact, Learned};
use tfgen_generator::disk::{Files, Update, Updater};
use tfgen_generator::document::child;
use tfgen_generator::fail;
use tfgen_generator::pipeline::{Resolved, folder_of_config};
use tfgen_generator::report::Diagnostic;
use tfgen_generator::source::Source;
use tfgen_generator::text::{count, indented, printable};

use super::engine::Stop;
use crate::acceptance::Leftover;

/// How many of one resource's open questions are shown without `--verbose`.
const SHOWN_UNKNOWNS: usize = 12;

/// What came of one resource.
pub struct Study {
    pub name: String,
    pub facts: Vec<Fact>,
    pub unknowns: Vec<Unknown>,
    /// Why it did not run to its end.
    pub stop: Option<Stop>,
    /// It had an object to experiment on.
    pub has_begun: bool,
    pub objects: usize,
    pub requests: usize,
}

/// A question that stays open.
pub struct Unknown {
    /// The argument that it is about, if any.
    pub path: String,
    pub reason: String,
    /// A value for it under `tests` may settle it.
    pub wants_value: bool,
}

impl Study {
    pub fn new(name: &str) -> Self {
        Self {
            name: name.to_owned(),
            facts: Vec::new(),
            unknowns: Vec::new(),
            stop: None,
            has_begun: false,
            objects: 0,
            requests: 0,
        }
    }

    pub fn leave_open(&mut self, path: &str, reason: &str) {
        self.unknowns.push(Unknown {
            path: path.to_owned(),
            reason: reason.to_owned(),
            wants_value: false,
        });
    }

    /// The same, where the user could supply what is lacking.
    pub fn ask_for_value(&mut self, path: &str, reason: &str) {
        self.leave_open(path, reason);
        (self.unknowns.last_mut().into_iter()).for_each(|it| it.wants_value = true);
    }

    /// Its line of progress.
    pub fn row(&self) -> String {
        let facts = count(self.facts.len(), "fact");
        let spent = [
            count(self.objects, "object"),
            count(self.requests, "request"),
        ];
        let outcome = match &self.stop {
            None => format!("{facts}, from {}", spent.join(" and ")),
            Some(Stop::Skipped(reason)) => format!("skipped: {}", printable(reason)),
            Some(Stop::Interrupted) => "interrupted".into(),
            Some(_) if self.has_begun => format!("{facts}, and not finished"),
            Some(_) => "not tried".into(),
        };
        format!("{}: {outcome}", self.name)
    }

    fn setback(&self) -> Option<String> {
        let (reason, fix) = match self.stop.as_ref()? {
            Stop::OverBudget => ("its budget ran out", &None),
            Stop::Failed(reason, fix) => (reason.as_str(), fix),
            Stop::Skipped(_) | Stop::Interrupted => return None,
        };
        let what = if self.has_begun { "finished" } else { "tried" };
        let headline = format!("{} was not {what}:", self.name);
        let setback = Diagnostic::new("", headline).details(indented(reason, 2));
        Some(match fix {
            Some(fix) => {
                let setback = setback.hint("this may fix it, in tfgen.yaml:");
                format!("\n{setback}\n{}", indented(fix, 4))
            }
            None => format!("\n{setback}\n"),
        })
    }

    fn open_questions(&self, verbose: bool) -> Vec<String> {
        let line = |it: &Unknown| {
            let (name, Unknown { path, reason, .. }) = (&self.name, it);
            let place = format!("{name}.{path}");
            let line = format!("{}: {reason}.", place.trim_end_matches('.'));
            match it.wants_value {
                true => format!("{line} Give it a value as `tests.{name}.update.{path}`."),
                false => line,
            }
        };
        let shown = if verbose { usize::MAX } else { SHOWN_UNKNOWNS };
        let mut lines = Vec::from_iter(self.unknowns.iter().take(shown).map(line));
        let more = self.unknowns.len() - lines.len();
        lines.extend((more > 0).then(|| format!("{}: {more} more, under `--verbose`.", self.name)));
        lines
    }
}

pub struct Findings {
    pub(super) studies: Vec<Study>,
    pub leftovers: Vec<Leftover>,
    pub(super) was_interrupted: bool,
    /// The names that inference gave to what `tfgen.yaml` renames, by JSON pointer.
    inferred_names: BTreeMap<String, String>,
}

impl Findings {
    pub(super) fn new(resolved: &Resolved) -> Self {
        Self {
            studies: Vec::new(),
            leftovers: Vec::new(),
            was_interrupted: false,
            inferred_names: resolved.renamed.clone(),
        }
    }

    /// Trying no resource at all is no success.
    pub fn succeeded(&self) -> bool {
        !self.was_interrupted && self.studies.iter().any(|it| it.has_begun)
    }

    /// Why some resources were not studied to the end.
    pub fn setbacks(&self) -> String {
        self.studies.iter().filter_map(Study::setback).collect()
    }

    pub fn summary(&self) -> String {
        let begun = self.studies.iter().filter(|it| it.has_begun).count();
        let (facts, all) = (self.facts().len(), count(self.studies.len(), "resource"));
        let ending = if self.was_interrupted {
            " It was interrupted."
        } else {
            ""
        };
        format!(
            "Learned {} from {begun} of {all}.{ending}",
            count(facts, "fact")
        )
    }

    /// The facts, and in comments what stays unknown.
    pub fn to_yaml(&self, verbose: bool) -> String {
        let open = self
            .studies
            .iter()
            .flat_map(|it| it.open_questions(verbose));
        let open = String::from_iter(open.map(|it| format!("#   {}\n", printable(&it))));
        let heading = if open.is_empty() {
            ""
        } else {
            "\n# Not found out:\n"
        };
        learned::print(&self.facts()) + heading + &open
    }

    /// Saves the facts. Of the earlier ones, it drops only those that a whole study has not found again.
    pub fn write(&self, folder: &Path) -> Result<()> {
        let updater = Updater::open(folder)?;
        let path = folder.join(FILE_NAME);
        let earlier = path
            .exists()
            .then(|| Learned::read(Source::read_file(&path, FILE_NAME)?));
        let mut facts = earlier.transpose()?.map_or(Vec::new(), |it| it.facts);
        let whole = self.studies.iter().filter(|it| it.stop.is_none());
        let whole =
            Vec::from_iter(whole.map(|it| self.inferred_name(&child("/resources", &it.name))));
        let new = self.facts();
        facts.retain(|old| {
            !whole.contains(&old.resource) && new.iter().all(|it| it.path() != old.path())
        });
        facts.extend(new);
        updater.apply(&Update {
            write: Files::from([(FILE_NAME.into(), learned::print(&facts).into_bytes())]),
            remove: Vec::new(),
        })
    }

    fn facts(&self) -> Vec<Fact> {
        let all = self.studies.iter().flat_map(|it| &it.facts);
        all.map(|it| self.under_inferred_names(it.clone()))
            .collect()
    }

    fn under_inferred_names(&self, mut fact: Fact) -> Fact {
        let resource = child("/resources", &fact.resource);
        let inside = |pointer: &str, name: &str| child(&child(pointer, "attributes"), name);
        let own = format!("{resource}/attributes/");
        let renames = self
            .inferred_names
            .iter()
            .filter_map(|(pointer, inferred)| {
                let name = pointer.strip_prefix(&own).filter(|it| !it.contains('/'))?;
                Some((name.to_owned(), inferred.clone()))
            });
        fact.rename(&renames.collect());
        fact.resource = self.inferred_name(&resource);
        let mut pointer = resource;
        for name in &mut fact.attribute {
            pointer = inside(&pointer, name);
            *name = self.inferred_name(&pointer);
        }
        fact
    }

    fn inferred_name(&self, pointer: &str) -> String {
        let own = pointer.rsplit('/').next().unwrap_or_default();
        self.inferred_names
            .get(pointer)
            .map_or(own, String::as_str)
            .to_owned()
    }
}

/// Where `--write` saves the facts for `target`.
pub fn folder_to_write(target: &str) -> Result<&Path> {
    match folder_of_config(target) {
        Some(folder) if folder.as_os_str().is_empty() => Ok(Path::new(".")),
        Some(folder) => Ok(folder),
        None => fail!(
            "flag",
            "`--write` saves {FILE_NAME} beside a tfgen.yaml, and was given neither that nor a crate",
            "make a crate with `tfgen new`, and give its folder"
        ),
    }
}
