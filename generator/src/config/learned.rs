//! `learned.yaml`: keys of `tfgen.yaml` that experiments have found, each under a comment with its
//! evidence.

use std::sync::Arc;

use anyhow::Result;
use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::Resource;

use super::format::read_new;
use super::reader::{FORMAT_VERSION, Reader};
use super::{Written, yaml};
use crate::catalog::{Renames, Type, rename_attributes};
use crate::document::{self, child};
use crate::report::{Diagnostic, Place};
use crate::source::Source;
use crate::text::printable;

pub const FILE_NAME: &str = "learned.yaml";
const HEADER: &str = "# What `tfgen learn` found out. To overrule a key, put it in tfgen.yaml.\n";
/// The keys of a resource whose own keys are facts, one by one.
const RECORDS: [&str; 6] = ["create", "read", "update", "delete", "list", "wait"];
/// The keys whose values are the names of top-level attributes.
const NAME_LISTS: [&str; 2] = ["unique", "follows"];
/// Names are the author's to choose, and no experiment's.
const DIRECTIVES: [&str; 3] = ["from", "was", "inherit"];

/// One key of one resource.
#[derive(Clone, Debug, PartialEq)]
pub struct Fact {
    pub resource: String,
    /// The names that lead to its attribute, if it is about one.
    pub attribute: Vec<String>,
    /// The key, after that of the call if it is about one.
    pub keys: Vec<String>,
    pub value: Json,
    pub evidence: String,
}

impl Fact {
    /// The keys that lead to it from the top of the file.
    pub fn path(&self) -> Vec<&str> {
        let attributes = self.attribute.iter().flat_map(|it| ["attributes", it]);
        let start = ["resources", &self.resource].into_iter().chain(attributes);
        start.chain(self.keys.iter().map(String::as_str)).collect()
    }

    /// Whether it holds entries of a resource's `changes`.
    pub fn is_about_changes(&self) -> bool {
        self.attribute.is_empty() && self.keys == ["changes"]
    }

    /// The top-level attributes that its value speaks of.
    pub fn names(&self) -> Vec<String> {
        if let Some(mut resource) = self.as_resource() {
            let changed = resource.changes.iter().flat_map(|it| it.attributes.clone());
            return [Vec::from_iter(changed), resource.parts().always_sent()].concat();
        }
        let all = self
            .value
            .as_array()
            .filter(|_| NAME_LISTS.contains(&&*self.keys[0]));
        all.into_iter()
            .flatten()
            .filter_map(Json::as_str)
            .map(str::to_owned)
            .collect()
    }

    /// Renames the top-level attributes in its value.
    pub fn rename(&mut self, renames: &Renames) {
        if let Some(mut resource) = self.as_resource().filter(|_| !renames.is_empty()) {
            rename_attributes(&mut resource.parts(), renames);
            self.value = resource.changes.iter().map(Written::written).collect();
        }
        let all = self
            .value
            .as_array_mut()
            .filter(|_| NAME_LISTS.contains(&&*self.keys[0]));
        for name in all.into_iter().flatten() {
            if let Some(new) = name.as_str().and_then(|it| renames.get(it)) {
                *name = json!(new);
            }
        }
    }

    /// A resource that has only its `changes`. A mistake in them is reported when they are applied.
    fn as_resource(&self) -> Option<Resource> {
        let mut reader = Reader::new(Place::new(&Source::new(FILE_NAME, Vec::new()), ""));
        let mut resource = self.is_about_changes().then(Resource::default)?;
        resource.changes = read_new(&self.value, &mut reader);
        reader.errors.is_empty().then_some(resource)
    }

    pub fn pointer(&self) -> String {
        (self.path().iter()).fold(String::new(), |at, key| child(&at, key))
    }
}

#[derive(Clone)]
pub struct Learned {
    pub source: Arc<Source>,
    pub facts: Vec<Fact>,
}

impl Learned {
    /// Checks the file's outline. Its values are checked with those of `tfgen.yaml`.
    pub fn read(source: Arc<Source>) -> Result<Self> {
        let document = source.parse()?;
        let mut reader = Reader::new(Place::new(&source, ""));
        reader.require_version(&document.tree)?;
        reader.refuse_duplicates(&document.duplicates);
        let mut facts = Vec::new();
        for (key, json) in document.tree.as_object().into_iter().flatten() {
            match key.as_str() {
                "tfgen" => {}
                "resources" if json.is_null() => {}
                "resources" => reader.at(key, |reader| read_resources(json, &mut facts, reader)),
                _ => {
                    let message = format!("{FILE_NAME} holds only `resources`");
                    reader.complain_at("unknown-key", key, &message, "move this to tfgen.yaml");
                }
            }
        }
        Diagnostic::refuse(reader.errors)?;
        add_evidence(&source.bytes, &mut facts);
        Ok(Self { source, facts })
    }
}

