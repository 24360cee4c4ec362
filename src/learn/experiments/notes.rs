//! What the experiments on one resource have seen so far.

use std::collections::BTreeSet;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::Change;

use crate::learn::argument::Argument;
use crate::learn::reading::Effect;

#[derive(Default)]
pub struct Notes<'a> {
    pub records: Vec<Record<'a>>,
    pub other_calls: Vec<OtherCall>,
    /// One for each update that changed something.
    pub moves: Vec<Move>,
    /// For each of the first deletes, the key of `read` that would say that the object is gone.
    pub aftermaths: Vec<Option<(&'static str, Json)>>,
    /// The provider would take it for a living one.
    pub has_read_a_deleted_object: bool,
}

/// All about one argument.
pub struct Record<'a> {
    pub argument: Argument<'a>,
    /// What there is to try it with.
    pub values: Vec<Json>,
    pub updates: Vec<Attempt>,
    pub creates: Vec<Attempt>,
    /// The object read as it had at first, once the argument was put back.
    pub is_restored: bool,
    /// The key that it took to clear it, with its value.
    pub clearing: Option<(&'static str, Json)>,
    pub fixity: Option<Fixity>,
}

/// One value that was written.
pub struct Attempt {
    pub value: Json,
    pub effect: Effect,
    /// That of the write's answer, if it failed.
    pub status: Option<u16>,
    /// The answer to the read afterwards.
    pub payload: Json,
}

/// An update would not go from one value to another, in either direction, though creates took them.
pub struct Fixity {
    /// What came of the last try.
    pub effect: Effect,
    /// That of the refusal, if there was one.
    pub status: Option<u16>,
    /// An update may hold the value that the object has.
    pub can_be_repeated: bool,
}

/// An entry of `changes` that the provider lacks.
pub struct OtherCall {
    pub change: Change,
    pub evidence: String,
}

/// The outputs that changed with one top-level argument, by path.
pub struct Move {
    pub argument: String,
    pub outputs: BTreeSet<String>,
    /// Those of them that a plan would have promised.
    pub unforeseen: BTreeSet<String>,
}

impl<'a> Record<'a> {
    pub fn new(argument: Argument<'a>, values: Vec<Json>) -> Self {
        Self {
            argument,
            values,
            updates: Vec::new(),
            creates: Vec::new(),
            is_restored: true,
            clearing: None,
            fixity: None,
        }
    }

    pub fn has_changed(&self) -> bool {
        self.updates.iter().any(|it| it.effect.has_changed())
    }

    /// Whether other experiments can rely on changing it and putting it back.
    pub fn is_pliable(&self) -> bool {
        let is_free = !self.argument.replaces() && !self.argument.top().identity;
        is_free && self.is_restored && self.taken().next().is_some()
    }

    /// The values that an update was seen to give it.
    pub fn taken(&self) -> impl Iterator<Item = &Json> {
        let taken = self.updates.iter().filter(|it| it.effect == Effect::Taken);
        taken.map(|it| &it.value)
    }

    pub fn attempts(&self) -> impl Iterator<Item = &Attempt> + Clone {
        self.updates.iter().chain(&self.creates)
    }
}

impl<'a> Notes<'a> {
    /// The top-level arguments that are [pliable](Record::is_pliable).
    pub fn pliable(&self) -> impl Iterator<Item = &Record<'a>> {
        (self.records.iter()).filter(|it| it.argument.is_top() && it.is_pliable())
    }
}
