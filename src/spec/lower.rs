//! Takes each normalised operation and security scheme through `openapiv3` into the plain [`Api`].

use anyhow::Result;
use indexmap::IndexMap;
use openapiv3 as v3;
use serde_json::Value;

use super::files::{Files, percent_decode};
use super::node::{Flaw, Node};
use super::normalise::Normaliser;
use super::*;

pub(super) fn api(files: &Files, swagger: bool, report: &mut Report) -> Result<Api> {
    let root = Node::root(files);
    let mut normaliser = Normaliser::new(root.clone(), swagger, report);
    let (mut operations, mut unreadable) = (Vec::new(), Vec::new());
    let paths = section(&mut normaliser, root.get("paths"));
    for (key, item) in paths.into_iter().filter(|(key, _)| !key.starts_with("x-")) {
        let item = match item.resolve() {
            Ok(item) => item,
            Err(flaw) => {
                normaliser.complain("broken-ref", flaw, "the path is skipped");
                continue;
            }
        };
        for (name, node) in item.entries() {
            let Some(&method) = Method::ALL
                .iter()
                .find(|method| name.eq_ignore_ascii_case(method.as_str()))
            else {
                continue;
            };
            match node
                .resolve()
                .and_then(|node| operation(&mut normaliser, method, key, &item, &node))
            {
                Ok(operation) => operations.push(operation),
                Err(flaw) => {
                    let name = format!("{} {key}", method.as_str());
                    let reason = normaliser.complain(
                        "invalid-operation",
                        flaw,
                        &format!("`{name}` is skipped"),
                    );
                    unreadable.push((name, reason));
                }
            }
        }
        for (method, _) in item.entries_of("additionalOperations") {
            unreadable.push((
                format!("{method} {key}"),
                "the method is not a standard one".into(),
            ));
        }
    }
    let security_schemes = security_schemes(&mut normaliser);
    let servers = servers(serde_json::from_value(normaliser.root_servers())?);
    let info = root.get("info").and_then(|info| info.resolve().ok());
    let about = |key| {
        info.as_ref()
            .and_then(|info| info.text(key))
            .unwrap_or_default()
    };
    Ok(Api {
        title: about("title"),
        version: about("version"),
        description: about("description"),
        servers,
        security_schemes,
        operations,
        unreadable,
        schemas: normaliser.finish()?,
        place: root.place,
    })
}

/// The entries of a part of the description, which may be a `$ref` as a whole.
fn section<'a>(normaliser: &mut Normaliser, node: Option<Node<'a>>) -> Vec<(&'a str, Node<'a>)> {
    let entries = |node: Node<'a>| match node.value {
        Value::Object(_) => Ok(node.entries().collect()),
        _ => Err(node.flaw("this must be an object")),
    };
    node.map_or(Ok(Vec::new()), |node| node.resolve().and_then(entries))
        .unwrap_or_else(|flaw| {
            normaliser.complain("invalid-section", flaw, "it is skipped");
            Vec::new()
        })
}

