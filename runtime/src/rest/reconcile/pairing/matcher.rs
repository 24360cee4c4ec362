//! Pairs the elements of two lists in rounds, each of which takes what the earlier ones left.
//!
//! All work through hashes or an index of leaves, so that long lists stay near linear.

use std::cmp::Reverse;
use std::collections::{HashMap, VecDeque};
use std::hash::{DefaultHasher, Hash, Hasher};

use crate::rest::codec::text;
use crate::rest::model::Kind;
use crate::rest::reconcile::compare::{exact_key, is_blank, lenient_key};
use crate::rest::reconcile::secrets::comparable;
use crate::rest::resolved::Shape;
use crate::rest::vocabulary::folded;
use crate::value::Value;

pub(crate) type Pairs = Vec<Option<usize>>;

/// How many partners are weighed for one element, taken from its rarest leaves.
const MAX_CANDIDATES: usize = 256;

pub(super) struct Matcher<'a> {
    element: Shape<'a>,
    left: &'a [Value],
    right: &'a [Value],
    pub pairs: Pairs,
    taken: Vec<bool>,
}

impl<'a> Matcher<'a> {
    pub fn new(element: Shape<'a>, left: &'a [Value], right: &'a [Value]) -> Self {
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

    /// In a list, their places tell apart two objects that differ only in a blank. A set has none.
    fn heeds_blanks(&self) -> bool {
        self.element.is_nested() && matches!(self.element.node.model.kind, Kind::Set(_))
    }

    pub fn equal(&mut self) {
        let element = self.element;
        if self.heeds_blanks() {
            self.by_key(self.right, |value| Some(exact_key(element, value)));
        }
        self.by_key(self.right, |value| Some(lenient_key(element, value)));
    }

    /// Pairs the elements of a set that are equal but for what reads do not show.
    pub fn equal_as_shown(&mut self) {
        let element = self.element;
        if self.heeds_blanks() {
            self.by_key(self.right, |value| {
                Some(exact_key(element, &comparable(element, value)))
            });
        }
    }

    /// `right` stands in for the right side, index for index.
    pub fn by_key(&mut self, right: &[Value], key: impl Fn(&Value) -> Option<String>) {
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

    pub fn supersets(&mut self, satisfied: fn(Shape<'_>, &Value, &Value) -> bool) {
        let element = self.element;
        // One that also asks for blanks has fewer partners that will do, so it chooses first.
        self.alike_by(demands, |config, state| satisfied(element, config, state));
        // An element that asks only for blanks has no leaf to be found by.
        let mut free = self.free();
        let mut leafless = self.unpaired();
        leafless.retain(|&left| Leaves::of(&self.left[left]).telling.is_empty());
        leafless.sort_by_key(|&left| Reverse(demands(&self.left[left])));
        for left in leafless {
            let fits = |&right: &usize| satisfied(element, &self.left[left], &self.right[right]);
            if let Some(at) = free.iter().take(MAX_CANDIDATES).position(fits) {
                self.join(left, free.remove(at));
            }
        }
    }

    /// Pairs those that share the most leaves first, and the nearest among equals.
    pub fn alike(&mut self) {
        self.alike_by(|_| 0, |_, _| true);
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
            let leaves = Leaves::of(&self.right[right]);
            for leaf in &leaves.telling {
                holders.entry(*leaf).or_default().push(right);
            }
            leaves_of.insert(right, leaves);
        }
        let mut offers = Vec::new();
        for left in unpaired {
            let own = Leaves::of(&self.left[left]);
            let rank = Reverse(rank(&self.left[left]));
            for right in candidates(left, &own.telling, &holders) {
                let theirs = &leaves_of[&right];
                let blanks = self
                    .heeds_blanks()
                    .then(|| shared(&own.blank, &theirs.blank));
                offers.push(Offer {
                    shared: Reverse(shared(&own.telling, &theirs.telling)),
                    rank,
                    shared_blanks: Reverse(blanks),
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

    pub fn in_order(&mut self) {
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
    shared_blanks: Reverse<Option<usize>>,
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

/// A hash of each scalar, with its place but without case or punctuation. Both lists are sorted.
#[derive(Default)]
struct Leaves {
    telling: Vec<u64>,
    /// Those that are set and say nothing, such as `0` and `""`.
    blank: Vec<u64>,
}

impl Leaves {
    fn of(value: &Value) -> Self {
        let mut leaves = Self::default();
        leaves.collect(value, DefaultHasher::new());
        for hashes in [&mut leaves.telling, &mut leaves.blank] {
            hashes.sort_unstable();
            hashes.dedup();
        }
        leaves
    }

    fn collect(&mut self, value: &Value, mut place: DefaultHasher) {
        match value {
            Value::Null => {}
            Value::List(elements) if !elements.is_empty() => {
                for element in elements {
                    self.collect(element, place.clone());
                }
            }
            Value::Map(entries) if !entries.is_empty() => {
                for (name, value) in entries {
                    let mut place = place.clone();
                    name.hash(&mut place);
                    self.collect(value, place);
                }
            }
            _ if is_blank(value) => self.blank.push(place.finish()),
            scalar => {
                if let Some(text) = text(scalar) {
                    for c in folded(&text) {
                        c.hash(&mut place);
                    }
                    self.telling.push(place.finish());
                }
            }
        }
    }
}

fn shared(own: &[u64], theirs: &[u64]) -> usize {
    own.iter()
        .filter(|it| theirs.binary_search(it).is_ok())
        .count()
}
