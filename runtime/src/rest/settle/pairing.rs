//! Decides which element of one list is which of another, by content and never by index alone.
//!
//! Each function returns, for each element on the left, the index of its partner on the right.
//! All work through hashes or an index of leaves, so that long lists stay near linear.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::compare::{exact_key, is_blank, lenient_key, satisfied};
use super::memory;
use crate::rest::codec::text;
use crate::rest::model::{Kind, Role};
use crate::rest::resolved::{Node, Shape};
use crate::rest::vocabulary::{ELEMENT_KEYS, folded};
use crate::value::Value;

pub(super) type Pairs = Vec<Option<usize>>;

/// How many partners are weighed for one element, taken from its rarest leaves.
const MAX_CANDIDATES: usize = 256;

/// For telling what a server made of a list: equal elements, then the most alike, then whatever
/// is left, in order.
pub(super) fn by_any_means(element: Shape<'_>, left: &[Value], right: &[Value]) -> Pairs {
    let mut pairing = Pairing::new(element, left, right);
    pairing.equal();
    pairing.alike(|_, _| true);
    pairing.in_order();
    pairing.pairs
}

/// The same for a collection's marks and the state that came of them. A mark says only that an
/// inner collection was set, so state is put in that form too.
pub(super) fn for_marks(collection: Shape<'_>, marks: &[Value], state: &[Value]) -> Pairs {
    let element = collection.element();
    let held = state.iter().map(|held| memory::marks(element, held, true));
    let held: Vec<_> = held.collect();
    let is_in_place = matches!(collection.kind, Kind::List(_))
        && marks.len() == held.len()
        && marks
            .iter()
            .zip(&held)
            .all(|(mark, held)| satisfied(element, mark, held));
    let mut pairing = Pairing::new(element, marks, &held);
    if !is_in_place {
        // A blank that was set tells two elements apart.
        pairing.by_key(&held, |value| Some(exact_key(element, value)));
        pairing.equal();
        pairing.supersets();
        pairing.alike(|_, _| true);
    }
    pairing.in_order();
    pairing.pairs
}

/// For comparing two reads: equal elements, then objects that have something in common.
pub(super) fn by_likeness(element: Shape<'_>, left: &[Value], right: &[Value]) -> Pairs {
    let mut pairing = Pairing::new(element, left, right);
    pairing.equal();
    if element.is_nested() {
        pairing.alike(|_, _| true);
    }
    pairing.pairs
}

/// Pairs configured elements with ones that have all that they ask for.
pub(super) fn by_subset(element: Shape<'_>, config: &[Value], state: &[Value]) -> Pairs {
    let mut pairing = Pairing::new(element, config, state);
    pairing.equal();
    pairing.supersets();
    pairing.pairs
}

/// For planning, where a wrong pair would hand one element's values to another: the element as
/// it was `configured` before, then one that has all that is asked for, then one of its name.
pub(super) fn for_plan(
    element: Shape<'_>,
    config: &[Value],
    state: &[Value],
    configured: &[Value],
) -> Pairs {
    let mut pairing = Pairing::new(element, config, state);
    pairing.by_key(configured, |value| Some(exact_key(element, value)));
    pairing.supersets();
    if let Some(name) = element_key(element.node) {
        let name_of = |value: &Value| text(value.get(name.name()));
        let mut uses = HashMap::<_, [usize; 2]>::new();
        for (side, values) in [config, state].into_iter().enumerate() {
            for value in values {
                uses.entry(name_of(value)).or_default()[side] += 1;
            }
        }
        pairing.by_key(state, |value| {
            let name = name_of(value);
            let is_unique = uses[&name] == [1, 1];
            if is_unique { name } else { None }
        });
    }
    pairing.pairs
}

/// The argument that names an element, so that it is still itself when the rest changes.
fn element_key(element: &Node) -> Option<&Node> {
    let stated_names = (element.children.iter()).filter(|it| it.model.role == Some(Role::Name));
    let keys = [element.with_role(Role::Id), element.called(ELEMENT_KEYS)];
    let mut keys = keys.into_iter().flatten().chain(stated_names);
    keys.find(|node| !node.is_output())
}

/// Whether the pairs keep their order.
pub(super) fn in_order(pairs: &Pairs) -> bool {
    pairs.iter().flatten().is_sorted()
}

/// The same pairs, seen from the right.
pub(super) fn inverse(pairs: &Pairs, right: usize) -> Pairs {
    let mut inverse = vec![None; right];
    for (left, right) in pairs.iter().enumerate() {
        if let Some(right) = right {
            inverse[*right] = Some(left);
        }
    }
    inverse
}

struct Pairing<'a> {
    element: Shape<'a>,
    left: &'a [Value],
    right: &'a [Value],
    pairs: Pairs,
    taken: Vec<bool>,
}

impl<'a> Pairing<'a> {
    fn new(element: Shape<'a>, left: &'a [Value], right: &'a [Value]) -> Self {
        Self {
            element,
            left,
            right,
            pairs: vec![None; left.len()],
            taken: vec![false; right.len()],
        }
    }

    fn join(&mut self, left: usize, right: usize) {
        if self.pairs[left].is_none() && !self.taken[right] {
            self.pairs[left] = Some(right);
            self.taken[right] = true;
        }
    }

    fn unpaired(&self) -> Vec<usize> {
        (0..self.left.len())
            .filter(|&left| self.pairs[left].is_none())
            .collect()
    }

    fn free(&self) -> Vec<usize> {
        (0..self.right.len())
            .filter(|&right| !self.taken[right])
            .collect()
    }

