//! Finds the schemas that the create and the update give to an argument.

use std::collections::HashMap;

use serde_json::json;
use tfgen_generator::spec::Type;
use tfgen_runtime::rest::resolved::{Change, Field, Node, Resource, Shape, Way};

use crate::mock::Operations;
use crate::values::View;

/// Where a value goes: its shape, and the schemas that the create and the update give it.
pub struct Slot<'a> {
    pub shape: Shape<'a>,
    pub create: Option<View<'a>>,
    pub update: Option<View<'a>>,
}

/// An object in both calls' bodies.
pub struct ObjectSchemas<'a> {
    create: BodySchema<'a>,
    update: BodySchema<'a>,
    /// The arguments that have calls of their own, each with its schema there if that is known.
    changed: HashMap<String, Option<View<'a>>>,
    /// A union was narrowed to one alternative.
    is_narrowed: bool,
}

/// An object in one call's body.
struct BodySchema<'a> {
    schema: Option<View<'a>>,
    /// The place of the payload, where `schema` is a whole body's.
    wrap: Field,
    field_in_payload: fn(&Node) -> &Field,
}

impl<'a> Slot<'a> {
    pub fn element(&self) -> Self {
        let element = |view: &View<'a>| {
            view.below("*")
                .unwrap_or_else(|| view.nearest(&json!({})).element())
        };
        Self {
            shape: self.shape.element(),
            create: self.create.as_ref().map(element),
            update: self.update.as_ref().map(element),
        }
    }

    /// The schema of the call that writes it first.
    pub fn first(&self) -> View<'a> {
        let first = self.create.as_ref().or(self.update.as_ref());
        first.cloned().unwrap_or_default()
    }

    /// The object that goes here.
    pub fn object(&self) -> ObjectSchemas<'a> {
        let schemas = [self.create.clone(), self.update.clone()];
        ObjectSchemas::new(schemas, Default::default(), self.shape.node)
    }
}

impl<'a> ObjectSchemas<'a> {
    /// A resource's whole bodies.
    pub fn of_resource(resource: &Resource, operations: &Operations<'a>) -> Self {
        let calls = [
            resource.create.as_ref(),
            resource.update.as_ref().map(|it| &it.call),
        ];
        let schemas = calls.map(|call| operations.body(call?));
        let wraps = calls.map(|call| call.map(|it| it.wrap.clone()).unwrap_or_default());
        let mut bodies = Self::new(schemas, wraps, &resource.root);
        for change in &resource.changes {
            for node in change.root.declared() {
                let schema = schema_in_change(change, node, operations);
                bodies.changed.insert(node.name().to_owned(), schema);
            }
        }
        bodies
    }

    /// Each union is narrowed to the alternative that the attributes of `owner` can write best.
    fn new(schemas: [Option<View<'a>>; 2], wraps: [Field; 2], owner: &Node) -> Self {
        let ([create, update], [create_wrap, update_wrap]) = (schemas, wraps);
        let mut create = BodySchema {
            schema: create,
            wrap: create_wrap,
            field_in_payload: |node| &node.create,
        };
        let mut update = BodySchema {
            schema: update,
            wrap: update_wrap,
            field_in_payload: |node| &node.update,
        };
        let mut is_narrowed = false;
        if !owner.declared().any(|it| it.model.variant) {
            is_narrowed |= create.narrow(owner, &[]);
            let created = create.schema.iter();
            let created: Vec<_> = created.flat_map(|it| it.properties().into_keys()).collect();
            is_narrowed |= update.narrow(owner, &created);
        }
        Self {
            create,
            update,
            changed: HashMap::new(),
            is_narrowed,
        }
    }

    /// A variant has the schemas of the object itself.
    pub fn of_variant(&self, node: &'a Node) -> Slot<'a> {
        Slot {
            shape: node.shape(),
            create: self.create.schema.clone(),
            update: self.update.schema.clone(),
        }
    }

    pub fn of(&self, node: &'a Node) -> Slot<'a> {
        let (is_created, is_updated) = (!node.model.update_only, !node.model.replace);
        Slot {
            shape: node.shape(),
            create: is_created.then(|| self.create.schema_of(node)).flatten(),
            update: match self.changed.get(node.name()) {
                Some(own) => own.clone(),
                None => is_updated.then(|| self.update.schema_of(node)).flatten(),
            },
        }
    }

    /// Whether it belongs to the chosen alternatives. Where there was no choice, it has to.
    pub fn takes(&self, node: &Node) -> bool {
        (node.model.update_only || self.create.takes(node, self.is_narrowed))
            && (self.changed.contains_key(node.name()) || self.update.takes(node, self.is_narrowed))
    }

    /// Whether a schema requires it, given that the `sent` attributes are there.
    pub fn requires(&self, node: &Node, sent: &[&Node], is_live: bool) -> bool {
        // A real server has a value of its own for what only the update requires.
        let is_supplied = is_live && !node.model.unreturned;
        self.create.requires(node, sent) || (!is_supplied && self.update.requires(node, sent))
    }
}

/// The schema that a setter's body gives an argument, in the alternative that takes its constants.
fn schema_in_change<'a>(
    change: &Change,
    node: &Node,
    operations: &Operations<'a>,
) -> Option<View<'a>> {
    let Way::Setter { write, .. } = &change.way else {
        return None;
    };
    let call = &write.call;
    let takes_constants = |view: &View<'_>| {
        let mut constants = call.constants.iter();
        constants.all(|(field, it)| view.at(field).is_none_or(|view| view.accepts(it)))
    };
    let alternatives = operations.body(call)?.alternatives().into_iter();
    alternatives
        .filter(takes_constants)
        .find_map(|it| it.at(&node.update.under(&call.wrap)))
}