fn operation<'a>(
    normaliser: &mut Normaliser<'a>,
    method: Method,
    key: &str,
    item: &Node<'a>,
    node: &Node<'a>,
) -> Result<Operation, Flaw> {
    let address = key.trim().split('#').next().unwrap_or_default();
    let (path, query) = address.split_once('?').unwrap_or((address, ""));
    // `{?a,b}` is a URI template's way to list the query, which the parameters do again.
    let (path, query) = path
        .strip_suffix('{')
        .map_or((path, query), |path| (path, ""));
    let path = if path.starts_with('/') {
        path.to_owned()
    } else {
        format!("/{path}")
    };
    let path = super::template::standard(&path);
    let names = template_names(&path)
        .filter(|name| !name.is_empty())
        .count();
    if path.matches('{').count() != names || path.matches('}').count() != names {
        return Err(node.flaw("the path's braces do not pair up"));
    }
    let parsed: v3::Operation = serde_json::from_value(normaliser.operation(item, node)?)
        .map_err(|error| node.flaw(error.to_string()))?;
    let declared = parsed
        .parameters
        .into_iter()
        .filter_map(v3::ReferenceOr::into_item);
    let mut parameters: Vec<_> = declared
        .filter_map(|declared| parameter(normaliser, declared))
        .collect();
    complete_parameters(normaliser, &path, query, &mut parameters);
    let body = parsed.request_body.and_then(v3::ReferenceOr::into_item);
    let body = body.map(|body| Body {
        required: body.required,
        content: content(normaliser, body.content),
    });
    let statuses = parsed
        .responses
        .responses
        .into_iter()
        .map(|(status, response)| match status {
            v3::StatusCode::Code(code) => (Status::Code(code), response),
            v3::StatusCode::Range(range) => (Status::Range(range), response),
        });
    let response = |(status, response): (Status, v3::ReferenceOr<v3::Response>)| {
        let v3::Response {
            description,
            headers,
            content: media,
            ..
        } = response.into_item()?;
        Some(Response {
            status,
            description,
            headers: headers.into_keys().collect(),
            content: content(normaliser, media),
        })
    };
    let default = parsed
        .responses
        .default
        .map(|response| (Status::Default, response));
    Ok(Operation {
        method,
        key: key.into(),
        path,
        id: parsed.operation_id.unwrap_or_default(),
        summary: parsed.summary.unwrap_or_default(),
        description: parsed.description.unwrap_or_default(),
        tags: parsed.tags,
        deprecated: parsed.deprecated,
        parameters,
        body: body.filter(|body| !body.content.is_empty()),
        responses: statuses.chain(default).filter_map(response).collect(),
        security: parsed
            .security
            .into_iter()
            .flatten()
            .map(|needed| needed.into_keys().collect())
            .collect(),
        servers: servers(parsed.servers),
        place: node.place.clone(),
    })
}

/// The template decides which path parameters exist, and a query in the path key adds required ones.
fn complete_parameters(
    normaliser: &mut Normaliser,
    path: &str,
    query: &str,
    parameters: &mut Vec<Parameter>,
) {
    for known in parameters
        .iter_mut()
        .filter(|it| it.location == Location::Path)
    {
        let greedy = template_names(path).find(|name| name.strip_suffix('*') == Some(&known.name));
        known.name = greedy.map_or(known.name.clone(), str::to_owned);
    }
    parameters.retain(|known| {
        known.location != Location::Path || template_names(path).any(|name| name == known.name)
    });
    let in_path = template_names(path).map(|name| (Location::Path, name, None));
    let in_query = query
        .split('&')
        .filter(|pair| !pair.is_empty())
        .map(|pair| {
            let (name, value) = pair.split_once('=').unwrap_or((pair, ""));
            (
                Location::Query,
                name,
                (!value.contains('{')).then(|| Value::String(percent_decode(value))),
            )
        });
    for (location, name, constant) in in_path.chain(in_query) {
        let known = parameters
            .iter()
            .position(|known| known.location == location && known.name == name);
        if known.is_some() && constant.is_none() {
            continue;
        }
        known.map(|index| parameters.remove(index));
        let schema = Schema {
            kind: Some(Type::String),
            values: constant.into_iter().collect(),
            ..Schema::default()
        };
        parameters.push(Parameter {
            name: name.into(),
            location,
            description: String::new(),
            required: true,
            deprecated: false,
            separator: None,
            schema: normaliser.add_schema(schema),
            example: None,
        });
    }
}

fn parameter(normaliser: &mut Normaliser, parameter: v3::Parameter) -> Option<Parameter> {
    let (location, separator) = match &parameter {
        v3::Parameter::Path { .. } => (Location::Path, ','),
        v3::Parameter::Header { .. } => (Location::Header, ','),
        v3::Parameter::Cookie { .. } => (Location::Cookie, ','),
        v3::Parameter::Query {
            style: v3::QueryStyle::SpaceDelimited,
            ..
        } => (Location::Query, ' '),
        v3::Parameter::Query {
            style: v3::QueryStyle::PipeDelimited,
            ..
        } => (Location::Query, '|'),
        v3::Parameter::Query { .. } => (Location::Query, ','),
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
        separator: (data.explode != Some(true)).then_some(separator),
        schema: schema_id(schema)?,
        example: normaliser.take_example(data.example),
    })
}

fn schema_id(schema: v3::ReferenceOr<v3::Schema>) -> Option<SchemaId> {
    let v3::ReferenceOr::Reference { reference } = schema else {
        return None;
    };
    reference.parse().ok().map(SchemaId)
}

