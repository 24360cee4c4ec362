//! Builds a type's attributes from its create, update and read fields together, within a budget.
//!
//! Fields are paired into [`Slot`]s, and each slot is added to a [`Tree`] as a top-level attribute.
//! [`Tree::finish`] then opens the nested objects.

mod constraints;
mod field;
mod kind;
mod mixed;
mod modes;
mod names;
mod nested;
mod open;
mod pairing;
mod slot;
mod stated;
mod trace;
pub mod traits;
mod variant;

use std::iter;
use std::rc::Rc;

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

pub use field::{Scope, was_shared};
pub use pairing::{pair, reference};
pub use slot::{Slot, constant, slot_constant, take_constants};
pub use stated::is_ignored;

use super::payload::Payload;
use super::secrets::secret;
use super::shape::{Field, Shape, Shapes, Source};
use crate::annotations::{self, Fact};
use crate::spec::{Parameter, SchemaId, Style};
use crate::words::{abridge, singular};
use field::Owner;
use kind::{Sides, kind};
use names::Names;

/// A type's attributes while they are built. Nodes refer to one another by index.
pub struct Tree<'a, 'c> {
    shapes: &'c Shapes<'a>,
    noun: String,
    managed: bool,
    /// The update is a PUT.
    is_put: bool,
    /// The objects that a resource's writes take.
    bodies: Sides<'a>,
    nodes: Vec<Node<'a>>,
    /// Top-level objects, each with a field that has been made an attribute of its own.
    omitted: Vec<(String, String)>,
    pub names: Names,
}

struct Node<'a> {
    attribute: Attribute,
    /// Empty if it stands for no field.
    slot: Slot,
    parent: Option<usize>,
    children: Vec<usize>,
    /// The shapes inside its collections.
    sides: Sides<'a>,
    reasons: Vec<String>,
    /// Its type before that was widened to take every value that its schema allows.
    narrow: Option<Kind>,
    /// For a variant, its schema's name, by which it goes where no mapping gives it a tag.
    schema_name: Option<String>,
}

impl Node<'_> {
    fn has_modes(&self) -> bool {
        !self.attribute.modes.is_empty() || !self.attribute.required_in.is_empty()
    }

    /// The schema of its fields, by which recursion is seen.
    fn origin(&self) -> Option<SchemaId> {
        let main = self.sides.main()?;
        main.origin.filter(|_| main.variants.is_empty())
    }
}

impl<'a, 'c> Tree<'a, 'c> {
    pub fn new(shapes: &'c Shapes<'a>, noun: &str) -> Self {
        Self {
            shapes,
            noun: noun.into(),
            managed: false,
            is_put: false,
            bodies: Sides::default(),
            nodes: Vec::new(),
            omitted: Vec::new(),
            names: Names::top(),
        }
    }

