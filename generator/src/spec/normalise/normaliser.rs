//! What the parts of a description share while they are read: its schemas, and its flaws.

use std::collections::HashMap;

use serde_json::Value;

use super::heirs::Heirs;
use super::tree::schema_reference;
use crate::report::{Diagnostic, Report};
use crate::spec::dialect::Dialect;
use crate::spec::node::{Flaw, MAX_HOPS, Node, has_one_key};
use crate::spec::{Schema, SchemaId};

/// What a flaw in a schema costs.
pub(super) const ANY_VALUE: &str = "any value is allowed there";

pub struct Normaliser<'a> {
    pub root: Node<'a>,
    pub dialect: Dialect,
    pub(super) report: &'a mut Report,
    pub(super) schemas: Vec<Schema>,
    /// Each schema met so far, by its address in the tree.
    seen: HashMap<*const Value, SchemaId>,
    /// Schemas that have an index and are still to be read. A chain of references can be any
    /// length, so they are not read by recursion.
    pub(super) pending: Vec<(SchemaId, Node<'a>)>,
    /// Worked out when a discriminator first needs it.
    pub(super) heirs: Option<Heirs<'a>>,
    /// The first reference that needs a flag.
    pub(super) refused: Option<Diagnostic>,
}

impl<'a> Normaliser<'a> {
    pub fn new(root: Node<'a>, dialect: Dialect, report: &'a mut Report) -> Self {
        Self {
            root,
            dialect,
            report,
            schemas: Vec::new(),
            seen: HashMap::new(),
            pending: Vec::new(),
            heirs: None,
            refused: None,
        }
    }

    /// Reports a flaw and what it costs.
    pub fn complain(&mut self, code: &'static str, flaw: Flaw, cost: &str) {
        if flaw.needs_flag {
            let error = || Diagnostic::new("refused-ref", flaw.message).at(&flaw.place);
            self.refused.get_or_insert_with(error);
        } else {
            let message = format!("{}, so {cost}", flaw.message);
            let hint = "correct the description, or patch it with `--overlay`";
            self.report.warn(code, &flaw.place, message, hint);
        }
    }

    pub fn add_schema(&mut self, schema: Schema) -> SchemaId {
        self.schemas.push(schema);
        SchemaId(self.schemas.len() - 1)
    }

    /// The index of the schema at a node. A flawed schema allows any value.
    pub(super) fn schema(&mut self, start: &Node<'a>) -> SchemaId {
        let mut node = start.clone();
        for _ in 0..MAX_HOPS {
            match node.reference() {
                Some(reference) if has_one_key(node.value) => match node.follow(reference) {
                    Ok(target) => node = target,
                    Err(flaw) => return self.broken_reference(flaw),
                },
                _ => return self.index_of(node),
            }
        }
        self.broken_reference(start.flaw("`$ref` leads round in a loop"))
    }

    /// A schema that is met for the first time gets an index now, and is read later.
    fn index_of(&mut self, node: Node<'a>) -> SchemaId {
        let address = std::ptr::from_ref(node.value);
        if let Some(&id) = self.seen.get(&address) {
            return id;
        }
        let id = self.add_schema(Schema::default());
        self.seen.insert(address, id);
        self.pending.push((id, node));
        id
    }

    pub(super) fn broken_reference(&mut self, flaw: Flaw) -> SchemaId {
        self.complain("broken-ref", flaw, ANY_VALUE);
        self.add_schema(Schema::default())
    }

    /// The stand-in for the schema of a parameter or media type, or null if it has none.
    pub(super) fn schema_of(&mut self, owner: &Node<'a>) -> Value {
        match owner.get("schema") {
            Some(schema) => schema_reference(self.schema(&schema)),
            None => Value::Null,
        }
    }
}
