//! Holds the source to `docs/architecture.md`: dependencies point one way.

mod graph;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use graph::Graph;
use regex_lite::Regex;

use crate::support::repository;

/// The modules of each crate. Each may use only those before it.
const GENERATOR: &str = "text words document source report disk git catalog \
    spec annotations infer config lock emit pipeline project replace inspect";
const COMMANDS: &str = "values mock dev acceptance learn release cli";
const RUNTIME: &str = "log value schema framework lifecycle server rest";
const REST: &str = "model vocabulary code deferred digest sync time resolved codec scanner modes validate upgrade reconcile \
    redirect settings http signer run client session custom schema \
    made stateless action data_source ephemeral resource provider";

/// What a module never names, though the order would allow it.
const STRANGERS: [(&str, &[&str]); 11] = [
    ("generator/src/spec", &["tfgen_runtime"]),
    ("generator/src/infer", &["std::fs", "crate::disk"]),
    ("generator/src/config", &["crate::spec", "crate::infer"]),
    ("generator/src/lock", &["crate::spec", "crate::infer"]),
    (
        "generator/src/emit",
        &["crate::spec", "crate::infer", "std::fs"],
    ),
    ("src/values", &["tfgen_generator::infer"]),
    ("runtime/src/value", &["prost", "tonic", "reqwest"]),
    ("runtime/src/framework", &["prost", "tonic", "reqwest"]),
    ("runtime/src/lifecycle", &["prost", "tonic", "reqwest"]),
    ("runtime/src/rest", &["prost", "tonic", "crate::server"]),
    ("runtime/src/rest/reconcile", &["reqwest", "tokio"]),
];

/// The files of a module, without its tests, which may reach anywhere.
fn sources(module: &Path) -> Vec<(PathBuf, String)> {
    if module.file_stem().is_some_and(|name| name == "tests") {
        return Vec::new();
    }
    if let Ok(entries) = fs::read_dir(module) {
        return entries
            .flat_map(|it| sources(&it.unwrap().path()))
            .collect();
    }
    let file = module.with_extension("rs");
    let text = fs::read_to_string(&file).unwrap();
    vec![(file, text)]
}

#[track_caller]
fn assert_never_names(module: &Path, path: &str) {
    let used = Regex::new(&format!(r"(?m)^[^/\n]*\b{path}(::|;)")).unwrap();
    for (file, text) in sources(module) {
        assert!(!used.is_match(&text), "{} uses `{path}`", file.display());
    }
}

#[test]
fn modules_use_only_those_before_them() {
    let graphs = graphs();
    let uses = BTreeMap::from_iter(graphs.iter().flat_map(Graph::uses));
    for (root, order) in [
        ("generator/src", GENERATOR),
        ("src", COMMANDS),
        ("runtime/src", RUNTIME),
        ("runtime/src/rest", REST),
    ] {
        let root = repository().join(root);
        let place = |file: &Path| {
            let module = Path::new(file.strip_prefix(&root).ok()?.iter().next()?).file_stem()?;
            let order = order.split_whitespace().chain(["mod", "lib", "main"]);
            let place = order.into_iter().position(|it| it == module);
            Some(place.unwrap_or_else(|| panic!("give {module:?} its place in the order")))
        };
        for (file, others) in uses.iter().filter(|(file, _)| place(file).is_some()) {
            for other in others {
                assert!(
                    place(other) <= place(file),
                    "{} uses {}",
                    short(file),
                    short(other)
                );
            }
        }
    }
}

#[test]
fn stages_and_layers_keep_to_their_own_concerns() {
    for (module, strangers) in STRANGERS {
        for stranger in strangers {
            assert_never_names(&repository().join(module), stranger);
        }
    }
}

fn graphs() -> [Graph; 3] {
    ["generator/src", "src", "runtime/src"].map(|root| {
        let root = repository().join(root);
        Graph::new(&root, sources(&root))
    })
}

fn short(file: &Path) -> String {
    let inside = file.strip_prefix(repository()).unwrap();
    inside.display().to_string()
}

/// The shortest way from `start` back to itself, through files that sort after it.
fn cycle<'a>(uses: &BTreeMap<&'a Path, BTreeSet<&'a Path>>, start: &'a Path) -> Option<String> {
    let mut seen = BTreeSet::new();
    let mut ways = std::collections::VecDeque::from([vec![start]]);
    while let Some(way) = ways.pop_front() {
        for &next in &uses[way[way.len() - 1]] {
            if next == start {
                return Some(Vec::from_iter(way.into_iter().map(short)).join(" -> "));
            } else if next > start && seen.insert(next) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}

#[test]
fn no_files_use_each_other() {
    let mut cycles = Vec::new();
    for graph in &graphs() {
        let uses = graph.uses();
        cycles.extend(uses.keys().filter_map(|file| cycle(&uses, file)));
    }
    assert!(cycles.is_empty(), "cycles:\n{}", cycles.join("\n"));
}

#[test]
fn no_type_has_methods_in_more_than_three_files() {
    let graphs = graphs();
    let methods = graphs.iter().flat_map(Graph::methods);
    let spread = methods.filter(|(_, files)| files.len() > 3);
    let spread = spread.map(|((file, name), files)| {
        format!(
            "`{name}` of {} has methods in {} files",
            short(file),
            files.len()
        )
    });
    assert_eq!(Vec::from_iter(spread), [""; 0]);
}

/// A scenario replaces the transport and pauses tokio's clock, and nothing may get around those.
#[test]
fn only_the_transport_reaches_the_network_and_the_system_clock() {
    let outside =
        Regex::new(r"SystemTime::now|std::time::(\{.*)?Instant|reqwest::(\{.*)?Client").unwrap();
    let sources = sources(&repository().join("runtime/src/rest"));
    let reaching = sources.iter().filter(|(_, text)| outside.is_match(text));
    let reaching = Vec::from_iter(reaching.map(|(file, _)| short(file)));
    assert_eq!(reaching, ["runtime/src/rest/http/network.rs"]);
}
