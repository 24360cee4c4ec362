//! The registry's documentation: a page and an example for the provider and for each type.

use std::collections::VecDeque;

use anyhow::Result;
use askama::Template;
use heck::ToTitleCase;
use tfgen_runtime::rest::model::{self, KeyPlace, Model, Presence, Provider, Resource};
use tfgen_runtime::rest::schema;
use tfgen_runtime::{Attribute, Nesting, Schema, Type};

use super::example::{self, Example};
use super::markdown::{code, inline, one_line, paragraphs, terraform_block};
use super::{Files, hcl, render};
use crate::catalog::{Definition, Entry, entries};
use crate::config::yaml;

/// The registries refuse a page of 500 KB.
const SCHEMA_BUDGET: usize = 400_000;
const LONGEST_SUMMARY: usize = 300;

pub fn add(model: &Model, address: &str, files: &mut Files) -> Result<()> {
    let provider = &model.provider;
    let example = example::provider(provider, address);
    let title = format!("{} Provider", provider.name);
    let mut page = Page::new(title, &schema::provider(provider), &[], &example);
    page.ending = credentials(provider).render()?;
    files.insert("docs/index.md".into(), render(&page)?);
    files.insert("examples/provider/provider.tf".into(), example.into_bytes());
    for entry in entries(model) {
        add_type(model, entry, files)?;
    }
    Ok(())
}

fn add_type(model: &Model, entry: Entry<'_>, files: &mut Files) -> Result<()> {
    let full_name = entry.full_name(model);
    let mut add =
        |noun: &str, extension, schema: Schema, attributes: &[_], example: String, ending| {
            let title = format!("{full_name} ({})", noun.to_title_case());
            let page = Page {
                ending,
                ..Page::new(title, &schema, attributes, &example)
            };
            let stem = noun.replace(' ', "-");
            files.insert(format!("docs/{stem}s/{}.md", entry.name), render(&page)?);
            let path = format!("examples/{stem}s/{full_name}/{stem}.{extension}");
            files.insert(path, example.into_bytes());
            anyhow::Ok(())
        };
    let (keyword, schema) = match entry.definition {
        Definition::Resource(it) => ("resource", schema::resource(it)),
        Definition::DataSource(it) => ("data", schema::data_source(it)),
        Definition::EphemeralResource(it) => ("ephemeral", schema::ephemeral_resource(it)),
        Definition::Action(it) => ("action", schema::action(it)),
    };
    let prefix = if keyword == "resource" {
        model.provider.name.as_str()
    } else {
        keyword
    };
    let mut example = Example::new(&format!("{prefix}_{}", entry.name));
    let attributes = entry.effective_attributes();
    let arguments = example.arguments(&attributes);
    let header = format!("{keyword} \"{full_name}\" \"example\"");
    let block = match entry.definition {
        Definition::Action(_) => hcl::block(&header, &[], config_block(&arguments).as_slice()),
        _ => hcl::block(&header, &arguments, &[]),
    };
    let example = example.finish(&block);
    let ending = match entry.definition {
        Definition::Resource(it) => import(&full_name, it).render()?,
        Definition::DataSource(_) => String::new(),
        Definition::EphemeralResource(_) => usage(
            "It is opened for each run, and kept in neither plan nor state. \
             It needs Terraform 1.10 or OpenTofu 1.11.",
        ),
        Definition::Action(_) => usage(&format!(
            "Run it with `terraform apply -invoke=action.{full_name}.example`, or name it in a \
             resource's `action_trigger`. It needs Terraform 1.14."
        )),
    };
    add(
        entry.kind().noun(),
        "tf",
        schema,
        &attributes,
        example,
        ending,
    )?;

    if let Some(resource) = entry.resource().filter(|it| it.list.is_some()) {
        let schema = schema::list(resource);
        let is_taken = |it: &&model::Attribute| schema.attributes.iter().any(|a| a.name == it.name);
        let all = resource.filters.iter().chain(&resource.attributes);
        let mut attributes: Vec<_> = all.filter(is_taken).cloned().collect();
        for attribute in &mut attributes {
            if schema
                .attributes
                .iter()
                .any(|it| it.name == attribute.name && it.required)
            {
                attribute.presence = Presence::Required;
            }
            attribute.replace = false;
        }
        let mut example = Example::new(&format!("list_{}", entry.name));
        let config = config_block(&example.arguments(&attributes));
        let provider = [("provider".to_owned(), model.provider.name.clone())];
        let header = format!("list \"{full_name}\" \"example\"");
        let example = example.finish(&hcl::block(&header, &provider, config.as_slice()));
        add(
            "list resource",
            "tfquery.hcl",
            schema,
            &attributes,
            example,
            usage(
                "Put the block in a `.tfquery.hcl` file. `terraform query` then lists the objects, \
                 and with `-generate-config-out=FILE` writes the configuration that imports them. \
                 It needs Terraform 1.14.",
            ),
        )?;
    }
    Ok(())
}

