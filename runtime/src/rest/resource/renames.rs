//! Tells a child whose parent is renamed from one that is moving to another parent.
//!
//! The client reads, plans and applies a parent before its children, in the same process, so the
//! parent leaves word in the [`Run`]. Its private state has its former names, for a later run.

use crate::Value;
use crate::rest::codec::{decode, text};
use crate::rest::model::Role;
use crate::rest::reconcile::{Change, Stored};
use crate::rest::resolved::{Node, Part, Resource};
use crate::rest::run::{Rename, Run};
use crate::rest::sync::lock;
use crate::rest::vocabulary::folded;

/// How many former names of one attribute are kept.
const MAX_FORMER_NAMES: usize = 4;

/// Notes the names that a change in place gives an object.
pub(super) fn record(run: &Run, resource: &Resource, change: Change<'_>) {
    for node in names(resource) {
        let own = change.get(node.name());
        if let Some(from) =
            text(own.prior).filter(|_| own.prior != own.planned && !own.planned.is_null())
        {
            let rename = rename_of(resource, node, change, false);
            tell(run, from, rename);
        }
    }
}

/// Keeps in private state the names that the object had `before`, and tells its children of all.
pub(super) fn remember(run: &Run, resource: &Resource, before: &Value, stored: &mut Stored) {
    let now = stored.address();
    for node in names(resource).filter(|it| !it.is_secret()) {
        let [from, to] = [before, &now].map(|it| text(it.get(node.name())));
        let former_names = &mut stored.private.former_names;
        let mut former = former_names.remove(node.name()).unwrap_or_default();
        former.splice(..0, from.filter(|it| !former.contains(it)));
        former.retain(|it| Some(it) != to.as_ref());
        former.truncate(MAX_FORMER_NAMES);
        former_names.extend((!former.is_empty()).then(|| (node.name().to_owned(), former)));
    }
    announce(run, resource, stored);
}

/// Tells the object's children of the names that it has had.
pub(super) fn announce(run: &Run, resource: &Resource, stored: &Stored) {
    let now = stored.address();
    let unchanged = Change {
        planned: &now,
        prior: &now,
        ..Change::default()
    };
    for node in names(resource).filter(|it| !now.get(it.name()).is_null()) {
        for from in stored
            .private
            .former_names
            .get(node.name())
            .into_iter()
            .flatten()
        {
            tell(
                run,
                from.clone(),
                rename_of(resource, node, unchanged, true),
            );
        }
    }
}

/// Whether `node`, a reference to a parent, only follows the new name that this run gives that.
pub(super) fn explain(run: &Run, resource: &Resource, node: &Node, change: Change<'_>) -> bool {
    let to = text(change.planned.get(&node.path));
    let is_it = |rename: &Rename| !rename.is_past && rename.to == to;
    new_name(run, resource, node, change.prior, is_it).is_some()
}

/// `address`, with the present name of each parent that has been renamed.
pub(super) fn followed(run: &Run, resource: &Resource, address: &Value) -> Value {
    let mut moved = address.clone();
    for node in resource.identity() {
        let to = new_name(run, resource, node, &moved, |it| it.is_past).flatten();
        if let Some(to) = to {
            moved.set(node.name(), decode(node.shape(), &to.into()));
        }
    }
    moved
}

fn names(resource: &Resource) -> impl Iterator<Item = &Node> {
    (resource.root).children_where(|it| it.identity || it.has_role(Role::Name))
}

fn tell(run: &Run, from: String, rename: Rename) {
    let mut renames = lock(&run.renames);
    let told = renames.entry(from).or_default();
    if !told.contains(&rename) {
        told.push(rename);
    }
}

fn rename_of(resource: &Resource, node: &Node, change: Change<'_>, is_past: bool) -> Rename {
    let parents = (resource.root)
        .children_where(|it| it.identity && it.model.parameter && it.path != node.path)
        .filter(|it| resource.own_key().is_some_and(|key| key.path != it.path))
        .map(|parent| change.get(parent.name()));
    let staying = parents.filter(|it| it.prior == it.planned);
    // Children may call by its name an object that is addressed by an id.
    let key = Some(node).filter(|it| it.identity).or(resource.own_key());
    Rename {
        to: text(change.planned.get(node.name())),
        collections: key.map_or(Vec::new(), |key| words_before(resource, key)),
        under: staying.filter_map(|it| text(it.prior)).collect(),
        is_past,
    }
}

/// Where a rename that passes `test` takes the parent that `node` names in `values`.
fn new_name(
    run: &Run,
    resource: &Resource,
    node: &Node,
    values: &Value,
    test: impl Fn(&Rename) -> bool,
) -> Option<Option<String>> {
    // An object's own name may be made from the same variable as its parent's, and still needs
    // replacing. What stands before its key in the identity is a parent, whatever its role.
    let is_own_key = resource.own_key().is_some_and(|it| it.path == node.path);
    let is_parent = node.identity && !is_own_key;
    let can_refer = node.model.parameter && (is_parent || !node.has_role(Role::Name));
    let from = text(values.get(&node.path)).filter(|_| can_refer)?;
    let attributes = resource.root.children.iter();
    let own = Vec::from_iter(attributes.filter_map(|it| text(values.get(it.name()))));
    let renames = lock(&run.renames);
    let mut candidates = renames.get(&from)?.iter().filter(|it| test(it));
    let is_its_parent = |it: &&Rename| {
        it.under.iter().all(|parent| own.contains(parent)) && is_of(resource, node, &it.collections)
    };
    Some(candidates.find(is_its_parent)?.to.clone())
}

/// Whether `node` can stand for an object of one of these collections. In `/repos/{owner}`, or in
/// a query, the path does not say what it stands for, and then its name has to.
fn is_of(resource: &Resource, node: &Node, collections: &[Vec<String>]) -> bool {
    let name = String::from_iter(folded(node.api_name().unwrap_or(node.name())));
    let is_named_after = |words: &Vec<String>| {
        let stem = |word: &String| word.trim_end_matches(['s', 'e', 'i']).to_owned();
        words
            .last()
            .map(stem)
            .is_some_and(|it| name.contains(&it) || it.starts_with(&name))
    };
    let own = words_before(resource, node);
    let is_same = |a: &Vec<String>| own.iter().any(|b| a.ends_with(b) || b.ends_with(a));
    let is_anybodys = ["owner", "parent", "namespace", "scope"]
        .iter()
        .any(|it| name.starts_with(it));
    collections.iter().any(is_same)
        || (!own.iter().any(is_named_after)
            && (is_anybodys || collections.iter().any(is_named_after)))
}

/// For each of the resource's paths that has `node` after some word, the words before it.
fn words_before(resource: &Resource, node: &Node) -> Vec<Vec<String>> {
    let before = |path: &[Part]| {
        let is_it = |part: &Part| matches!(part, Part::Placeholder(it) if it.source == node.name());
        let texts = path[..path.iter().position(is_it)?]
            .iter()
            .filter_map(|part| match part {
                Part::Text(text) => Some(text),
                Part::Placeholder(_) => None,
            });
        let words = texts.flat_map(|text| text.split('/').map(|it| String::from_iter(folded(it))));
        let is_version =
            |word: &str| word.starts_with('v') && word[1..].starts_with(char::is_numeric);
        let words = Vec::from_iter(words.filter(|it| !it.is_empty() && !is_version(it)));
        (!words.is_empty()).then_some(words)
    };
    let mut all = Vec::from_iter(resource.calls().filter_map(|call| before(&call.path.parts)));
    all.dedup();
    all
}
