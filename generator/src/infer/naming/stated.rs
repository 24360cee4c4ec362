//! The names that annotations give to types.

use serde_json::Value as Json;

use crate::annotations::{Entity, Fact, Step, stated};
use crate::catalog::TypeKind;
use crate::infer::findings::Draft;
use crate::words::snake;

/// Gives a draft of this description the name that is stated for it, if it has none yet.
pub fn name_as_stated(draft: &mut Draft, entities: &[Entity]) {
    let (kind, Some(&main)) = (draft.kind(), draft.operations.first()) else {
        return;
    };
    let step = match kind {
        TypeKind::Resource => None,
        TypeKind::DataSource => Some(Step::Read),
        _ => Some(Step::Other),
    };
    let is_its = |it: &&Entity| {
        step.and_then(|step| it.first(step))
            .is_some_and(|it| std::ptr::eq(it, main))
    };
    // A resource's own data source comes before any other that reads the same.
    let entity = entities
        .iter()
        .filter(is_its)
        .min_by_key(|it| !it.is_resource());
    // A list that is marked with its resource's name is not called that.
    let may_name = kind != TypeKind::DataSource || draft.proposal.follows.is_none();
    let marks = draft.operations.iter().filter(|_| may_name);
    let mut marks =
        marks.filter_map(|it| stated(&it.extensions, Fact::TypeName).and_then(Json::as_str));
    let of_object = draft
        .explanation
        .keys
        .get("")
        .filter(|_| kind == TypeKind::Resource);
    let of_object = of_object
        .into_iter()
        .flatten()
        .find_map(|it| it.0["name"].as_str());
    let proposal = &mut draft.proposal;
    proposal.is_entity |= entity.is_some();
    let name = entity
        .map(Entity::type_name)
        .or_else(|| marks.next().or(of_object).map(snake));
    proposal.stated = proposal.stated.take().or(name);
}
