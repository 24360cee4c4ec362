//! YAML events to a JSON tree: YAML 1.2's scalars, exact numbers, merge keys, and a bound on what aliases may copy.

use std::collections::HashMap;

use saphyr_parser::{Event, Parser, ScalarStyle};
use serde_json::{Map, Number, Value};

use super::{Document, MAX_DEPTH, Position, SyntaxError, push_key, too_deep};

/// How much anchors and aliases may copy in all, counting a node as `NODE_WEIGHT` bytes plus its text.
const MAX_COPIED: usize = 128 << 20;
const NODE_WEIGHT: usize = 128;

pub(super) fn parse(text: &str) -> Result<Document, SyntaxError> {
    parse_strictly(text).or_else(|error| match indent_continuations(text) {
        Some(mended) => parse_strictly(&mended).map_err(|later| {
            if later.position.line > error.position.line && !later.message.contains("cut off") {
                later
            } else {
                error
            }
        }),
        None => Err(error),
    })
}

/// Indents the further lines of a bracketed or quoted value that are not deeper than its key, if there are any.
/// YAML demands that they be, but most parsers do not, so descriptions often close a `{` under its key.
pub(super) fn indent_continuations(text: &str) -> Option<String> {
    let mut mended = String::with_capacity(text.len());
    let (mut depth, mut quote, mut key_column, mut block) = (0_usize, None, 0, None);
    for line in text.split_inclusive('\n') {
        let indent = line.len() - line.trim_start_matches(' ').len();
        let mut value = line;
        if depth > 0 || quote.is_some() {
            mended.extend(std::iter::repeat_n(
                ' ',
                (key_column + 1_usize).saturating_sub(indent).min(256),
            ));
        } else if line.trim().is_empty() || block.is_some_and(|column| indent > column) {
            value = "";
        } else {
            let entry = line.trim_start_matches([' ', '-']);
            let after_key = entry.split_once(": ").filter(|(key, _)| {
                !key.starts_with(['{', '[', '#']) && key.matches(['"', '\'']).count() % 2 == 0
            });
            key_column = if after_key.is_some() {
                line.len() - entry.len()
            } else {
                indent
            };
            value = after_key.map_or(entry, |(_, value)| value.trim_start());
            let is_open = value.starts_with(['{', '[', '"', '\'']);
            // Deeper lines belong to a block scalar, or continue a plain one.
            block = (!is_open
                && !value.trim().is_empty()
                && !value.starts_with(['#', '&'])
                && (after_key.is_some() || value.starts_with(['|', '>'])))
            .then_some(key_column);
            value = if is_open { value } else { "" };
        }
        mended.push_str(line);
        let (mut bytes, mut before) = (value.bytes(), b' ');
        while let Some(byte) = bytes.next() {
            match (quote, byte) {
                (Some(b'"'), b'\\') => drop(bytes.next()),
                (Some(open), _) => quote = quote.filter(|_| byte != open),
                (None, b'"' | b'\'') if !before.is_ascii_alphanumeric() => quote = Some(byte),
                (None, b'{' | b'[') => depth += 1,
                (None, b'}' | b']') => depth = depth.saturating_sub(1),
                (None, b'#') if before == b' ' => break,
                (None, _) => {}
            }
            before = byte;
        }
    }
    (mended.len() > text.len()).then_some(mended)
}

fn parse_strictly(text: &str) -> Result<Document, SyntaxError> {
    let mut builder = Builder::default();
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| {
            let position = Position::of(error.marker());
            let message = match error.info() {
                info if info.contains("recursion limit") => too_deep(),
                info if position.line >= text.trim_end().lines().count() => {
                    format!("invalid YAML on the last line, so the file may be cut off: {info}")
                }
                info => format!("invalid YAML: {info}"),
            };
            SyntaxError { position, message }
        })?;
        builder.take(event).map_err(|message| SyntaxError {
            position: Position::of(&span.start),
            message,
        })?;
    }
    let tree = builder
        .root
        .ok_or_else(|| SyntaxError::at_start("the file is empty"))?;
    Ok(Document {
        tree,
        duplicates: builder.duplicates,
    })
}

#[derive(Clone)]
struct Node {
    value: Value,
    weight: usize,
    depth: usize,
}

struct Open {
    node: Node,
    anchor: usize,
    key: Option<String>,
    merged: Vec<Value>,
}

#[derive(Default)]
struct Builder {
    open: Vec<Open>,
    anchors: HashMap<usize, Node>,
    copied: usize,
    root: Option<Value>,
    duplicates: Vec<String>,
}

