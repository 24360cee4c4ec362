//! An operation's parameters as OpenAPI 3.0 trees.

use indexmap::IndexMap;
use serde_json::{Value, json};

use super::Normaliser;
use super::spelling::{self, EXTENSIONS, SPELLING};
use super::tree::{declared_schema, example_of, object, schema_reference};
use crate::spec::node::{Flaw, Node};
use crate::spec::{Schema, Type};

/// A parameter's `in`, in lower case, and its name.
type Key = (String, String);

/// The path's parameters and then the operation's, which replace them.
pub(super) fn declared<'a>(
    normaliser: &mut Normaliser<'a>,
    path_item: &Node<'a>,
    operation: &Node<'a>,
) -> Result<IndexMap<Key, Node<'a>>, Flaw> {
    let mut all = IndexMap::new();
    let declared = [path_item, operation].map(|owner| owner.elements_of("parameters"));
    for parameter in declared.into_iter().flatten() {
        // What cannot be found may be required, so the operation cannot be trusted without it.
        let parameter = parameter.resolve()?;
        match key(&parameter) {
            Ok(key) => {
                all.insert(key, parameter);
            }
            Err(flaw) if parameter.flag("required") => return Err(flaw),
            Err(flaw) => {
                normaliser.complain("invalid-parameter", flaw, "the parameter is left out")
            }
        }
    }
    Ok(all)
}

pub(super) fn tree<'a>(
    normaliser: &mut Normaliser<'a>,
    location: &str,
    name: &str,
    parameter: &Node<'a>,
) -> Value {
    let schema = match declared_schema(parameter) {
        Some(schema) => normaliser.schema(&schema),
        // In Swagger the parameter is its own schema.
        None if parameter.get("type").is_some() => normaliser.schema(parameter),
        None => normaliser.add_schema(Schema::of_type(Type::String)),
    };
    let spelling = spelling::of_parameter(normaliser.dialect, location, parameter);
    let is_required = location == "path" || parameter.flag("required");
    object([
        ("in", location.into()),
        ("name", name.into()),
        ("description", parameter.text("description").into()),
        ("required", is_required.into()),
        ("deprecated", parameter.flag("deprecated").into()),
        ("schema", schema_reference(schema)),
        ("example", example_of(parameter)),
        (SPELLING, json!(spelling)),
        (EXTENSIONS, parameter.extensions().into()),
    ])
}

fn key(parameter: &Node) -> Result<Key, Flaw> {
    let location = parameter
        .text("in")
        .unwrap_or_default()
        .to_ascii_lowercase();
    let name = parameter.text("name").filter(|name| !name.is_empty());
    let message = match (location.as_str(), name) {
        ("body", _) => return Ok((location, String::new())),
        ("path" | "query" | "header" | "cookie" | "formdata", Some(name)) => {
            return Ok((location, name));
        }
        (_, None) => "the parameter has no `name`",
        ("querystring", _) => "`in: querystring` is not supported",
        _ => "the parameter's `in` is not `path`, `query`, `header` or `cookie`",
    };
    Err(parameter.flaw(message))
}
