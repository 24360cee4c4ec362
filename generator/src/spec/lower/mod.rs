//! Takes each normalised part of a description through `openapiv3` into the plain [`Api`].

mod links;
mod operation;
mod parameter;
mod parts;
mod security;

use anyhow::Result;

use super::dialect::Dialect;
use super::files::Files;
use super::node::Node;
use super::normalise::{Normaliser, root_servers};
use super::{Api, Method, Operation, Tag};
use crate::report::Report;
use parts::section;

pub(super) fn api(files: &Files, dialect: Dialect, report: &mut Report) -> Result<Api> {
    let root = Node::root(files);
    let mut normaliser = Normaliser::new(root.clone(), dialect, report);
    let mut paths = Paths::default();
    for (key, item) in section(&mut normaliser, root.get("paths")) {
        if !key.starts_with("x-") {
            paths.add(&mut normaliser, key, &item);
        }
    }
    let info = root.get("info").and_then(|info| info.resolve().ok());
    let about = |key| info.iter().find_map(|it| it.text(key)).unwrap_or_default();
    Ok(Api {
        title: about("title"),
        version: about("version"),
        description: about("description"),
        servers: root_servers(&root, dialect),
        tags: root.elements_of("tags").iter().filter_map(tag).collect(),
        security_schemes: security::schemes(&mut normaliser),
        operations: paths.operations,
        unreadable: paths.unreadable,
        schemas: normaliser.finish()?,
        extensions: root.extensions(),
        place: root.place,
    })
}

fn tag(node: &Node) -> Option<(String, Tag)> {
    let tag = Tag {
        title: node.text("x-displayName").or_else(|| node.text("summary")),
        description: node.text("description").unwrap_or_default(),
    };
    Some((node.text("name")?, tag))
}

/// The operations so far, as [`Api`] holds them.
#[derive(Default)]
struct Paths {
    operations: Vec<Operation>,
    unreadable: Vec<(String, String)>,
}

impl Paths {
    fn add<'a>(&mut self, normaliser: &mut Normaliser<'a>, key: &str, item: &Node<'a>) {
        let (item, flaw) = item.layered();
        let operations = operations_of(&item);
        if let Some(flaw) = flaw {
            let cost = match operations.is_empty() {
                true => "the path is skipped",
                false => "the path has only the operations beside it",
            };
            normaliser.complain("broken-ref", flaw, cost);
        }
        for (method, node) in operations {
            match operation::lower(normaliser, method, key, &item, &node) {
                Ok(operation) => self.operations.push(operation),
                Err(flaw) => {
                    let name = format!("{} {key}", method.as_str());
                    let cost = format!("`{name}` is skipped");
                    self.unreadable.push((name, flaw.message.clone()));
                    normaliser.complain("invalid-operation", flaw, &cost);
                }
            }
        }
        for (method, _) in item.entries_of("additionalOperations") {
            let reason = "the method is not a standard one".into();
            self.unreadable.push((format!("{method} {key}"), reason));
        }
    }
}

/// A path item's operations. One beside its `$ref` takes the place of one that it refers to.
fn operations_of<'a>(item: &Node<'a>) -> Vec<(Method, Node<'a>)> {
    let mut found: Vec<(Method, Node)> = Vec::new();
    for (word, node) in item.layers().flat_map(Node::entries) {
        let is_named = |method: &Method| word.eq_ignore_ascii_case(method.as_str());
        if let Some(method) = Method::ALL.into_iter().find(is_named)
            && found.iter().all(|it| it.0 != method)
        {
            found.push((method, node));
        }
    }
    found
}