impl Builder {
    fn take(&mut self, event: Event) -> Result<(), String> {
        match event {
            Event::Scalar(text, style, anchor, tag) => {
                let is_key = self
                    .open
                    .last()
                    .is_some_and(|open| open.node.value.is_object() && open.key.is_none());
                let is_text = is_key
                    || style != ScalarStyle::Plain
                    || tag.is_some_and(|tag| tag.suffix == "str");
                let weight = NODE_WEIGHT + text.len();
                let typed = if is_text { None } else { scalar(&text) };
                let value = typed.unwrap_or_else(|| Value::String(text.into_owned()));
                self.add(
                    Node {
                        value,
                        weight,
                        depth: 0,
                    },
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let weight = self
                    .anchors
                    .get(&anchor)
                    .ok_or("an alias refers to the value that holds it; use `$ref`")?
                    .weight;
                self.spend(weight)?;
                self.add(self.anchors[&anchor].clone(), 0)
            }
            Event::MappingStart(anchor, _) => self.start(Value::Object(Map::new()), anchor),
            Event::SequenceStart(anchor, _) => self.start(Value::Array(Vec::new()), anchor),
            Event::MappingEnd | Event::SequenceEnd => {
                let Some(Open {
                    mut node,
                    anchor,
                    merged,
                    ..
                }) = self.open.pop()
                else {
                    return Ok(());
                };
                for source in merged {
                    let (Value::Object(target), Value::Object(source)) = (&mut node.value, source)
                    else {
                        return Err("a merge key `<<` takes a mapping or a list of mappings".into());
                    };
                    for (key, value) in source {
                        target.entry(key).or_insert(value);
                    }
                }
                self.add(node, anchor)
            }
            _ => Ok(()),
        }
    }

    fn start(&mut self, value: Value, anchor: usize) -> Result<(), String> {
        if self.open.len() >= MAX_DEPTH {
            return Err(too_deep());
        }
        let node = Node {
            value,
            weight: NODE_WEIGHT,
            depth: 1,
        };
        self.open.push(Open {
            node,
            anchor,
            key: None,
            merged: Vec::new(),
        });
        Ok(())
    }

    fn spend(&mut self, weight: usize) -> Result<(), String> {
        self.copied += weight;
        if self.copied > MAX_COPIED {
            return Err(format!(
                "aliases expand past the limit of {} MiB; use `$ref` instead",
                MAX_COPIED >> 20
            ));
        }
        Ok(())
    }

    fn add(&mut self, node: Node, anchor: usize) -> Result<(), String> {
        if self.open.len() + node.depth > MAX_DEPTH {
            return Err(too_deep());
        }
        if anchor != 0 {
            self.spend(node.weight)?;
            self.anchors.insert(anchor, node.clone());
        }
        let Some(parent) = self.open.last_mut() else {
            // A stray `---` makes an empty document, which is harmless.
            if !node.value.is_null() && self.root.replace(node.value).is_some() {
                return Err("the file holds more than one YAML document; keep one".into());
            }
            return Ok(());
        };
        parent.node.weight += node.weight;
        parent.node.depth = parent.node.depth.max(node.depth + 1);
        match (&mut parent.node.value, parent.key.take(), node.value) {
            (Value::Array(items), _, value) => items.push(value),
            (_, None, Value::String(key)) => parent.key = Some(key),
            (_, None, key) => parent.key = Some(key.to_string()),
            (_, Some(key), Value::Array(sources)) if key == "<<" => parent.merged.extend(sources),
            (_, Some(key), source) if key == "<<" => parent.merged.push(source),
            (Value::Object(entries), Some(key), value) => match entries.get_mut(&key) {
                Some(earlier) => {
                    *earlier = value;
                    self.note_duplicate(&key);
                }
                None => drop(entries.insert(key, value)),
            },
            _ => {}
        }
        Ok(())
    }

    fn note_duplicate(&mut self, key: &str) {
        let mut pointer = String::new();
        for open in &self.open {
            match (&open.node.value, &open.key) {
                (Value::Array(items), _) => push_key(&mut pointer, &items.len().to_string()),
                (_, Some(key)) => push_key(&mut pointer, key),
                (_, None) => push_key(&mut pointer, key),
            }
        }
        self.duplicates.push(pointer);
    }
}

/// A plain scalar that is not text. `yes`, `off`, dates and `007` are text.
fn scalar(text: &str) -> Option<Value> {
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
