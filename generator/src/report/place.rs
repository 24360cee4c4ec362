//! A place in a file. It becomes a line and a column only when it is shown.

use std::collections::HashMap;
use std::fmt;
use std::sync::Arc;

use crate::document::{self, Position};
use crate::source::Source;

/// A value in a file. It displays as `FILE:LINE:COLUMN`, which costs a pass over the file.
#[derive(Clone)]
pub struct Place {
    pub source: Arc<Source>,
    /// A JSON pointer. One that leads nowhere stands for its nearest ancestor.
    pub pointer: String,
    /// Where parsing stopped, in a file that has no values to point to.
    pub(super) syntax_error: Option<Position>,
}

impl Place {
    pub fn new(source: &Arc<Source>, pointer: impl Into<String>) -> Self {
        Self {
            source: Arc::clone(source),
            pointer: pointer.into(),
            syntax_error: None,
        }
    }

    pub fn of_syntax_error(source: &Arc<Source>, position: Position) -> Self {
        Self {
            syntax_error: Some(position),
            ..Self::new(source, "")
        }
    }

    /// The place of a key or index below this one.
    pub fn child(&self, key: &str) -> Self {
        Self::new(&self.source, document::child(&self.pointer, key))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.source.name, positions(&[Some(self)])[0])
    }
}

impl fmt::Debug for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}#{}", self.source.name, self.pointer)
    }
}

/// The position of each place that is given, with one pass over each file.
pub(super) fn positions(places: &[Option<&Place>]) -> Vec<Position> {
    let mut found = vec![Position::START; places.len()];
    let mut by_file: HashMap<*const Source, Vec<(usize, &Place)>> = HashMap::new();
    for (index, place) in places.iter().enumerate() {
        let Some(place) = place else { continue };
        let file = Arc::as_ptr(&place.source);
        match place.syntax_error {
            Some(position) => found[index] = position,
            None => by_file.entry(file).or_default().push((index, place)),
        }
    }
    for places in by_file.values() {
        let pointers = Vec::from_iter(places.iter().map(|(_, it)| it.pointer.as_str()));
        let positions = document::locate(&places[0].1.source.bytes, &pointers);
        for (&(index, _), position) in places.iter().zip(positions) {
            found[index] = position;
        }
    }
    found
}
