//! YAML events to a JSON tree: YAML 1.2's scalars, exact numbers, merge keys, and a bound on what
//! aliases may copy.

mod indent;

use std::borrow::Cow;
use std::collections::HashMap;
use std::mem;

use saphyr_parser::{Event, Parser, ScalarStyle, ScanError};
use serde_json::{Map, Number, Value};

use super::outcome::{Document, MAX_DEPTH, SyntaxError};
use super::{Position, push_key};
use indent::indent_continuations;

/// How much anchors and aliases may copy in all. A node counts as `NODE_WEIGHT` bytes and its text.
const MAX_COPIED: usize = 128 << 20;
const NODE_WEIGHT: usize = 128;

/// The JSON pointers to look out for, and where each was found.
pub(super) type Wanted<'a> = HashMap<&'a str, Option<Position>>;

pub(super) fn parse(text: &str) -> Result<Document, SyntaxError> {
    let Builder {
        root, duplicates, ..
    } = build(text, &Wanted::new())?;
    let root = root.ok_or_else(|| SyntaxError::new("wrong-file", "the file is empty"))?;
    Ok(Document {
        tree: root.value,
        duplicates,
        spellings: root.spellings,
    })
}

pub(super) fn locate<'a>(text: &str, wanted: &Wanted<'a>) -> Option<Wanted<'a>> {
    Some(build(text, wanted).ok()?.wanted)
}

fn build<'a>(text: &str, wanted: &Wanted<'a>) -> Result<Builder<'a>, SyntaxError> {
    let error = match build_strictly(text, wanted) {
        Ok(builder) => return Ok(builder),
        Err(error) => error,
    };
    match indent_continuations(text).map(|mended| build_strictly(&mended, wanted)) {
        Some(Ok(builder)) => Ok(builder),
        // Mending got past the first error, so the next is the one to show.
        Some(Err(next)) if next.position.line > error.position.line && next.code != "cut-off" => {
            Err(next)
        }
        _ => Err(error),
    }
}

fn build_strictly<'a>(text: &str, wanted: &Wanted<'a>) -> Result<Builder<'a>, SyntaxError> {
    let mut builder = Builder {
        wanted: wanted.clone(),
        ..Builder::default()
    };
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| explain(&error, text))?;
        let position = Position::of(&span.start);
        builder.note_position(&event, position);
        builder.take(event).map_err(|error| error.at(position))?;
    }
    Ok(builder)
}

fn explain(error: &ScanError, text: &str) -> SyntaxError {
    let (position, info) = (Position::of(error.marker()), error.info());
    // The scanner reads ahead, so it meets its own limit before the builder meets ours. Its errors
    // have no kinds.
    let error = if info == "recursion limit exceeded" {
        SyntaxError::too_deep()
    } else if position.line >= text.trim_end().lines().count() {
        let message = format!("invalid YAML on the last line, so the file may be cut off: {info}");
        SyntaxError::new("cut-off", message)
    } else {
        SyntaxError::new("syntax", format!("invalid YAML: {info}"))
    };
    error.at(position)
}

/// A value, with what it would cost to copy and how deep it nests.
#[derive(Clone)]
struct Node {
    value: Value,
    /// As in [`Document::spellings`].
    spellings: Value,
    weight: usize,
    depth: usize,
}

impl Node {
    fn scalar(text: Cow<str>, is_text: bool) -> Self {
        let typed = if is_text { None } else { typed(&text) };
        let is_respelled = typed.as_ref().is_some_and(|it| match it {
            Value::Number(number) => number.as_str() != text,
            _ => text.starts_with(char::is_uppercase),
        });
        Self {
            weight: NODE_WEIGHT + text.len(),
            spellings: is_respelled.then_some(&*text).into(),
            value: typed.unwrap_or_else(|| text.into()),
            depth: 0,
        }
    }

    /// Notes the spellings of what lies under `key`, in place of any earlier ones.
    fn spell(&mut self, key: &str, spellings: Value) {
        if !spellings.is_null() || self.spellings.get(key).is_some() {
            self.spellings[key] = spellings;
        }
    }
}

/// A mapping or list whose end is still to come.
struct Open {
    node: Node,
    /// 0 if it has none.
    anchor: usize,
    /// The key that waits for its value.
    key: Option<String>,
    /// That key is an unquoted `<<`.
    key_merges: bool,
    /// The values of such keys, each with its spellings.
    merged: Vec<(Value, Value)>,
}

#[derive(Default)]
struct Builder<'a> {
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    copied: usize,
    root: Option<Node>,
    duplicates: Vec<String>,
    wanted: Wanted<'a>,
}

