//! One operation as a self-contained OpenAPI 3.0 tree.

use serde_json::{Value, json};

use super::spelling::{self, ENCODING};
use super::tree::{declared_schema, example_of, object, request_body};
use super::{Normaliser, parameter, swagger};
use crate::spec::node::{Flaw, Node, texts};

impl<'a> Normaliser<'a> {
    pub fn operation(&mut self, path_item: &Node<'a>, operation: &Node<'a>) -> Result<Value, Flaw> {
        if !operation.value.is_object() {
            return Err(operation.flaw("an operation must be an object"));
        }
        let (mut parameters, mut form, mut body) = (Vec::new(), Vec::new(), Value::Null);
        for ((location, name), parameter) in parameter::declared(self, path_item, operation)? {
            match location.as_str() {
                "body" => body = swagger::body(self, operation, &parameter),
                "formdata" => form.push((name, parameter)),
                _ => parameters.push(parameter::tree(self, &location, &name, &parameter)),
            }
        }
        if let Some(request) = operation.get("requestBody") {
            let request = request.resolve()?;
            body = request_body(request.flag("required"), self.content(&request));
        } else if body.is_null() && !form.is_empty() {
            body = swagger::form(self, operation, form);
        }
        let prose = |key| operation.text(key).or_else(|| path_item.text(key)).into();
        Ok(object([
            ("operationId", operation.text("operationId").into()),
            ("summary", prose("summary")),
            ("description", prose("description")),
            ("tags", texts(&operation.value["tags"]).into()),
            ("deprecated", operation.flag("deprecated").into()),
            ("security", security(operation.or(&self.root, "security"))),
            ("parameters", parameters.into()),
            ("requestBody", body),
            ("responses", self.responses(operation)),
        ]))
    }

    /// The `content` of a request body or response.
    fn content(&mut self, owner: &Node<'a>) -> Value {
        let media = |(media_type, media): (&'a str, Node<'a>)| {
            let media = media.resolve().unwrap_or(media);
            let (schema, example) = (self.schema_of(&media), example_of(&media));
            let media = object([
                ("schema", schema),
                ("example", example),
                (ENCODING, spelling::of_fields(&media)),
            ]);
            (media_type, media)
        };
        owner.entries_of("content").into_iter().map(media).collect()
    }

    fn responses(&mut self, operation: &Node<'a>) -> Value {
        let declared = operation.entries_of("responses");
        let has_success = declared.iter().any(|(status, _)| status.starts_with('2'));
        let mut responses = Vec::new();
        for (status, response) in declared {
            let status = status.trim().to_ascii_lowercase();
            if status.starts_with("x-") {
                continue;
            }
            if !is_status(&status) {
                let flaw = response.flaw(format!("`{status}` is not a status"));
                self.complain("invalid-status", flaw, "the response is left out");
                continue;
            }
            let is_error = has_success && !status.starts_with('2');
            // A provider is no poorer without an error's body, so that is not worth a flag.
            if is_error && let Some(flaw) = refusal(&response) {
                let message = format!("{}, so this error's body is unknown", flaw.message);
                let hint = "the provider is the same either way";
                self.report.warn("unread-file", &flaw.place, message, hint);
                responses.push((status, json!({"description": ""})));
            } else {
                responses.push((status, self.response(operation, response)));
            }
        }
        responses.into_iter().collect()
    }

    fn response(&mut self, operation: &Node<'a>, response: Node<'a>) -> Value {
        let response = response.resolve().unwrap_or_else(|flaw| {
            self.complain("broken-ref", flaw, "the response's body is unknown");
            response
        });
        let content = match response.get("schema") {
            Some(_) => swagger::content(self, operation, "produces", &response),
            None => self.content(&response),
        };
        let header = |name| (name, json!({"$ref": ""}));
        let description = response.text("description").unwrap_or_default();
        object([
            ("description", description.into()),
            ("headers", response.keys_of("headers").map(header).collect()),
            ("content", content),
        ])
    }
}

/// The alternatives under `security`.
fn security(owner: &Node) -> Value {
    let scopes = |(scheme, scopes): (&str, Node)| (scheme.to_owned(), texts(scopes.value));
    let schemes = |needed: &Node| Value::from_iter(needed.entries().map(scopes));
    owner.elements_of("security").iter().map(schemes).collect()
}

fn is_status(key: &str) -> bool {
    matches!(
        key.as_bytes(),
        b"default" | [b'1'..=b'5', b'x', b'x'] | [b'1'..=b'5', b'0'..=b'9', b'0'..=b'9']
    )
}

/// A reference of a response, or of its schema, that needs a flag.
fn refusal(response: &Node) -> Option<Flaw> {
    let of_schema = || declared_schema(response)?.resolve().err();
    let flaw = response.resolve().err().or_else(of_schema)?;
    flaw.needs_flag.then_some(flaw)
}
