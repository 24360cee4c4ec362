//! `tfgen.yaml`: the whole model written down, or overrides of an inferred one.

mod check;
mod format;
mod hint;
mod keys;
mod named;
mod record;
pub mod yaml;

use std::collections::BTreeMap;
use std::fmt;
use std::sync::Arc;

use anyhow::{Error, Result, bail};
use globset::Glob;
use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Model;

pub use check::{check, check_provider_name};
pub use hint::{did_you_mean, suggest};

use crate::document::Document;
use crate::report::{Diagnostic, Place};
use crate::source::Source;
use crate::text::printable;
use format::{Definitions, Format, Reader};
use record::read_field;

pub const FILE_NAME: &str = "tfgen.yaml";
const FORMAT_VERSION: u64 = 1;

/// A `tfgen.yaml`, with the keys read that inference needs.
#[derive(Clone)]
pub struct Config {
    pub source: Arc<Source>,
    pub tree: Json,
    pub inputs: Vec<Input>,
    pub include: Vec<String>,
    pub name: Option<String>,
    /// `provider.source`.
    pub address: Option<String>,
    /// By resource, or `*`.
    pub tests: BTreeMap<String, Test>,
}

/// What `tfgen test` is to do with a resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Test {
    pub create: BTreeMap<String, Json>,
    pub update: BTreeMap<String, Json>,
    pub unset: Vec<String>,
    pub skip: Option<String>,
}

/// An OpenAPI description that the file names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub file: String,
    pub prefix: String,
    pub overlays: Vec<String>,
}

/// The other names of a type or attribute.
#[derive(Clone, Debug, Default)]
pub struct Origin {
    /// The name that inference gave it.
    pub from: Option<String>,
    /// Its name in the provider's previous version.
    pub was: Option<String>,
}

/// By JSON pointer into the model's YAML form.
pub type Origins = BTreeMap<String, Origin>;

/// A mistake, at a JSON pointer into the model's YAML form.
#[derive(Clone, Debug)]
pub struct Problem {
    pub pointer: String,
    pub message: String,
    pub hint: String,
}

impl Problem {
    pub fn new(pointer: &str, message: impl Into<String>, hint: impl Into<String>) -> Self {
        Self {
            pointer: pointer.to_owned(),
            message: message.into(),
            hint: hint.into(),
        }
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&printable(&self.message))?;
        if !self.hint.is_empty() {
            write!(f, "\n  hint: {}", printable(&self.hint))?;
        }
        Ok(())
    }
}

impl Config {
    /// Whether a parsed file is meant as a `tfgen.yaml` rather than an OpenAPI description.
    pub fn recognises(tree: &Json) -> bool {
        let has = |key| tree.get(key).is_some();
        // A description has its version there.
        let names_file = match &tree["openapi"] {
            Json::String(text) => [".json", ".yaml", ".yml"]
                .iter()
                .any(|it| text.ends_with(it)),
            other => other.is_array() || other.is_object(),
        };
        let has_own_key = has("provider") || has("resources") || names_file;
        has("tfgen") || (has_own_key && !has("paths") && !has("info"))
    }

    /// Reads a file that people edit, where a key given twice would silently lose one meaning.
    pub fn from_document(source: Arc<Source>, document: Document) -> Result<Self> {
        let config = Self::new(source, document.tree)?;
        let twice =
            |pointer: &String| Problem::new(pointer, "this key is given twice", "merge the two");
        config.refuse(&document.duplicates.iter().map(twice).collect::<Vec<_>>())?;
        Ok(config)
    }

