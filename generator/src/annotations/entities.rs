//! The types that a description names, and the operations that it gives them.

use indexmap::IndexMap;
use serde_json::Value as Json;

use super::marks::{Fact, OWN_KEY, stated, texts};
use crate::document::one_or_many;
use crate::fail;
use crate::report::{Diagnostic, Place, Report};
use crate::spec::{Api, Operation};
use crate::words::snake;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Create,
    Read,
    Update,
    Delete,
    List,
    /// It opens an ephemeral resource, or is an action.
    Other,
}

const STEPS: [(&str, Step); 9] = [
    ("create", Step::Create),
    ("read", Step::Read),
    ("update", Step::Update),
    ("delete", Step::Delete),
    ("list", Step::List),
    ("get", Step::Read),
    ("open", Step::Other),
    ("close", Step::Other),
    ("invoke", Step::Other),
];
/// How many of those `x-tfgen` takes.
const OWN_STEPS: usize = 5;

/// A named thing, which is a resource if something writes it and a data source if something reads it.
#[derive(Debug)]
pub struct Entity<'a> {
    /// As the description spells it.
    pub name: &'a str,
    /// `x-tfgen` states it, so that what does not work is an error.
    pub is_own: bool,
    /// Those of one step are in the order in which they are to be called.
    pub duties: Vec<Duty<'a>>,
}

/// What an operation does for an entity.
#[derive(Clone, Debug)]
pub struct Duty<'a> {
    pub step: Step,
    pub operation: &'a Operation,
    pub serves_resource: bool,
    pub serves_data_source: bool,
    /// The name of the operation's polling that this step waits with.
    pub polling: Option<&'a str>,
    pub place: Place,
    order: u64,
}

impl<'a> Entity<'a> {
    /// Its name as a type.
    pub fn type_name(&self) -> String {
        snake(self.name)
    }

    /// The operations of one step of the resource.
    pub fn operations(&self, step: Step) -> impl Iterator<Item = &'a Operation> + Clone {
        let duties = self
            .duties
            .iter()
            .filter(move |it| it.step == step && it.serves_resource);
        duties.map(|it| it.operation)
    }

    pub fn is_resource(&self) -> bool {
        self.is_own || self.operations(Step::Create).next().is_some()
    }

    /// The operation that its data source or its other type starts with.
    pub fn first(&self, step: Step) -> Option<&'a Operation> {
        let is_its = |it: &&Duty| it.step == step && (it.serves_data_source || step != Step::Read);
        Some(self.duties.iter().find(is_its)?.operation)
    }
}

/// Whether the value of a schema's mark names this entity.
pub fn names(mark: &Json, entity: &str) -> bool {
    texts(mark).any(|it| it == entity)
}

/// In the description's order. A mistake in `x-tfgen` is an error, and in another's mark a warning.
pub fn entities<'a>(api: &'a Api, report: &mut Report) -> Result<Vec<Entity<'a>>, Diagnostic> {
    let mut all = IndexMap::<String, Entity>::new();
    let mut errors = Vec::new();
    for operation in &api.operations {
        let own = own_duty(operation).unwrap_or_else(|error| {
            errors.push(error);
            None
        });
        let is_own = own.is_some();
        for (name, duty) in own.map_or_else(|| foreign_duties(operation, report), |it| vec![it]) {
            let entity = all.entry(snake(name)).or_insert(Entity {
                name,
                is_own,
                duties: Vec::new(),
            });
            entity.is_own &= is_own;
            entity.duties.push(duty);
        }
    }
    Diagnostic::refuse(errors)?;
    all.values_mut()
        .for_each(|it| it.duties.sort_by_key(|duty| duty.order));
    Ok(all.into_values().collect())
}

impl<'a> Duty<'a> {
    fn new(step: Step, operation: &'a Operation, place: Place) -> Self {
        Self {
            step,
            operation,
            serves_resource: true,
            serves_data_source: true,
            polling: None,
            place,
            order: 1,
        }
    }
}

/// `x-tfgen: {resource: widget, step: create}`.
fn own_duty(operation: &Operation) -> Result<Option<(&str, Duty<'_>)>, Diagnostic> {
    let Some(keys) = stated(&operation.extensions, Fact::Keys).filter(|it| !it["step"].is_null())
    else {
        return Ok(None);
    };
    let place = operation.place.child(OWN_KEY);
    let Some((_, step)) = STEPS[..OWN_STEPS].iter().find(|it| keys["step"] == it.0) else {
        fail!(
            at & place.child("step"),
            "wrong-value",
            "expected one of `create`, `read`, `update`, `delete`, `list`"
        );
    };
    let Some(name) = keys["resource"].as_str() else {
        fail!(
            at & place,
            "missing-key",
            "`resource` is missing",
            "it names the resource whose step this is"
        );
    };
    Ok(Some((name, Duty::new(*step, operation, place))))
}

/// `Widget#create`, `Widget#create,update#2`, a list of such, or those under the kinds of type that
/// they are for.
fn foreign_duties<'a>(operation: &'a Operation, report: &mut Report) -> Vec<(&'a str, Duty<'a>)> {
    let Some(mark) = stated(&operation.extensions, Fact::Duties) else {
        return Vec::new();
    };
    let kinds = match mark
        .as_object()
        .filter(|it| !it.contains_key("entityOperation"))
    {
        Some(by_kind) => Vec::from_iter(by_kind.iter().map(|(kind, it)| (kind.as_str(), it))),
        None => vec![("", mark)],
    };
    let mut duties = Vec::new();
    for (kind, value) in kinds.into_iter().filter(|it| !it.1.is_null()) {
        for entry in one_or_many(value) {
            let text = entry.get("entityOperation").unwrap_or(entry).as_str();
            let Some((name, steps, order)) = text.and_then(parse) else {
                let message =
                    format!("`{operation}` has an entity operation that cannot be read: {entry}");
                let hint = "write it as `Entity#create`, or `Entity#create#2`";
                report.warn("annotation", &operation.place, message, hint);
                continue;
            };
            let duty = |step| Duty {
                serves_resource: kind.is_empty() || kind == "terraform-resource",
                serves_data_source: kind.is_empty() || kind == "terraform-datasource",
                polling: entry["options"]["polling"]["name"].as_str(),
                order,
                ..Duty::new(step, operation, operation.place.clone())
            };
            duties.extend(steps.into_iter().map(|step| (name, duty(step))));
        }
    }
    duties
}

fn parse(text: &str) -> Option<(&str, Vec<Step>, u64)> {
    let mut parts = text.split('#').map(str::trim);
    let (name, steps) = (parts.next().filter(|it| !it.is_empty())?, parts.next()?);
    let step = |word: &str| {
        Some(
            STEPS
                .iter()
                .find(|it| word.trim().eq_ignore_ascii_case(it.0))?
                .1,
        )
    };
    let order = parts.next().map_or(Some(1), |it| it.parse().ok())?;
    Some((
        name,
        steps.split(',').map(step).collect::<Option<_>>()?,
        order,
    ))
}
