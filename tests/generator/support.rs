//! A temporary folder in which to run `tfgen`.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use serde_json::Value as Json;
use tempfile::TempDir;

pub const BOOKSHOP: &str = include_str!("../../examples/bookshop/openapi.yaml");
pub const EVERYTHING: &str = include_str!("../fixtures/everything.yaml");

pub struct Folder(TempDir);

pub struct Output {
    pub stdout: String,
    pub stderr: String,
}

pub fn repository() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn parse(yaml: &str) -> Json {
    tfgen::document::parse(yaml.as_bytes()).unwrap().tree
}

/// Other text, such as a diagnostic's code and source line, may lie between the lines of `phrase`.
#[track_caller]
pub fn assert_holds(text: &str, phrase: &str) {
    let found = (phrase.lines()).try_fold(text, |rest, line| Some(rest.split_once(line)?.1));
    assert!(found.is_some(), "expected `{phrase}` in:\n{text}");
}

impl Folder {
    pub fn with(files: &[(&str, &str)]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        for (name, text) in files {
            folder.write(name, text);
        }
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, text: &str) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), text).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    #[track_caller]
    pub fn edit(&self, name: &str, old: &str, new: &str) {
        let text = self.read(name);
        assert!(text.contains(old), "expected `{old}` in:\n{text}");
        self.write(name, &text.replace(old, new));
    }

    /// Every file under `name`, by its path from there.
    pub fn files(&self, name: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let (root, mut files) = (self.path(name), BTreeMap::new());
        let mut pending = vec![root.clone()];
        while let Some(path) = pending.pop() {
            if let Ok(entries) = fs::read_dir(&path) {
                pending.extend(entries.map(|entry| entry.unwrap().path()));
            } else {
                let bytes = fs::read(&path).unwrap();
                files.insert(path.strip_prefix(&root).unwrap().into(), bytes);
            }
        }
        files
    }

    /// Runs `tfgen` with the words of `line`, and asserts its exit status.
    #[track_caller]
    pub fn exits(&self, status: i32, line: &str) -> Output {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tfgen"));
        let output = command
            .args(line.split(' '))
            .current_dir(&self.0)
            .output()
            .unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|it| String::from_utf8(it).unwrap());
        assert_eq!(
            output.status.code(),
            Some(status),
            "tfgen {line}\n{stdout}{stderr}"
        );
        Output { stdout, stderr }
    }

    #[track_caller]
    pub fn run(&self, line: &str) -> Output {
        self.exits(0, line)
    }

    /// The model of a description or a crate, in the form of `tfgen.yaml`.
    #[track_caller]
    pub fn model(&self, target: &str) -> Json {
        parse(&self.run(&format!("inspect {target} --yaml")).stdout)
    }
}

/// A description of one resource, `thing`, that has these properties beside its id.
pub fn things(properties: &str) -> String {
    let body = "{content: {application/json: {schema: {$ref: '#/components/schemas/Thing'}}}}";
    let write = format!("{{requestBody: {body}, responses: {{'200': {body}}}}}");
    format!(
        "openapi: 3.0.3
info: {{title: Acme}}
paths:
  /things: {{post: {write}}}
  /things/{{id}}:
    get: {{responses: {{'200': {body}}}}}
    patch: {write}
    delete: {{responses: {{'204': {{}}}}}}
components:
  schemas:
    Thing: {{properties: {{id: {{type: string, readOnly: true}}, {properties}}}}}
"
    )
}
