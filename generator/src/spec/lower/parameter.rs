//! An operation's parameters: those that it declares, reconciled with its path.

use openapiv3 as v3;
use serde_json::{Map, Value};

use super::parts::{example_text, extension, schema_id};
use crate::spec::normalise::{EXTENSIONS, Normaliser, SPELLING};
use crate::spec::template::query_of_key;
use crate::spec::{Location, Parameter, Schema, Spelling, Style, Type};
use crate::text::template_names;

/// The template decides which path parameters exist, and a query in the key adds required ones.
pub(super) fn all(
    normaliser: &mut Normaliser,
    declared: Vec<v3::ReferenceOr<v3::Parameter>>,
    path: &str,
    key: &str,
) -> Vec<Parameter> {
    let mut parameters: Vec<_> = declared.into_iter().filter_map(lower).collect();
    parameters.retain_mut(|it| it.location != Location::Path || fit_to_path(it, path));
    let in_path = template_names(path).map(|name| (Location::Path, name, None));
    let in_query = query_of_key(key).into_iter();
    let in_query = in_query.map(|(name, constant)| (Location::Query, name, constant));
    for (location, name, constant) in in_path.chain(in_query) {
        let is_it = |it: &Parameter| it.location == location && it.name == name;
        if constant.is_some() || !parameters.iter().any(is_it) {
            parameters.retain(|it| !is_it(it));
            parameters.push(undeclared(normaliser, location, name, constant));
        }
    }
    parameters
}

/// Spells a parameter as the template does, and returns whether the template has it.
fn fit_to_path(parameter: &mut Parameter, path: &str) -> bool {
    if template_names(path).any(|name| name.strip_suffix('*') == Some(&parameter.name)) {
        parameter.name.push('*');
    }
    template_names(path).any(|name| name == parameter.name)
}

fn undeclared(
    normaliser: &mut Normaliser,
    location: Location,
    name: &str,
    constant: Option<String>,
) -> Parameter {
    let schema = Schema {
        values: constant.into_iter().map(Value::from).collect(),
        ..Schema::of_type(Type::String)
    };
    Parameter {
        name: name.into(),
        location,
        description: String::new(),
        required: true,
        deprecated: false,
        spelling: Spelling::of(match location {
            Location::Path => Style::Simple,
            _ => Style::Form,
        }),
        schema: normaliser.add_schema(schema),
        example: None,
        extensions: Map::new(),
    }
}

fn lower(parameter: v3::ReferenceOr<v3::Parameter>) -> Option<Parameter> {
    let parameter = parameter.into_item()?;
    let location = match &parameter {
        v3::Parameter::Path { .. } => Location::Path,
        v3::Parameter::Header { .. } => Location::Header,
        v3::Parameter::Cookie { .. } => Location::Cookie,
        v3::Parameter::Query { .. } => Location::Query,
    };
    let data = parameter.parameter_data();
    let v3::ParameterSchemaOrContent::Schema(schema) = data.format else {
        return None;
    };
    Some(Parameter {
        name: data.name,
        location,
        description: data.description.unwrap_or_default(),
        required: data.required,
        deprecated: data.deprecated.unwrap_or_default(),
        spelling: extension(&data.extensions, SPELLING)?,
        extensions: extension(&data.extensions, EXTENSIONS).unwrap_or_default(),
        schema: schema_id(schema)?,
        example: example_text(data.example).and_then(|text| text.parse().ok()),
    })
}
