//! RPCs that describe the provider.

use std::collections::BTreeMap;

use super::{Client, Session, pb};
use crate::framework::{Context, Result};
use crate::lifecycle::Table;
use crate::schema::{Attribute, IdentitySchema, Nesting, Parameter, Schema, Shape, Signature};

pub const MARKDOWN: i32 = pb::StringKind::Markdown as i32;

const CAPABILITIES: pb::ServerCapabilities = pb::ServerCapabilities {
    plan_destroy: true,
    get_provider_schema_optional: true,
    move_resource_state: true,
};

pub(super) async fn get_metadata<C: Client>(
    session: &Session<C>,
    _: &Context<C>,
    _: pb::get_metadata::Request,
) -> Result<pb::get_metadata::Response> {
    use pb::get_metadata::*;
    let catalog = &session.catalog;
    let functions = catalog.function_names().cloned();
    Ok(Response {
        server_capabilities: Some(CAPABILITIES),
        diagnostics: Vec::new(),
        resources: names(&catalog.resources, |type_name| ResourceMetadata {
            type_name,
        }),
        data_sources: names(&catalog.data_sources, |type_name| DataSourceMetadata {
            type_name,
        }),
        ephemeral_resources: names(&catalog.ephemeral_resources, |type_name| {
            EphemeralMetadata { type_name }
        }),
        list_resources: names(&catalog.list_resources, |type_name| ListResourceMetadata {
            type_name,
        }),
        actions: names(&catalog.actions, |type_name| ActionMetadata { type_name }),
        functions: functions.map(|name| FunctionMetadata { name }).collect(),
    })
}

pub(super) async fn get_provider_schema<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    _: pb::get_provider_schema::Request,
) -> Result<pb::get_provider_schema::Response> {
    let catalog = &session.catalog;
    for fault in catalog.check() {
        context.report(fault);
    }
    if context.has_errors() {
        return Ok(Default::default());
    }
    let actions = schemas(&catalog.actions)?.into_iter();
    let action = |schema| pb::ActionSchema { schema };
    Ok(pb::get_provider_schema::Response {
        provider: Some(encode_schema(&catalog.provider()?.schema)),
        resource_schemas: schemas(&catalog.resources)?,
        data_source_schemas: schemas(&catalog.data_sources)?,
        ephemeral_resource_schemas: schemas(&catalog.ephemeral_resources)?,
        list_resource_schemas: schemas(&catalog.list_resources)?,
        action_schemas: actions.map(|(name, it)| (name, action(Some(it)))).collect(),
        functions: function_signatures(session)?,
        server_capabilities: Some(CAPABILITIES),
        ..Default::default()
    })
}

pub(super) async fn get_identity_schemas<C: Client>(
    session: &Session<C>,
    _: &Context<C>,
    _: pb::get_resource_identity_schemas::Request,
) -> Result<pb::get_resource_identity_schemas::Response> {
    let mut response = pb::get_resource_identity_schemas::Response::default();
    for resource in session.catalog.resources.all() {
        let resource = resource?;
        if let Some(identity) = &resource.identity {
            let (name, schema) = (resource.name.clone(), encode_identity(identity));
            response.identity_schemas.insert(name, schema);
        }
    }
    Ok(response)
}

fn names<H: ?Sized, M>(table: &Table<H>, message: fn(String) -> M) -> Vec<M> {
    table.names().cloned().map(message).collect()
}

fn schemas<H: ?Sized>(table: &Table<H>) -> Result<BTreeMap<String, pb::Schema>> {
    // Collecting would compile a sort for each kind of type.
    let mut schemas = BTreeMap::new();
    for name in table.names() {
        schemas.insert(name.clone(), encode_schema(table.get(name)?.outer_schema()));
    }
    Ok(schemas)
}

fn encode_schema(schema: &Schema) -> pb::Schema {
    let deprecated = schema.deprecation.is_some();
    let block = encode_block(&schema.attributes, &schema.description, deprecated);
    pb::Schema {
        version: schema.version.into(),
        block: Some(block),
    }
}

