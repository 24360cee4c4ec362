//! Finds the lines and columns of JSON pointers.

use std::collections::HashMap;

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;
use saphyr_parser::{Event, Parser};

use super::yaml::indent_continuations;
use super::{Position, decode, json, push_key, unescape_key};

/// Where each pointer's key (or array element) is written. A pointer that is not in the file gets
/// its nearest ancestor.
pub fn locate(bytes: &[u8], pointers: &[&str]) -> Vec<Position> {
    let (text, _) = decode(bytes);
    // The YAML scanner would read strict JSON too, but ten times slower.
    if json::looks_like(&text)
        && let Ok(Some(root)) = json::syntax_tree(&text)
    {
        return in_json(&text, &root, pointers);
    }
    let wanted = pointers.iter().flat_map(|pointer| ancestors(pointer));
    let mut tracker = Tracker {
        wanted: wanted.map(|pointer| (pointer, None)).collect(),
        pointer: String::new(),
        open: Vec::new(),
    };
    let mended = indent_continuations(&text);
    scan_yaml(mended.as_deref().unwrap_or(&text), &mut tracker);
    let nearest = |pointer| ancestors(pointer).find_map(|pointer| tracker.wanted[pointer]);
    pointers
        .iter()
        .map(|pointer| nearest(pointer).unwrap_or(Position::START))
        .collect()
}

fn in_json(text: &str, root: &ast::Value, pointers: &[&str]) -> Vec<Position> {
    let offsets = pointers.iter().map(|it| offset_of(root, it));
    let mut offsets = Vec::from_iter(offsets.zip(0..));
    // In the file's order, so that its lines are counted once.
    offsets.sort_unstable();
    let mut found = vec![Position::START; pointers.len()];
    let (mut counted, mut position) = (0, Position::START);
    for (offset, index) in offsets {
        (counted, position) = (offset, position.after(&text.as_bytes()[counted..offset]));
        found[index] = position;
    }
    found
}

fn offset_of(mut value: &ast::Value, pointer: &str) -> usize {
    let mut offset = 0;
    for key in pointer.split('/').skip(1).map(unescape_key) {
        let child = match value {
            ast::Value::Object(object) => (object.properties.iter())
                .rfind(|it| it.name.as_str() == key)
                .map(|it| (it.start(), &it.value)),
            ast::Value::Array(array) => (key.parse::<usize>().ok())
                .and_then(|index| array.elements.get(index))
                .map(|it| (it.start(), it)),
            _ => None,
        };
        let Some(child) = child else { break };
        (offset, value) = child;
    }
    offset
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

/// Follows a YAML file's events, with no tree.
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