fn usage(text: &str) -> String {
    format!("\n## Usage\n\n{text}\n")
}

fn config_block(arguments: &[hcl::Argument]) -> Option<String> {
    (!arguments.is_empty()).then(|| hcl::block("config", arguments, &[]))
}

#[derive(Template)]
#[template(path = "docs/page.md.askama", escape = "none")]
struct Page {
    title: String,
    summary: String,
    paragraphs: Vec<String>,
    example: String,
    sections: Vec<Section>,
    abridged: bool,
    ending: String,
}

/// The attributes of one object.
struct Section {
    heading: String,
    groups: Vec<Group>,
}

struct Group {
    label: &'static str,
    lines: Vec<String>,
}

impl Page {
    fn new(title: String, schema: &Schema, declared: &[model::Attribute], example: &str) -> Self {
        let mut paragraphs = paragraphs(&schema.description);
        let first = paragraphs.first().unwrap_or(&title);
        let summary: String = one_line(first).chars().take(LONGEST_SUMMARY).collect();
        if schema.deprecation.is_some() {
            paragraphs.insert(0, "~> **Deprecated.** The API may remove it.".into());
        }
        let (mut sections, mut size) = (Vec::new(), 0);
        // Breadth first, so that only the deepest objects are lost to the budget.
        let mut queue = VecDeque::from([(String::new(), &schema.attributes[..], declared)]);
        while size < SCHEMA_BUDGET
            && let Some((path, attributes, declared)) = queue.pop_front()
        {
            let mut groups = ["Required:", "Optional:", "Read-only:"].map(|label| Group {
                label,
                lines: Vec::new(),
            });
            for attribute in attributes {
                let declared = declared.iter().find(|it| it.name == attribute.name);
                let mut line = describe(attribute, declared);
                line.extend(write_only_note(attribute, attributes, declared));
                if attribute.optional && declared.is_some_and(is_needed_to_create) {
                    line += " Required, unless the object was imported.";
                }
                if let Some((_, children)) = attribute.children() {
                    let path = format!("{path}{}", attribute.name);
                    line += &format!(" See [below](#{}).", anchor(&path));
                    let declared = declared.map_or(&[][..], |it| &it.attributes);
                    queue.push_back((path + ".", children, declared));
                }
                size += line.len() + 3;
                let group = if attribute.required {
                    0
                } else if attribute.optional {
                    1
                } else {
                    2
                };
                groups[group].lines.push(line);
            }
            let heading = match path.strip_suffix('.') {
                Some(path) => format!("<a id=\"{}\"></a>\n\n### `{path}`", anchor(path)),
                None => "## Schema".to_owned(),
            };
            size += heading.len() + 40;
            let groups = groups
                .into_iter()
                .filter(|it| !it.lines.is_empty())
                .collect();
            sections.push(Section { heading, groups });
        }
        Self {
            title,
            summary: yaml::scalar(&summary, false),
            paragraphs,
            example: terraform_block(example),
            sections,
            abridged: !queue.is_empty(),
            ending: String::new(),
        }
    }
}

fn anchor(path: &str) -> String {
    format!("nested--{}", path.replace('.', "--"))
}

fn describe(attribute: &Attribute, declared: Option<&model::Attribute>) -> String {
    let kind = match attribute.children() {
        Some((Nesting::List, _)) => "List of Object".to_owned(),
        Some((Nesting::Set, _)) => "Set of Object".to_owned(),
        Some((Nesting::Map, _)) => "Map of Object".to_owned(),
        Some(_) => "Object".to_owned(),
        None => type_name(&attribute.ty()),
    };
    let marks = [
        (true, kind.as_str()),
        (attribute.sensitive, "Sensitive"),
        (attribute.write_only, "Write-only"),
        (attribute.deprecation.is_some(), "Deprecated"),
    ];
    let marks: Vec<_> = marks.iter().filter(|it| it.0).map(|it| it.1).collect();
    let mut sentences = vec![format!("`{}` ({})", attribute.name, marks.join(", "))];
    let mut description = inline(&attribute.description);
    // Sentences of ours follow it.
    if description.ends_with(char::is_alphanumeric) {
        description.push('.');
    }
    sentences.extend(Some(description).filter(|it| !it.is_empty()));
    if let Some(declared) = declared.filter(|it| it.presence != Presence::Computed) {
        sentences.extend(rules(declared));
    }
    sentences.join(" ")
}

/// The schema cannot require what an import cannot read, though a new object needs it.
fn is_needed_to_create(it: &model::Attribute) -> bool {
    it.presence == Presence::Required && !it.write_only && it.setting.is_none()
}

