//! One operation as a self-contained OpenAPI 3.0 tree.

use indexmap::IndexMap;
use serde_json::{Map, Value, json};

use super::{Normaliser, root, schema_reference};
use crate::spec::files::Failure;
use crate::spec::node::{Flaw, Node, texts};
use crate::spec::{Schema, Type};

const FORM: &str = "application/x-www-form-urlencoded";

impl<'a> Normaliser<'a> {
    pub fn operation(&mut self, path_item: &Node<'a>, operation: &Node<'a>) -> Result<Value, Flaw> {
        if !operation.value.is_object() {
            return Err(operation.flaw("an operation must be an object"));
        }
        let (mut parameters, mut form, mut body) = (Vec::new(), Vec::new(), None);
        for ((location, name), parameter) in self.parameters(path_item, operation)? {
            match location.as_str() {
                "body" => body = Some(self.swagger_body(operation, &parameter)),
                "formdata" => form.push((name, parameter)),
                _ => parameters.push(self.parameter(&location, &name, &parameter)),
            }
        }
        if let Some(request) = operation.get("requestBody") {
            let request = request.resolve()?;
            body = Some(
                json!({"required": request.flag("required"), "content": self.content(&request)}),
            );
        } else if body.is_none() && !form.is_empty() {
            body = Some(self.swagger_form(operation, form));
        }
        let security = if operation.get("security").is_some() {
            operation
        } else {
            &self.root
        };
        let schemes = |needed: &Node| {
            needed
                .entries()
                .map(|(name, _)| (name.to_owned(), json!([])))
                .collect()
        };
        let security: Vec<Map<_, _>> = security
            .elements_of("security")
            .iter()
            .map(schemes)
            .collect();
        let mut tree = json!({
            "operationId": operation.text("operationId"),
            "summary": operation.text("summary").or_else(|| path_item.text("summary")),
            "description": operation.text("description").or_else(|| path_item.text("description")),
            "tags": texts(&operation.value["tags"]),
            "deprecated": operation.flag("deprecated"),
            "security": security,
        });
        tree["servers"] = root::servers(if operation.get("servers").is_some() {
            operation
        } else {
            path_item
        });
        tree["parameters"] = parameters.into();
        tree["requestBody"] = body.unwrap_or_default();
        tree["responses"] = self.responses(operation).into();
        Ok(tree)
    }

