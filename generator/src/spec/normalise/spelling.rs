//! Reads `style`, `explode`, `collectionFormat` and `content`. `openapiv3` does not know them all,
//! so they pass through it in extensions.

use serde_json::{Value, json};

use crate::spec::dialect::Dialect;
use crate::spec::node::Node;
use crate::spec::{FieldEncoding, Spelling, Style};

pub const SPELLING: &str = "x-spelling";
pub const EXTENSIONS: &str = "x-extensions";
pub const ENCODING: &str = "x-encoding";

/// A style that its `location` cannot have counts as not stated.
pub(super) fn of_parameter(dialect: Dialect, location: &str, parameter: &Node) -> Spelling {
    let mut media_types = parameter.keys_of("content");
    if parameter.get("schema").is_none() && media_types.any(|it| it.contains("json")) {
        return Spelling::of(Style::Json);
    }
    let is_named = !matches!(location, "path" | "header");
    let stated = (parameter.text("style")).or_else(|| parameter.text("collectionFormat"));
    let mut spelling = Spelling::of(match stated.as_deref() {
        Some("spaceDelimited" | "ssv") => Style::SpaceDelimited,
        Some("pipeDelimited" | "pipes") => Style::PipeDelimited,
        Some("tsv") => Style::TabDelimited,
        Some("label") if location == "path" => Style::Label,
        Some("matrix") if location == "path" => Style::Matrix,
        Some("deepObject") if is_named => Style::DeepObject,
        _ if is_named => Style::Form,
        _ => Style::Simple,
    });
    if parameter.get("explode").is_some() {
        spelling.explode = parameter.flag("explode");
    } else if spelling.style == Style::Form {
        spelling.explode = match stated.as_deref() {
            Some("multi") => true,
            Some("csv") => false,
            _ => dialect == Dialect::OpenApi3,
        };
    }
    spelling
}

/// The `encoding` of a request's media type.
pub(super) fn of_fields(media: &Node) -> Value {
    let entry = |(name, node): (&str, Node)| {
        let is_styled = ["style", "explode"].iter().any(|it| node.get(it).is_some());
        let encoding = FieldEncoding {
            spelling: is_styled.then(|| of_parameter(Dialect::OpenApi3, "body", &node)),
            content_type: node.text("contentType"),
        };
        (name.to_owned(), json!(encoding))
    };
    media
        .entries_of("encoding")
        .into_iter()
        .map(entry)
        .collect()
}

/// The same for a field of Swagger's forms, if it is a list.
pub(super) fn of_form_data(field: &Node) -> Option<Value> {
    let encoding = FieldEncoding {
        spelling: Some(of_parameter(Dialect::Swagger2, "body", field)),
        content_type: None,
    };
    (field.value["type"] == "array").then(|| json!(encoding))
}
