//! All of a description's routes, indexed for the questions that rules ask.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::ptr;

use indexmap::IndexMap;

use super::Route;
use super::segment::{Segment, outline, parse, without_verb};
use crate::spec::{Api, Method, Operation};

/// The places of the routes that have each key.
type Index = BTreeMap<String, Vec<usize>>;

#[derive(Default)]
pub struct Routes<'a> {
    all: IndexMap<Vec<Segment<'a>>, Route<'a>>,
    by_operation: HashMap<*const Operation, usize>,
    /// How many routes each outline is a prefix of.
    counts: HashMap<String, usize>,
    by_outline: Index,
    by_noun: Index,
    /// The item routes under each outline.
    by_stem: Index,
}

impl<'a> Routes<'a> {
    pub fn new(api: &'a Api) -> Self {
        let mut routes = Self::default();
        let written: Vec<_> = api
            .operations
            .iter()
            .map(|it| (it, parse(&it.path)))
            .collect();
        let occupied: HashSet<_> = written
            .iter()
            .map(|(operation, path)| (operation.method.as_str(), outline(path)))
            .collect();
        for (operation, path) in written {
            let segments = without_verb(&path, operation.method)
                .filter(|shorter| {
                    !occupied.contains(&(operation.method.as_str(), outline(shorter)))
                })
                .unwrap_or(path);
            let at = match routes.all.get_index_of(&segments) {
                Some(at) => at,
                None => routes.insert(Route::new(segments, &operation.path)),
            };
            routes.all[at].operations.push(operation);
            routes.by_operation.insert(operation, at);
        }
        routes
    }

    /// Adds a new route to every index, and returns its place.
    fn insert(&mut self, route: Route<'a>) -> usize {
        let at = self.all.len();
        let add = |index: &mut Index, key| index.entry(key).or_default().push(at);
        add(&mut self.by_outline, outline(&route.segments));
        add(&mut self.by_noun, route.noun.clone());
        if route.is_item() {
            add(&mut self.by_stem, outline(route.stem()));
        }
        for (end, segment) in route.segments.iter().enumerate() {
            if end == 0 || segment.is_parameter() {
                let prefix = outline(&route.segments[..end]);
                *self.counts.entry(prefix).or_default() += 1;
            }
        }
        self.all.insert(route.segments.clone(), route);
        at
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = &Route<'a>> {
        self.all.values()
    }

    pub fn of(&self, operation: &Operation) -> &Route<'a> {
        &self.all[self.by_operation[&ptr::from_ref(operation)]]
    }

    pub fn at(&self, segments: &[Segment<'a>]) -> Option<&Route<'a>> {
        self.all.get(segments)
    }

    /// The operation at this path, or else at one that differs only in its parameters' names.
    pub fn find(&self, segments: &[Segment<'a>], method: Method) -> Option<&'a Operation> {
        if let Some(exact) = self.all.get(segments).and_then(|route| route.get(method)) {
            return Some(exact);
        }
        let alike: Vec<_> = self
            .listed(self.by_outline.get(&outline(segments)))
            .take(8)
            .collect();
        let found = alike.iter().find_map(|route| route.get(method))?;
        // Where two of them have the same method, the names are what tells them apart.
        let is_shared = |&method| alike.iter().filter(|route| route.has(method)).count() > 1;
        (!Method::ALL.iter().any(is_shared)).then_some(found)
    }

    /// The routes that have this noun.
    pub fn about(&self, noun: &str) -> impl Iterator<Item = &Route<'a>> {
        self.listed(self.by_noun.get(noun))
    }

    /// The routes that add only parameters to this one.
    pub fn items_of(&self, route: &Route) -> impl Iterator<Item = &Route<'a>> {
        self.listed(self.by_stem.get(&outline(&route.segments)))
    }

    /// The routes that add anything to this path, in the description's order.
    pub fn under(&self, path: &[Segment]) -> impl Iterator<Item = &Route<'a>> {
        let start = outline(path) + "/";
        let below = self.by_outline.range(start.clone()..);
        let below = below.take_while(|(path, _)| path.starts_with(&start));
        let mut places = Vec::from_iter(below.flat_map(|(_, places)| places));
        places.sort_unstable();
        places.into_iter().map(|&at| &self.all[at])
    }

    /// Whether it ends in a word, and other routes add parameters to it.
    pub fn is_collection(&self, route: &Route) -> bool {
        !route.is_item() && self.items_of(route).next().is_some()
    }

    /// How many routes lie at or under the items of this collection.
    pub fn count_under(&self, collection: &[Segment]) -> usize {
        self.counts.get(&outline(collection)).copied().unwrap_or(0)
    }

    /// Whether a tenth of the API, or more, lies under the items of this collection.
    pub fn is_container(&self, collection: &[Segment]) -> bool {
        self.count_under(collection) * 10 >= self.count_under(&[])
    }

    /// The leading segments that four paths in five share. A small API has too few paths to tell.
    pub fn common_prefix(&self) -> Vec<Segment<'a>> {
        let total = self.all.len();
        let mut prefix = Vec::new();
        if total < 8 {
            return prefix;
        }
        loop {
            let mut counts: IndexMap<&Segment, usize> = IndexMap::new();
            for route in self.iter() {
                if route.stem().len() > prefix.len() + 1 && route.segments.starts_with(&prefix) {
                    *counts.entry(&route.segments[prefix.len()]).or_default() += 1;
                }
            }
            match counts.into_iter().find(|(_, count)| count * 5 >= total * 4) {
                Some((segment, _)) => prefix.push(segment.clone()),
                None => return prefix,
            }
        }
    }

    fn listed(&self, places: Option<&Vec<usize>>) -> impl Iterator<Item = &Route<'a>> {
        places.into_iter().flatten().map(|&at| &self.all[at])
    }
}
