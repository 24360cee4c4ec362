//! Builds a type's attributes from its create, update and read fields together, within a budget.
//!
//! Objects are opened breadth first, arguments before outputs. One that is recursive or does not fit stays a single
//! attribute that holds the whole value, so nothing is lost.

mod slot;
pub mod traits;
mod variant;

use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use tfgen_runtime::rest::model::{Attribute, Json, Kind, Presence};

pub use slot::{Names, Slot, pair, reference};

use super::Explanation;
use super::secrets::{holds_secret, secret};
use super::shape::{Field, Form, Shape, Shapes};
use super::words::{abridge, singular};
use crate::spec::{Parameter, SchemaId};

const MAX_DEPTH: usize = 12;
const MAX_COLLECTIONS: usize = 4;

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

    fn add_under(&mut self, parent: Option<usize>, slot: &Slot, scope: Scope) -> usize {
        let shapes = self.shapes;
        let mut reasons = Vec::new();
        let mut writable = |field: &'_ Option<Field>, shared: bool| {
            let field = field.clone()?;
            let shape = shapes.of(&field);
            let owned = traits::server_owned(
                &field.name,
                &shape,
                field.required,
                shared,
                parent.is_none(),
            );
            if let Some(why) = owned.filter(|_| reasons.is_empty()) {
                reasons.push(format!("computed: {why}"));
            }
            owned.is_none().then_some((field, shape))
        };
        let (create, update) = (
            writable(&slot.create, scope.shared.0),
            writable(&slot.update, scope.shared.1),
        );
        let written = create.as_ref().or(update.as_ref());
        let Some(field) = written
            .map(|(field, _)| field)
            .or(slot.read.as_ref())
            .or(slot.written())
        else {
            return self.push_node(
                parent,
                Attribute::new(&slot.name, Kind::Any),
                Sides::default(),
                reasons,
            );
        };
        let shape =
            written.map_or_else(|| shapes.flat(&field.source), |(_, shape)| Rc::clone(shape));
        let read = if written.is_some() {
            slot.read.as_ref().map(|field| shapes.of(field))
        } else {
            Some(Rc::clone(&shape))
        };
        let side = |side: &Option<(Field, Rc<Shape<'a>>)>| {
            side.as_ref().map(|(_, shape)| Rc::clone(shape))
        };
        let is_reference = slot
            .read
            .as_ref()
            .is_some_and(|read| read.field.contains("/*/"));
        let (kind, sides) = self.kind_of_slot(
            Sides([side(&create), side(&update), read.clone()]),
            is_reference,
        );

        let mut attribute = Attribute::new(&slot.name, kind);
        attribute.field = (*field.field != slot.name).then(|| field.field.to_string());
        let differs = |other: &Field| (other.field != field.field).then(|| other.field.to_string());
        attribute.read_field = slot.read.as_ref().and_then(differs);
        attribute.update_field = update.as_ref().and_then(|(other, _)| differs(other));
        let description = [&shape]
            .into_iter()
            .chain(&read)
            .map(|shape| shape.description)
            .find(|text| !text.is_empty());
        attribute.description = abridge(
            description.unwrap_or_default(),
            if written.is_some() { 800 } else { 200 },
        );
        let owner = parent.filter(|&parent| self.nodes[parent].attribute.name != "items");
        let owner = owner.map_or_else(
            || self.noun.clone(),
            |parent| singular(&self.nodes[parent].attribute.name),
        );
        let all = [Some(Rc::clone(&shape)), side(&update), read.clone()];
        if let Some(why) = all
            .iter()
            .flatten()
            .find_map(|shape| secret(shapes, &field.name, shape, &owner))
        {
            attribute.sensitive = true;
            reasons.push(format!("sensitive: {why}"));
        }
        if written.is_none() {
            attribute.presence = Presence::Computed;
            attribute.volatile = scope.managed && traits::is_volatile(&field.name, &shape);
            reasons.extend(
                attribute
                    .volatile
                    .then(|| "volatile: it records the latest change".into()),
            );
            return self.push_node(parent, attribute, sides, reasons);
        }

        reasons.retain(|reason| !reason.starts_with("computed"));
        if create.as_ref().is_some_and(|(field, _)| field.required)
            || (parent.is_some()
                && field.required
                && slot.create.is_none()
                && self.nodes[parent.unwrap_or(0)].sides.0[0].is_none())
        {
            attribute.presence = Presence::Required;
        }
        attribute.deprecated = shape.deprecated;
        attribute.nullable = side(&update).unwrap_or_else(|| Rc::clone(&shape)).nullable;
        traits::constrain(
            &mut attribute,
            &shape,
            sides.0.iter().flatten().next().unwrap_or(&shape),
        );
        // Update may allow values that create does not, as a status often does.
        if let (Some(_), Some(later), false) = (&create, &sides.0[1], attribute.values.is_empty()) {
            let more: Vec<_> = later
                .values
                .iter()
                .filter_map(|value| traits::text(value))
                .filter(|value| !attribute.values.contains(value))
                .collect();
            attribute.values.extend(more);
        }
        if scope.managed {
            let is_hidden = all.iter().flatten().any(|shape| shape.write_only);
            attribute.write_only = attribute.sensitive || is_hidden;
            attribute.ordered =
                matches!(attribute.kind, Kind::List(_)) && traits::is_ordered(&field.name, &shape);
            attribute.unreturned =
                traits::is_unreturned(&shape) || (scope.read_known && slot.read.is_none());
            attribute.replace = scope.replaces
                && create.is_some()
                && (update.is_none() || traits::is_immutable(&shape));
            attribute.update_only = parent.is_none() && create.is_none();
            let notes = [
                (
                    attribute.replace && update.is_none(),
                    "replace: no update takes it",
                ),
                (
                    attribute.replace && update.is_some(),
                    "replace: its description says that it cannot change",
                ),
                (
                    attribute.update_only,
                    "update only: create does not take it",
                ),
                (attribute.unreturned, "unreturned: reads do not have it"),
                (
                    is_hidden && !attribute.sensitive,
                    "write-only: it is `writeOnly`",
                ),
            ];
            reasons.extend(
                notes
                    .iter()
                    .filter(|(holds, _)| *holds)
                    .map(|(_, reason)| (*reason).to_owned()),
            );
        }
        if let Some(other) = &attribute.read_field {
            reasons.push(format!("read back from `{other}`"));
        }
        self.push_node(parent, attribute, sides, reasons)
    }

    /// The written side decides the type, unless the read is more definite.
    fn kind_of_slot(
        &self,
        Sides([create, update, read]): Sides<'a>,
        is_reference: bool,
    ) -> (Kind, Sides<'a>) {
        let written = create.as_ref().or(update.as_ref());
        match (written, &read) {
            (Some(_), Some(key)) if is_reference => (
                self.kind(Sides([None, None, Some(Rc::clone(key))]))
                    .0
                    .list(),
                Sides::default(),
            ),
            (Some(loose), Some(definite))
                if definite.form.is_scalar()
                    && (loose.form == Form::Any
                        || loose.variants.iter().any(|v| v.form == definite.form)) =>
            {
                (self.kind(Sides([None, None, read])).0, Sides::default())
            }
            _ => self.kind(Sides([create, update, read])),
        }
    }

    /// The type, and the shapes that lie inside its collections.
    fn kind(&self, mut sides: Sides<'a>) -> (Kind, Sides<'a>) {
        let is_output = sides.0[0].is_none() && sides.0[1].is_none();
        let mut collections: Vec<fn(Kind) -> Kind> = Vec::new();
        let whole = sides.clone();
        let inner = loop {
            let shape = sides.0.iter().flatten().next().cloned().unwrap_or_default();
            let element = |shape: &Shape| {
                shape.element.as_ref().map(|e| {
                    if is_output {
                        self.shapes.flat(e)
                    } else {
                        self.shapes.get(e)
                    }
                })
            };
            match shape.form {
                Form::String => break Kind::String,
                Form::Integer => break Kind::Integer,
                Form::Number => break Kind::Number,
                Form::Bool => break Kind::Bool,
                Form::Mixed if shape.variants.is_empty() && is_output => break Kind::String,
                _ if shape.is_record() || !shape.variants.is_empty() => break Kind::Object,
                Form::Array | Form::Object
                    if shape.element.is_some() && collections.len() < MAX_COLLECTIONS =>
                {
                    let is_set = shape.limits.unique_items
                        && element(&shape).is_some_and(|element| element.form.is_scalar());
                    collections.push(if shape.form == Form::Object {
                        Kind::map
                    } else if is_set {
                        Kind::set
                    } else {
                        Kind::list
                    });
                    sides = Sides(sides.0.map(|side| {
                        side.filter(|side| side.form == shape.form)
                            .and_then(|side| element(&side))
                    }));
                }
                _ => break Kind::Any,
            }
        };
        if inner == Kind::Any || (inner == Kind::Object && collections.len() > 1) {
            return (Kind::Any, whole);
        }
        (
            collections
                .into_iter()
                .rev()
                .fold(inner, |kind, collection| collection(kind)),
            sides,
        )
    }

    /// Opens nested objects while the budget lasts, and returns the top-level attributes.
    pub fn finish(mut self, budget: Budget, explanation: &mut Explanation) -> Vec<Attribute> {
        for (outputs, mut left) in [(false, budget.arguments), (true, budget.outputs)] {
            let mut at = 0;
            while let Some(node) = self.nodes.get(at) {
                if (node.attribute.presence == Presence::Computed) == outputs
                    && node.children.is_empty()
                {
                    match node.attribute.kind.innermost() {
                        Kind::Object => self.open(at, &mut left),
                        Kind::Any => self.keep_whole(at, None),
                        _ => {}
                    }
                }
                at += 1;
            }
        }
        let top: Vec<_> = (0..self.nodes.len())
            .filter(|&at| {
                self.nodes[at].parent.is_none() && !self.nodes[at].attribute.name.is_empty()
            })
            .collect();
        self.collect(&top, "", explanation)
    }

    fn keep_whole(&mut self, at: usize, why: Option<&str>) {
        let node = &mut self.nodes[at];
        let attribute = &mut node.attribute;
        (
            attribute.kind,
            attribute.min_items,
            attribute.max_items,
            attribute.ordered,
        ) = (Kind::Any, None, None, false);
        node.reasons
            .extend(why.map(|why| format!("kept as one value: {why}")));
        if !attribute.sensitive
            && node
                .sides
                .0
                .iter()
                .flatten()
                .any(|shape| holds_secret(self.shapes, shape))
        {
            attribute.sensitive = true;
            attribute.write_only =
                self.managed && attribute.presence != Presence::Computed && !attribute.variant;
            node.reasons
                .push("sensitive: there is a secret inside it".into());
        }
    }

    fn open(&mut self, at: usize, left: &mut usize) {
        let node = &self.nodes[at];
        let Sides([create, update, read]) = node.sides.clone();
        let main = node
            .sides
            .0
            .iter()
            .flatten()
            .next()
            .cloned()
            .unwrap_or_default();
        let mut ancestors = std::iter::successors(node.parent, |&parent| self.nodes[parent].parent);
        if node.origin.is_some()
            && ancestors.any(|ancestor| self.nodes[ancestor].origin == node.origin)
        {
            return self.keep_whole(at, Some("it is recursive"));
        }
        if node.depth >= MAX_DEPTH || main.fields.len() + main.variants.len() > *left {
            return self.keep_whole(at, Some("the type's budget of attributes is spent"));
        }
        // Beside variants stand only the fields that all of them have; the rest is read inside each.
        let fields = |side: &Option<Rc<Shape<'a>>>| match side {
            Some(shape) if !main.variants.is_empty() => shape
                .fields
                .iter()
                .filter(|f| main.field(&f.name).is_some())
                .cloned()
                .collect(),
            Some(shape) if !shape.variants.is_empty() => self
                .shapes
                .merge(std::slice::from_ref(shape))
                .fields
                .to_vec(),
            Some(shape) => shape.fields.to_vec(),
            None => Vec::new(),
        };
        let is_read = |side: &Option<Rc<Shape>>| {
            side.as_ref()
                .zip(read.as_ref())
                .is_some_and(|(side, read)| side.origin == read.origin)
        };
        let scope = Scope {
            managed: self.managed,
            replaces: update.as_ref().is_some_and(|update| update.is_record())
                && !node.attribute.replace,
            read_known: read
                .as_ref()
                .is_some_and(|read| read.is_record() && main.variants.is_empty()),
            shared: (is_read(&create), is_read(&update)),
        };
        let mut slots = pair(
            self.shapes,
            &fields(&create),
            &fields(&update),
            &fields(&read),
            &node.attribute.name,
        );
        let tags: HashSet<_> = main
            .variants
            .iter()
            .filter_map(|v| variant::tag(self.shapes, v, &main.variants))
            .map(|(field, _)| field)
            .collect();
        let common = node
            .parent
            .filter(|_| node.attribute.variant)
            .and_then(|parent| self.nodes[parent].sides.0.iter().flatten().next());
        slots.retain(|slot| {
            let is_tag = slot.any().is_some_and(|field| {
                tags.contains(&field.field) || node.attribute.constants.contains_key(&*field.field)
            });
            let is_omitted = node.parent.is_none()
                && self
                    .omitted
                    .iter()
                    .any(|(object, field)| *object == node.attribute.name && *field == slot.name);
            !is_tag && !is_omitted && common.is_none_or(|common| common.field(&slot.name).is_none())
        });
        if slots.len() > 1 || node.attribute.variant {
            let found = take_constants(self.shapes, &mut slots);
            self.nodes[at].attribute.constants.extend(found);
        }
        let mut names = Names::default();
        names.assign(&mut slots, false);
        *left = left.saturating_sub(slots.len() + main.variants.len());
        for slot in &slots {
            self.add_under(Some(at), slot, scope);
        }
        for shape in &main.variants {
            self.add_variant(at, shape, &main.variants, &mut names);
        }
    }

    fn add_variant(
        &mut self,
        parent: usize,
        shape: &Rc<Shape<'a>>,
        all: &[Rc<Shape<'a>>],
        names: &mut Names,
    ) {
        let name = variant::name(self.shapes, shape, all);
        let counterpart = |side: Option<Rc<Shape<'a>>>| {
            side.map(|union| variant::counterpart(self.shapes, &name, &union))
        };
        let mut sides = Sides(self.nodes[parent].sides.0.clone().map(counterpart));
        // A variant that is a union itself is merged, since variants do not nest.
        let own = if shape.variants.is_empty() {
            Rc::clone(shape)
        } else {
            Rc::new(self.shapes.merge(std::slice::from_ref(shape)))
        };
        sides
            .0
            .iter_mut()
            .flatten()
            .take(1)
            .for_each(|side| *side = Rc::clone(&own));
        let (kind, sides) = self.kind(sides);
        let mut attribute = Attribute::new(&names.claim(&name, false), kind);
        attribute.variant = true;
        attribute.description = abridge(shape.description, 400);
        attribute.sensitive =
            secret(self.shapes, &self.nodes[parent].attribute.name, shape, "").is_some();
        attribute.constants.extend(
            variant::tag(self.shapes, shape, all).map(|(field, value)| (field.to_string(), value)),
        );
        traits::constrain(
            &mut attribute,
            shape,
            sides.0.iter().flatten().next().unwrap_or(shape),
        );
        attribute.default = None;
        self.push_node(Some(parent), attribute, sides, Vec::new());
    }

    fn collect(
        &mut self,
        siblings: &[usize],
        prefix: &str,
        explanation: &mut Explanation,
    ) -> Vec<Attribute> {
        let mut attributes = Vec::with_capacity(siblings.len());
        for &at in siblings {
            let node = &mut self.nodes[at];
            let (mut attribute, children) = (
                std::mem::take(&mut node.attribute),
                std::mem::take(&mut node.children),
            );
            for reason in std::mem::take(&mut node.reasons) {
                explanation.note(&format!("{prefix}{}", attribute.name), reason);
            }
            if !children.is_empty() {
                attribute.attributes = self.collect(
                    &children,
                    &format!("{prefix}{}.", attribute.name),
                    explanation,
                );
            }
            attributes.push(attribute);
        }
        // `x_wo` and `x_wo_version` must be free for the engine to add.
        if attributes.iter().any(|attribute| attribute.write_only) {
            let taken: HashSet<_> = attributes
                .iter()
                .map(|attribute| attribute.name.clone())
                .collect();
            for attribute in &mut attributes {
                attribute.write_only &= !["wo", "wo_version"]
                    .iter()
                    .any(|ending| taken.contains(&format!("{}_{ending}", attribute.name)));
            }
        }
        attributes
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
