//! Which value of a discriminator stands for which variant, and which schemas a variant stands for.

use std::rc::Rc;

use super::{Alternative, Shape, Shapes};
use crate::spec::{Discriminator, SchemaId, Schemas};
use crate::text::text_of;

/// How many schemas a variant's reference is followed through.
const MAX_REFERRED: usize = 16;

/// A variant with its discriminator's values: those that map to it, or else its schema's name.
pub(super) fn tagged<'a>(
    shapes: &Shapes<'a>,
    variant: SchemaId,
    mut shape: Rc<Shape<'a>>,
    discriminator: &Discriminator,
) -> Alternative<'a> {
    let field = shape.field_at(&discriminator.property);
    let has_enum = field.is_some_and(|field| !shapes.of(field).values.is_empty());
    let mapped = |id: &SchemaId| {
        let entries = discriminator.mapping.iter().filter(|it| it.1 == *id);
        Some(Vec::from_iter(entries.map(|it| it.0.clone()))).filter(|it| !it.is_empty())
    };
    let implied = || {
        let referred = referred(shapes.schemas, variant);
        let schemas = || referred.iter().map(|&id| &shapes.schemas[id]);
        let mut marks = schemas().flat_map(|it| &it.extensions);
        let mark = marks.find(|(key, _)| key.ends_with("discriminator-value"));
        // Of several parts, the first is most often a base.
        let is_chain = schemas()
            .take_while(|it| it.name.is_none())
            .all(|it| it.all_of.len() < 2);
        let own = (mark.and_then(|(_, value)| text_of(value)))
            .or_else(|| {
                schemas()
                    .find_map(|it| it.name.clone())
                    .filter(|_| is_chain)
            })
            .or_else(|| Some(shape.name.to_owned()).filter(|it| !it.is_empty()));
        referred.iter().find_map(mapped).or(own.map(|it| vec![it]))
    };
    let tags = mapped(&variant).or_else(|| implied().filter(|_| !has_enum));
    let tags = tags.unwrap_or_default();
    if let [tag] = &tags[..] {
        let field = discriminator.property.as_str().into();
        Rc::make_mut(&mut shape).tag = Some((field, tag.as_str().into()));
    }
    Alternative { shape, tags }
}

/// The variant and the schemas that it stands for, nearest first. A `$ref` with siblings and an
/// `allOf` in place stand for what they refer to, and a component only if it is another name for it.
pub(super) fn referred(schemas: &Schemas, variant: SchemaId) -> Vec<SchemaId> {
    let (mut found, mut next) = (vec![variant], 0);
    while let Some(&id) = found.get(next).filter(|_| next < MAX_REFERRED) {
        let schema = &schemas[id];
        if schema.name.is_none() || (schema.properties.is_empty() && schema.all_of.len() == 1) {
            found.extend(&schema.all_of);
        }
        next += 1;
    }
    found
}

/// A schema and all that it is made of through `allOf`, each once, and the schema last.
pub(super) fn lineage(schemas: &Schemas, id: SchemaId) -> Vec<SchemaId> {
    let (mut found, mut waiting) = (Vec::new(), vec![id]);
    while let Some(id) = waiting.pop() {
        if !found.contains(&id) {
            found.push(id);
            waiting.extend(&schemas[id].all_of);
        }
    }
    found.reverse();
    found
}
