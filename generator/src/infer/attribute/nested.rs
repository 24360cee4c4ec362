//! Opens nested objects and unions while the budget lasts.
//!
//! Objects are opened breadth first, arguments before outputs. One that is recursive or does not
//! fit stays a single attribute that holds the whole value, so nothing is lost. In an existing crate
//! the budget changes nothing: what was open stays so, and what did not fit does not begin to.

use std::collections::HashSet;
use std::rc::Rc;
use std::{iter, mem};

use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

use super::constraints::constrain;
use super::field::was_shared;
use super::kind::kind;
use super::trace::schemas_of;
use super::{
    Names, Node, Scope, Slot, Tree, mixed, modes, open, pair, stated, take_constants, variant,
};
use crate::infer::context::Guidance;
use crate::infer::secrets::{holds_secret, secret};
use crate::infer::shape::{Field, Form, Shape, Traced};
use crate::infer::{Explanation, precedent};
use crate::words::{abridge, snake};

const MAX_DEPTH: usize = 12;

/// How many nested attributes a type may have. Top-level ones are always kept.
struct Budget {
    arguments: usize,
    outputs: usize,
}

const RESOURCE_BUDGET: Budget = Budget {
    arguments: 1_500,
    outputs: 100,
};
const OTHER_BUDGET: Budget = Budget {
    arguments: 150,
    outputs: 60,
};

