//! Finds the lines and columns of JSON pointers.

use jsonc_parser::ast;
use jsonc_parser::common::Ranged;

use super::{Position, decode, json, unescape_key, yaml};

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
    let wanted = wanted.map(|pointer| (pointer, None)).collect();
    let found = yaml::locate(&text, &wanted).unwrap_or(wanted);
    let nearest = |pointer| ancestors(pointer).find_map(|pointer| found[pointer]);
    let positions = pointers.iter().map(|pointer| nearest(pointer));
    positions.map(|it| it.unwrap_or(Position::START)).collect()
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
