//! Makes a subject's first object, and before that the objects that it refers to.

use serde_json::{Value as Json, json};
use tfgen_generator::config::yaml;
use tfgen_runtime::rest::probe::Setback;
use tfgen_runtime::rest::resolved::Node;

use super::engine::{Outcome, Stop};
use super::lab::Lab;
use super::subject::{Object, Subject, stop_for};
use crate::acceptance::arguments::keeps_mode;
use crate::acceptance::neighbours::Neighbours;
use crate::acceptance::supplied::references;
use crate::acceptance::{Step, advice};

/// How many optional arguments are tried alone, when a create is refused without them.
const MAX_TRIED_ALONE: usize = 12;

/// Makes each object that `value` refers to, unless the lab has it.
pub fn provide(lab: &mut Lab<'_>, value: &Json) -> Outcome<()> {
    for (name, _) in references(value) {
        if !lab.parents.contains_key(name) {
            let state = another(lab, name)?;
            lab.parents.insert(name.to_owned(), state);
        }
    }
    Ok(())
}

/// Makes one more object of a type, and returns its attributes.
pub fn another(lab: &mut Lab<'_>, name: &str) -> Outcome<Json> {
    let resource = &*lab.scope.resources.by_name[name];
    lab.builder.require_parent(resource).map_err(stop_for)?;
    let object = first_object(&mut Subject::new(lab, resource)).map_err(|stop| match stop {
        Stop::Failed(why, fix) => Stop::Failed(format!("its parent `{name}` failed\n{why}"), fix),
        other => other,
    })?;
    let mut state = lab.specimen(object.handle).state();
    // Some outputs come only once the object is ready.
    for (name, value) in state.as_object_mut().into_iter().flatten() {
        if value.is_null() {
            *value = object.shown.object[name].clone();
        }
    }
    Ok(state)
}

/// Makes an object with as few arguments as the server takes.
pub fn first_object(subject: &mut Subject<'_, '_>) -> Outcome<Object> {
    let mut config = subject.bare_config()?;
    provide(subject.lab, &config)?;
    let list = |it: &[&str]| subject.lab.neighbours(&subject.reader, &config, it);
    subject.neighbours = Neighbours::of(subject.lab.scope, &subject.case(&config), list);
    subject.neighbours.avoid(&mut config);
    let mut made = subject.make(&config, &subject.writer.clone())?;
    let case = subject.case(&config);
    // The look before the create may have failed. The name is new, so nothing can be under it.
    let mut gone = subject.resource.read.model.gone.clone();
    for statuses in [&[400, 403][..], &[200]] {
        if matches!(&made, Err((_, None))) && case.has_made(Json::default) {
            gone.extend(statuses);
            subject.assume(&json!({"read": {"gone": gone}}))?;
            made = subject.make(&config, &subject.writer.clone())?;
        }
    }
    let setback = match made {
        Ok(object) => return Ok(object),
        Err((setback, _)) => setback,
    };
    if let Some(object) = with_extras(subject, &config, &setback)? {
        return Ok(object);
    }
    let fix = Some(advice::refused(&case, Step::Create, &setback.text)).filter(|it| !it.is_null());
    Err(Stop::Failed(setback.text, fix.as_ref().map(yaml::print)))
}

/// Adds optional arguments to a create that was refused: those that each refusal names, and else each
/// alone and then all together.
fn with_extras(
    subject: &mut Subject<'_, '_>,
    config: &Json,
    first: &Setback,
) -> Outcome<Option<Object>> {
    let (root, case) = (&subject.resource.root, subject.case(config));
    let is_open = |it: &&Node| {
        let model = &it.model;
        let is_in_create = !(model.update_only || model.parameter || model.variant);
        let is_plain = is_in_create && !it.is_bookkeeping() && model.setting.is_none();
        let can_be_made = || subject.sampler().smallest(it, &subject.bodies).is_some();
        is_plain
            && config[it.name()].is_null()
            && keeps_mode(it, root, &case.create)
            && can_be_made()
    };
    let optional = Vec::from_iter(root.arguments().filter(is_open));
    let alone = optional.iter().take(MAX_TRIED_ALONE).map(|it| vec![*it]);
    let mut blind = alone.chain((optional.len() > 1).then(|| optional.clone()));
    let mut setback = first.clone();
    while setback.is_refusal {
        let is_new = |it: &&&Node| !subject.extras.iter().any(|own| own.path == it.path);
        let named = optional.iter().filter(is_new);
        let named = Vec::from_iter(named.filter(|it| advice::is_named_in(it, &setback.text)));
        match named[..] {
            [] => {
                (subject.extras, subject.demanded) = (blind.next().unwrap_or_default(), Vec::new())
            }
            [node, ..] => {
                subject.extras.push(node);
                subject.demanded.extend((named.len() == 1).then_some(node));
            }
        }
        if subject.extras.is_empty() {
            break;
        }
        let config = subject.bare_config()?;
        match subject.make(&config, &subject.writer.clone())? {
            Ok(object) => return Ok(Some(object)),
            Err((next, _)) => setback = next,
        }
    }
    Ok(None)
}