    pub fn new(source: Arc<Source>, tree: Json) -> Result<Self> {
        let mut reader = Reader::default();
        match tree.get("tfgen") {
            Some(version) if version.as_u64() == Some(FORMAT_VERSION) => {}
            Some(version) if version.as_u64() > Some(FORMAT_VERSION) => bail!(
                "{}: format {version} needs a newer tfgen; this one reads format {FORMAT_VERSION}",
                Place::new(&source, "/tfgen")
            ),
            _ => reader.at("tfgen", |reader| {
                reader.complain(format!("the file must say `tfgen: {FORMAT_VERSION}`"), "");
            }),
        }
        let config = Self {
            inputs: read_at(&tree, "/openapi", &mut reader),
            include: read_at(&tree, "/include", &mut reader),
            name: read_at(&tree, "/provider/name", &mut reader),
            address: read_at(&tree, "/provider/source", &mut reader),
            tests: read_at(&tree, "/tests", &mut reader),
            source,
            tree,
        };
        if config.inputs.is_empty() && !config.include.is_empty() {
            let message = "`include` narrows what is inferred, so it needs `openapi`";
            reader.problems.push(Problem::new("/include", message, ""));
        }
        for (index, glob) in config.include.iter().enumerate() {
            if let Err(error) = Glob::new(glob) {
                let message = format!("`{glob}` is not a valid glob: {}", error.kind());
                reader
                    .problems
                    .push(Problem::new(&format!("/include/{index}"), message, ""));
            }
        }
        config.refuse(&reader.problems)?;
        Ok(config)
    }

    /// Lays the file over `model`, which is empty if nothing was inferred.
    pub fn apply(&self, model: &mut Model) -> Result<Origins> {
        let mut reader = Reader {
            prefix: format!("{}_", model.provider.name),
            ..Reader::default()
        };
        model.read(&self.tree, &mut reader);
        self.refuse(&reader.problems)?;
        Ok(reader.origins)
    }

    /// Puts a place in this file before an error, if the file has the key at `pointer`.
    pub fn blame(&self, pointer: &str, error: Error) -> Error {
        match self.tree.pointer(pointer) {
            Some(_) => Diagnostic::from(error)
                .at(&Place::new(&self.source, pointer))
                .into(),
            None => error,
        }
    }

    /// Fails if there are problems, placing each in this file.
    pub fn refuse(&self, problems: &[Problem]) -> Result<()> {
        Ok(Diagnostic::refuse(problems.iter().map(|it| {
            let place = Place::new(&self.source, &it.pointer);
            Diagnostic::new("config", &it.message)
                .at(&place)
                .hint(&it.hint)
        }))?)
    }

    /// The file's tree, with its inputs, globs, name and address as they now stand here.
    pub fn updated_tree(&self) -> Json {
        let mut tree = json!({"tfgen": FORMAT_VERSION});
        match self.inputs.as_slice() {
            [] => {}
            [only] => tree["openapi"] = only.write(),
            _ => tree["openapi"] = self.inputs.write(),
        }
        if !self.include.is_empty() {
            tree["include"] = self.include.write();
        }
        for (key, value) in self.tree.as_object().into_iter().flatten() {
            if tree.get(key).is_none() {
                tree[key] = value.clone();
            }
        }
        for (key, value) in [("name", &self.name), ("source", &self.address)] {
            if let Some(value) = value {
                tree["provider"][key] = value.as_str().into();
            }
        }
        tree
    }
}

/// Reads one key on its own. One that is absent has its default.
fn read_at<T: Format + Default>(tree: &Json, pointer: &str, reader: &mut Reader) -> T {
    let json = tree.pointer(pointer).unwrap_or(&Json::Null);
    let mut value = T::default();
    pointer.clone_into(&mut reader.pointer);
    read_field(&mut value, json, reader);
    value
}

/// The model in the form of a `tfgen.yaml` that says everything.
pub fn to_tree(model: &Model) -> Json {
    model.write()
}

/// The model that a tree from [`to_tree`] stands for. Errors are placed in `source`.
pub fn from_tree(source: Arc<Source>, tree: Json) -> Result<Model> {
    let mut model = Model::default();
    Config::new(source, tree)?.apply(&mut model)?;
    Ok(model)
}

/// The JSON Schema of the format, for editors.
pub fn json_schema() -> Json {
    let mut definitions = Definitions::new();
    let file = Model::schema(&mut definitions);
    json!({
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": FILE_NAME,
        "$ref": file["$ref"],
        "required": ["tfgen"],
        "$defs": definitions,
    })
}
