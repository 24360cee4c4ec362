//! Seeded damage to a description's tree. `TFGEN_MUTANTS` sets how many copies each description
//! gets.

use fastrand::Rng;
use serde_json::{Value, json};

use crate::document::push_key;

const ODD_TEXT: [&str; 14] = [
    "", "id", "count", "é😀", "{", "{a}{b}", "/", "../x", "a=b", "+1", "name_wo", "$ref", "*", "_",
];

pub fn mutants(tree: &Value) -> impl Iterator<Item = Value> {
    let count = std::env::var("TFGEN_MUTANTS").map_or(25, |count| count.parse().unwrap());
    let mut rng = Rng::with_seed(tree.to_string().len() as u64);
    let mut places = Vec::new();
    pointers(tree, "", &mut places);
    (0..count).map(move |_| {
        let mut mutant = tree.clone();
        for _ in 0..rng.usize(1..=4) {
            let place = &places[rng.usize(..places.len())];
            let other = &places[rng.usize(..places.len())];
            if let Some(value) = mutant.pointer_mut(place) {
                let there = tree.pointer(other).unwrap_or(&Value::Null);
                damage(value, other, there, &mut rng);
            }
        }
        mutant
    })
}

/// Changes a value at random. `there` is the value at the pointer `other`.
fn damage(value: &mut Value, other: &str, there: &Value, rng: &mut Rng) {
    let odd = ODD_TEXT[rng.usize(..ODD_TEXT.len())];
    match (rng.usize(..8), value) {
        (way @ 0..=3, Value::Object(entries)) if !entries.is_empty() => {
            let key = entries
                .keys()
                .nth(rng.usize(..entries.len()))
                .cloned()
                .unwrap();
            let moved = entries[&key].clone();
            match way {
                0 => entries.shift_remove(&key),
                1 => entries.insert(format!("{key}{odd}"), moved),
                2 => entries.insert(odd.into(), moved),
                _ => entries.insert(
                    ["allOf", "oneOf", "anyOf"][rng.usize(..3)].into(),
                    json!([{"$ref": format!("#{other}")}, moved]),
                ),
            };
        }
        (4, value) => *value = json!({"$ref": format!("#{other}")}),
        (5, value) => *value = there.clone(),
        (_, value) => {
            *value = [
                json!(odd),
                json!(null),
                json!([]),
                json!({}),
                json!(true),
                json!(-1e300),
            ][rng.usize(..6)]
            .clone()
        }
    }
}

/// Collects the pointer to every value inside this one.
fn pointers(value: &Value, at: &str, found: &mut Vec<String>) {
    let children: Vec<_> = match value {
        Value::Object(entries) => entries.iter().map(|(key, it)| (key.clone(), it)).collect(),
        Value::Array(elements) => (0..)
            .map(|at: usize| at.to_string())
            .zip(elements)
            .collect(),
        _ => return,
    };
    for (key, inner) in children {
        let mut pointer = at.to_owned();
        push_key(&mut pointer, &key);
        found.push(pointer.clone());
        pointers(inner, &pointer, found);
    }
}