/// Points from an argument to its write-only form, which is why the schema cannot require it.
fn write_only_note(
    attribute: &Attribute,
    siblings: &[Attribute],
    declared: Option<&model::Attribute>,
) -> Option<String> {
    let declared = declared.filter(|it| it.write_only)?;
    let twin = format!("{}_wo", attribute.name);
    let twin = &siblings.iter().find(|it| it.name == twin)?.name;
    let demand = match declared.presence {
        Presence::Required => " A new object needs one of the two.",
        _ => "",
    };
    Some(format!(
        " To keep it out of state, set `{twin}` instead.{demand}"
    ))
}

/// What a configured value must be, and what changing it does.
fn rules(it: &model::Attribute) -> Vec<String> {
    fn range<T: std::fmt::Display>(
        least: Option<T>,
        most: Option<T>,
        unit: &str,
    ) -> Option<String> {
        Some(match (least, most) {
            (Some(least), Some(most)) => format!("From {least} to {most}{unit}."),
            (Some(least), None) => format!("At least {least}{unit}."),
            (None, most) => format!("At most {}{unit}.", most?),
        })
    }
    let values: Vec<_> = it.values.iter().map(|value| code(value)).collect();
    let rules = [
        (!values.is_empty()).then(|| format!("One of {}.", values.join(", "))),
        range(it.minimum, it.maximum, ""),
        range(it.min_length, it.max_length, " characters"),
        range(it.min_items, it.max_items, " elements"),
        (it.pattern.as_ref()).map(|pattern| format!("It must match {}.", code(pattern))),
        (it.default.as_ref())
            .map(|json| format!("The API's default is {}.", code(&json.to_string()))),
        it.variant
            .then(|| "Set exactly one of these alternatives.".into()),
        it.replace
            .then(|| "Changing it replaces the object.".into()),
    ];
    rules.into_iter().flatten().collect()
}

fn type_name(ty: &Type) -> String {
    match ty {
        Type::List(element) => format!("List of {}", type_name(element)),
        Type::Set(element) => format!("Set of {}", type_name(element)),
        Type::Map(element) => format!("Map of {}", type_name(element)),
        Type::String => "String".to_owned(),
        Type::Number => "Number".to_owned(),
        Type::Bool => "Boolean".to_owned(),
        _ => "Dynamic".to_owned(),
    }
}

#[derive(Template)]
#[template(path = "docs/import.md.askama", escape = "none")]
struct Import<'a> {
    type_name: &'a str,
    names: &'a [String],
    id: String,
    by_identity: String,
}

fn import<'a>(type_name: &'a str, resource: &'a Resource) -> Import<'a> {
    let value = |name: &String| {
        let attribute = resource.attributes.iter().find(|it| it.name == *name);
        let plain = |json: &serde_json::Value| {
            let text = json.as_str().unwrap_or("number");
            !text.is_empty()
                && text
                    .chars()
                    .all(|c| c.is_alphanumeric() || "-_.".contains(c))
        };
        let sample = attribute.and_then(example::sample).filter(plain);
        (
            name.clone(),
            hcl::value(&sample.unwrap_or_else(|| name.as_str().into())),
        )
    };
    let identity: Vec<_> = resource.identity.iter().map(value).collect();
    let parts: Vec<_> = identity
        .iter()
        .map(|(_, value)| value.trim_matches('"'))
        .collect();
    let arguments = [
        ("to".to_owned(), format!("{type_name}.example")),
        ("identity".to_owned(), hcl::object(&identity)),
    ];
    Import {
        type_name,
        names: &resource.identity,
        id: if parts.is_empty() {
            "singleton".to_owned()
        } else {
            parts.join("/")
        },
        by_identity: terraform_block(&hcl::block("import", &arguments, &[])),
    }
}

#[derive(Template)]
#[template(path = "docs/credentials.md.askama", escape = "none")]
struct Credentials {
    variable: String,
    lines: Vec<String>,
}

fn credentials(provider: &Provider) -> Credentials {
    let mut lines = Vec::new();
    for (setting, key) in &provider.api_keys {
        let place = match key.place {
            KeyPlace::Query => "query parameter",
            KeyPlace::Cookie => "cookie",
            _ => "header",
        };
        lines.push(format!(
            "`{setting}` is sent in the {place} {}.",
            code(&key.name)
        ));
    }
    if !provider.api_keys.contains_key("token") {
        lines.push("`token` is sent as a bearer token.".into());
    }
    let grant = provider.oauth2.as_ref().map(|it| it.grant);
    if grant.is_some() {
        lines.push("`client_id` and `client_secret` fetch an OAuth2 access token.".into());
    }
    lines.push(match grant {
        Some(model::Grant::Password) => "`username` and `password` fetch one too.".into(),
        _ => "`username` and `password` are sent as basic authentication.".into(),
    });
    Credentials {
        variable: provider.name.to_uppercase().replace('-', "_"),
        lines,
    }
}
