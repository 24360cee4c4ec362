//! Compares the calls of two versions of one type.

use tfgen_runtime::rest::model::Call;
use tfgen_runtime::rest::resolved::Template;

use super::keys;
use super::notes::{Notes, Toggle};
use crate::catalog::{Entry, outline_of, respell};
use crate::lock::changes::Impact::{Added, Breaking, Compatible};

const CREATE: Toggle = Toggle {
    on: (
        Compatible,
        "now makes its object, where it took over one that exists",
    ),
    off: (
        Breaking,
        "now takes over an object that exists, where it made one",
    ),
};
const UPDATE: Toggle = Toggle {
    on: (Compatible, "can now be updated in place"),
    off: (
        Breaking,
        "can no longer be updated, so every change replaces it",
    ),
};
const DELETE: Toggle = Toggle {
    on: (
        Breaking,
        "is now deleted on destroy, where it was only forgotten",
    ),
    off: (
        Breaking,
        "is now only forgotten on destroy, where it was deleted",
    ),
};
const LIST: Toggle = Toggle {
    on: (Added, "can now be listed with `terraform query`"),
    off: (Breaking, "can no longer be listed with `terraform query`"),
};

pub(super) fn compare(old: Entry, new: Entry, notes: &mut Notes) {
    for ((key, old), (_, new)) in old.call_keys().into_iter().zip(new.call_keys()) {
        let [mut before, after] = [old, new].map(|call| call.cloned().map(without_params));
        if let (Some(before), Some(after), Some(new)) = (&mut before, &after, new)
            && outline_of(before) != outline_of(after)
        {
            notes.note(Compatible, "", format!("now calls `{new}` to {key}"));
            // That is not to be said again for each of the two keys.
            (before.method, before.path) = (after.method, after.path.clone());
        }
        let exists = [old.is_some(), new.is_some()];
        match toggle(key).filter(|_| exists[0] != exists[1]) {
            Some(toggle) => notes.toggle("", exists, toggle),
            None => notes.note_all("", keys::changes(key, &before, &after)),
        }
    }
}

/// What it means to gain or lose a call, where that is more than compatible.
fn toggle(key: &str) -> Option<Toggle> {
    match key {
        "create" => Some(CREATE),
        "update" => Some(UPDATE),
        "delete" => Some(DELETE),
        "list" => Some(LIST),
        _ => None,
    }
}

/// The call with each placeholder named after its source, since its own name is never sent.
pub(super) fn without_params(mut call: Call) -> Call {
    let params = std::mem::take(&mut call.params);
    for (name, source) in &params {
        let style = call.styles.remove(&format!("path.{name}"));
        (call.styles).extend(style.map(|it| (format!("path.{source}"), it)));
    }
    let others = [&mut call.query, &mut call.headers, &mut call.cookies];
    let others = others.into_iter().flat_map(|it| it.values_mut());
    for text in others.chain(&mut call.server).chain([&mut call.path]) {
        *text = respell(&Template::bound(text, &params), |it| &it.source);
    }
    // Nor does the order of a body's fields mean anything.
    call.always.sort();
    if let Some(poll) = &mut call.poll {
        poll.call = without_params(std::mem::take(&mut poll.call));
    }
    call
}
