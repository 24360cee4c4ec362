//! One resource under study: its model as it is known so far, its objects, and what they have shown.

use std::rc::Rc;

use serde_json::{Value as Json, json};
use tfgen_generator::config::corrected;
use tfgen_generator::config::learned::Fact;
use tfgen_runtime::rest::model::{self, Attribute, Presence, Status};
use tfgen_runtime::rest::probe::{Probe, Setback, Shown};
use tfgen_runtime::rest::resolved::{Node, Resource};

use super::argument::Argument;
use super::engine::{Outcome, Stop};
use super::findings::Study;
use super::lab::{Handle, Lab};
use super::statuses::Statuses;
use crate::acceptance::Verdict;
use crate::acceptance::arguments::{ObjectSchemas, Sampler};
use crate::acceptance::case::Case;
use crate::acceptance::compare::is_blank;
use crate::acceptance::neighbours::Neighbours;

/// One of a subject's objects.
#[derive(Clone)]
pub struct Object {
    pub handle: Handle,
    /// What it was last written with, and what a read showed then.
    pub config: Json,
    pub shown: Shown,
    /// The same for its create.
    pub first_config: Json,
    pub first_shown: Shown,
    /// That of the create's answer.
    pub status: Option<u16>,
}

pub struct Subject<'l, 'a> {
    pub lab: &'l mut Lab<'a>,
    /// As the provider has it, before any learning.
    pub resource: &'a Resource,
    pub bodies: ObjectSchemas<'a>,
    pub study: Study,
    pub statuses: Statuses,
    /// Empty, once a create is known not to go by their values.
    pub neighbours: Neighbours<'a>,
    /// The optional arguments without which no create went through.
    pub extras: Vec<&'a Node>,
    /// Those of them that a refusal named, and named alone.
    pub demanded: Vec<&'a Node>,
    /// Each object as it was made.
    pub samples: Vec<Object>,
    model: model::Resource,
    /// It leaves the waiting to [`Statuses`].
    pub writer: Rc<Probe>,
    /// It takes every argument from an answer that has it.
    pub reader: Rc<Probe>,
}

impl<'l, 'a> Subject<'l, 'a> {
    pub fn new(lab: &'l mut Lab<'a>, resource: &'a Resource) -> Self {
        let mut model = lab.scope.resolved.model.resources[&resource.name].clone();
        model.adopt = false;
        Self {
            bodies: ObjectSchemas::of_resource(resource, &lab.builder.chooser.operations),
            study: Study::new(&resource.name),
            statuses: Statuses::default(),
            neighbours: Neighbours::default(),
            extras: Vec::new(),
            demanded: Vec::new(),
            samples: Vec::new(),
            writer: lab.probe(&resource.name, for_writing(model.clone())),
            reader: lab.probe(&resource.name, for_reading(model.clone())),
            model,
            resource,
            lab,
        }
    }

    pub fn sampler(&self) -> &Sampler {
        &self.lab.builder.chooser.sampler
    }

    /// What `tfgen.yaml` says of it, or of one of its arguments.
    pub fn stated(&self, argument: &Argument<'_>) -> &'a Json {
        let entry = &self.lab.scope.resolved.config.written()["resources"][&self.resource.name];
        (argument.0.iter()).fold(entry, |at, it| &at["attributes"][it.name()])
    }

    fn model_with(&self, keys: &Json) -> Outcome<model::Resource> {
        corrected(&self.model, keys).map_err(|it| Stop::Failed(it.message, None))
    }

    /// A writer for which these keys of the resource's entry hold too.
    pub fn supposing(&self, keys: &Json) -> Outcome<Rc<Probe>> {
        Ok(self
            .lab
            .probe(&self.resource.name, for_writing(self.model_with(keys)?)))
    }

    /// The same for a reader.
    pub fn reading_as_if(&self, keys: &Json) -> Outcome<Rc<Probe>> {
        Ok(self
            .lab
            .probe(&self.resource.name, for_reading(self.model_with(keys)?)))
    }

    /// Takes these keys to hold in all further experiments.
    pub fn assume(&mut self, keys: &Json) -> Outcome<()> {
        self.model_with(keys).map(|it| self.go_by(it))
    }

    pub fn model(&self) -> &model::Resource {
        &self.model
    }

    pub fn go_by(&mut self, model: model::Resource) {
        let name = &self.resource.name;
        self.writer = self.lab.probe(name, for_writing(model.clone()));
        self.reader = self.lab.probe(name, for_reading(model.clone()));
        self.model = model;
        self.lab.revise(&self.reader);
    }

    /// Whether an entry of `changes` has this top-level argument, by what is known so far.
    pub fn has_own_call(&self, node: &Node) -> bool {
        self.writer.resource().change_of(node).is_some()
    }

    /// Notes a fact. `key` is one of `about`, or with none of the resource, such as `read.gone`.
    pub fn learn(&mut self, about: &[&Node], key: &str, value: Json, evidence: &str) {
        let fact = Fact {
            resource: self.resource.name.clone(),
            attribute: about.iter().map(|it| it.name().to_owned()).collect(),
            keys: key.split('.').map(str::to_owned).collect(),
            value,
            evidence: evidence.to_owned(),
        };
        self.study.facts.retain(|it| it.path() != fact.path());
        self.study.facts.push(fact);
    }

    /// The smallest configuration, with new names.
    pub fn bare_config(&mut self) -> Outcome<Json> {
        let case = self
            .lab
            .builder
            .smallest_case(self.resource)
            .map_err(stop_for)?;
        let mut config = Json::from(case.create);
        for node in &self.extras {
            config[node.name()] = json!(self.sampler().smallest(node, &self.bodies));
        }
        self.neighbours.avoid(&mut config);
        Ok(config)
    }

    /// Gives a configuration new names, since a deleted object may keep its own.
    pub fn rename(&mut self, config: &mut Json) -> Outcome<()> {
        let fresh = self.bare_config()?;
        for (name, text) in self.case(&fresh).own_texts() {
            config[name] = text.into();
        }
        Ok(())
    }

    pub fn case(&self, config: &Json) -> Case<'a> {
        self.lab.case(self.resource, config)
    }