fn read_resources(json: &Json, facts: &mut Vec<Fact>, reader: &mut Reader) {
    for (name, entry) in reader.mapping(json).into_iter().flatten() {
        let about = Fact {
            resource: name.clone(),
            attribute: Vec::new(),
            keys: Vec::new(),
            value: Json::Null,
            evidence: String::new(),
        };
        reader.at(name, |reader| read_entry(entry, &about, facts, reader));
    }
}

/// Reads the keys of the resource, call or attribute that `about` leads to.
fn read_entry(entry: &Json, about: &Fact, facts: &mut Vec<Fact>, reader: &mut Reader) {
    for (key, value) in reader.mapping(entry).into_iter().flatten() {
        let mut inner = about.clone();
        let is_resources = about.attribute.is_empty() && about.keys.is_empty();
        reader.at(key, |reader| match key.as_str() {
            "attributes" if about.keys.is_empty() => {
                for (name, entry) in reader.mapping(value).into_iter().flatten() {
                    let mut inner = about.clone();
                    inner.attribute.push(name.clone());
                    reader.at(name, |reader| read_entry(entry, &inner, facts, reader));
                }
            }
            key if DIRECTIVES.contains(&key) => {
                let message = format!("`{key}` cannot be learned");
                reader.complain("unknown-key", &message, "move this to tfgen.yaml");
            }
            _ if is_resources && RECORDS.contains(&&**key) && value.is_object() => {
                inner.keys.push(key.clone());
                read_entry(value, &inner, facts, reader);
            }
            _ => {
                inner.keys.push(key.clone());
                inner.value = value.clone();
                facts.push(inner);
            }
        });
    }
}

/// Gives each fact the comment on the line above its key.
fn add_evidence(bytes: &[u8], facts: &mut [Fact]) {
    let pointers = Vec::from_iter(facts.iter().map(Fact::pointer));
    let positions = document::locate(bytes, &Vec::from_iter(pointers.iter().map(String::as_str)));
    let (text, _) = document::decode(bytes);
    let lines = Vec::from_iter(text.lines());
    for (fact, position) in facts.iter_mut().zip(positions) {
        let above = position.line.checked_sub(2).and_then(|it| lines.get(it));
        let comment = above.and_then(|it| it.trim().strip_prefix('#'));
        fact.evidence = comment.unwrap_or_default().trim().to_owned();
    }
}

/// The file for these facts. Their order does not matter.
pub fn print(facts: &[Fact]) -> String {
    let mut sorted = Vec::from_iter(facts);
    sorted.sort_by_key(|it| (&it.resource, &it.attribute, &it.keys));
    let (mut text, mut open) = (format!("{HEADER}tfgen: {FORMAT_VERSION}\n"), Vec::new());
    for fact in sorted {
        let mut path = fact.path();
        let key = path.pop().unwrap_or_default();
        let shared = path.iter().zip(&open).take_while(|(a, b)| a == b).count();
        for (depth, step) in path.iter().enumerate().skip(shared) {
            text += &format!("{}{}:\n", "  ".repeat(depth), scalar(step));
        }
        let indent = "  ".repeat(path.len());
        if !fact.evidence.is_empty() {
            text += &format!("{indent}# {}\n", printable(&fact.evidence));
        }
        let entries = fact
            .value
            .as_array()
            .filter(|it| fact.is_about_changes() && !it.is_empty());
        let value = match entries {
            Some(all) => String::from_iter(
                all.iter()
                    .map(|it| format!("\n{indent}  - {}", in_one_line(it))),
            ),
            None => format!(" {}", in_one_line(&fact.value)),
        };
        text += &format!("{indent}{}:{value}\n", scalar(key));
        open = path;
    }
    text
}

fn in_one_line(json: &Json) -> String {
    match json {
        Json::String(text) => scalar(text),
        Json::Array(all) => format!(
            "[{}]",
            Vec::from_iter(all.iter().map(in_one_line)).join(", ")
        ),
        Json::Object(all) => {
            let entry = |(key, it): (&String, _)| format!("{}: {}", scalar(key), in_one_line(it));
            format!("{{{}}}", Vec::from_iter(all.iter().map(entry)).join(", "))
        }
        other => other.to_string(),
    }
}

/// Text as it can stand anywhere, in brackets too.
fn scalar(text: &str) -> String {
    let is_plain = text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_-./".contains(c));
    match is_plain && yaml::print(&json!(text)).trim_end() == text {
        true => text.to_owned(),
        false => yaml::quoted(text),
    }
}