fn content(normaliser: &mut Normaliser, media: IndexMap<String, v3::MediaType>) -> Vec<Content> {
    let content = |(media_type, media): (String, v3::MediaType)| Content {
        media_type: media_type
            .split(';')
            .next()
            .unwrap_or_default()
            .trim()
            .to_ascii_lowercase(),
        schema: media.schema.and_then(schema_id),
        example: normaliser.take_example(media.example),
    };
    media.into_iter().map(content).collect()
}

fn servers(servers: Vec<v3::Server>) -> Vec<Server> {
    let variable = |(name, variable): (String, v3::ServerVariable)| ServerVariable {
        name,
        default: variable.default,
        values: variable.enumeration,
        description: variable.description.unwrap_or_default(),
    };
    let server = |server: v3::Server| Server {
        url: server.url.trim().trim_end_matches('/').into(),
        variables: server
            .variables
            .into_iter()
            .flatten()
            .map(variable)
            .collect(),
    };
    servers.into_iter().map(server).collect()
}

fn security_schemes(normaliser: &mut Normaliser) -> IndexMap<String, SecurityScheme> {
    let components = normaliser
        .root
        .get("components")
        .and_then(|components| components.resolve().ok());
    let declared = components.and_then(|components| components.get("securitySchemes"));
    let declared = declared.or_else(|| normaliser.root.get("securityDefinitions"));
    let mut schemes = IndexMap::new();
    for (name, node) in section(normaliser, declared) {
        let parse = |node: Node| {
            let parsed = serde_json::from_value(Normaliser::security_scheme(&node));
            parsed.map_err(|error| {
                node.flaw(format!("security scheme `{name}` is not usable ({error})"))
            })
        };
        match node.resolve().and_then(parse) {
            Ok(scheme) => drop(schemes.insert(name.to_owned(), security_scheme(scheme))),
            // A client certificate is a setting of every provider.
            Err(_) if node.value["type"] == "mutualTLS" => {}
            Err(flaw) => drop(normaliser.complain(
                "invalid-security",
                flaw.tolerated(),
                "it has no provider setting",
            )),
        }
    }
    schemes
}

fn security_scheme(scheme: v3::SecurityScheme) -> SecurityScheme {
    let (kind, description) = match scheme {
        v3::SecurityScheme::APIKey {
            location,
            name,
            description,
            ..
        } => {
            let location = match location {
                v3::APIKeyLocation::Query => Location::Query,
                v3::APIKeyLocation::Header => Location::Header,
                v3::APIKeyLocation::Cookie => Location::Cookie,
            };
            (SecurityKind::ApiKey { location, name }, description)
        }
        v3::SecurityScheme::HTTP {
            scheme,
            description,
            ..
        } => match scheme.to_ascii_lowercase().as_str() {
            "basic" => (SecurityKind::Basic, description),
            "bearer" => (SecurityKind::Bearer, description),
            _ => (SecurityKind::Http(scheme), description),
        },
        v3::SecurityScheme::OpenIDConnect { description, .. } => {
            (SecurityKind::Bearer, description)
        }
        v3::SecurityScheme::OAuth2 {
            flows, description, ..
        } => {
            let flow =
                |grant, token_url, refresh_url, scopes: IndexMap<String, String>| OAuth2Flow {
                    grant,
                    token_url,
                    refresh_url,
                    scopes: scopes.into_keys().collect(),
                };
            let flows = [
                flows.client_credentials.map(|f| {
                    flow(
                        Grant::ClientCredentials,
                        f.token_url,
                        f.refresh_url,
                        f.scopes,
                    )
                }),
                flows
                    .password
                    .map(|f| flow(Grant::Password, f.token_url, f.refresh_url, f.scopes)),
                flows.authorization_code.map(|f| {
                    flow(
                        Grant::AuthorizationCode,
                        f.token_url,
                        f.refresh_url,
                        f.scopes,
                    )
                }),
            ];
            (
                SecurityKind::OAuth2(flows.into_iter().flatten().collect()),
                description,
            )
        }
    };
    SecurityScheme {
        kind,
        description: description.unwrap_or_default(),
    }
}
