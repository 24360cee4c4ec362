//! Takes the settings that `omitted_settings` names away from the arguments that they supplied.

use tfgen_runtime::rest::model::{Model, Presence};

use crate::catalog::parts_mut;

/// A template that needs one is left to the check.
pub(super) fn omit_settings(model: &mut Model) {
    let provider = &model.provider;
    let has_value = |it: &String| {
        provider
            .settings
            .get(it)
            .is_some_and(|it| it.fallback.is_some())
    };
    let omitted = Vec::from_iter(
        provider
            .omitted_settings
            .iter()
            .filter(|it| !has_value(it))
            .cloned(),
    );
    for it in parts_mut(model).into_iter().flat_map(|it| it.2.attributes) {
        if it.setting.take_if(|it| omitted.contains(it)).is_some() && it.fallback.is_none() {
            it.presence = Presence::Required;
        }
    }
}
