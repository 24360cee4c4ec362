//! A digest of every inferred type, so that none changes unseen. `TFGEN_UPDATE=1` rewrites them.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::{Result, ensure};
use aws_lc_rs::digest::{SHA256, digest};
use serde_json::Value as Json;
use tfgen_generator::catalog::TypeKind;
use tfgen_runtime::rest::model::Model;

/// A heading such as `[hetzner resources]`, and then a line for each type: its name and digest.
const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/corpus/digests.txt");

/// By heading and name.
#[derive(Default)]
pub struct Digests(BTreeMap<(String, String), String>);

impl Digests {
    pub fn add(&mut self, description: &str, model: &Model) {
        let mut tree = tfgen_generator::config::to_tree(model);
        tree.sort_all_objects();
        let mut add = |section: &str, name: &str, definition: &Json| {
            let whole = digest(&SHA256, definition.to_string().as_bytes());
            let short = whole.as_ref()[..3].iter().map(|byte| format!("{byte:02x}"));
            let heading = format!("[{description} {section}]");
            self.0.insert((heading, name.into()), short.collect());
        };
        add("provider", &model.provider.name, &tree["provider"]);
        for section in TypeKind::ALL.map(TypeKind::section) {
            for (name, definition) in tree[section].as_object().into_iter().flatten() {
                add(section, name, definition);
            }
        }
    }

    /// Names each type that differs from the file, and fails if there is one.
    pub fn check(&self) -> Result<()> {
        let known = Self::parse(&std::fs::read_to_string(FILE)?);
        let mut differences = 0;
        for key @ (heading, name) in BTreeSet::from_iter(known.0.keys().chain(self.0.keys())) {
            let change = match (known.0.get(key), self.0.get(key)) {
                (None, _) => "appeared",
                (_, None) => "vanished",
                (before, after) if before != after => "changed",
                _ => continue,
            };
            eprintln!("{heading} {name} {change}");
            differences += 1;
        }
        if std::env::var_os("TFGEN_UPDATE").is_some() {
            return Ok(std::fs::write(FILE, self.text())?);
        }
        ensure!(
            differences == 0,
            "{differences} of the digests differ; if that is right, run this with TFGEN_UPDATE=1"
        );
        Ok(())
    }

    fn parse(text: &str) -> Self {
        let (mut digests, mut heading) = (Self::default(), "");
        for line in text.lines() {
            if line.starts_with('[') {
                heading = line;
            } else if let Some((name, digest)) = line.split_once(' ') {
                digests
                    .0
                    .insert((heading.into(), name.into()), digest.into());
            }
        }
        digests
    }

    fn text(&self) -> String {
        let (mut text, mut last) = (String::new(), "");
        for ((heading, name), digest) in &self.0 {
            if heading != last {
                text.extend([heading, "\n"]);
                last = heading;
            }
            text.extend([name, " ", digest, "\n"]);
        }
        text
    }
}
