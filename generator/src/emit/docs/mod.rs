//! The registry's documentation: a page and an example for the provider and for each type.

mod attribute;
mod calls;
mod example;
mod import;
mod markdown;
mod page;
mod provider;
mod sample;

use std::borrow::Cow;
use std::collections::BTreeMap;

use anyhow::Result;
use heck::ToTitleCase;
use rayon::prelude::*;
use tfgen_runtime::Schema;
use tfgen_runtime::rest::model::{Attribute, DataSource, Model, Presence, Resource};
use tfgen_runtime::rest::resolved::Node;
use tfgen_runtime::rest::schema;

pub use page::OWN_TEXT_MARK;

use super::file::{File, render};
use super::hcl;
use crate::catalog::{Definition, Entry, Resources, entries};
use attribute::{Declared, page_name};
use example::Example;
use page::Page;

const EPHEMERAL_USAGE: &str = "It is opened for each run, and kept in neither plan nor state. It \
    needs Terraform 1.10 or OpenTofu 1.11.";
const LIST_USAGE: &str = "Put the block in a `.tfquery.hcl` file. `terraform query` then lists \
    the objects, and with `-generate-config-out=FILE` writes the configuration that imports them. \
    It needs Terraform 1.14.";

/// The examples that the user has taken over, by path. Pages show them, and they are not written.
pub type OwnExamples = BTreeMap<String, String>;

/// What every page is made from.
struct Book<'a> {
    model: &'a Model,
    resources: Resources,
    own: &'a OwnExamples,
}

pub(super) fn files(model: &Model, address: &str, own: &OwnExamples) -> Result<Vec<File>> {
    let resources = Resources::new(model);
    let book = Book {
        model,
        resources,
        own,
    };
    let types = entries(model).into_par_iter().map(|it| book.type_files(it));
    let types: Vec<_> = types.collect::<Result<_>>()?;
    Ok(types
        .into_iter()
        .flatten()
        .chain(book.index(address)?)
        .collect())
}

impl Book<'_> {
    fn index(&self, address: &str) -> Result<Vec<File>> {
        let provider = &self.model.provider;
        let made = provider::example(provider, address);
        let (example, file) = self.example("examples/provider/provider.tf".into(), made);
        let title = format!("{} Provider", provider.name);
        let mut page = Page::new(title, &schema::provider(provider), None, &example);
        page.before_schema = provider::credentials(provider)?;
        Ok(file
            .into_iter()
            .chain([("docs/index.md".into(), render(&page)?)])
            .collect())
    }

    fn type_files(&self, entry: Entry) -> Result<Vec<File>> {
        let mut files = self.topic_files(entry, Topic::of_type(self, entry)?)?;
        if let Some(resource) = entry.resource().filter(|_| entry.is_listed()) {
            files.extend(self.topic_files(entry, Topic::of_list(self.model, entry, resource))?);
        }
        Ok(files)
    }

    /// The page and the example.
    fn topic_files(&self, entry: Entry, topic: Topic) -> Result<Vec<File>> {
        let (full_name, stem) = (entry.full_name(self.model), topic.noun.replace(' ', "-"));
        let path = format!("examples/{stem}s/{full_name}/{stem}.{}", topic.extension);
        let (example, file) = self.example(path, topic.example);
        let title = format!("{full_name} ({})", topic.noun.to_title_case());
        let declared = Declared {
            node: &topic.root,
            root: &topic.root,
            provider: &self.model.provider.name,
        };
        let mut page = Page::new(
            title,
            &schema::laid_out(topic.schema),
            Some(declared),
            &example,
        );
        page.list_under(entry.subcategory());
        page.also_called(&self.model.provider.name, entry.aliases());
        page.ending = topic.ending;
        let path = format!(
            "docs/{stem}s/{}.md",
            page_name(&self.model.provider.name, entry.name)
        );
        Ok(file.into_iter().chain([(path, render(&page)?)]).collect())
    }

    /// The text to show, and the file to write unless it is the user's.
    fn example(&self, path: String, made: String) -> (String, Option<File>) {
        match self.own.get(&path).filter(|it| **it != made) {
            Some(own) => (own.trim_end().to_owned() + "\n", None),
            None => (made.clone(), Some((path, made.into_bytes()))),
        }
    }
}

