//! Opens nested objects and unions while the budget lasts.

use super::{Budget, Names, Scope, Sides, Tree, pair, take_constants, traits, variant};
use crate::infer::Explanation;
use crate::infer::secrets::{holds_secret, secret};
use crate::infer::shape::Shape;
use crate::words::abridge;
use std::collections::HashSet;
use std::rc::Rc;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

const MAX_DEPTH: usize = 12;

impl<'a> Tree<'a, '_> {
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
        // A reference by `id` and `type` needs its type, whether or not the schema says so.
        if main.fields.len() == 2 && main.field("id").is_some() {
            let kinds = slots
                .iter_mut()
                .filter(|slot| slot.name == "type")
                .flat_map(|slot| [&mut slot.create, &mut slot.update])
                .flatten();
            kinds.for_each(|field| field.required |= self.shapes.of(field).values.len() == 1);
        }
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
            side.map(|union| variant::counterpart(self.shapes, shape, &name, &union))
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
