//! The part of a resource's page that shows how to import it.

use anyhow::Result;
use askama::Template;
use serde_json::Value as Json;
use tfgen_runtime::rest::model::Resource;

use super::markdown::terraform_block;
use super::sample::sample;
use crate::emit::hcl;

#[derive(Template)]
#[template(path = "docs/import.md.askama", escape = "none")]
struct Import<'a> {
    type_name: &'a str,
    names: &'a [String],
    id: String,
    by_identity: String,
}

pub fn section(type_name: &str, resource: &Resource) -> Result<String> {
    if resource.unreadable {
        return Ok("\n## Import\n\nThe API has no call that reads it, so it cannot be imported and shows no drift.\n".into());
    }
    let argument = |name: &String| (name.clone(), hcl::value(&identity_part(resource, name)));
    let identity: Vec<_> = resource.identity.iter().map(argument).collect();
    let parts: Vec<_> = identity.iter().map(|it| it.1.trim_matches('"')).collect();
    let arguments = [
        ("to".to_owned(), format!("{type_name}.example")),
        ("identity".to_owned(), hcl::object(&identity)),
    ];
    let import = Import {
        type_name,
        names: &resource.identity,
        id: match parts[..] {
            [] => "singleton".to_owned(),
            _ => parts.join("/"),
        },
        by_identity: terraform_block(&hcl::block("import", &arguments, &[])),
    };
    Ok(import.render()?)
}

/// A sample of the attribute that a shell would take as it is, or else the attribute's name.
fn identity_part(resource: &Resource, name: &str) -> Json {
    let is_word = |text: &str| {
        !text.is_empty()
            && text
                .chars()
                .all(|c| c.is_alphanumeric() || "-_.".contains(c))
    };
    let attribute = resource.attributes.iter().find(|it| it.name == name);
    let plain = attribute
        .and_then(sample)
        .filter(|it| it.as_str().is_none_or(is_word));
    plain.unwrap_or_else(|| name.into())
}
