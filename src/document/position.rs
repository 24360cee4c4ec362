//! Finds the line and column of JSON pointers by scanning a file's events, with no tree.

use std::collections::HashMap;
use std::fmt;

use saphyr_parser::{Event, Marker, Parser};
use serde::de::IgnoredAny;

use super::yaml::indent_continuations;
use super::{decode, json, push_key};

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl Position {
    pub const START: Self = Self { line: 1, column: 1 };

    /// Where one is after reading this UTF-8 text.
    pub(super) fn after(mut self, text: &[u8]) -> Self {
        for &byte in text {
            match byte {
                b'\n' => {
                    self.line += 1;
                    self.column = 1;
                }
                // These continue a character.
                0x80..=0xbf => {}
                _ => self.column += 1,
            }
        }
        self
    }

    pub(super) fn of(marker: &Marker) -> Self {
        Self {
            line: marker.line().max(1),
            column: marker.col() + 1,
        }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.line, self.column)
    }
}

/// Where each pointer's key (or array element) is written. A pointer that is not in the file gets
/// its nearest ancestor.
pub fn locate(bytes: &[u8], pointers: &[&str]) -> Vec<Position> {
    let wanted = pointers
        .iter()
        .flat_map(|pointer| ancestors(pointer))
        .map(|pointer| (pointer, None))
        .collect();
    let mut tracker = Tracker {
        wanted,
        pointer: String::new(),
        open: Vec::new(),
    };
    if let (text, false) = decode(bytes) {
        let strict = json::looks_like(&text).then(|| json::strict(&text));
        if let Some(json) = strict.filter(|it| serde_json::from_str::<IgnoredAny>(it).is_ok()) {
            scan_json(&json, &mut tracker);
        } else {
            let mended = indent_continuations(&text);
            scan_yaml(mended.as_deref().unwrap_or(&text), &mut tracker);
        }
    }
    let nearest = |pointer| ancestors(pointer).find_map(|pointer| tracker.wanted[pointer]);
    pointers
        .iter()
        .map(|pointer| nearest(pointer).unwrap_or(Position::START))
        .collect()
}

fn ancestors(pointer: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(pointer), |pointer| {
        Some(&pointer[..pointer.rfind('/')?])
    })
}

/// What comes next in an open object or array.
enum Next {
    Key,
    Value,
    Element(usize),
}

struct Tracker<'a> {
    wanted: HashMap<&'a str, Option<Position>>,
    pointer: String,
    /// Each open container, with the length of its pointer.
    open: Vec<(Next, usize)>,
}

impl Tracker<'_> {
    /// A scalar, or the start of a container.
    fn node(&mut self, text: &str, position: Position) {
        let Some((next, length)) = self.open.last_mut() else {
            return;
        };
        let key = match *next {
            Next::Value => {
                *next = Next::Key;
                return;
            }
            Next::Key => {
                *next = Next::Value;
                text
            }
            Next::Element(index) => {
                *next = Next::Element(index + 1);
                &index.to_string()
            }
        };
        self.pointer.truncate(*length);
        push_key(&mut self.pointer, key);
        if let Some(found) = self.wanted.get_mut(self.pointer.as_str()) {
            *found = Some(position);
        }
    }

    fn start(&mut self, next: Next, position: Position) {
        self.node("", position);
        self.open.push((next, self.pointer.len()));
    }

    fn end(&mut self) {
        if let Some((_, length)) = self.open.pop() {
            self.pointer.truncate(length);
        }
    }
}

fn scan_yaml(text: &str, tracker: &mut Tracker) {
    for (event, span) in Parser::new_from_str(text).map_while(Result::ok) {
        let position = Position::of(&span.start);
        match event {
            Event::Scalar(text, ..) => tracker.node(&text, position),
            Event::Alias(_) => tracker.node("", position),
            Event::MappingStart(..) => tracker.start(Next::Key, position),
            Event::SequenceStart(..) => tracker.start(Next::Element(0), position),
            Event::MappingEnd | Event::SequenceEnd => tracker.end(),
            _ => {}
        }
    }
}

/// The text is valid JSON. The YAML scanner would read it too, but ten times slower.
fn scan_json(text: &str, tracker: &mut Tracker) {
    let bytes = text.as_bytes();
    let (mut at, mut position) = (0, Position::START);
    while at < bytes.len() {
        let mut end = at + 1;
        match bytes[at] {
            b' ' | b'\t' | b'\r' | b'\n' | b',' | b':' => {}
            b'{' => tracker.start(Next::Key, position),
            b'[' => tracker.start(Next::Element(0), position),
            b'}' | b']' => tracker.end(),
            b'"' => {
                end = json::string_end(bytes, at);
                let text: String = serde_json::from_slice(&bytes[at..end]).unwrap_or_default();
                tracker.node(&text, position);
            }
            _ => {
                end += bytes[end..]
                    .iter()
                    .take_while(|byte| !b",]} \t\r\n".contains(byte))
                    .count();
                tracker.node("", position);
            }
        }
        position = position.after(&bytes[at..end]);
        at = end;
    }
}
