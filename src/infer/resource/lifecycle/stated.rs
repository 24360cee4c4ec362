//! A resource's operations as someone outside inference states them.

use super::Lifecycle;
use crate::fail;
use crate::infer::context::Context;
use crate::infer::operation::is_query;
use crate::report::{Diagnostic, Place};
use crate::spec::{Api, Method, Operation};

/// The operations of one resource, all from one description. Its attributes are inferred from them.
#[derive(Clone, Debug)]
pub struct StatedResource {
    /// Where it is stated.
    pub place: Place,
    /// Each has one step, and each step has one at most. With no create it is a singleton, and with
    /// no read it is read from the list.
    pub operations: Vec<StatedOperation>,
}

#[derive(Clone, Debug)]
pub struct StatedOperation {
    pub step: Step,
    /// `METHOD /path`, as the description spells it.
    pub name: String,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Step {
    Create,
    Read,
    Update,
    Delete,
    List,
}

impl StatedOperation {
    pub fn find_in<'a>(&self, api: &'a Api) -> Option<&'a Operation> {
        let (method, path) = self.name.split_once(' ')?;
        (api.operations.iter()).find(|it| it.method.as_str() == method && it.key == path)
    }
}

pub fn of_stated<'a, 'c>(
    context: &'c Context<'a>,
    stated: &StatedResource,
) -> Result<Lifecycle<'a, 'c>, Diagnostic> {
    let mut steps = [None; 5];
    for it @ StatedOperation { step, name, place } in &stated.operations {
        let Some(operation) = it.find_in(context.api) else {
            fail!(at place, "unknown-operation", "the description has no operation `{name}`",
                "write `METHOD /path` as the description spells it, and keep to one description");
        };
        // A refresh must change nothing, and a GET cannot be trusted to write.
        let (fits, methods) = match (step, operation.method) {
            (Step::List, _) if is_query(context.routes.of(operation), operation) => (true, ""),
            (Step::Read | Step::List, method) => (method == Method::Get, "GET"),
            (Step::Delete, Method::Delete) | (_, Method::Post | Method::Put | Method::Patch) => {
                (true, "")
            }
            (Step::Delete, _) => (false, "DELETE, POST, PUT or PATCH"),
            _ => (false, "POST, PUT or PATCH"),
        };
        if !fits {
            fail!(at place, "wrong-operation", "`{name}` cannot serve this step", "it takes {methods}");
        }
        if let Some(other) = steps[*step as usize].replace(operation) {
            fail!(at place, "wrong-operation", "this step has `{other}` already");
        }
    }
    let [create, read, update, delete, list] = steps;
    // A read or an update may lie below the path that addresses the object.
    let paths = [delete, read, update].into_iter().flatten();
    let Some(item) = (paths.map(|it| context.routes.of(it))).min_by_key(|it| !it.is_item()) else {
        fail!(
            at & stated.place,
            "missing-operation",
            "a resource needs a read, an update or a delete"
        );
    };
    Ok(Lifecycle {
        create,
        read,
        updates: Vec::from_iter(update),
        delete,
        lists: Vec::from_iter(list),
        ..Lifecycle::new(item, "its operations are stated")
    })
}