impl Builder<'_> {
    /// A value is where its key is, and an element of a list is where it starts.
    fn note_position(&mut self, event: &Event, position: Position) {
        let is_in_list = self.open.last().is_some_and(|it| it.node.value.is_array());
        let pointer = match event {
            _ if self.wanted.is_empty() => return,
            Event::Scalar(key, ..) if self.expects_key() => self.pointer(key),
            Event::SequenceEnd => return,
            _ if is_in_list => self.pointer(""),
            _ => return,
        };
        if let Some(found) = self.wanted.get_mut(pointer.as_str()) {
            *found = Some(position);
        }
    }

    fn take(&mut self, event: Event) -> Result<(), SyntaxError> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_tagged = tag.is_some_and(|tag| tag.suffix == "str");
                let is_plain = style == ScalarStyle::Plain && !is_tagged;
                let is_key = self.expects_key();
                if is_key && let Some(open) = self.open.last_mut() {
                    open.key_merges = is_plain && text == "<<";
                }
                let is_text = is_key || !is_plain;
                self.add(Node::scalar(text, is_text), anchor)
            }
            Event::Alias(anchor) => self.copy(anchor),
            Event::MappingStart(anchor, _) => self.start(Value::Object(Map::new()), anchor),
            Event::SequenceStart(anchor, _) => self.start(Value::Array(Vec::new()), anchor),
            Event::MappingEnd | Event::SequenceEnd => self.end(),
            _ => Ok(()),
        }
    }

    fn expects_key(&self) -> bool {
        let open = self.open.last();
        open.is_some_and(|open| open.node.value.is_object() && open.key.is_none())
    }

    fn copy(&mut self, anchor: usize) -> Result<(), SyntaxError> {
        let Some(node) = self.anchors.get(&anchor) else {
            let message = "an alias refers to the value that holds it; use `$ref`";
            return Err(SyntaxError::new("syntax", message));
        };
        self.count_copy(node.weight)?;
        self.add(self.anchors[&anchor].clone(), 0)
    }

    fn start(&mut self, value: Value, anchor: usize) -> Result<(), SyntaxError> {
        if self.open.len() >= MAX_DEPTH {
            return Err(SyntaxError::too_deep());
        }
        let node = Node {
            value,
            spellings: Value::Null,
            weight: NODE_WEIGHT,
            depth: 1,
        };
        self.open.push(Open {
            node,
            anchor,
            key: None,
            key_merges: false,
            merged: Vec::new(),
        });
        Ok(())
    }

    fn end(&mut self) -> Result<(), SyntaxError> {
        let Some(mut open) = self.open.pop() else {
            return Ok(());
        };
        for (source, spellings) in open.merged {
            let Value::Object(source) = source else {
                let message = "a merge key `<<` takes a mapping or a list of mappings";
                return Err(SyntaxError::new("syntax", message));
            };
            for (key, value) in source {
                if open.node.value.get(&key).is_none() {
                    open.node.spell(&key, spellings[&key].clone());
                    open.node.value[key] = value;
                }
            }
        }
        self.add(open.node, open.anchor)
    }

    fn count_copy(&mut self, weight: usize) -> Result<(), SyntaxError> {
        self.copied += weight;
        if self.copied > MAX_COPIED {
            let limit = MAX_COPIED >> 20;
            let message =
                format!("aliases expand past the limit of {limit} MiB; use `$ref` instead");
            return Err(SyntaxError::new("limit", message));
        }
        Ok(())
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), SyntaxError> {
        if self.open.len() + node.depth > MAX_DEPTH {
            return Err(SyntaxError::too_deep());
        }
        if anchor != 0 {
            self.count_copy(node.weight)?;
            self.anchors.insert(anchor, node.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            // A stray `---` makes an empty document, which is harmless.
            if !node.value.is_null() && self.root.replace(node).is_some() {
                let message = "the file holds more than one YAML document; keep one";
                return Err(SyntaxError::new("syntax", message));
            }
            return Ok(());
        };
        parent.node.weight += node.weight;
        parent.node.depth = parent.node.depth.max(node.depth + 1);
        let merges = parent.key.is_some() && mem::take(&mut parent.key_merges);
        match (&parent.node.value, &parent.key) {
            (Value::Array(_), _) if node.spellings.is_null() => {}
            (Value::Array(items), _) => {
                let index = items.len().to_string();
                parent.node.spell(&index, node.spellings.clone());
            }
            (_, Some(key)) if !merges => parent.node.spell(key, node.spellings.clone()),
            _ => {}
        }
        match (&mut parent.node.value, parent.key.take(), node.value) {
            (Value::Array(items), _, value) => items.push(value),
            (_, None, Value::String(key)) => parent.key = Some(key),
            (_, None, key) => parent.key = Some(key.to_string()),
            (_, _, Value::Array(sources)) if merges => {
                let spellings = (0..).map(|at: usize| node.spellings[at.to_string()].clone());
                parent.merged.extend(sources.into_iter().zip(spellings));
            }
            (_, _, source) if merges => parent.merged.push((source, node.spellings)),
            (Value::Object(entries), Some(key), value) => match entries.get_mut(&key) {
                Some(earlier) => {
                    *earlier = value;
                    self.duplicates.push(self.pointer(&key));
                }
                None => _ = entries.insert(key, value),
            },
            _ => {}
        }
        Ok(())
    }

    /// The pointer to the next element of the open list, or to `key` in the open mapping.
    fn pointer(&self, key: &str) -> String {
        let mut pointer = String::new();
        for open in &self.open {
            match (&open.node.value, &open.key) {
                (Value::Array(items), _) => push_key(&mut pointer, &items.len().to_string()),
                (_, Some(key)) => push_key(&mut pointer, key),
                (_, None) => push_key(&mut pointer, key),
            }
        }
        pointer
    }
}

/// A plain scalar that is not text. `yes`, `off`, dates and `007` are text.
fn typed(text: &str) -> Option<Value> {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => Some(Value::Null),
        "true" | "True" | "TRUE" => Some(Value::Bool(true)),
        "false" | "False" | "FALSE" => Some(Value::Bool(false)),
        _ if text.starts_with(|c: char| c.is_ascii_digit() || "+-.".contains(c)) => {
            number(text).map(Value::Number)
        }
        _ => None,
    }
}

fn number(text: &str) -> Option<Number> {
    for (prefix, radix) in [("0x", 16), ("0o", 8)] {
        if let Some(digits) = text.strip_prefix(prefix) {
            return u64::from_str_radix(digits, radix).ok().map(Number::from);
        }
    }
    let (sign, digits) = match text.strip_prefix('-') {
        Some(digits) => ("-", digits),
        None => ("", text.strip_prefix('+').unwrap_or(text)),
    };
    let zero = if digits.starts_with('.') { "0" } else { "" };
    format!("{sign}{zero}{digits}").parse().ok()
}
