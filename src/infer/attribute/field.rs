//! One attribute from its fields: who sets it, its type, and how it behaves.

use super::{Scope, Sides, Slot, Tree, traits};
use crate::infer::secrets::secret;
use crate::infer::shape::{Field, Form, Shape};
use crate::words::{abridge, fold, singular, snake};
use std::rc::Rc;
use tfgen_runtime::rest::model::{Attribute, Kind, Presence};

const MAX_COLLECTIONS: usize = 4;

impl<'a> Tree<'a, '_> {
    pub(super) fn add_under(&mut self, parent: Option<usize>, slot: &Slot, scope: Scope) -> usize {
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
        // The engine itself sees through a difference of case.
        attribute.read_field = slot.read.as_ref().and_then(differs).filter(|other| {
            other.starts_with(['/', '.'])
                || field.field.starts_with(['/', '.'])
                || fold(&snake(other)) != fold(&field.name)
        });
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
            // A map that is read back as a list has lost its keys.
            let is_reshaped = matches!(attribute.kind, Kind::Map(_))
                && read.as_ref().is_some_and(|read| read.form == Form::Array);
            attribute.unreturned = traits::is_unreturned(&shape)
                || is_reshaped
                || (scope.read_known && slot.read.is_none());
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
    pub(super) fn kind(&self, mut sides: Sides<'a>) -> (Kind, Sides<'a>) {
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
}
