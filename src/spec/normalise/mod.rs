//! Rewrites Swagger 2.0 and OpenAPI 3.1 and 3.2, and the common slips in any version, as strict OpenAPI 3.0.
//!
//! Operations come out as trees for `openapiv3`. Schemas go straight to the arena, and leave a `$ref` to their index:
//! `openapiv3` would drop the siblings of a `$ref` and round large bounds.

mod operation;
mod root;
mod schema;

use std::collections::HashMap;

use serde_json::{Value, json};

use super::files::Failure;
use super::node::{Flaw, Node};
use super::{Schema, SchemaId, Schemas};
use crate::report::Report;

pub(super) struct Normaliser<'a> {
    pub root: Node<'a>,
    pub swagger: bool,
    pub report: &'a mut Report,
    schemas: Vec<Schema>,
    /// Each schema met so far, by its address in the tree.
    seen: HashMap<*const Value, SchemaId>,
    /// Schemas that have an index and are still to be read. A queue, since chains of references can be any length.
    pending: Vec<(SchemaId, Node<'a>)>,
    examples: Vec<Value>,
    /// The first reference that needs a flag.
    refused: Option<anyhow::Error>,
}

impl<'a> Normaliser<'a> {
    pub fn new(root: Node<'a>, swagger: bool, report: &'a mut Report) -> Self {
        let (schemas, seen, pending, examples) = Default::default();
        Self {
            root,
            swagger,
            report,
            schemas,
            seen,
            pending,
            examples,
            refused: None,
        }
    }

    pub fn finish(mut self) -> anyhow::Result<Schemas> {
        while let Some((id, node)) = self.pending.pop() {
            self.schemas[id.0] = self.read_schema(&node);
        }
        self.refused.map_or(Ok(Schemas(self.schemas)), Err)
    }

    /// Reports a flaw and what it cost, and returns its message.
    pub fn complain(&mut self, kind: &'static str, flaw: Flaw, cost: &str) -> String {
        match flaw.failure {
            Failure::Refused(message) => {
                let message = crate::report::printable(&message);
                self.refused
                    .get_or_insert_with(|| anyhow::anyhow!("{}: {message}", flaw.place));
                message
            }
            Failure::Broken(message) => {
                let hint = if kind == "unread-file" {
                    "the provider is the same either way"
                } else {
                    "correct the description, or patch it with `--overlay`"
                };
                self.report
                    .warn(kind, &flaw.place, format!("{message}, so {cost}"), hint);
                message
            }
        }
    }

    pub fn add_schema(&mut self, schema: Schema) -> SchemaId {
        self.schemas.push(schema);
        SchemaId(self.schemas.len() - 1)
    }

    /// Sets an example aside and returns its stand-in, since exact numbers do not survive `openapiv3`'s buffering.
    fn keep_example(&mut self, example: &Value) -> Value {
        self.examples.push(example.clone());
        Value::String((self.examples.len() - 1).to_string())
    }

    pub fn take_example(&mut self, stand_in: Option<Value>) -> Option<Value> {
        let index: usize = stand_in?.as_str()?.parse().ok()?;
        self.examples.get_mut(index).map(Value::take)
    }
}

fn schema_reference(id: SchemaId) -> Value {
    json!({"$ref": id.0.to_string()})
}
