//! A `tfgen.yaml` as a whole: reading it, laying it over a model, and writing one.

use std::collections::{BTreeMap, HashSet};
use std::sync::Arc;

use anyhow::{Error, Result};
use globset::Glob;
use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{Model, Resource};

use super::format::{Definitions, Format};
use super::keys::{Input, Test};
use super::learned::{Fact, Learned};
use super::omitted::omit_settings;
use super::origins::Origins;
use super::polls::Polls;
use super::reader::{FORMAT_VERSION, Reader};
use super::record::read_field;
use crate::document::Document;
use crate::report::{Diagnostic, Place};
use crate::source::Source;

pub const FILE_NAME: &str = "tfgen.yaml";

/// A `tfgen.yaml`, with the keys read that inference needs.
#[derive(Clone)]
pub struct Config {
    pub source: Arc<Source>,
    /// With what [`super::expand`] has spelled out.
    pub tree: Json,
    /// As the file has it.
    written: Json,
    /// The pointer of each entry that was spelled out, and of where its keys were written.
    pub(super) copied: Vec<(String, String)>,
    /// The same for each key that a description or `learned.yaml` gives.
    pub(super) annotated: Vec<(String, Place)>,
    /// The file that lies under it.
    pub learned: Option<Learned>,
    /// Those of that file's facts that are in `tree`, under their final names.
    pub laid_facts: Vec<Fact>,
    pub inputs: Vec<Input>,
    pub include: Vec<String>,
    pub exclude: Vec<String>,
    pub is_closed: bool,
    pub name: Option<String>,
    /// `provider.source`.
    pub address: Option<String>,
    /// By resource, or `*`.
    pub tests: BTreeMap<String, Test>,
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

    /// Reads a file that people edit.
    pub fn from_document(source: Arc<Source>, document: Document) -> Result<Self> {
        let config = Self::new(source, document.tree)?;
        let mut reader = Reader::new(config.place(""));
        reader.refuse_duplicates(&document.duplicates);
        Diagnostic::refuse(reader.errors)?;
        Ok(config)
    }

    pub fn new(source: Arc<Source>, tree: Json) -> Result<Self> {
        let mut reader = Reader::new(Place::new(&source, ""));
        reader.require_version(&tree)?;
        let config = Self {
            inputs: read_at(&tree, "/openapi", &mut reader),
            include: read_at(&tree, "/include", &mut reader),
            exclude: read_at(&tree, "/exclude", &mut reader),
            is_closed: read_at(&tree, "/closed", &mut reader),
            name: read_at(&tree, "/provider/name", &mut reader),
            address: read_at(&tree, "/provider/source", &mut reader),
            tests: read_at(&tree, "/tests", &mut reader),
            source,
            written: tree.clone(),
            copied: Vec::new(),
            annotated: Vec::new(),
            learned: None,
            laid_facts: Vec::new(),
            tree,
        };
        for key in ["include", "exclude", "closed", "schemas"] {
            reader.place = config.place(&format!("/{key}"));
            let stated = &config.tree[key];
            if config.inputs.is_empty() && ![json!(null), json!(false), json!([])].contains(stated)
            {
                let message = format!("`{key}` is about what is inferred, so it needs `openapi`");
                reader.complain("conflicting-keys", &message, "");
            } else if key == "schemas" && !stated.is_null() {
                reader.mapping(stated);
            }
        }
        for (key, globs) in [("/include", &config.include), ("/exclude", &config.exclude)] {
            reader.place = config.place(key);
            for (index, glob) in globs.iter().enumerate() {
                if let Err(error) = Glob::new(glob) {
                    let message = format!("`{glob}` is not a valid glob: {}", error.kind());
                    reader.complain_at("wrong-value", &index.to_string(), &message, "");
                }
            }
        }
        Diagnostic::refuse(reader.errors)?;
        Ok(config)
    }

    /// Lays the file over `model`, which is empty if nothing was inferred.
    pub fn apply(&self, model: &mut Model) -> Result<Origins> {
        let mut reader = Reader {
            prefix: format!("{}_", model.provider.name),
            ..Reader::new(self.place(""))
        };
        let polls = Polls::of(model);
        model.read(&self.tree, &mut reader);
        self.refuse(reader.errors)?;
        polls.lend(model, &self.tree);
        omit_settings(model);
        Ok(reader.origins)
    }

    /// Fails with any `errors`, each at the place where the user wrote its key, and once.
    pub fn refuse(&self, mut errors: Vec<Diagnostic>) -> Result<(), Diagnostic> {
        let mut seen = HashSet::new();
        errors.retain_mut(|error| {
            let place = error.place.as_mut();
            let pointer = place.map(|it| {
                it.pointer = self.written_at(&it.pointer);
                if let Some(annotation) = self.annotated_at(&it.pointer) {
                    **it = annotation;
                }
                it.pointer.clone()
            });
            seen.insert((pointer, error.message.clone()))
        });
        Diagnostic::refuse(errors)
    }