fn encode_block(members: &[Attribute], description: &str, deprecated: bool) -> pb::schema::Block {
    let mut block = pb::schema::Block {
        description: description.to_owned(),
        description_kind: MARKDOWN,
        deprecated,
        ..Default::default()
    };
    for member in members {
        match &member.shape {
            Shape::Block(nesting, children) => block.block_types.push(pb::schema::NestedBlock {
                type_name: member.name.clone(),
                block: Some(encode_block(
                    children,
                    &member.description,
                    member.deprecation.is_some(),
                )),
                nesting: encode_nesting(*nesting),
                min_items: member.min_items.into(),
                max_items: member.max_items.into(),
            }),
            _ => block.attributes.push(encode_attribute(member)),
        }
    }
    block
}

fn encode_attribute(attribute: &Attribute) -> pb::schema::Attribute {
    pb::schema::Attribute {
        name: attribute.name.clone(),
        r#type: match &attribute.shape {
            Shape::Plain(ty) => ty.to_bytes(),
            _ => Vec::new(),
        },
        nested_type: attribute
            .children()
            .map(|(nesting, children)| pb::schema::Object {
                attributes: children.iter().map(encode_attribute).collect(),
                nesting: encode_nesting(nesting),
            }),
        description: Some(attribute.description.clone()).filter(|it| !it.is_empty()),
        description_kind: MARKDOWN,
        required: attribute.required,
        optional: attribute.optional,
        computed: attribute.computed,
        sensitive: attribute.sensitive,
        write_only: attribute.write_only,
        deprecated: attribute.deprecation.is_some(),
    }
}

/// Nested attributes number their modes as blocks do, and the schema check keeps groups from them.
fn encode_nesting(nesting: Nesting) -> i32 {
    use pb::schema::nested_block::NestingMode;

    i32::from(match nesting {
        Nesting::Single => NestingMode::Single,
        Nesting::List => NestingMode::List,
        Nesting::Set => NestingMode::Set,
        Nesting::Map => NestingMode::Map,
        Nesting::Group => NestingMode::Group,
    })
}

fn encode_identity(identity: &IdentitySchema) -> pb::ResourceIdentitySchema {
    let attributes = identity.attributes.iter().map(|attribute| {
        pb::resource_identity_schema::IdentityAttribute {
            name: attribute.name.clone(),
            r#type: attribute.ty.to_bytes(),
            required_for_import: !attribute.optional,
            optional_for_import: attribute.optional,
            description: attribute.description.clone(),
        }
    });
    pb::ResourceIdentitySchema {
        version: identity.version.into(),
        identity_attributes: attributes.collect(),
    }
}

pub(super) async fn get_functions<C: Client>(
    session: &Session<C>,
    _: &Context<C>,
    _: pb::get_functions::Request,
) -> Result<pb::get_functions::Response> {
    Ok(pb::get_functions::Response {
        functions: function_signatures(session)?,
        ..Default::default()
    })
}

fn function_signatures<C: Client>(session: &Session<C>) -> Result<BTreeMap<String, pb::Function>> {
    let catalog = &session.catalog;
    let encode = |name: &String| Ok((name.clone(), encode_signature(catalog.function(name)?.1)));
    catalog.function_names().map(encode).collect()
}

fn encode_signature(signature: Signature) -> pb::Function {
    let parameter = |parameter: Parameter| pb::function::Parameter {
        name: parameter.name,
        r#type: parameter.ty.to_bytes(),
        allow_null_value: parameter.allow_null,
        allow_unknown_values: parameter.allow_unknown,
        description: parameter.description,
        description_kind: MARKDOWN,
    };
    pb::Function {
        parameters: signature.parameters.into_iter().map(parameter).collect(),
        variadic_parameter: signature.variadic.map(parameter),
        r#return: Some(pb::function::Return {
            r#type: signature.returns.to_bytes(),
        }),
        summary: signature.description.lines().take(1).collect(),
        description: signature.description,
        description_kind: MARKDOWN,
        deprecation_message: signature.deprecation.unwrap_or_default(),
    }
}