/// A block that users can write, and what its page says.
struct Topic {
    noun: &'static str,
    /// Of its example's file.
    extension: &'static str,
    schema: Schema,
    root: Node,
    example: String,
    ending: String,
}

impl Topic {
    fn of_type(
        Book {
            model, resources, ..
        }: &Book,
        entry: Entry,
    ) -> Result<Self> {
        let name = entry.full_name(model);
        let root = entry.root();
        let mut shown = Cow::Borrowed(&root);
        let (keyword, schema, ending) = match entry.definition {
            Definition::Resource(it) => (
                "resource",
                schema::resource(it),
                calls::changes(it) + &import::section(&name, it)?,
            ),
            Definition::DataSource(it) => (
                "data",
                data_source_schema(it),
                match it.search {
                    Some(_) => calls::search(it, resources, shown.to_mut()),
                    None => String::new(),
                },
            ),
            Definition::EphemeralResource(it) => (
                "ephemeral",
                schema::ephemeral_resource(it),
                usage(EPHEMERAL_USAGE),
            ),
            Definition::Action(it) => ("action", schema::action(it), action_usage(&name)),
        };
        let topic = match entry.definition {
            Definition::Resource(_) => name.clone(),
            _ => format!("{keyword}_{}", entry.name),
        };
        let mut example = Example::new(resources, &model.provider.name, topic);
        let mut arguments = example.arguments(&shown);
        if arguments.is_empty() && entry.resource().is_some() {
            arguments = example.any_arguments(&shown);
        }
        let header = format!("{keyword} \"{name}\" \"example\"");
        let block = match entry.definition {
            Definition::Action(_) => hcl::block(&header, &[], config_block(&arguments).as_slice()),
            _ => hcl::block(&header, &arguments, &[]),
        };
        Ok(Self {
            noun: entry.kind().noun(),
            extension: "tf",
            schema,
            root,
            example: example.finish(&block),
            ending,
        })
    }

    fn of_list(model: &Model, entry: Entry, resource: &Resource) -> Self {
        let schema = schema::list(resource);
        let root = Node::root(list_arguments(resource, &schema));
        // A query has no resources to refer to.
        let resources = Resources::default();
        let mut example = Example::new(
            &resources,
            &model.provider.name,
            format!("list_{}", entry.name),
        );
        let config = config_block(&example.arguments(&root));
        let provider = [("provider".to_owned(), model.provider.name.clone())];
        let header = format!("list \"{}\" \"example\"", entry.full_name(model));
        Self {
            noun: "list resource",
            extension: "tfquery.hcl",
            schema,
            root,
            example: example.finish(&hcl::block(&header, &provider, config.as_slice())),
            ending: usage(LIST_USAGE),
        }
    }
}

/// No description speaks of the attribute that holds a list's elements.
fn data_source_schema(source: &DataSource) -> Schema {
    let mut schema = schema::data_source(source);
    let results = source
        .results
        .as_ref()
        .filter(|_| source.read.items.is_some());
    for it in (schema.attributes.iter_mut())
        .filter(|it| Some(&it.name) == results && it.description.is_empty())
    {
        it.description = "All that the API lists, from every page.".into();
    }
    schema
}

/// The filters and attributes that a `list` block takes, as it takes them.
fn list_arguments(resource: &Resource, schema: &Schema) -> Vec<Attribute> {
    let as_argument = |declared: &Attribute| {
        let taken = schema
            .attributes
            .iter()
            .find(|it| it.name == declared.name)?;
        let mut argument = declared.clone();
        (argument.replace, argument.within) = (false, None);
        if taken.required {
            argument.presence = Presence::Required;
        }
        Some(argument)
    };
    let all = resource.filters.iter().chain(&resource.attributes);
    all.filter_map(as_argument).collect()
}

fn config_block(arguments: &[hcl::Argument]) -> Option<String> {
    (!arguments.is_empty()).then(|| hcl::block("config", arguments, &[]))
}

fn usage(text: &str) -> String {
    format!("\n## Usage\n\n{text}\n")
}

fn action_usage(full_name: &str) -> String {
    usage(&format!(
        "Run it with `terraform apply -invoke=action.{full_name}.example`, or name it in a \
         resource's `action_trigger`. It needs Terraform 1.14."
    ))
}
