//! The registry's documentation: a page and an example for the provider and for each type.

mod attribute;
mod calls;
mod example;
mod import;
mod markdown;
mod page;
mod sample;

use anyhow::Result;
use askama::Template;
use heck::ToTitleCase;
use rayon::prelude::*;
use tfgen_runtime::Schema;
use tfgen_runtime::rest::model::{Attribute, Grant, KeyPlace, Model, Presence, Provider, Resource};
use tfgen_runtime::rest::resolved::Node;
use tfgen_runtime::rest::schema;

use super::file::{File, is_device_name, render};
use super::hcl;
use crate::catalog::{Definition, Entry, entries};
use example::Example;
use markdown::code;
use page::Page;

const EPHEMERAL_USAGE: &str = "It is opened for each run, and kept in neither plan nor state. It \
    needs Terraform 1.10 or OpenTofu 1.11.";
const LIST_USAGE: &str = "Put the block in a `.tfquery.hcl` file. `terraform query` then lists \
    the objects, and with `-generate-config-out=FILE` writes the configuration that imports them. \
    It needs Terraform 1.14.";

pub(super) fn files(model: &Model, address: &str) -> Result<Vec<File>> {
    let types = entries(model)
        .into_par_iter()
        .map(|it| type_files(model, it));
    let types: Vec<_> = types.collect::<Result<_>>()?;
    let own = provider_files(&model.provider, address)?;
    Ok(types.into_iter().flatten().chain(own).collect())
}

fn provider_files(provider: &Provider, address: &str) -> Result<[File; 2]> {
    let example = example::provider(provider, address);
    let title = format!("{} Provider", provider.name);
    let ending = credentials(provider)?;
    let page = Page::new(title, &schema::provider(provider), None, &example, ending);
    Ok([
        ("docs/index.md".into(), render(&page)?),
        ("examples/provider/provider.tf".into(), example.into_bytes()),
    ])
}

fn type_files(model: &Model, entry: Entry) -> Result<Vec<File>> {
    let full_name = entry.full_name(model);
    let mut files = Vec::from(Topic::of_type(model, entry)?.files(entry.name, &full_name)?);
    if let Some(resource) = entry.resource().filter(|_| entry.is_listed()) {
        files.extend(Topic::of_list(model, entry, resource).files(entry.name, &full_name)?);
    }
    Ok(files)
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
    fn of_type(model: &Model, entry: Entry) -> Result<Self> {
        let name = entry.full_name(model);
        let root = entry.root();
        let mut shown = root.clone();
        let (keyword, schema, ending) = match entry.definition {
            Definition::Resource(it) => (
                "resource",
                schema::resource(it),
                calls::changes(it) + &import::section(&name, it)?,
            ),
            Definition::DataSource(it) => (
                "data",
                schema::data_source(it),
                calls::search(it, &mut shown),
            ),
            Definition::EphemeralResource(it) => (
                "ephemeral",
                schema::ephemeral_resource(it),
                usage(EPHEMERAL_USAGE),
            ),
            Definition::Action(it) => ("action", schema::action(it), action_usage(&name)),
        };
        let mut example = match entry.definition {
            Definition::Resource(_) => Example::new(&name),
            _ => Example::new(&format!("{keyword}_{}", entry.name)),
        };
        let arguments = example.arguments(&shown);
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
        let mut example = Example::new(&format!("list_{}", entry.name));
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

    /// The page and the example.
    fn files(self, name: &str, full_name: &str) -> Result<[File; 2]> {
        let title = format!("{full_name} ({})", self.noun.to_title_case());
        let page = Page::new(
            title,
            &self.schema,
            Some(&self.root),
            &self.example,
            self.ending,
        );
        let stem = self.noun.replace(' ', "-");
        // Windows could not check out a page that is named after a device.
        let page_name = if is_device_name(name) {
            full_name
        } else {
            name
        };
        let example_path = format!("examples/{stem}s/{full_name}/{stem}.{}", self.extension);
        Ok([
            (format!("docs/{stem}s/{page_name}.md"), render(&page)?),
            (example_path, self.example.into_bytes()),
        ])
    }
}

/// The filters and attributes that a `list` block takes, as it takes them.
fn list_arguments(resource: &Resource, schema: &Schema) -> Vec<Attribute> {
    let as_argument = |declared: &Attribute| {
        let taken = schema
            .attributes
            .iter()
            .find(|it| it.name == declared.name)?;
        let mut argument = declared.clone();
        argument.replace = false;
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

#[derive(Template)]
#[template(path = "docs/credentials.md.askama", escape = "none")]
struct Credentials {
    variable: String,
    lines: Vec<String>,
}

fn credentials(provider: &Provider) -> Result<String> {
    let mut lines = Vec::new();
    for (setting, key) in &provider.api_keys {
        let place = match key.place {
            KeyPlace::Query => "query parameter",
            KeyPlace::Cookie => "cookie",
            KeyPlace::Header => "header",
        };
        let name = code(&key.name);
        lines.push(format!("`{setting}` is sent in the {place} {name}."));
    }
    if !provider.api_keys.contains_key("token") {
        lines.push("`token` is sent as a bearer token.".into());
    }
    let grant = provider.oauth2.as_ref().map(|it| it.grant);
    if grant.is_some() {
        lines.push("`client_id` and `client_secret` fetch an OAuth2 access token.".into());
    }
    lines.push(match grant {
        _ if provider.login.is_some() => {
            "Without `token`, the provider signs in for a session.".into()
        }
        Some(Grant::Password) => "`username` and `password` fetch one too.".into(),
        _ => "`username` and `password` are sent as basic authentication.".into(),
    });
    let variable = provider.name.to_uppercase().replace('-', "_");
    Ok(Credentials { variable, lines }.render()?)
}
