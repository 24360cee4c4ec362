//! Which arguments stand for another resource's object: a parent in a path, or one that a field is
//! named after.

use std::collections::HashMap;

use tfgen_runtime::rest::model::{Attribute, Kind, Model, Presence};
use tfgen_runtime::rest::resolved::{Call, Node, Resource};

use super::entry::{Entry, TypeKind, entries};
use super::parts::parts_mut;
use super::resources::{Parent, Resources};
use crate::words::{Prose, singular, snake};

/// The value of `references` for an argument that only seems to have one.
pub const NO_REFERENCE: &str = "none";
/// How the name of a field that refers to an object may end, after that object's noun.
const ID_ENDINGS: [&str; 2] = ["_id", "_uuid"];
const NAME_ENDINGS: [&str; 3] = ["_name", "name", "_slug"];

/// The resource and the attribute whose value it takes.
pub fn reference_of(attribute: &Attribute) -> Option<(&str, &str)> {
    attribute.references.as_ref()?.split_once('.')
}

/// Gives `references` to each argument that has none and seems to need it.
pub fn add_references(model: &mut Model) {
    let resources = Resources::new(model);
    let in_paths = Vec::from_iter(entries(model).into_iter().map(|it| in_path(&resources, it)));
    for ((kind, name, parts), in_path) in parts_mut(model).into_iter().zip(in_paths) {
        let own = resources
            .by_name
            .get(name)
            .filter(|_| kind == TypeKind::Resource);
        let finder = Finder {
            resources: &resources,
            own: own.map_or("", |_| name),
        };
        // A key that goes into the body is the object's own name, whatever that is called.
        let own_key = own.and_then(|it| it.own_key());
        let own_key =
            own_key.filter(|it| !it.model.parameter || singular(it.name()) == singular(name));
        for it in parts
            .attributes
            .iter_mut()
            .filter(|it| it.references.is_none())
        {
            it.references = in_path.get(&it.name).cloned();
        }
        for it in parts.attributes {
            let is_own_key =
                own_key.is_some_and(|key| key.name() == it.name && !key.name().ends_with("_id"));
            // A filter that nothing requires is as often a name to search for.
            let is_filter = kind == TypeKind::DataSource && it.presence != Presence::Required;
            if !is_own_key && !is_filter {
                finder.add(it);
            }
        }
    }
}

/// By attribute. A parent's own parents come from those, and not through it.
fn in_path(resources: &Resources, entry: Entry) -> HashMap<String, String> {
    let Some(call) = entry.main_call().map(Call::new) else {
        return HashMap::new();
    };
    let mut found = HashMap::new();
    for level in resources.around(&call, entry.resource().is_none()) {
        let is_other = |it: &&Parent| entry.resource().is_none() || it.resource.name != entry.name;
        let simplicity = |it: &&Parent| {
            let Resource { name, .. } = it.resource;
            (it.resource.first_call().path.sources().count(), name.len())
        };
        let Some(parent) = level.iter().filter(is_other).min_by_key(simplicity) else {
            continue;
        };
        for (own, its) in &parent.links {
            // A tenant above the parent is the provider's to give.
            let is_given = |it: &Node| {
                it.model.setting.is_some() && parent.links.last().map(|it| it.1) != Some(its)
            };
            if parent
                .resource
                .root
                .child(its)
                .is_some_and(|it| !is_given(it))
            {
                found.insert((*own).to_owned(), format!("{}.{its}", parent.resource.name));
            }
        }
    }
    found
}

struct Finder<'a> {
    resources: &'a Resources,
    /// The resource whose attributes these are, if they are one's.
    own: &'a str,
}

impl Finder<'_> {
    fn add(&self, it: &mut Attribute) {
        if it.presence == Presence::Computed || it.ignored {
            return;
        }
        it.attributes.iter_mut().for_each(|inner| self.add(inner));
        let is_key = matches!(
            it.kind.innermost(),
            Kind::String | Kind::Integer | Kind::Number
        );
        let is_open = it.values.is_empty() && !it.sensitive && !matches!(it.kind, Kind::Map(_));
        if it.references.is_none() && is_key && is_open {
            it.references = self.by_name(it);
        }
    }

    fn by_name(&self, it: &Attribute) -> Option<String> {
        let field = it.field.as_deref().and_then(|it| it.rsplit('/').next());
        let names = field.map(snake).into_iter().chain([it.name.clone()]);
        let (resource, key) = names
            .map(|it| singular(&it))
            .find_map(|name| self.target(it, &name))?;
        fits(it, key).then(|| format!("{}.{}", resource.name, key.name()))
    }

    fn target(&self, it: &Attribute, name: &str) -> Option<(&Resource, &Node)> {
        let split = |ending: &&'static str| {
            Some((name.strip_suffix(ending)?, ending.trim_start_matches('_')))
        };
        if let Some((noun, ending)) = ID_ENDINGS.iter().find_map(split) {
            // `source_network_id` is a network's.
            let mut nouns = [noun]
                .into_iter()
                .chain(noun.match_indices('_').map(|(at, _)| &noun[at + 1..]));
            let resource = nouns
                .find_map(|it| self.resource(it))
                .or_else(|| self.only_child(noun))?;
            return Some((
                resource,
                key(resource, &[ending, name]).or(resource.own_key())?,
            ));
        }
        if let Some((noun, ending)) = NAME_ENDINGS.iter().find_map(split) {
            let resource = self.resource(noun)?;
            return Some((resource, key(resource, &[ending, name])?));
        }
        let resource = self.resource(name)?;
        let says_so = it.parameter
            || *it.kind.innermost() != Kind::String
            || Prose::new(&it.description).has("id ids uuid uuids identifier name names slug");
        // An object that is addressed by its slug may be referred to by its number.
        let mut keys = resource.own_key().into_iter().chain(key(resource, &["id"]));
        Some((resource, keys.find(|key| says_so && fits(it, key))?))
    }

    fn resource(&self, name: &str) -> Option<&Resource> {
        let found = self.resources.by_name.get(name)?;
        (found.create.is_some() && name != self.own).then_some(found)
    }

    /// The one resource that has this noun after its parent's.
    fn only_child(&self, noun: &str) -> Option<&Resource> {
        let ending = format!("_{noun}");
        let mut all = self
            .resources
            .by_name
            .keys()
            .filter(|it| it.ends_with(&ending));
        self.resource(all.next().filter(|_| all.next().is_none())?)
    }
}

fn fits(it: &Attribute, key: &Node) -> bool {
    *it.kind.innermost() == Kind::String || key.model.kind != Kind::String
}

fn key<'a>(resource: &'a Resource, names: &[&str]) -> Option<&'a Node> {
    let mut found = names.iter().filter_map(|it| resource.root.child(it));
    found.find(|it| it.model.kind.is_scalar() && !it.is_secret())
}