impl<'a> Tree<'a, '_> {
    /// Opens nested objects while the budget lasts, and returns the top-level attributes.
    pub fn finish(mut self, guidance: &Guidance, explanation: &mut Explanation) -> Vec<Attribute> {
        let Budget { arguments, outputs } = if self.managed {
            RESOURCE_BUDGET
        } else {
            OTHER_BUDGET
        };
        let former = guidance.former_attributes(&explanation.key);
        self.open_all(arguments, |it| it != Presence::Computed, former);
        self.open_all(outputs, |it| it == Presence::Computed, former);
        if self.managed {
            self.assign_modes();
        }
        let is_top = |node: &Node| node.parent.is_none() && !node.attribute.name.is_empty();
        let top: Vec<_> = (0..self.nodes.len())
            .filter(|&at| is_top(&self.nodes[at]))
            .collect();
        self.collect(&top, "", &guidance.traced, explanation)
    }

    fn assign_modes(&mut self) {
        let top = self.nodes.iter_mut().filter(|it| it.parent.is_none());
        modes::assign(self.shapes, &self.bodies, top.collect());
        for at in 0..self.nodes.len() {
            // An object's children are added together, and after it.
            if let [first, .., last] = self.nodes[at].children[..] {
                let (above, below) = self.nodes.split_at_mut(first);
                let children = below[..=last - first].iter_mut().collect();
                modes::assign(self.shapes, &above[at].sides, children);
            }
        }
    }

    /// Children are added at the end, so one pass over the nodes goes breadth first.
    fn open_all(&mut self, mut left: usize, is_wanted: fn(Presence) -> bool, former: &[Attribute]) {
        // The fields of a result cost nothing.
        let free = self
            .nodes
            .iter()
            .filter(|it| is_wanted(it.attribute.presence));
        let free: usize = free.map(|it| it.children.len()).sum();
        let spare = (left + free).saturating_sub(precedent::nested(former, is_wanted));
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            if is_wanted(node.attribute.presence) && node.children.is_empty() {
                match node.attribute.kind.innermost() {
                    Kind::Object => {
                        let former = self.former(at, former);
                        let room = match former.map(|it| &it.kind) {
                            Some(kind) if *kind.innermost() == Kind::Object => usize::MAX,
                            Some(Kind::Any) => left.min(spare),
                            _ => left,
                        };
                        let inside = former.map_or(&[][..], |it| &it.attributes);
                        self.keep_shape(at, inside);
                        left = left.saturating_sub(self.open(at, room, inside));
                    }
                    Kind::Any if node.attribute.text_or.is_empty() => self.keep_whole(at),
                    _ => {}
                }
            }
            at += 1;
        }
    }

    /// What a node was, among the type's `former` attributes.
    fn former<'f>(&self, at: usize, former: &'f [Attribute]) -> Option<&'f Attribute> {
        let node = &self.nodes[at];
        let siblings = match node.parent {
            Some(parent) => &self.former(parent, former)?.attributes,
            None => former,
        };
        precedent::counterpart(&node.attribute, siblings)
    }

    /// An object that had no variants gets the fields of any new ones beside its own, since users
    /// write those there.
    fn keep_shape(&mut self, at: usize, inside: &[Attribute]) {
        let sides = &self.nodes[at].sides;
        let are_objects = |it: &Rc<Shape>| !it.variants.is_empty() && it.form == Form::Object;
        if !inside.is_empty()
            && !inside.iter().any(|it| it.variant)
            && sides.main().is_some_and(are_objects)
        {
            self.nodes[at].sides = sides.map(|it| Some(self.shapes.flatten(it)));
        }
    }

    /// Adds an object's fields and variants as its children, if there is `room` for them. Returns
    /// how many they are.
    fn open(&mut self, at: usize, room: usize, former: &[Attribute]) -> usize {
        let node = &self.nodes[at];
        let main = node.sides.main().cloned().unwrap_or_default();
        if let Some(why) = self.why_closed(node, &main, room) {
            self.nodes[at]
                .reasons
                .push(format!("kept as one value: {why}"));
            self.keep_whole(at);
            return 0;
        }
        let scope = self.scope_inside(node, &main, former);
        let mut slots = self.slots_inside(node, &main);
        slots.retain(|it| !stated::is_ignored(self.shapes, it, former));
        if slots.len() > 1 || node.attribute.variant {
            let constants = take_constants(self.shapes, &mut slots);
            self.nodes[at].attribute.constants.extend(constants);
        }
        let mut names = Names::default();
        names.assign(&mut slots);
        for slot in &slots {
            self.add_under(Some(at), slot, scope);
        }
        for shape in &main.variants {
            self.add_variant(at, shape, &main.variants, &mut names);
        }
        slots.len() + main.variants.len()
    }

    fn why_closed(&self, node: &Node, main: &Shape, left: usize) -> Option<&'static str> {
        let ancestors = || iter::successors(node.parent, |&at| self.nodes[at].parent);
        let origin = node.origin();
        if origin.is_some() && ancestors().any(|at| self.nodes[at].origin() == origin) {
            return Some("it is recursive");
        }
        let size = main.fields.len() + main.variants.len();
        let is_spent = ancestors().count() >= MAX_DEPTH || size > left;
        is_spent.then_some("the type's budget of attributes is spent")
    }

    fn keep_whole(&mut self, at: usize) {
        let node = &mut self.nodes[at];
        let attribute = &mut node.attribute;
        attribute.kind = Kind::Any;
        attribute.min_items = None;
        attribute.max_items = None;
        attribute.ordered = false;
        let mut sides = node.sides.iter().chain(&node.sides.created);
        if !attribute.sensitive && sides.any(|it| holds_secret(self.shapes, it)) {
            attribute.sensitive = true;
            attribute.write_only =
                self.managed && attribute.presence != Presence::Computed && !attribute.variant;
            node.reasons
                .push("sensitive: there is a secret inside it".into());
        }
    }

    fn scope_inside(&self, node: &Node<'a>, main: &Shape, former: &[Attribute]) -> Scope {
        let sides = &node.sides;
        let is_record = |side: &Option<Rc<Shape>>| side.as_ref().is_some_and(|it| it.is_record());
        let is_shared = |side: &Option<Rc<Shape>>| match (side, &sides.read) {
            (Some(written), Some(read)) => {
                let fields = [written, read].map(|it| &it.fields[..]);
                was_shared(self.shapes, fields, former, false)
                    .unwrap_or(written.origin == read.origin)
            }
            _ => false,
        };
        Scope {
            managed: self.managed,
            replaces: is_record(&sides.update) && !node.attribute.replace,
            read_known: is_record(&sides.read) && main.variants.is_empty(),
            create_is_shared: is_shared(&sides.create),
            update_is_shared: is_shared(&sides.update),
            uploads: false,
            is_put: self.is_put,
            is_borrowed: self.is_borrowed(node),
            is_annotated: false,
        }
    }

    /// An object at the top, such as `spec`, is taken for the resource's own even if it has a name.
    fn is_borrowed(&self, node: &Node) -> bool {
        let outwards = iter::successors(Some(node), |it| Some(&self.nodes[it.parent?]));
        let mut below_top = outwards.filter(|it| it.parent.is_some());
        below_top.any(|it| it.sides.main().is_some_and(|it| it.has_shared_fields))
    }

    fn slots_inside(&self, node: &Node<'a>, main: &Shape<'a>) -> Vec<Slot> {
        let sides = &node.sides;
        let [create, update, read] = [&sides.create, &sides.update, &sides.read].map(|side| {
            side.as_ref()
                .map_or_else(Vec::new, |it| self.fields_beside(it, main))
        });
        let mut slots = pair(self.shapes, &create, &update, &read, &node.attribute.name);
        let tags = variant::tag_fields(self.shapes, main);
        let is_tag = |field: &Field| {
            tags.contains(&field.field) || node.attribute.constants.contains_key(&*field.field)
        };
        slots.retain(|slot| !slot.any().is_some_and(is_tag) && !self.is_elsewhere(node, slot));
        if let Some(created) = &sides.created {
            for slot in &mut slots {
                slot.created = created.field(&slot.name).cloned();
            }
        }
        // A reference by `id` and `type` needs its type, whether or not the schema says so.
        if main.fields.len() == 2 && main.field("id").is_some() {
            for slot in slots.iter_mut().filter(|slot| slot.name == "type") {
                for field in slot.create.iter_mut().chain(&mut slot.update) {
                    field.required |= self.shapes.of(field).only_value().is_some();
                }
            }
        }
        slots
    }

    /// One side's fields. Beside variants stand only those that all of them have; the rest is read
    /// inside each.
    fn fields_beside(&self, side: &Rc<Shape<'a>>, main: &Shape) -> Vec<Field> {
        if main.variants.is_empty() {
            return self.shapes.flatten(side).fields.to_vec();
        }
        let common = side
            .fields
            .iter()
            .filter(|it| main.field(&it.name).is_some());
        common.cloned().collect()
    }

    /// Whether an object's field has its attribute further up: at the top, or beside the variants.
    fn is_elsewhere(&self, node: &Node, slot: &Slot) -> bool {
        let Some(parent) = node.parent else {
            let mut omitted = self.omitted.iter();
            return omitted
                .any(|(object, field)| *object == node.attribute.name && *field == slot.name);
        };
        let union = self.nodes[parent].sides.main();
        union
            .filter(|_| node.attribute.variant)
            .is_some_and(|union| {
                // A variant with several tags has to be told which is meant.
                let is_tag =
                    |it: &Field| variant::tag_fields(self.shapes, union).contains(&it.field);
                let is_open_tag = |it| is_tag(it) && node.attribute.constants.is_empty();
                union.field(&slot.name).is_some_and(|it| !is_open_tag(it))
            })
    }

    fn add_variant(
        &mut self,
        parent: usize,
        shape: &Rc<Shape<'a>>,
        all: &[Rc<Shape<'a>>],
        names: &mut Names,
    ) {
        let (shapes, union) = (self.shapes, &self.nodes[parent]);
        let (name, tag) = (
            variant::name(shapes, shape, all),
            variant::tag(shapes, shape, all),
        );
        let mut sides = union.sides.map(|side| {
            Some(variant::counterpart(
                shapes,
                shape,
                (tag.clone(), &name),
                side,
            ))
        });
        if let Some(main) = sides.main_mut() {
            // A variant that is a union itself is merged, since variants do not nest.
            *main = shapes.flatten(shape);
        }
        let (kind, sides) = kind(shapes, sides);
        let mut attribute = Attribute::new(&names.claim(&name), kind);
        attribute.variant = true;
        attribute.combines = variant::combines(shapes, shape, all);
        attribute.description = abridge(shape.description, 400);
        attribute.sensitive = secret(shapes, &union.attribute.name, shape, "").is_some();
        if let Some((field, value)) = tag {
            attribute.constants.insert(field.to_string(), value);
        }
        constrain(&mut attribute, shape, &sides);
        attribute.default = None;
        let at = self.push_node(Some(parent), attribute, sides, Vec::new());
        self.nodes[at].schema_name =
            Some(snake(shape.name)).filter(|it| !it.is_empty() && *it != name);
    }

    /// Moves these nodes' attributes out of the tree, and their reasons into the explanation.
    fn collect(
        &mut self,
        siblings: &[usize],
        prefix: &str,
        traced: &Traced,
        explanation: &mut Explanation,
    ) -> Vec<Attribute> {
        let mut attributes = Vec::with_capacity(siblings.len());
        for &at in siblings {
            let node = &mut self.nodes[at];
            let mut attribute = mem::take(&mut node.attribute);
            let children = mem::take(&mut node.children);
            for reason in node.reasons.drain(..) {
                explanation.note(&format!("{prefix}{}", attribute.name), reason);
            }
            let leaf = children.is_empty().then_some(&attribute.kind);
            let schemas = schemas_of(traced, &node.slot, &node.sides, leaf);
            if !schemas.is_empty() {
                explanation
                    .schemas
                    .insert(format!("{prefix}{}", attribute.name), schemas);
            }
            if self.shapes.have_marks {
                let keys = stated::own_keys(self.shapes, &node.slot, &node.sides);
                explanation.note_keys(
                    Some(&format!("{prefix}{}", attribute.name)),
                    keys.into_iter(),
                );
            }
            if let Some(name) = node.schema_name.take() {
                let path = format!("{prefix}{}", attribute.name);
                explanation.variant_names.insert(path, name);
            }
            if !children.is_empty() {
                let prefix = format!("{prefix}{}.", attribute.name);
                attribute.attributes = self.collect(&children, &prefix, traced, explanation);
                let path = prefix.trim_end_matches('.');
                self.loosen(at, &mut attribute, path, explanation);
            } else if let Some(kind) = self.nodes[at].narrow.take() {
                let mut narrow = attribute.clone();
                (narrow.kind, narrow.text_or) = (kind, Vec::new());
                explanation
                    .forms
                    .insert(format!("{prefix}{}", attribute.name), narrow);
            }
            attributes.push(attribute);
        }
        drop_clashing_write_only(&mut attributes);
        stated::name_rivals(&mut attributes);
        attributes
    }

    /// Lets an object take the further keys that it allows. The explanation keeps the object.
    fn loosen(&self, at: usize, object: &mut Attribute, path: &str, why: &mut Explanation) {
        // A field that has come to the top would be written twice.
        if self.omitted.iter().any(|(holder, _)| holder == path) {
            return;
        }
        let sides = &self.nodes[at].sides;
        if let Some(loose) = open::loosened(self.shapes, object, sides, self.managed) {
            let reason = match sides.written().is_some_and(|it| it.is_loose) {
                true => mixed::LOOSE,
                false => "it allows keys beside its own, which an `object` would drop",
            };
            why.note(path, reason);
            why.forms.insert(path.into(), mem::replace(object, loose));
        }
    }
}

/// `x_wo` and `x_wo_version` must be free for the engine to add.
fn drop_clashing_write_only(siblings: &mut [Attribute]) {
    if !siblings.iter().any(|it| it.write_only) {
        return;
    }
    let taken: HashSet<_> = siblings.iter().map(|it| it.name.clone()).collect();
    for attribute in siblings {
        let clashes = |ending| taken.contains(&format!("{}_{ending}", attribute.name));
        attribute.write_only &= !clashes("wo") && !clashes("wo_version");
    }
}
