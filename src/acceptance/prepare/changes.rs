//! Chooses the arguments that a test changes and unsets, and their values.

use serde_json::{Value as Json, json};
use tfgen_generator::config::Test;
use tfgen_generator::spec::Type;
use tfgen_runtime::rest::model::{Kind, Presence};
use tfgen_runtime::rest::resolved::{Change, Node, Resource, Way};

use super::choose::Chooser;
use crate::acceptance::arguments::{Category, ObjectSchemas, Slot, keeps_mode};
use crate::acceptance::case::Case;
use crate::acceptance::supplied::references;
use crate::values::schema_of;

/// Changes one argument of each category. On a live API, only the first that reads show.
pub(super) fn add(chooser: &Chooser<'_>, case: &mut Case<'_>, test: &Test) {
    let bodies = ObjectSchemas::of_resource(case.resource, &chooser.operations);
    let mut covered = Vec::new();
    for (category, node) in candidates(chooser, case, test, &bodies) {
        if chooser.is_live && (category == Category::Hidden || !covered.is_empty()) {
            break;
        }
        if covered.contains(&category) || !keeps_mode(node, &case.resource.root, &case.create) {
            continue;
        }
        let name = node.name().to_owned();
        let slot = bodies.of(node);
        let Some([first, second]) = two_values(chooser, case, &slot) else {
            continue;
        };
        let is_needed = case.create.contains_key(&name);
        let is_only_set = (case.resource.change_of(node)).is_some_and(|it| {
            matches!(it.way, Way::Setter { unset: None, .. }) && node.model.kind.is_scalar()
        });
        if !is_needed && !is_only_set && test.unset.is_empty() && can_unset(&slot, &second) {
            case.unset.push(name.clone());
        }
        covered.push(category);
        case.create.insert(name.clone(), first);
        case.update.insert(name.clone(), second);
        case.checked.push(name);
    }
}

/// A value to create it with, and another to change it to.
fn two_values(chooser: &Chooser<'_>, case: &Case<'_>, slot: &Slot<'_>) -> Option<[Json; 2]> {
    let node = slot.shape.node;
    let needed = case.create.get(node.name()).cloned();
    let first = needed.or_else(|| chooser.sampler.vary(slot, None))?;
    let second = chooser.sampler.vary(slot, Some(&first))?;
    // Text that is read back as a number, such as a duration, has a form that no schema tells.
    let object = chooser.operations.object(&case.resource.read);
    let read_as = object.at(&node.read).and_then(|it| it.kind());
    if first.is_string() && matches!(read_as, Some(Type::Integer | Type::Number)) {
        return None;
    }
    Some([first, second])
}

/// The arguments that may be changed: the safest category first, and in each the optional first.
fn candidates<'a>(
    chooser: &Chooser<'_>,
    case: &Case<'a>,
    test: &Test,
    bodies: &ObjectSchemas<'_>,
) -> Vec<(Category, &'a Node)> {
    let is_open = |node: &&Node| {
        let is_fixed = node.identity
            || node.is_bookkeeping()
            || test.create.contains_key(node.name())
            || is_status(case.resource, node)
            || (case.resource.change_of(node)).is_some_and(|it| is_untestable(it, node));
        let is_free = match case.create.get(node.name()) {
            Some(json) => references(json).is_empty(),
            None => !node.model.variant && bodies.takes(node),
        };
        !is_fixed && is_free
    };
    let open = case.resource.root.arguments().filter(is_open);
    let mut candidates =
        Vec::from_iter(open.filter_map(|it| Some((chooser.sampler.rank(it)?, it))));
    candidates.sort_by_key(|(category, it)| (*category, it.model.presence == Presence::Required));
    candidates
}

/// A call that cannot be undone would replace, and no made-up key suits a free-form value that is
/// spread over a described body.
pub fn is_untestable(change: &Change, node: &Node) -> bool {
    let own = change.root.child(node.name());
    let is_spread = own.is_some_and(|it| it.update.keys().is_empty());
    change.is_one_way() || (is_spread && node.model.kind == Kind::Any)
}

/// Whether the engine reads in it that the object is ready, or gone.
pub fn is_status(resource: &Resource, node: &Node) -> bool {
    let awaited = resource.wait.iter().map(|it| &it.field);
    let marks = resource.read.gone_when.iter().map(|it| &it.0);
    marks.chain(awaited).any(|it| *it == node.read)
}

/// Whether the description tells of a way to clear it, after which `value` would not be there.
fn can_unset(slot: &Slot<'_>, value: &Json) -> bool {
    let model = &slot.shape.node.model;
    let blank = match &model.kind {
        Kind::String => json!(""),
        Kind::List(element) | Kind::Set(element) if element.is_scalar() => json!([]),
        Kind::Map(element) if element.is_scalar() => json!({}),
        _ => return false,
    };
    let own = schema_of(slot.shape);
    let view = slot.update.clone().unwrap_or_default().and(&own);
    let can_be_cleared = model.nullable || model.clear.is_some() || view.accepts(&blank);
    can_be_cleared
        && !model.sensitive
        && model.values.is_empty()
        && model.default.as_ref() != Some(value)
}
