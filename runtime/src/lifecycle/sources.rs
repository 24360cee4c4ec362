//! Finds the configured element of a set that a planned one was proposed for.
//!
//! A planned element holds every value that its source sets. So each configured element is filed
//! under the rarest of its values, and a large set is not compared pair by pair.

use std::collections::{BTreeSet, HashMap};
use std::hash::{DefaultHasher, Hash, Hasher};

use super::objects::objects;
use crate::schema::Attribute;
use crate::value::Value;

/// The configured elements of one set that have not been taken yet.
pub(super) struct Sources<'a> {
    attributes: &'a [Attribute],
    configs: &'a [&'a Value],
    /// Their indexes, each under its rarest leaf, or under `None` if it sets nothing.
    files: HashMap<Option<u64>, Vec<usize>>,
}

impl<'a> Sources<'a> {
    pub fn new(attributes: &'a [Attribute], configs: &'a [&'a Value]) -> Self {
        let all = Vec::from_iter(configs.iter().map(|config| leaves(attributes, config)));
        let mut holders = HashMap::<_, usize>::new();
        for leaf in all.iter().flatten() {
            *holders.entry(leaf).or_default() += 1;
        }
        let mut files = HashMap::<_, Vec<_>>::new();
        for (index, own) in all.iter().enumerate() {
            let rarest = own.iter().min_by_key(|leaf| holders[leaf]);
            files.entry(rarest.copied()).or_default().push(index);
        }
        Self {
            attributes,
            configs,
            files,
        }
    }

    /// Removes and returns the source of `planned`.
    ///
    /// Where several fit, the one that sets the most fits the fewest others, so it goes first.
    pub fn take(&mut self, planned: &Value) -> Option<&'a Value> {
        let (attributes, configs) = (self.attributes, self.configs);
        let unset = |config: &Value| {
            let is_unset = |attribute: &&Attribute| config.get(&attribute.name).is_null();
            attributes.iter().filter(is_unset).count()
        };
        let labels = leaves(attributes, planned).into_iter().map(Some);
        let candidates = labels.chain([None]).flat_map(|label| {
            let file = self.files.get(&label).into_iter().flatten();
            file.map(move |&index| (label, index))
        });
        let (label, index) = candidates
            .filter(|&(_, index)| is_source(attributes, configs[index], planned))
            .min_by_key(|&(_, index)| (unset(configs[index]), index))?;
        self.files.get_mut(&label)?.retain(|&other| other != index);
        Some(configs[index])
    }
}

/// Whether two objects differ only in computed attributes that `config` leaves unset.
fn is_source(attributes: &[Attribute], config: &Value, planned: &Value) -> bool {
    attributes.iter().all(|attribute| {
        let (config, planned) = (config.get(&attribute.name), planned.get(&attribute.name));
        match attribute.children() {
            _ if config.is_null() => attribute.computed || planned.is_null(),
            None => config.same_as(planned, &attribute.ty()),
            Some((nesting, children)) => {
                let (configs, planned) = (objects(nesting, config), objects(nesting, planned));
                configs.len() == planned.len()
                    && configs.iter().all(|(step, config)| {
                        planned
                            .iter()
                            .any(|(s, planned)| s == step && is_source(children, config, planned))
                    })
            }
        }
    })
}

/// A hash of each value that `object` sets, at any depth, with its attribute's name.
fn leaves(attributes: &[Attribute], object: &Value) -> BTreeSet<u64> {
    let mut found = BTreeSet::new();
    for attribute in attributes {
        let value = object.get(&attribute.name);
        if let Some((nesting, children)) = attribute.children() {
            for (_, inner) in objects(nesting, value) {
                found.extend(leaves(children, inner));
            }
        } else if !value.is_null() {
            let mut hasher = DefaultHasher::new();
            (&attribute.name, value.canonical(&attribute.ty())).hash(&mut hasher);
            found.insert(hasher.finish());
        }
    }
    found
}