    /// The tree of a managed resource, whose create and update take these objects.
    pub fn managed(
        shapes: &'c Shapes<'a>,
        noun: &str,
        [create, update]: [Option<Rc<Shape<'a>>>; 2],
        is_put: bool,
    ) -> Self {
        Self {
            managed: true,
            is_put,
            bodies: Sides {
                create,
                update,
                ..Sides::default()
            },
            ..Self::new(shapes, noun)
        }
    }

    /// Adds a top-level attribute, whose name is already claimed.
    pub fn add(&mut self, slot: &Slot, scope: Scope) -> &mut Attribute {
        let at = self.add_under(None, slot, scope);
        &mut self.nodes[at].attribute
    }

    /// Names the slots, and adds them at the top.
    pub fn add_all(&mut self, slots: &mut [Slot]) {
        self.names.assign(slots);
        for slot in slots {
            self.add(slot, Scope::default());
        }
    }

    /// Adds an argument for a parameter, under a name that is already claimed. One that `is_key`
    /// is part of a resource's identity.
    pub fn add_parameter(
        &mut self,
        name: &str,
        parameter: &Parameter,
        is_key: bool,
    ) -> &mut Attribute {
        let field = Field::named(name, Source::Schema(parameter.schema), parameter.required);
        let at = self.add_under(None, &Slot::input(&field), Scope::default());
        let Node {
            attribute,
            narrow,
            reasons,
            ..
        } = &mut self.nodes[at];
        // A URL holds only text, and has no null.
        if is_key || parameter.spelling.style != Style::Json {
            if let Some(kind) = narrow.take() {
                attribute.kind = kind;
                reasons.retain(|it| it != mixed::LOOSE);
            }
            fit_to_parameter(attribute, is_key);
        }
        attribute.null_if_unset = false;
        attribute.presence = if parameter.required {
            Presence::Required
        } else {
            Presence::Optional
        };
        attribute.deprecated |= parameter.deprecated;
        attribute.sensitive |=
            annotations::stated(&parameter.extensions, Fact::Sensitive).is_some();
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

    /// Adds a computed attribute that holds a whole payload.
    pub fn add_result(&mut self, name: &str, payload: &Payload<'a>) -> &mut Attribute {
        let (kind, sides) = kind(self.shapes, Sides::output(Rc::clone(&payload.shape)));
        let is_object = kind == Kind::Object;
        let mut attribute = Attribute::new(name, kind);
        attribute.computed();
        attribute.sensitive =
            !is_object && secret(self.shapes, "value", &payload.shape, &self.noun).is_some();
        let at = self.push_node(None, attribute, sides, Vec::new());
        // Opened here, its fields cost nothing of the budget.
        if is_object {
            let mut slots: Vec<_> = payload.fields.iter().map(Slot::output).collect();
            Names::default().assign(&mut slots);
            for slot in &slots {
                self.add_under(Some(at), slot, Scope::default());
            }
        }
        &mut self.nodes[at].attribute
    }

    /// Adds a computed attribute that holds a list of such payloads.
    pub fn add_results(&mut self, name: &str, element: &Payload<'a>) {
        let attribute = self.add_result(name, element);
        attribute.kind = match &attribute.kind {
            Kind::Object => Kind::Object.list(),
            Kind::Any => Kind::Any,
            collection if *collection.innermost() == Kind::Object => Kind::Any,
            other => other.clone().list(),
        };
    }

    /// The top-level attribute of this name.
    pub fn get(&mut self, name: &str) -> Option<&mut Attribute> {
        self.nodes
            .iter_mut()
            .filter(|node| node.parent.is_none())
            .map(|node| &mut node.attribute)
            .find(|attribute| attribute.name == name)
    }

    pub fn is_output(&self, name: &str) -> bool {
        let mut top = self.nodes.iter().filter(|node| node.parent.is_none());
        top.any(|it| it.attribute.name == name && it.attribute.presence == Presence::Computed)
    }

    /// Leaves a field out of a top-level object.
    pub fn omit(&mut self, object: &str, field: &str) {
        self.omitted.push((object.into(), field.into()));
    }

    /// Takes back a top-level attribute.
    pub fn remove(&mut self, name: &str) {
        if let Some(attribute) = self.get(name) {
            *attribute = Attribute::default();
        }
    }

    /// Adds the attribute for a slot, and returns its node.
    fn add_under(&mut self, parent: Option<usize>, slot: &Slot, scope: Scope) -> usize {
        let above = parent.map(|at| &self.nodes[at]);
        let owner = Owner {
            noun: match above.map(|it| it.attribute.name.as_str()) {
                None | Some("items") => self.noun.clone(),
                Some(name) => singular(name),
            },
            is_top: above.is_none(),
            is_update_only: above.is_some_and(|it| it.sides.create.is_none()),
        };
        let (mut attribute, sides, mut reasons) =
            field::attribute(self.shapes, slot, scope, &owner);
        let mut outwards = iter::successors(above, |it| Some(&self.nodes[it.parent?]));
        let in_collection = outwards.any(|it| it.attribute.kind.element().is_some());
        let narrow = mixed::widen(self.shapes, &mut attribute, &sides, in_collection);
        if narrow.as_ref().is_some_and(|it| *it != Kind::Any) {
            reasons.push(mixed::LOOSE.into());
        }
        let at = self.push_node(parent, attribute, sides, reasons);
        self.nodes[at].narrow = narrow;
        self.nodes[at].slot = slot.clone();
        at
    }

    fn push_node(
        &mut self,
        parent: Option<usize>,
        attribute: Attribute,
        sides: Sides<'a>,
        reasons: Vec<String>,
    ) -> usize {
        let at = self.nodes.len();
        if let Some(parent) = parent {
            self.nodes[parent].children.push(at);
        }
        self.nodes.push(Node {
            attribute,
            slot: Slot::default(),
            parent,
            children: Vec::new(),
            sides,
            reasons,
            narrow: None,
            schema_name: None,
        });
        at
    }
}

/// A key is a scalar. Any other parameter may also be a collection of scalars, and no more.
fn fit_to_parameter(attribute: &mut Attribute, is_key: bool) {
    let kind = &attribute.kind;
    if kind.is_scalar() || (!is_key && kind.element().is_some_and(Kind::is_scalar)) {
        return;
    }
    attribute.kind = match kind {
        Kind::Object if !is_key => Kind::String.map(),
        _ => Kind::String,
    };
    attribute.default = None;
    attribute.example = None;
    attribute.min_items = None;
    attribute.max_items = None;
    attribute.distinct = false;
}
