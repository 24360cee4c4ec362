//! Counts what one walk through a list has read, and holds that against what the pages said.

use std::collections::HashSet;
use std::hash::{DefaultHasher, Hash, Hasher};

use serde_json::Value as Json;

use super::signs::Signs;
use crate::rest::vocabulary::{ELEMENT_KEYS, OBJECT_IDS};

#[derive(Default)]
pub(super) struct Tally {
    pub pages: usize,
    /// How many of those held anything.
    filled_pages: usize,
    /// How many empty ones have come in a row.
    pub empty_pages: usize,
    /// The elements as they came, and without those that came again.
    pub received: usize,
    distinct: usize,
    page_hashes: HashSet<u64>,
    element_hashes: HashSet<u64>,
    key_hashes: HashSet<u64>,
    /// The least total that a page gave.
    total: Option<usize>,
    /// The total fell between two pages, so an element may have slipped onto one that was read.
    has_shrunk: bool,
    /// The first page said that none comes before it.
    has_first_page: bool,
    /// What the latest page said.
    pub signs: Signs,
}

impl Tally {
    /// Whether the server has given this page before.
    pub fn has_seen(&self, elements: &[Json], signs: &Signs) -> bool {
        let has_same_number = signs.number.is_some() && signs.number == self.signs.number;
        let is_partly_known = || elements.iter().any(|it| self.has_element(it));
        self.page_hashes.contains(&page_hash(elements)) || (has_same_number && is_partly_known())
    }

    /// Whether an element with the same keys has come. Its other fields may change by themselves.
    pub fn has_element(&self, element: &Json) -> bool {
        self.key_hashes.contains(&key_hash(element))
    }

    /// Counts a page, and returns the elements that no earlier one had.
    pub fn count(&mut self, mut elements: Vec<Json>, signs: Signs) -> Vec<Json> {
        // Past the end, some servers count nothing.
        let is_telling = |total: &usize| self.pages == 0 || *total > elements.len();
        if let Some(total) = signs.total.filter(is_telling) {
            let before = self.total.unwrap_or(total);
            // One that counts what is left comes to the same.
            if total + self.received != before || self.pages == 0 {
                self.has_shrunk |= total < before;
                self.total = Some(total.min(before));
            }
        }
        if self.pages == 0 {
            self.has_first_page = signs.names_previous == Some(false) || signs.number == Some(0);
        }
        self.pages += 1;
        self.received += elements.len();
        self.signs = signs;
        if elements.is_empty() {
            self.empty_pages += 1;
            return elements;
        }
        (self.filled_pages, self.empty_pages) = (self.filled_pages + 1, 0);
        self.page_hashes.insert(page_hash(&elements));
        elements.retain(|it| keys(it).is_empty() || !self.element_hashes.contains(&hash(it)));
        self.element_hashes.extend(elements.iter().map(hash));
        self.key_hashes.extend(elements.iter().map(key_hash));
        self.distinct += elements.len();
        elements
    }

    /// Notes the `total` of a page outside the walk, and returns whether it may explain a shortfall.
    pub fn note_fall_to(&mut self, total: Option<usize>) -> bool {
        let has_fallen = total.is_some() && total < self.total && self.shortfall().is_some();
        self.has_shrunk |= has_fallen;
        has_fallen
    }

    /// Whether as many elements have come as the list is said to have.
    pub fn is_full(&self) -> bool {
        self.total == Some(self.received)
    }

    /// Whether the answers show that no page lies before the one that the walk began at.
    pub fn began_at_the_start(&self) -> bool {
        let has_every_page = self.signs.page_count == Some(self.filled_pages);
        let has_all = self.total.map_or(has_every_page, |it| it == self.distinct);
        // Past the end, a total of 0 may count only that page.
        self.has_first_page || (has_all && self.distinct > 0)
    }

    /// Whether elements moved between pages, so that another walk could do better.
    pub fn has_shifted(&self) -> bool {
        self.has_shrunk || (self.distinct < self.received && self.shortfall().is_some())
    }

    /// How the answers say that there is more than was read.
    pub fn shortfall(&self) -> Option<String> {
        let (read, signs) = (self.distinct, &self.signs);
        let page_count = signs.page_count.or(signs.last_page);
        match (self.total, page_count) {
            (Some(total), _) if read < total => Some(format!(
                "It is said to have {total} elements, and {read} came."
            )),
            _ if self.has_shrunk => Some("Elements kept leaving it while it was read.".into()),
            (_, Some(count)) if self.pages < count && !self.is_full() => Some(format!(
                "It is said to have {count} pages, and {} came.",
                self.pages
            )),
            _ if signs.has_more == Some(true) && !self.is_full() => Some(format!(
                "After {read} elements, the answer says that there are more."
            )),
            _ => None,
        }
    }
}

/// The values that tell it from others.
fn keys(element: &Json) -> Vec<&Json> {
    let fields = element.as_object().into_iter().flatten();
    let keys = fields.filter(|(key, _)| OBJECT_IDS.contains(key) || ELEMENT_KEYS.contains(key));
    keys.map(|(_, value)| value).collect()
}

/// Names may repeat, so only an element that has an id goes by its keys alone.
fn key_hash(element: &Json) -> u64 {
    let mut fields = element.as_object().into_iter().flatten();
    match fields.any(|(key, _)| OBJECT_IDS.contains(key)) {
        true => hash(&keys(element)),
        false => hash(element),
    }
}

fn page_hash(elements: &[Json]) -> u64 {
    let keys = Vec::from_iter(elements.iter().map(key_hash));
    // An id that several have is not their own.
    let are_distinct = HashSet::<&u64>::from_iter(&keys).len() == keys.len();
    if are_distinct {
        hash(&keys)
    } else {
        hash(&elements)
    }
}

pub(super) fn hash(value: &impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
