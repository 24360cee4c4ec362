//! Operations whose paths differ only in a `#fragment`, which give each kind of object its own schema.

use super::Lifecycle;
use crate::infer::context::Context;
use crate::spec::Operation;

/// The lifecycle for each create that has the path and method of this one's, itself first.
pub fn twins<'a, 'c>(context: &'c Context<'a>, life: Lifecycle<'a, 'c>) -> Vec<Lifecycle<'a, 'c>> {
    let alike = |operation: &'a Operation| {
        let all = context.routes.of(operation).operations.iter().copied();
        all.filter(move |it| it.method == operation.method)
    };
    let Some(create) = life.create else {
        return vec![life];
    };
    let others = alike(create).filter(|it| it.fragment() != create.fragment());
    let creates = Vec::from_iter([create].into_iter().chain(others));
    if creates.len() == 1 {
        return vec![life];
    }
    let twin = |create: &'a Operation| {
        let fragment = create.fragment();
        let own = |step: &'a Operation| alike(step).find(|it| it.fragment() == fragment);
        // Another kind's operation would send or expect that kind's fields.
        let step = |step: &'a Operation| own(step).or(step.fragment().is_none().then_some(step));
        Lifecycle {
            create: Some(create),
            read: life.read.and_then(step),
            updates: life.updates.iter().copied().filter_map(step).collect(),
            delete: life.delete.map(|it| own(it).unwrap_or(it)),
            lists: life.lists.iter().copied().filter_map(step).collect(),
            fragment,
            ..life.clone()
        }
    };
    creates.into_iter().map(twin).collect()
}
