//! Parses a large answer without the bulk that no attribute reads. As a tree, JSON takes up to 35 times
//! its size.
//!
//! What is not described keeps its outline, since envelopes, ids and errors are looked for there.

use std::collections::{BTreeMap, HashMap};

use serde_json::value::RawValue;
use serde_json::{Map, Result, Value as Json, from_str};

use crate::rest::model::{Encoding, Kind};
use crate::rest::resolved::{Call, Field, Node, Resource};
use crate::rest::vocabulary::folded;

/// A smaller answer is parsed whole, and so is a smaller part of a large one.
const LARGE_ANSWER: usize = 1 << 20;
const LARGE_PART: usize = 256;
/// What stays of a part that is not described. Two elements show that an array is no envelope.
const KEPT_ELEMENTS: usize = 2;
const KEPT_ENTRIES: usize = 256;
/// Each level is scanned once more, so deeper ones are parsed whole.
const MAX_DEPTH: usize = 8;

/// What is needed of the value under a key.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Need {
    Outline,
    /// Attributes lie in it, or in each of its elements.
    Inside,
    Whole,
}

/// By key, wherever that stands and however it is spelled, since answers are read as leniently.
struct Needs(HashMap<String, Need>);

/// What an answer is read for.
#[derive(Clone, Copy)]
pub(crate) enum Purpose<'a> {
    Refresh(&'a Resource),
    /// With its read and any search.
    DataSource(&'a Node, [Option<&'a Call>; 2]),
}

/// Unless the answer `is_one_object`, any array or map outside the elements of an array may be the list,
/// and keeps all that it has.
pub(crate) fn skim(purpose: Purpose<'_>, text: &str, is_one_object: bool) -> Result<Json> {
    match (text.len() > LARGE_ANSWER)
        .then(|| Needs::of(purpose))
        .flatten()
    {
        Some(needs) => needs.parse(from_str(text)?, Need::Inside, is_one_object, 0),
        None => from_str(text),
    }
}

impl Needs {
    /// `None` if an attribute takes a whole answer.
    fn of(purpose: Purpose<'_>) -> Option<Self> {
        let mut needs = Self(HashMap::new());
        match purpose {
            Purpose::Refresh(resource) => {
                for call in resource.list.iter().chain([&resource.read]) {
                    needs.add_call(call, &resource.root)?;
                }
                for further in &resource.reads {
                    needs.add_call(&further.call, &further.root)?;
                }
                (resource.wait.iter()).for_each(|it| needs.add(&it.field, Need::Whole));
            }
            Purpose::DataSource(root, calls) => {
                for call in calls.into_iter().flatten() {
                    needs.add_call(call, root)?;
                }
            }
        }
        Some(needs)
    }

    fn add_call(&mut self, call: &Call, root: &Node) -> Option<()> {
        if call.model.encoding == Encoding::Bare {
            return None;
        }
        for field in [&call.unwrap].into_iter().chain(&call.items) {
            self.add(field, Need::Inside);
        }
        for (field, _) in call.failed_when.iter().chain(&call.gone_when) {
            self.add(field, Need::Whole);
        }
        for node in root.descendants() {
            let need = match holds_records(node) {
                true => Need::Inside,
                false if node.read.keys().is_empty() && node.answer().is_some() => return None,
                false => Need::Whole,
            };
            self.add(&node.read, need);
        }
        Some(())
    }

    fn add(&mut self, field: &Field, last: Need) {
        for (at, key) in field.keys().iter().enumerate() {
            let need = match () {
                () if field.has_wildcard() => Need::Whole,
                () if at + 1 == field.keys().len() => last,
                () => Need::Inside,
            };
            let known = self.0.entry(folded(key).collect()).or_insert(need);
            *known = need.max(*known);
        }
    }

    fn parse(&self, raw: &RawValue, need: Need, may_cut: bool, depth: usize) -> Result<Json> {
        let text = raw.get();
        if need == Need::Whole || text.len() < LARGE_PART || depth == MAX_DEPTH {
            return from_str(text);
        }
        if text.starts_with('[') {
            let mut elements: Vec<&RawValue> = from_str(text)?;
            if may_cut && need == Need::Outline {
                elements.truncate(KEPT_ELEMENTS);
            }
            let parse = |it| self.parse(it, need, true, depth + 1);
            return elements.into_iter().map(parse).collect();
        }
        if !text.starts_with('{') {
            return from_str(text);
        }
        let (entries, mut object) = (from_str::<BTreeMap<String, &RawValue>>(text)?, Map::new());
        let is_bulk = may_cut && need == Need::Outline && entries.len() > KEPT_ENTRIES;
        for (key, raw) in entries {
            let need = self
                .0
                .get(&String::from_iter(folded(&key)))
                .copied()
                .unwrap_or(Need::Outline);
            if !is_bulk || need != Need::Outline || object.len() < KEPT_ENTRIES {
                object.insert(key, self.parse(raw, need, may_cut, depth + 1)?);
            }
        }
        Ok(object.into())
    }
}

/// Whether it is an object or a list of objects, of which only the declared attributes are read.
pub(crate) fn holds_records(node: &Node) -> bool {
    match &node.model.kind {
        Kind::List(element) | Kind::Set(element) => **element == Kind::Object,
        kind => *kind == Kind::Object,
    }
}
