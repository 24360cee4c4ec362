//! The objects of one study. It makes them within a budget, touches no others, and removes them all.

mod clean_up;

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use serde_json::{Value as Json, json};
use tfgen_generator::text::text_of;
use tfgen_runtime::Context;
use tfgen_runtime::rest::Client;
use tfgen_runtime::rest::model::{self, Kind};
use tfgen_runtime::rest::probe::{Probe, Setback, Shown, Specimen};
use tfgen_runtime::rest::resolved::{Resource, Shape, TIMEOUTS};

use super::engine::{Engine, Outcome, Stop};
use super::spare_calls::SpareCalls;
use crate::acceptance::case::Case;
use crate::acceptance::leftover::{Leftover, MAY_BE_ANOTHERS, MAY_EXIST, WAS_ANOTHERS};
use crate::acceptance::prepare::CaseBuilder;
use crate::acceptance::scope::Scope;
use crate::acceptance::supplied::as_reference;

/// The budget for one resource, with its parents. Cleaning up goes on beyond it.
pub const MAX_OBJECTS: usize = 150;
pub const MAX_REQUESTS: usize = 5000;
/// How long one step may take.
const STEP_TIMEOUT: &str = "5m";

/// Stands for one of a lab's objects.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Handle(usize);

struct Held {
    /// The model by which it is deleted.
    probe: Rc<Probe>,
    specimen: Specimen,
    /// What came of its delete, once that has been sent.
    deletion: Option<Result<(), Setback>>,
}

/// What came of a create.
pub struct Made {
    /// The object, if the create went well. It may be one that the lab had already.
    pub object: Result<Handle, Setback>,
    /// That of the create's answer, if it was sent.
    pub status: Option<u16>,
}

pub struct Lab<'a> {
    pub engine: &'a Engine,
    pub scope: &'a Scope<'a>,
    pub spare_calls: &'a SpareCalls,
    pub builder: CaseBuilder<'a>,
    /// The attributes of the object that references to each type stand for.
    pub parents: BTreeMap<String, Json>,
    requests: Arc<AtomicUsize>,
    /// In the order in which they were made.
    held: Vec<Held>,
    /// The creates that gave no object, and may have made one all the same.
    failed: Vec<(Rc<Probe>, Json)>,
    leftovers: Vec<Leftover>,
}

impl<'a> Lab<'a> {
    pub fn new(engine: &'a Engine, scope: &'a Scope<'a>, spare_calls: &'a SpareCalls) -> Self {
        let mut builder = scope.case_builder(true);
        // A refusal fails no experiment.
        builder.chooser.sampler.needs_known_form = false;
        Self {
            engine,
            scope,
            spare_calls,
            builder,
            parents: BTreeMap::new(),
            requests: Arc::default(),
            held: Vec::new(),
            failed: Vec::new(),
            leftovers: Vec::new(),
        }
    }

    pub fn probe(&self, name: &str, model: model::Resource) -> Rc<Probe> {
        let name = format!("{}_{name}", self.scope.resolved.model.provider.name);
        Rc::new(Probe::new(Resource::new(&name, model), &self.requests))
    }

