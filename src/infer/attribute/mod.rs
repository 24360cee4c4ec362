//! Builds a type's attributes from its create, update and read fields together, within a budget.
//!
//! Objects are opened breadth first, arguments before outputs. One that is recursive or does not fit stays a single
//! attribute that holds the whole value, so nothing is lost.

mod field;
mod nested;
mod slot;
pub mod traits;
mod variant;

use std::collections::BTreeMap;
use std::rc::Rc;

use tfgen_runtime::rest::model::{Attribute, Json, Kind, Presence};

pub use slot::{Names, Slot, pair, reference};

use super::secrets::secret;
use super::shape::{Field, Shape, Shapes};
use crate::spec::{Parameter, SchemaId};
use crate::words::abridge;

/// How many nested attributes a type may have. Top-level ones are always kept.
#[derive(Clone, Copy)]
pub struct Budget {
    arguments: usize,
    outputs: usize,
}

impl Budget {
    pub const RESOURCE: Self = Self {
        arguments: 1_500,
        outputs: 100,
    };
    pub const OTHER: Self = Self {
        arguments: 150,
        outputs: 60,
    };
}

/// What is known about the object that some slots belong to.
#[derive(Clone, Copy, Default)]
pub struct Scope {
    /// It belongs to a managed resource.
    pub managed: bool,
    /// An argument that update does not take forces replacement.
    pub replaces: bool,
    /// The read's fields are known, so one that is missing is not returned.
    pub read_known: bool,
    /// Create's, or update's, schema is also the answers'.
    pub shared: (bool, bool),
}

/// An object's shape in create, update and read.
#[derive(Clone, Default)]
struct Sides<'a>([Option<Rc<Shape<'a>>>; 3]);

struct Node<'a> {
    attribute: Attribute,
    parent: Option<usize>,
    children: Vec<usize>,
    depth: usize,
    sides: Sides<'a>,
    origin: Option<SchemaId>,
    reasons: Vec<String>,
}

pub struct Tree<'a, 'c> {
    shapes: &'c Shapes<'a>,
    noun: String,
    managed: bool,
    nodes: Vec<Node<'a>>,
    /// Top-level objects, each with a field that has been made an attribute of its own.
    omitted: Vec<(String, String)>,
    pub names: Names,
}

impl<'a, 'c> Tree<'a, 'c> {
    pub fn new(shapes: &'c Shapes<'a>, noun: &str, managed: bool) -> Self {
        Self {
            shapes,
            noun: noun.into(),
            managed,
            nodes: Vec::new(),
            omitted: Vec::new(),
            names: Names::default(),
        }
    }

    /// Adds a top-level attribute, whose name is already claimed.
    pub fn add(&mut self, slot: &Slot, scope: Scope) -> &mut Attribute {
        let at = self.add_under(None, slot, scope);
        &mut self.nodes[at].attribute
    }

    /// Adds an argument for a parameter, under a name that is already claimed.
    pub fn add_parameter(&mut self, name: &str, parameter: &Parameter) -> &mut Attribute {
        let field = Field {
            name: name.into(),
            field: name.into(),
            ..super::payload::parameter_field(parameter)
        };
        let at = self.add_under(None, &Slot::input(&field), Scope::default());
        let attribute = &mut self.nodes[at].attribute;
        let is_path = parameter.location == crate::spec::Location::Path;
        if !attribute.kind.is_scalar()
            && (is_path || !attribute.kind.element().is_some_and(Kind::is_scalar))
        {
            attribute.kind = if attribute.kind == Kind::Object && !is_path {
                Kind::String.map()
            } else {
                Kind::String
            };
            (
                attribute.default,
                attribute.example,
                attribute.min_items,
                attribute.max_items,
            ) = Default::default();
        }
        attribute.presence = if parameter.required {
            Presence::Required
        } else {
            Presence::Optional
        };
        attribute.deprecated |= parameter.deprecated;
        if !parameter.description.is_empty() {
            attribute.description = abridge(&parameter.description, 400);
        }
        attribute
    }