impl<'a> BodySchema<'a> {
    fn field(&self, node: &Node) -> Field {
        (self.field_in_payload)(node).under(&self.wrap)
    }

    fn schema_of(&self, node: &Node) -> Option<View<'a>> {
        let field = self.field(node);
        // The schema is that of the elements, and not of what the wildcard picks from them.
        if field.spread(&json!([])).is_some() {
            return None;
        }
        self.schema.as_ref()?.at(&field)
    }

    /// Chooses an alternative, and says whether there was a choice. The one that has most of the
    /// `favoured` keys wins a tie.
    fn narrow(&mut self, owner: &Node, favoured: &[&str]) -> bool {
        let fields = owner.declared().map(|it| self.field(it));
        let fields = fields.chain(owner.constants.iter().map(|it| it.0.clone()));
        let keys: Vec<_> = fields.filter_map(|it| it.keys().first().cloned()).collect();
        let merit = |view: &View<'_>| {
            let declares = |key: &str| view.property(key).is_some();
            let is_object = matches!(view.kind(), Some(Type::Object) | None);
            let takes_constants = (owner.constants.iter())
                .all(|(field, it)| view.at(field).is_none_or(|view| view.accepts(it)));
            let has_key = |wanted: &&str| keys.iter().any(|key| key == wanted);
            let can_be_filled = view.required().iter().all(has_key);
            let own = (owner.model.variant).then(|| keys.iter().filter(|it| declares(it)).count());
            let shared = favoured.iter().filter(|it| declares(it)).count();
            // In order of weight.
            (is_object, takes_constants, can_be_filled, own, shared)
        };
        let alternatives: Vec<_> = self.schema.iter().flat_map(View::alternatives).collect();
        let had_choice = alternatives.len() > 1;
        // Reversed, so that the first of equals wins.
        self.schema = alternatives.into_iter().rev().max_by_key(merit);
        had_choice
    }

    fn takes(&self, node: &Node, mut had_choice: bool) -> bool {
        let Some(mut view) = self.schema.clone() else {
            return true;
        };
        for step in self.field(node).keys() {
            let alternatives = view.alternatives();
            had_choice |= alternatives.len() > 1;
            view = match alternatives[0].below(step) {
                Some(below) => below,
                None if alternatives[0].has_properties() => return !had_choice,
                None => View::default(),
            };
        }
        !had_choice || !view.is_read_only()
    }

    /// Whether its own key is required, in objects that are each required or sent anyway.
    fn requires(&self, node: &Node, sent: &[&Node]) -> bool {
        let field = self.field(node);
        let steps = field.keys();
        let is_sent = |start: &[String]| {
            self.wrap.keys().starts_with(start)
                || sent
                    .iter()
                    .any(|it| self.field(it).keys().starts_with(start))
        };
        let mut view = self.schema.clone();
        for (depth, step) in steps.iter().enumerate() {
            let Some(object) = view.map(|it| it.alternatives().swap_remove(0)) else {
                return false;
            };
            let is_there = object.required().contains(&step.as_str())
                || (depth + 1 < steps.len() && is_sent(&steps[..=depth]));
            if !is_there {
                return false;
            }
            view = object.below(step);
        }
        true
    }
}