    /// The tree as the file has it.
    pub fn written(&self) -> &Json {
        &self.written
    }

    /// Takes another tree for the file's, with other entries for its provider and its types.
    pub fn rewrite(&mut self, written: Json) {
        (self.tree, self.written) = (written.clone(), written);
        self.copied.clear();
        self.annotated.clear();
        self.laid_facts.clear();
    }

    /// Whether the user wrote a key at `pointer`, and it was not only copied there.
    pub fn has_written(&self, pointer: &str) -> bool {
        self.written.pointer(pointer).is_some()
    }

    /// Whether the file has keys for the entry at `pointer`, its own or ones that hold in many places.
    pub fn has_keys_for(&self, pointer: &str) -> bool {
        let mut copies = self.copied.iter().map(|it| &it.0);
        self.has_written(pointer) || copies.any(|it| is_within(it, pointer))
    }

    /// Whether a description has any.
    pub fn is_annotated(&self, pointer: &str) -> bool {
        let learned = self.learned.as_ref().map(|it| &it.source);
        let is_learned = |place: &Place| learned.is_some_and(|it| Arc::ptr_eq(it, &place.source));
        let mut all = self.annotated.iter();
        all.any(|(target, place)| is_within(target, pointer) && !is_learned(place))
    }

    fn written_at(&self, pointer: &str) -> String {
        let copies = self.copied.iter().filter(|_| !self.has_written(pointer));
        let mut sources = copies
            .filter_map(|(target, source)| Some(source.clone() + pointer.strip_prefix(target)?));
        sources
            .find(|it| self.has_written(it))
            .unwrap_or(pointer.into())
    }

    /// Where the key at `pointer` of the tree was written, in whichever file.
    pub fn origin(&self, pointer: &str) -> Place {
        let pointer = self.written_at(pointer);
        self.annotated_at(&pointer)
            .unwrap_or_else(|| self.place(&pointer))
    }

    /// Where a description has the key at `pointer`, or a key of the entry there, if this file does not.
    fn annotated_at(&self, pointer: &str) -> Option<Place> {
        let mut all = self.annotated.iter().filter(|_| !self.has_written(pointer));
        let inside = all.clone().find_map(|(target, place)| {
            let rest = pointer
                .strip_prefix(target)
                .filter(|it| it.is_empty() || it.starts_with('/'))?;
            Some(Place::new(&place.source, place.pointer.clone() + rest))
        });
        let is_of_entry = |target: &str| target.rsplit_once('/').is_some_and(|it| it.0 == pointer);
        inside.or_else(|| Some(all.find(|it| is_of_entry(&it.0))?.1.clone()))
    }

    /// Puts a place in this file before an error, if the file has the key at `pointer`.
    pub fn blame(&self, pointer: &str, error: Error) -> Error {
        match self.tree.pointer(pointer) {
            Some(_) => Diagnostic::from(error).at(&self.place(pointer)).into(),
            None => error,
        }
    }

    pub fn place(&self, pointer: &str) -> Place {
        Place::new(&self.source, pointer)
    }

    /// The file's tree, with its inputs, globs, name and address as they now stand here.
    pub fn updated_tree(&self) -> Json {
        let mut tree = json!({"tfgen": FORMAT_VERSION});
        match self.inputs.as_slice() {
            [] => {}
            [only] => tree["openapi"] = only.write(),
            _ => tree["openapi"] = self.inputs.write(),
        }
        for (key, globs) in [("include", &self.include), ("exclude", &self.exclude)] {
            if !globs.is_empty() {
                tree[key] = globs.write();
            }
        }
        for (key, value) in self.written.as_object().into_iter().flatten() {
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

fn is_within(pointer: &str, outer: &str) -> bool {
    let rest = pointer.strip_prefix(outer);
    rest.is_some_and(|it| it.is_empty() || it.starts_with('/'))
}

/// Reads one key on its own. One that is absent has its default.
fn read_at<T: Format + Default>(tree: &Json, pointer: &str, reader: &mut Reader) -> T {
    let json = tree.pointer(pointer).unwrap_or(&Json::Null);
    let mut value = T::default();
    pointer.clone_into(&mut reader.place.pointer);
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

/// `resource`, with the `keys` that an entry under `resources` would have.
pub fn corrected(resource: &Resource, keys: &Json) -> Result<Resource, Diagnostic> {
    let mut reader = Reader::new(Place::new(&Source::new(FILE_NAME, Vec::new()), ""));
    let mut resource = resource.clone();
    Format::read(&mut resource, keys, &mut reader);
    Diagnostic::refuse(reader.errors).map(|()| resource)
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