    /// Adds a top-level attribute that has no schema behind it.
    pub fn push(&mut self, attribute: Attribute) -> &mut Attribute {
        let at = self.push_node(None, attribute, Sides::default(), Vec::new());
        &mut self.nodes[at].attribute
    }

    /// Adds a computed attribute that holds a whole payload, or a list of them. Its fields cost nothing.
    pub fn add_results(
        &mut self,
        name: &str,
        payload: &super::payload::Payload<'a>,
        is_list: bool,
    ) {
        let (kind, sides) = self.kind(Sides([None, None, Some(Rc::clone(&payload.shape))]));
        let opened = kind == Kind::Object;
        let kind = match kind {
            _ if !is_list => kind,
            Kind::Any => Kind::Any,
            _ if !opened && *kind.innermost() == Kind::Object => Kind::Any,
            _ => kind.list(),
        };
        let mut attribute = Attribute::new(name, kind);
        attribute.computed();
        attribute.sensitive =
            !opened && secret(self.shapes, "value", &payload.shape, &self.noun).is_some();
        let at = self.push_node(None, attribute, sides, Vec::new());
        if opened {
            let mut slots: Vec<_> = payload.fields.iter().map(Slot::output).collect();
            Names::default().assign(&mut slots, false);
            for slot in &slots {
                self.add_under(Some(at), slot, Scope::default());
            }
        }
    }

    pub fn get(&mut self, name: &str) -> Option<&mut Attribute> {
        self.nodes
            .iter_mut()
            .filter(|node| node.parent.is_none())
            .map(|node| &mut node.attribute)
            .find(|attribute| attribute.name == name)
    }

    /// Leaves a field out of a top-level object.
    pub fn omit(&mut self, object: &str, field: &str) {
        self.omitted.push((object.into(), field.into()));
    }

    /// Takes back a top-level attribute.
    pub fn remove(&mut self, name: &str) {
        self.get(name)
            .into_iter()
            .for_each(|attribute| *attribute = Attribute::default());
    }

    fn push_node(
        &mut self,
        parent: Option<usize>,
        attribute: Attribute,
        sides: Sides<'a>,
        reasons: Vec<String>,
    ) -> usize {
        let at = self.nodes.len();
        let depth = parent.map_or(0, |parent| self.nodes[parent].depth + 1);
        parent
            .into_iter()
            .for_each(|parent| self.nodes[parent].children.push(at));
        let origin = sides
            .0
            .iter()
            .flatten()
            .next()
            .filter(|shape| shape.variants.is_empty())
            .and_then(|shape| shape.origin);
        self.nodes.push(Node {
            attribute,
            parent,
            children: Vec::new(),
            depth,
            sides,
            origin,
            reasons,
        });
        at
    }
}

/// Takes out the required fields that allow one value only: users have nothing to choose.
pub fn take_constants(shapes: &Shapes, slots: &mut Vec<Slot>) -> BTreeMap<String, Json> {
    let mut constants = BTreeMap::new();
    slots.retain(|slot| {
        let found = slot
            .written()
            .and_then(|field| Some((field.field.to_string(), constant(shapes, field)?)));
        let varies = slot
            .update
            .as_ref()
            .is_some_and(|field| shapes.of(field).values.len() > 1);
        found
            .filter(|_| !varies)
            .map(|(field, value)| constants.insert(field, value))
            .is_none()
    });
    constants
}

pub fn constant(shapes: &Shapes, field: &Field) -> Option<Json> {
    let shape = shapes.of(field);
    match shape.values[..] {
        [value, ..]
            if field.required
                && !shape.read_only
                && shape.values.iter().all(|other| *other == value) =>
        {
            Some(value.clone())
        }
        [] if field.required && &*field.name == "resource_type" && &*field.field == "type" => {
            shape.default.cloned()
        }
        _ => None,
    }
}
