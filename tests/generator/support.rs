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
    tfgen_generator::document::parse(yaml.as_bytes())
        .unwrap()
        .tree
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

    /// A crate in `out`, made from this description.
    #[track_caller]
    pub fn with_crate(description: &str) -> Self {
        let folder = Self::with(&[("api.yaml", description)]);
        folder.run("new api.yaml --out out");
        folder
    }

    /// Gives that crate's `tfgen.yaml` these lines.
    pub fn correct(&self, lines: &str) {
        self.write(
            "out/tfgen.yaml",
            &format!("tfgen: 1\nopenapi: spec/api.yaml\n{lines}\n"),
        );
    }

    /// What `diff` says of that crate with these `flags`, a line for each change.
    #[track_caller]
    pub fn changes(&self, flags: &str) -> Vec<String> {
        let diff = parse(
            &self
                .run(format!("diff out --json {flags}").trim_end())
                .stdout,
        );
        let line = |it: &Json| {
            ["impact", "id", "message"]
                .map(|key| it[key].as_str().unwrap())
                .join(" ")
        };
        diff["changes"]
            .as_array()
            .unwrap()
            .iter()
            .map(line)
            .collect()
    }

    /// The names of one kind of type.
    #[track_caller]
    pub fn names(&self, target: &str, section: &str) -> Vec<String> {
        let model = self.model(target);
        model[section]
            .as_object()
            .into_iter()
            .flatten()
            .map(|it| it.0.clone())
            .collect()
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

/// A description of these collections, each as its path and its properties beside `id`. The last word
/// of a path is its tag.
pub fn collections(all: &[(&str, &str)]) -> String {
    let mut text = "openapi: 3.0.3\ninfo: {title: Acme}\npaths:\n".to_owned();
    for (path, properties) in all {
        let tags = format!("tags: [{}]", path.rsplit('/').next().unwrap());
        let object =
            format!("{{properties: {{id: {{type: string, readOnly: true}}, {properties}}}}}");
        let [one, list] = [object.clone(), format!("{{type: array, items: {object}}}")]
            .map(|it| format!("{{content: {{application/json: {{schema: {it}}}}}}}"));
        let write = format!("{{{tags}, requestBody: {one}, responses: {{'200': {one}}}}}");
        text += &format!(
            "  {path}:
    post: {write}
    get: {{{tags}, responses: {{'200': {list}}}}}
  {path}/{{id}}:
    get: {{{tags}, responses: {{'200': {one}}}}}
    patch: {write}
    delete: {{{tags}, responses: {{'204': {{}}}}}}
"
        );
    }
    text
}
