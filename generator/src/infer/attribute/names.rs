//! Names for attributes, unique among their siblings.

use std::collections::{HashMap, HashSet};

use super::Slot;
use crate::infer::vocabulary::RESERVED_ATTRIBUTES;
use crate::words::among;

/// By default, those of a nested object.
#[derive(Default)]
pub struct Names {
    is_top: bool,
    taken: HashSet<String>,
    /// The last number given to each name.
    numbers: HashMap<String, usize>,
}

impl Names {
    pub fn top() -> Self {
        Self {
            is_top: true,
            ..Self::default()
        }
    }

    pub fn has(&self, name: &str) -> bool {
        self.taken.contains(name)
    }

    /// A reserved name gains `_value`; a name that is taken gains `_2`, `_3` and so on.
    pub fn claim(&mut self, name: &str) -> String {
        let base = if self.is_top && among(name, RESERVED_ATTRIBUTES) {
            format!("{name}_value")
        } else {
            name.to_owned()
        };
        let mut name = base.clone();
        while !self.taken.insert(name.clone()) {
            let number = self.numbers.entry(base.clone()).or_insert(1);
            *number += 1;
            name = format!("{base}_{number}");
        }
        name
    }

    /// Names the slots. A field that is already spelled as its name has the first claim to it.
    pub fn assign(&mut self, slots: &mut [Slot]) {
        let is_exact = |slot: &Slot| {
            slot.any().is_some_and(|field| *field.field == slot.name)
                && !among(&slot.name, RESERVED_ATTRIBUTES)
        };
        let (exact, others): (Vec<_>, Vec<_>) = slots
            .iter_mut()
            .filter(|slot| !slot.is_empty())
            .partition(|slot| is_exact(slot));
        for slot in exact.into_iter().chain(others) {
            slot.name = self.claim(&slot.name);
        }
    }
}
