//! An attribute of the model, in the terms of a description.

use serde_json::{Number, Value as Json};
use tfgen_generator::spec::{Limits, Schema, Type};
use tfgen_generator::words::snake;
use tfgen_runtime::rest::model::Kind;
use tfgen_runtime::rest::resolved::{Node, Shape};

/// What the API calls it, in snake_case. Unlike its name in Terraform, no rename changes this.
pub fn field_name(node: &Node) -> String {
    snake(node.create.keys().last().unwrap_or(&node.model.name))
}

/// The schema of an attribute's value, or of one of its elements.
pub fn schema_of(Shape { node, kind }: Shape<'_>) -> Schema {
    let limits = node.limits();
    let listed = |text: &String| match kind {
        Kind::String => Some(text.as_str().into()),
        _ if kind.is_scalar() => text.parse().ok(),
        _ => None,
    };
    let mut schema = Schema {
        kind: type_of(kind),
        values: limits.values.iter().filter_map(listed).collect(),
        limits: Limits {
            minimum: limits.number.least.and_then(Number::from_f64),
            maximum: limits.number.most.and_then(Number::from_f64),
            min_length: limits.length.least,
            max_length: limits.length.most,
            pattern: limits.pattern.map(str::to_owned),
            ..Limits::default()
        },
        ..Schema::default()
    };
    if *kind == node.model.kind {
        schema.example = node.model.example.clone();
        schema.default = node.model.default.clone();
        schema.limits.min_items = limits.items.least;
        schema.limits.max_items = limits.items.most;
    } else if let Some(Json::Array(elements)) = &node.model.example {
        schema.example = elements.first().cloned();
    }
    schema
}

fn type_of(kind: &Kind) -> Option<Type> {
    match kind {
        Kind::String => Some(Type::String),
        Kind::Integer => Some(Type::Integer),
        Kind::Number => Some(Type::Number),
        Kind::Bool => Some(Type::Boolean),
        Kind::List(_) | Kind::Set(_) => Some(Type::Array),
        Kind::Object | Kind::Map(_) => Some(Type::Object),
        _ => None,
    }
}