    pub fn case<'r>(&self, resource: &'r Resource, config: &Json) -> Case<'r> {
        let create = config.as_object().cloned().unwrap_or_default();
        Case::new(resource, create, &self.scope.invented)
    }

    /// How many objects and requests it has made.
    pub fn spent(&self) -> (usize, usize) {
        (self.held.len(), self.requests.load(Ordering::Relaxed))
    }

    fn require_leave(&self) -> Outcome<()> {
        match self.spent() {
            _ if self.engine.interrupts.count() > 0 => Err(Stop::Interrupted),
            (_, requests) if requests >= MAX_REQUESTS => Err(Stop::OverBudget),
            _ => Ok(()),
        }
    }

    /// Makes the object of `case` by one model, to be deleted by another.
    pub fn create(&mut self, case: &Case<'_>, by: &Probe, remover: &Rc<Probe>) -> Outcome<Made> {
        self.require_leave()?;
        if self.held.len() >= MAX_OBJECTS {
            return Err(Stop::OverBudget);
        }
        let config = self.configuration(by, &case.create.clone().into());
        let creation = self.engine.run(0, async |it| by.create(it, &config).await);
        let (status, name) = (creation.status, &by.resource().name);
        let id = (creation.specimen.as_ref().map(|it| by.id(it))).or(creation.answered_id);
        let is_same = |it: &Held| {
            let is_alive = it.deletion.is_none() && it.probe.resource().name == *name;
            is_alive && Some(it.probe.id(&it.specimen)) == id
        };
        let is_taken = matches!(status, Some(200..300))
            && !creation.setback.as_ref().is_some_and(|it| it.is_refusal);
        if let Some(index) = self.held.iter().position(is_same).filter(|_| is_taken) {
            let object = Ok(Handle(index));
            return Ok(Made { object, status });
        }
        if creation.specimen.is_none() && status.is_some() {
            if is_taken && id.is_some() && !creation.setback.as_ref().is_some_and(|it| it.may_exist)
            {
                self.leave(name, id, WAS_ANOTHERS);
                return Err(Stop::Failed(
                    creation.setback.map(|it| it.text).unwrap_or_default(),
                    None,
                ));
            }
            self.failed.push((remover.clone(), config));
        }
        // It can only be at an address that the lab has, or go with the lab's parent.
        let is_covered = self.held.iter().any(is_same) || case.is_under_own_parent();
        let is_listed = self
            .leftovers
            .iter()
            .any(|it| it.name == *name && it.id.is_none());
        if creation.setback.as_ref().is_some_and(|it| it.may_exist) && !is_covered && !is_listed {
            self.leave(name, None, MAY_EXIST);
        }
        let handle = creation.specimen.map(|it| self.take(case, it, remover));
        let object = match (handle.transpose()?, creation.setback) {
            (Some(handle), None) => Ok(handle),
            (handle, setback) => {
                handle
                    .into_iter()
                    .for_each(|it| _ = self.delete(it, remover));
                Err(setback.ok_or(Stop::Interrupted)?)
            }
        };
        self.require_leave().map(|()| Made { object, status })
    }

    /// Takes charge of a new object, unless it may be somebody else's.
    fn take(&mut self, case: &Case<'_>, specimen: Specimen, probe: &Rc<Probe>) -> Outcome<Handle> {
        let read = || {
            let shown = self
                .engine
                .run(1, async |it| probe.look(it, &specimen).await);
            shown.ok().flatten().unwrap_or_default().payload
        };
        if probe.may_be_older(&specimen) && !case.has_made(read) {
            self.leave(
                &probe.resource().name,
                Some(probe.id(&specimen)),
                MAY_BE_ANOTHERS,
            );
            let name = case.name;
            return Err(Stop::Skipped(format!(
                "a `{name}` needs a `${{unique}}` value under `tests`: {MAY_BE_ANOTHERS}"
            )));
        }
        self.held.push(Held {
            probe: probe.clone(),
            specimen,
            deletion: None,
        });
        Ok(Handle(self.held.len() - 1))
    }

    /// Writes what differs between two configurations, and returns the object in the answer.
    pub fn update(
        &mut self,
        handle: Handle,
        by: &Probe,
        configs: [&Json; 2],
    ) -> Outcome<Result<Json, Setback>> {
        self.require_leave()?;
        let [prior, config] = configs.map(|it| self.configuration(by, it));
        let held = &mut self.held[handle.0];
        let (before, specimen) = (held.specimen.clone(), &mut held.specimen);
        let step = async |it: &_| by.update(it, specimen, [&prior, &config]).await;
        let outcome = self.engine.run(0, step);
        // A write under a new name may have made a copy, and left the object under the old one.
        if by.id(&before) != by.id(&held.specimen) {
            let probe = held.probe.clone();
            let old = self.engine.run(1, async |it| probe.look(it, &before).await);
            self.held.extend((!matches!(old, Ok(None))).then_some(Held {
                probe,
                specimen: before,
                deletion: None,
            }));
        }
        self.require_leave().map(|()| outcome)
    }

    pub fn look(&self, handle: Handle, by: &Probe) -> Outcome<Result<Option<Shown>, Setback>> {
        self.ask(handle, async |context, it| by.look(context, it).await)
    }

    /// Takes a step that only reads.
    pub fn ask<T>(
        &self,
        handle: Handle,
        step: impl AsyncFnOnce(&Context<Client>, &Specimen) -> T,
    ) -> Outcome<T> {
        self.require_leave()?;
        let answer = self
            .engine
            .run(0, async |it| step(it, self.specimen(handle)).await);
        self.require_leave().map(|()| answer)
    }

    /// Only a second Ctrl-C cuts a delete short.
    pub fn delete(&mut self, handle: Handle, by: &Rc<Probe>) -> Result<(), Setback> {
        let held = &mut self.held[handle.0];
        let deletion = self
            .engine
            .run(1, async |it| by.delete(it, &held.specimen).await);
        (held.probe, held.deletion) = (by.clone(), Some(deletion.clone()));
        deletion
    }

    /// Has the objects of a type judged by what is now known of it.
    pub fn revise(&mut self, probe: &Rc<Probe>) {
        let is_its = |it: &&mut Held| it.probe.resource().name == probe.resource().name;
        (self.held.iter_mut().filter(is_its)).for_each(|it| it.probe = probe.clone());
    }

    pub fn specimen(&self, handle: Handle) -> &Specimen {
        &self.held[handle.0].specimen
    }

    /// The objects of the list that a create of `config` would add to.
    pub fn neighbours(
        &self,
        probe: &Probe,
        config: &Json,
        wanted: &[&str],
    ) -> Option<Vec<Specimen>> {
        let config = self.configuration(probe, config);
        self.engine
            .run(1, async |it| probe.neighbours(it, &config, wanted).await)
    }

    fn leave(&mut self, name: &str, id: Option<String>, reason: &str) {
        let (name, reason) = (name.to_owned(), reason.to_owned());
        self.leftovers.push(Leftover { name, id, reason });
    }

    fn configuration(&self, probe: &Probe, arguments: &Json) -> Json {
        let mut config = self.resolved(probe.resource().root.shape(), arguments);
        let limits = ["create", "update", "delete"].map(|step| (step, STEP_TIMEOUT));
        config[TIMEOUTS] = Json::from_iter(limits);
        config
    }

    /// A value as a client would hand it over: with the parents' values, each of the right type.
    pub fn resolved(&self, shape: Shape<'_>, json: &Json) -> Json {
        if let Some((name, attribute)) = as_reference(json) {
            let value = self
                .parents
                .get(name)
                .map_or(&Json::Null, |it| &it[attribute]);
            return self.resolved(shape, value);
        }
        let entry = |(key, it): (&String, &Json)| {
            let child = shape
                .node
                .child(key)
                .filter(|_| *shape.kind == Kind::Object);
            (
                key.clone(),
                self.resolved(child.map_or(shape.element(), |it| it.shape()), it),
            )
        };
        match (shape.kind, json) {
            (_, Json::Array(all)) => all
                .iter()
                .map(|it| self.resolved(shape.element(), it))
                .collect(),
            (_, Json::Object(all)) => all.iter().map(entry).collect(),
            (Kind::String | Kind::Json, _) => json!(text_of(json)),
            (Kind::Integer | Kind::Number | Kind::Bool, Json::String(text)) => {
                text.parse().unwrap_or_else(|_| json.clone())
            }
            _ => json.clone(),
        }
    }
}
