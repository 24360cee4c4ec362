//! Swagger 2.0's bodies, which it writes as parameters, as OpenAPI 3.0's `content`.

use serde_json::{Map, Value};

use super::Normaliser;
use super::spelling::{self, ENCODING};
use super::tree::{example_text, object, request_body, schema_reference};
use crate::spec::node::{Node, texts};
use crate::spec::{Schema, Type};

/// The request body that an `in: body` parameter stands for.
pub(super) fn body<'a>(
    normaliser: &mut Normaliser<'a>,
    operation: &Node,
    parameter: &Node<'a>,
) -> Value {
    let content = content(normaliser, operation, "consumes", parameter);
    request_body(parameter.flag("required"), content)
}

/// The request body that `in: formData` parameters stand for.
pub(super) fn form<'a>(
    normaliser: &mut Normaliser<'a>,
    operation: &Node,
    fields: Vec<(String, Node<'a>)>,
) -> Value {
    let consumed = media_types(&normaliser.root, operation, "consumes");
    let has_file = fields.iter().any(|(_, it)| it.value["type"] == "file");
    let is_multipart = has_file || consumed.iter().all(|it| it.starts_with("multipart/"));
    let media_type = if is_multipart {
        "multipart/form-data"
    } else {
        "application/x-www-form-urlencoded"
    };
    let mut schema = Schema::of_type(Type::Object);
    let mut encoding = Map::new();
    for (name, field) in fields {
        encoding.extend(spelling::of_form_data(&field).map(|it| (name.clone(), it)));
        if field.flag("required") {
            schema.required.push(name.clone());
        }
        schema.properties.insert(name, normaliser.schema(&field));
    }
    let required = !schema.required.is_empty();
    let schema = schema_reference(normaliser.add_schema(schema));
    let media = object([("schema", schema), (ENCODING, encoding.into())]);
    request_body(required, object([(media_type, media)]))
}

/// The schema of `owner`, under each media type that the operation lists at `key`.
pub(super) fn content<'a>(
    normaliser: &mut Normaliser<'a>,
    operation: &Node,
    key: &str,
    owner: &Node<'a>,
) -> Value {
    let schema = normaliser.schema_of(owner);
    let media = |media_type: String| {
        let example = example_text(owner.value["examples"].get(&media_type));
        let media = object([("schema", schema.clone()), ("example", example)]);
        (media_type, media)
    };
    let types = media_types(&normaliser.root, operation, key);
    types.into_iter().map(media).collect()
}

/// `consumes` or `produces`: the operation's, the description's, or else JSON.
fn media_types(root: &Node, operation: &Node, key: &str) -> Vec<String> {
    let stated = [operation, root].map(|owner| texts(&owner.value[key]));
    let nearest = stated.into_iter().find(|types| !types.is_empty());
    nearest.unwrap_or_else(|| vec!["application/json".into()])
}