    /// The path's parameters and then the operation's, which replace them, by location and name.
    fn parameters(
        &mut self,
        path_item: &Node<'a>,
        operation: &Node<'a>,
    ) -> Result<IndexMap<(String, String), Node<'a>>, Flaw> {
        let mut all = IndexMap::new();
        for parameter in [path_item, operation]
            .iter()
            .flat_map(|owner| owner.elements_of("parameters"))
        {
            // What cannot be found may be required, so the operation cannot be trusted without it.
            let parameter = parameter.resolve()?;
            let location = parameter
                .text("in")
                .unwrap_or_default()
                .to_ascii_lowercase();
            let name = parameter.text("name").filter(|name| !name.is_empty());
            let flaw = match (location.as_str(), name) {
                ("body", _) => {
                    all.insert((location, String::new()), parameter);
                    continue;
                }
                ("path" | "query" | "header" | "cookie" | "formdata", Some(name)) => {
                    all.insert((location, name), parameter);
                    continue;
                }
                (_, None) => parameter.flaw("the parameter has no `name`"),
                ("querystring", _) => parameter.flaw("`in: querystring` is not supported"),
                _ => parameter
                    .flaw("the parameter's `in` is not `path`, `query`, `header` or `cookie`"),
            };
            if parameter.flag("required") {
                return Err(flaw);
            }
            self.complain("invalid-parameter", flaw, "the parameter is left out");
        }
        Ok(all)
    }

    fn parameter(&mut self, location: &str, name: &str, parameter: &Node<'a>) -> Value {
        let in_content = || {
            parameter
                .entries_of("content")
                .into_iter()
                .find_map(|(_, media)| media.get("schema"))
        };
        // In Swagger the parameter is its own schema.
        let schema = parameter
            .get("schema")
            .or_else(in_content)
            .or_else(|| parameter.get("type").map(|_| parameter.clone()));
        let schema = match schema {
            Some(schema) => self.schema(&schema),
            None => self.add_schema(Schema {
                kind: Some(Type::String),
                ..Schema::default()
            }),
        };
        let mut tree = json!({
            "in": location,
            "name": name,
            "description": parameter.text("description"),
            "required": location == "path" || parameter.flag("required"),
            "deprecated": parameter.flag("deprecated"),
            "schema": schema_reference(schema),
            "example": self.example(parameter),
        });
        if location == "query" {
            let stated = parameter.get("explode").map(|_| parameter.flag("explode"));
            let style = parameter
                .text("style")
                .or_else(|| parameter.text("collectionFormat"));
            let (style, explode) = match style.as_deref() {
                Some("spaceDelimited" | "ssv") => ("spaceDelimited", false),
                Some("pipeDelimited" | "pipes") => ("pipeDelimited", false),
                Some("deepObject") => ("deepObject", true),
                Some("multi") => ("form", true),
                _ => ("form", !self.swagger),
            };
            (tree["style"], tree["explode"]) = (json!(style), json!(stated.unwrap_or(explode)));
        }
        tree
    }

    fn example(&mut self, owner: &Node<'a>) -> Value {
        let named = || {
            let (_, example) = owner.entries_of("examples").into_iter().next()?;
            let example = example.resolve().ok()?;
            example.get("value").or_else(|| example.get("dataValue"))
        };
        let example = owner
            .get("example")
            .or_else(|| owner.get("x-example"))
            .or_else(named);
        example
            .map(|example| self.keep_example(example.value))
            .unwrap_or_default()
    }

    fn content(&mut self, owner: &Node<'a>) -> Map<String, Value> {
        let media = |(media_type, media): (&str, Node<'a>)| {
            let media = media.resolve().unwrap_or(media);
            let schema = media
                .get("schema")
                .map(|schema| schema_reference(self.schema(&schema)));
            (
                media_type.to_owned(),
                json!({"schema": schema, "example": self.example(&media)}),
            )
        };
        owner.entries_of("content").into_iter().map(media).collect()
    }

    /// Swagger's `consumes` or `produces`.
    fn media_types(&self, operation: &Node, key: &str) -> Vec<String> {
        let stated = [operation, &self.root]
            .into_iter()
            .map(|owner| texts(&owner.value[key]))
            .find(|all| !all.is_empty());
        stated.unwrap_or_else(|| vec!["application/json".into()])
    }

    fn swagger_content(
        &mut self,
        operation: &Node,
        key: &str,
        owner: &Node<'a>,
    ) -> Map<String, Value> {
        let schema = owner
            .get("schema")
            .map(|schema| schema_reference(self.schema(&schema)));
        let media_types = self.media_types(operation, key);
        let media = |media_type: String| {
            let example = owner.value["examples"]
                .get(&media_type)
                .map(|example| self.keep_example(example));
            (media_type, json!({"schema": schema, "example": example}))
        };
        media_types.into_iter().map(media).collect()
    }

    fn swagger_body(&mut self, operation: &Node, parameter: &Node<'a>) -> Value {
        json!({"required": parameter.flag("required"), "content": self.swagger_content(operation, "consumes", parameter)})
    }

    fn swagger_form(&mut self, operation: &Node, fields: Vec<(String, Node<'a>)>) -> Value {
        let mut schema = Schema {
            kind: Some(Type::Object),
            ..Schema::default()
        };
        let mut multipart = self
            .media_types(operation, "consumes")
            .iter()
            .all(|media| media.starts_with("multipart/"));
        for (name, field) in fields {
            multipart |= field.value["type"] == "file";
            if field.flag("required") {
                schema.required.push(name.clone());
            }
            schema.properties.insert(name, self.schema(&field));
        }
        let required = !schema.required.is_empty();
        let media_type = if multipart {
            "multipart/form-data"
        } else {
            FORM
        };
        json!({"required": required, "content": {media_type: {"schema": schema_reference(self.add_schema(schema))}}})
    }

    fn responses(&mut self, operation: &Node<'a>) -> Map<String, Value> {
        let mut responses = Map::new();
        for (status, response) in operation.entries_of("responses") {
            let status = status.trim().to_ascii_lowercase();
            if !matches!(
                status.as_bytes(),
                b"default" | [b'1'..=b'5', b'x', b'x'] | [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9']
            ) {
                if !status.starts_with("x-") {
                    let flaw = response.flaw(format!("`{status}` is not a status"));
                    self.complain("invalid-status", flaw, "the response is left out");
                }
                continue;
            }
            let is_error = !status.starts_with('2')
                && operation
                    .entries_of("responses")
                    .iter()
                    .any(|(other, _)| other.starts_with('2'));
            if let Some(flaw) = refusal(&response).filter(|_| is_error) {
                self.complain("unread-file", flaw, "this error's body is unknown");
                responses.insert(status, json!({"description": ""}));
                continue;
            }
            let response = response.resolve().unwrap_or_else(|flaw| {
                self.complain("broken-ref", flaw, "the response's body is unknown");
                response
            });
            let content = match response.get("schema") {
                Some(_) => self.swagger_content(operation, "produces", &response),
                None => self.content(&response),
            };
            let header = |(name, _): &(&str, Node)| ((*name).to_owned(), json!({"$ref": ""}));
            let headers: Map<_, _> = response.entries_of("headers").iter().map(header).collect();
            let mut tree = json!({"description": response.text("description").unwrap_or_default()});
            (tree["headers"], tree["content"]) = (headers.into(), content.into());
            responses.insert(status, tree);
        }
        responses
    }
}

/// A reference of a response, or of its schema, that needs a flag. A provider is no poorer without an error's body, so
/// there it is only a flaw.
fn refusal(response: &Node) -> Option<Flaw> {
    let in_content = || {
        response
            .entries_of("content")
            .into_iter()
            .find_map(|(_, media)| media.get("schema"))
    };
    let flaw = response
        .resolve()
        .err()
        .or_else(|| response.get("schema").or_else(in_content)?.resolve().err())?;
    matches!(flaw.failure, Failure::Refused(_)).then(|| flaw.tolerated())
}
