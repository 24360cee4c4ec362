//! The values with which an argument is tried. Only made-up names differ from run to run.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::Node;

use crate::acceptance::arguments::{Risk, Slot};
use crate::acceptance::prepare::referred_to;
use crate::acceptance::supplied::{as_reference, references, test_of};
use crate::learn::argument::Argument;
use crate::learn::engine::{Outcome, Stop};
use crate::learn::parents;
use crate::learn::reading::is_made_up;
use crate::learn::subject::Subject;
use crate::values::schema_of;

const MAX_CHOICES: usize = 8;

/// The user's own comes first. `configured` and `shown` are what the object has now.
pub fn of<'a>(
    subject: &mut Subject<'_, 'a>,
    argument: &Argument<'a>,
    configured: &Json,
    shown: &Json,
) -> Outcome<Vec<Json>> {
    let test = test_of(subject.lab.scope.resolved, subject.resource);
    let supplied = Json::from(subject.lab.builder.chooser.expanded(&test.update));
    let supplied = Some(argument.get(&supplied)).filter(|it| !it.is_null() && *it != configured);
    let mut values = Vec::from_iter(supplied.cloned());
    parents::provide(subject.lab, &values.clone().into())?;
    let referred = referred_to(&subject.lab.scope.resources, argument.node());
    let reference = match references(configured).is_empty() {
        true => referred.map(|it| it.1),
        false => Some(configured.clone()),
    };
    match reference {
        Some(reference) => values.extend(other_objects(subject, &reference, configured)?),
        None => values.extend(made_up(subject, argument, configured, shown)),
    }
    let shape = argument.node().shape();
    Ok(values
        .iter()
        .map(|it| subject.lab.resolved(shape, it))
        .collect())
}

/// Each value that a choice, or a list of choices, can have alone.
pub fn choices(node: &Node) -> Vec<Json> {
    let is_text = *node.model.kind.innermost() == Kind::String;
    let choice = |text: &String| match text.parse() {
        Ok(json) if !is_text => json,
        _ => json!(text),
    };
    let all = node.model.values.iter().take(MAX_CHOICES).map(choice);
    match &node.model.kind {
        Kind::List(it) | Kind::Set(it) if it.is_scalar() => all.map(|it| json!([it])).collect(),
        kind => all.filter(|_| kind.is_scalar()).collect(),
    }
}

/// References to objects that are made for the purpose.
fn other_objects(
    subject: &mut Subject<'_, '_>,
    like: &Json,
    configured: &Json,
) -> Outcome<Vec<Json>> {
    let Some((name, attribute)) = as_reference(like.get(0).unwrap_or(like)) else {
        return Ok(Vec::new());
    };
    let mut values = Vec::new();
    for _ in 0..if configured.is_null() { 2 } else { 1 } {
        let key = match parents::another(subject.lab, name) {
            Ok(state) => state[attribute].clone(),
            Err(Stop::Failed(..) | Stop::Skipped(_)) => break,
            Err(stop) => return Err(stop),
        };
        values.push(if like.is_array() { json!([key]) } else { key });
    }
    Ok(values)
}

fn made_up<'a>(
    subject: &Subject<'_, 'a>,
    argument: &Argument<'a>,
    configured: &Json,
    shown: &Json,
) -> Vec<Json> {
    let (node, sampler, slot) = (
        argument.node(),
        subject.sampler(),
        argument.slot(&subject.bodies),
    );
    let current = Some(configured).filter(|it| !it.is_null());
    let two = |slot: &Slot<'_>, current| {
        let first = sampler.vary(slot, current);
        let second = first.as_ref().and_then(|it| sampler.vary(slot, Some(it)));
        Vec::from_iter(first.into_iter().chain(second))
    };
    let (now, risk) = (current.unwrap_or(shown), sampler.others.risk(node));
    match (&node.model.kind, configured) {
        _ if risk == Risk::Any => Vec::new(),
        _ if risk == Risk::UnlessUnique => {
            let unique = |_| sampler.make(&slot, true, &|it| is_made_up(&it.to_string()));
            (0..2).filter_map(unique).collect()
        }
        _ if !choices(node).is_empty() => choices(node),
        (Kind::Bool, _) => vec![json!(*now != true), json!(*now == true)],
        (Kind::Integer | Kind::Number, _) => {
            // A number near one that the server has is the likeliest to be in its range.
            let own = schema_of(slot.shape);
            let (view, now) = (slot.first().and(&own), now.as_i64().filter(|it| *it > 0));
            let near = [1, 2, -1].map(|step| Some(json!(now?.checked_add(step)?)));
            let near = near
                .into_iter()
                .flatten()
                .filter(|it| view.accepts(it) && *it != 0);
            near.chain(two(&slot, current)).collect()
        }
        // What the user has supplied is needed, so it is added to.
        (Kind::Map(element), Json::Object(entries)) if element.is_scalar() => {
            let with =
                |it| Json::from_iter(entries.clone().into_iter().chain([("tfgen".into(), it)]));
            two(&slot.element(), None).into_iter().map(with).collect()
        }
        _ => two(&slot, current),
    }
}
