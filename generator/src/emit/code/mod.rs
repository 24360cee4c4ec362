//! The crate's `src/generated/`: a Rust file for each type, and the modules that register them.

mod chain;
mod declare;
mod literal;
mod modules;

use anyhow::Result;
use askama::Template;
use heck::{ToSnakeCase, ToUpperCamelCase};
use rayon::prelude::*;
use tfgen_runtime::rest::model::Model;

use super::file::{File, render};
use crate::catalog::{Entry, entries, retired};
use chain::Declaration;

const RETIRED: &str = "retired";

#[derive(Template)]
#[template(path = "generated/mod.rs.askama", escape = "none")]
struct RootFile<'a> {
    sections: Vec<&'a str>,
    address: &'a str,
    declaration: Declaration,
}

#[derive(Template)]
#[template(path = "generated/section.rs.askama", escape = "none")]
struct SectionFile<'a> {
    noun: &'a str,
    function: String,
    modules: &'a [String],
    /// The modules of the resources that `terraform query` can list.
    listed: Vec<&'a String>,
    /// Each alias, with the module of its type.
    aliases: Vec<(&'a String, &'a String)>,
    /// The variant of `SchemaKind`.
    kind: String,
}

#[derive(Template)]
#[template(path = "generated/type.rs.askama", escape = "none")]
struct TypeFile<'a> {
    noun: &'a str,
    name: &'a str,
    full_name: String,
    function: String,
    returns: String,
    declaration: Declaration,
}

pub(super) fn files(model: &Model, address: &str) -> Result<Vec<File>> {
    let (mut files, mut sections) = (Vec::new(), Vec::new());
    for entries in entries(model).chunk_by(|a, b| a.kind() == b.kind()) {
        let kind = entries[0].kind();
        files.extend(section(model, entries, kind.section(), kind.noun())?);
        sections.push(kind.section());
    }
    if !model.retired.is_empty() {
        let entries = Vec::from_iter(retired(model));
        files.extend(section(model, &entries, RETIRED, "retired resource")?);
        sections.push(RETIRED);
    }
    sections.sort_unstable();
    let root = RootFile {
        sections,
        address,
        declaration: declare::provider(&model.provider),
    };
    files.push(("src/generated/mod.rs".into(), render(&root)?));
    Ok(files)
}

/// The folder for the types of one kind.
fn section(model: &Model, entries: &[Entry], folder: &str, noun: &str) -> Result<Vec<File>> {
    let path = |module: &str| format!("src/generated/{folder}/{module}.rs");
    let modules = modules::names(entries.iter().map(|entry| entry.name));
    let types = entries.par_iter().zip(&modules);
    let mut files = types
        .map(|(entry, module)| Ok((path(module), render(&type_file(model, entry, noun))?)))
        .collect::<Result<Vec<_>>>()?;
    let served = entries.iter().zip(&modules).filter(|_| folder != RETIRED);
    let listed = served.clone().filter(|it| it.0.is_listed());
    let aliases = served.flat_map(|(it, module)| it.aliases().iter().map(move |it| (it, module)));
    let section = SectionFile {
        noun,
        function: noun.to_snake_case(),
        modules: &modules,
        listed: listed.map(|(_, module)| module).collect(),
        aliases: aliases.collect(),
        kind: noun.to_upper_camel_case(),
    };
    files.push((path("mod"), render(&section)?));
    Ok(files)
}

fn type_file<'a>(model: &Model, entry: &Entry<'a>, noun: &'a str) -> TypeFile<'a> {
    TypeFile {
        noun,
        name: entry.name,
        full_name: entry.full_name(model),
        function: noun.to_snake_case(),
        returns: entry.kind().noun().to_upper_camel_case(),
        declaration: declare::definition(entry.definition),
    }
}