    /// Makes an object, and waits until it is at rest. The error has the status of the create's
    /// answer, if that was sent.
    pub fn make(
        &mut self,
        config: &Json,
        by: &Probe,
    ) -> Outcome<Result<Object, (Setback, Option<u16>)>> {
        if let Some(text) = self.neighbours.objection(config) {
            return Ok(Err((
                Setback {
                    text,
                    ..Setback::default()
                },
                None,
            )));
        }
        let made = self.lab.create(&self.case(config), by, &self.reader)?;
        let handle = match made.object {
            Ok(handle) => handle,
            Err(setback) => return Ok(Err((setback, made.status))),
        };
        let shown = self.settle(handle, true, &self.lab.specimen(handle).state())?;
        let object = Object {
            handle,
            config: config.clone(),
            first_config: config.clone(),
            first_shown: shown.clone(),
            shown,
            status: made.status,
        };
        if self.samples.iter().all(|it| it.handle != handle) {
            self.samples.push(object.clone());
        }
        Ok(Ok(object))
    }

    /// The same for its smallest configuration, which has been seen to work.
    pub fn make_bare(&mut self) -> Outcome<Object> {
        let config = self.bare_config()?;
        let made = self.make(&config, &self.writer.clone())?;
        made.map_err(|(setback, _)| Stop::Failed(setback.text, None))
    }

    /// Whether one object can give way to another.
    pub fn can_renew(&self) -> bool {
        self.resource.create.is_some() && !self.resource.delete.is_empty()
    }

    /// Takes an object to another configuration, and reads it.
    pub fn write(
        &mut self,
        object: &mut Object,
        config: &Json,
        by: &Probe,
    ) -> Outcome<Result<(), Setback>> {
        let outcome = self
            .lab
            .update(object.handle, by, [&object.config, config])?;
        if outcome.as_ref().is_err_and(|it| it.is_refusal) {
            return Ok(outcome.map(drop));
        }
        let answer = outcome.clone().unwrap_or_default();
        let shown = self.settle(object.handle, false, &answer);
        if matches!(shown, Err(Stop::Failed(..))) {
            // The change may be what hides it, also from its delete.
            _ = self
                .lab
                .update(object.handle, by, [config, &object.config])?;
        }
        object.shown = shown?;
        object.config = config.clone();
        Ok(outcome.map(drop))
    }

    /// Reads it again.
    pub fn look(&mut self, object: &mut Object) -> Outcome<()> {
        object.shown = self.settle(object.handle, false, &object.shown.object)?;
        Ok(())
    }

    /// `answer` supplies the secrets that the server issues, and that no read shows.
    fn settle(&mut self, handle: Handle, is_new: bool, answer: &Json) -> Outcome<Shown> {
        let look = || match self.lab.look(handle, &self.reader)? {
            Ok(Some(shown)) => Ok(shown),
            // A setting that was never made may have nothing to read.
            Ok(None) if self.resource.create.is_none() => Ok(Shown::default()),
            Ok(None) => Err(Stop::Failed(
                "a read no longer finds its object".into(),
                None,
            )),
            Err(setback) => Err(Stop::Failed(setback.text, None)),
        };
        let mut shown = (self.statuses).settle(self.lab.engine, self.resource, is_new, look)?;
        let issued = self
            .resource
            .root
            .children_where(|it| it.is_output() && it.is_secret());
        for name in issued.map(Node::name).filter(|it| !is_blank(&answer[it])) {
            shown.object[name] = answer[name].clone();
        }
        Ok(shown)
    }
}

pub fn stop_for(verdict: Verdict) -> Stop {
    match verdict {
        Verdict::Skipped { reason } => Stop::Skipped(reason),
        other => Stop::Failed(other.reason().to_owned(), other.fix()),
    }
}

/// No answer has the field that it waits on, so every object is ready at once. A create that further
/// calls must follow still waits for itself.
fn for_writing(model: model::Resource) -> model::Resource {
    let is_set_later = |it: &Attribute| it.update_only && it.presence == Presence::Required;
    match model.after_create.is_empty() && !model.attributes.iter().any(is_set_later) {
        true => model.wait(Status::new("\0").pending(&["\0"])),
        false => model,
    }
}

fn for_reading(mut model: model::Resource) -> model::Resource {
    fn show(all: &mut [Attribute]) {
        for it in all {
            it.unreturned = false;
            show(&mut it.attributes);
        }
    }
    show(&mut model.attributes);
    model
}