    fn equal(&mut self) {
        let element = self.element;
        self.by_key(self.right, |value| Some(lenient_key(element, value)));
    }

    /// `right` stands in for the right side, index for index.
    fn by_key(&mut self, right: &[Value], key: impl Fn(&Value) -> Option<String>) {
        let mut waiting = HashMap::<_, VecDeque<_>>::new();
        for index in self.free() {
            if let Some(key) = key(&right[index]) {
                waiting.entry(key).or_default().push_back(index);
            }
        }
        for left in self.unpaired() {
            let partner = key(&self.left[left]).and_then(|key| waiting.get_mut(&key)?.pop_front());
            if let Some(right) = partner {
                self.join(left, right);
            }
        }
    }

    fn supersets(&mut self) {
        let element = self.element;
        // One that also asks for blanks has fewer partners that will do, so it chooses first.
        self.alike_by(demands, |config, state| satisfied(element, config, state));
        // An element that asks only for blanks has no leaf to be found by.
        let mut free = self.free();
        let mut leafless = self.unpaired();
        leafless.retain(|&left| leaves(&self.left[left]).is_empty());
        leafless.sort_by_key(|&left| Reverse(demands(&self.left[left])));
        for left in leafless {
            let fits = |&right: &usize| satisfied(element, &self.left[left], &self.right[right]);
            if let Some(at) = free.iter().take(MAX_CANDIDATES).position(fits) {
                self.join(left, free.remove(at));
            }
        }
    }

    /// Pairs those that share the most leaves first, and the nearest among equals.
    fn alike(&mut self, accept: impl Fn(&Value, &Value) -> bool) {
        self.alike_by(|_| 0, accept);
    }

    /// The same, where among equals the left element of highest `rank` comes before the nearest.
    fn alike_by(&mut self, rank: fn(&Value) -> usize, accept: impl Fn(&Value, &Value) -> bool) {
        let unpaired = self.unpaired();
        if unpaired.is_empty() {
            return;
        }
        let mut holders = HashMap::<u64, Vec<usize>>::new();
        let mut leaves_of = HashMap::new();
        for right in self.free() {
            let leaves = leaves(&self.right[right]);
            for leaf in &leaves {
                holders.entry(*leaf).or_default().push(right);
            }
            leaves_of.insert(right, leaves);
        }
        let mut offers = Vec::new();
        for left in unpaired {
            let own = leaves(&self.left[left]);
            let rank = Reverse(rank(&self.left[left]));
            for right in candidates(left, &own, &holders) {
                let theirs = &leaves_of[&right];
                let shared = own.iter().filter(|leaf| theirs.binary_search(leaf).is_ok());
                offers.push(Offer {
                    shared: Reverse(shared.count()),
                    rank,
                    distance: left.abs_diff(right),
                    left,
                    right,
                });
            }
        }
        offers.sort_unstable();
        for Offer { left, right, .. } in offers {
            let open = self.pairs[left].is_none() && !self.taken[right];
            if open && accept(&self.left[left], &self.right[right]) {
                self.join(left, right);
            }
        }
    }

    fn in_order(&mut self) {
        for (left, right) in self.unpaired().into_iter().zip(self.free()) {
            self.join(left, right);
        }
    }
}

/// A possible pair. The fields are in the order in which they count, and the best sorts first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Offer {
    shared: Reverse<usize>,
    rank: Reverse<usize>,
    distance: usize,
    left: usize,
    right: usize,
}

/// The partners worth weighing for the element at `left`: the holders of its rarest leaves or, if
/// even those are too many, the nearest of them.
fn candidates(left: usize, own: &[u64], holders: &HashMap<u64, Vec<usize>>) -> Vec<usize> {
    let mut lists: Vec<_> = own.iter().filter_map(|leaf| holders.get(leaf)).collect();
    lists.sort_by_key(|holders| holders.len());
    let mut candidates = Vec::new();
    let mut weighed = 0;
    for list in lists {
        if weighed > 0 && weighed + list.len() > MAX_CANDIDATES {
            break;
        }
        let start = list.partition_point(|&right| right < left);
        let nearby = list.iter().skip(start.saturating_sub(MAX_CANDIDATES / 2));
        candidates.extend(nearby.take(MAX_CANDIDATES));
        weighed += list.len();
    }
    candidates
}

/// How many values a configured element sets, blank or not.
fn demands(value: &Value) -> usize {
    match value {
        Value::Null => 0,
        Value::List(elements) => 1 + elements.iter().map(demands).sum::<usize>(),
        Value::Map(entries) => 1 + entries.values().map(demands).sum::<usize>(),
        _ => 1,
    }
}

/// A hash of each scalar that says something, with its place but without case or punctuation.
fn leaves(value: &Value) -> Vec<u64> {
    fn collect(value: &Value, mut place: DefaultHasher, leaves: &mut Vec<u64>) {
        match value {
            Value::List(elements) => {
                for element in elements {
                    collect(element, place.clone(), leaves);
                }
            }
            Value::Map(entries) => {
                for (name, value) in entries {
                    let mut place = place.clone();
                    name.hash(&mut place);
                    collect(value, place, leaves);
                }
            }
            _ if is_blank(value) => {}
            scalar => {
                if let Some(text) = text(scalar) {
                    for c in folded(&text) {
                        c.hash(&mut place);
                    }
                    leaves.push(place.finish());
                }
            }
        }
    }
    let mut leaves = Vec::new();
    collect(value, DefaultHasher::new(), &mut leaves);
    leaves.sort_unstable();
    leaves.dedup();
    leaves
}
