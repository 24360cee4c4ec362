//! Measures tfgen beside its peers, in one interleaved run, for `docs/figures.md`. It needs Linux.
//!
//! `cargo bench --bench peers` runs every part, and `-- start plans` after that only some.

mod answers;
mod builds;
mod generating;
mod installing;
mod measure;
mod plans;
mod start;
#[path = "../../tests/e2e/support/mod.rs"]
pub mod support;

const PARTS: [(&str, fn()); 11] = [
    ("generate", generating::beside_peers),
    ("builds", builds::compare),
    ("install", installing::compare),
    ("start", start::compare),
    ("plans", plans::beside_peer),
    ("shared-list", answers::shared_list),
    ("large-answer", answers::large_answer),
    ("long-declarations", generating::long_declarations),
    ("large-description", generating::growth),
    ("many-objects", plans::many_objects),
    ("long-collections", plans::long_collections),
];

fn main() {
    measure::meter_if_asked();
    let mut wanted: Vec<_> = std::env::args().skip(1).collect();
    wanted.retain(|word| !word.starts_with('-'));
    let names = PARTS.map(|(name, _)| name);
    if let Some(unknown) = wanted.iter().find(|word| !names.contains(&word.as_str())) {
        eprintln!("There is no part `{unknown}`. The parts are {names:?}.");
        std::process::exit(2);
    }
    println!("| Measure | Ours | Beside | Theirs | Ratio | Aim |\n|---|--:|---|--:|--:|--:|");
    for (name, run) in PARTS {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            run();
        }
    }
}
