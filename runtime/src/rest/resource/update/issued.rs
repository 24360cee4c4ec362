//! Keeps the secrets that an update's answer issues, since no read may show them again.

use base64::Engine;
use base64::prelude::{BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD};

use crate::rest::http::sha256;
use crate::rest::model::Kind;
use crate::rest::reconcile::{
    AfterWrite, Screen, Stored, Withheld, is_blank, stands_for, without_masks,
};
use crate::rest::resolved::Node;
use crate::rest::scanner::in_hex;
use crate::{Diagnostic, Value};

/// Those of MD5, SHA-1, SHA-256 and SHA-512, in hexadecimal digits.
const DIGEST_LENGTHS: [usize; 4] = [32, 40, 64, 128];

const UNFORESEEN: &str = "The update is done, and state has the new value. The plan had promised \
    the old one, so apply again to hand the new one to whatever uses it. Later plans will expect this.";

/// Puts them into state, and returns their attributes. What a read shows as well is left to the next
/// refresh, which can tell it from a mask.
pub(super) fn keep<'a>(
    root: &'a Node,
    stored: &mut Stored,
    write: AfterWrite<'_>,
) -> Vec<&'a Node> {
    let issued = Screen::after(root, write).apply(write.answer, &mut Withheld::default());
    let answer = &without_masks(root.shape(), &stored.private.without_withheld(root, issued));
    keep_inside(root, &mut stored.state, AfterWrite { answer, ..write })
}

/// The same after an update that went well. Returns an error for each, since the client takes a broken
/// promise only from a failed apply, and whatever was planned with the old value must not go ahead.
pub(super) fn keep_unforeseen(
    root: &Node,
    stored: &mut Stored,
    write: AfterWrite<'_>,
) -> Vec<Diagnostic> {
    let kept = keep(root, stored, write);
    let error = |node: &Node| {
        let arguments = root.arguments().map(|it| it.name().to_owned());
        (stored.private.followers).insert(node.path.clone(), arguments.collect());
        let summary = format!("The server issued a new `{}`", node.path);
        Diagnostic::error(summary)
            .detail(UNFORESEEN)
            .at(node.attribute_path())
    };
    kept.into_iter().map(error).collect()
}

fn keep_inside<'a>(parent: &'a Node, state: &mut Value, write: AfterWrite<'_>) -> Vec<&'a Node> {
    let mut kept = Vec::new();
    for node in parent.declared() {
        let (own, old) = (write.get(node.name()), state.get(node.name()));
        if node.model.kind == Kind::Object && !old.is_null() {
            let mut inner = old.clone();
            kept.extend(keep_inside(node, &mut inner, own));
            state.set(node.name(), inner);
        } else if node.is_output() && (node.is_secret() || node.in_secret) {
            let is_new = ![old, own.before, own.after].contains(&own.answer);
            if is_new && !is_blank(own.answer) && !is_stand_in(own.answer, old) {
                state.set(node.name(), own.answer);
                kept.push(node);
            }
        }
    }
    kept
}

/// Whether `shown` is a mask, a hint or a digest of `old`, which would then still be good.
fn is_stand_in(shown: &Value, old: &Value) -> bool {
    let Some((text, real)) = shown.as_str().zip(old.as_str().filter(|it| !it.is_empty())) else {
        // A collection may come with its secrets left out.
        return !is_blank(old) || stands_for(shown, old);
    };
    let digest_length = |it: &str| {
        Some(it.len()).filter(|length| {
            DIGEST_LENGTHS.contains(length) && it.bytes().all(|it| it.is_ascii_hexdigit())
        })
    };
    let digest = sha256(real.as_bytes());
    let is_zeros = text.trim_matches(['0', '-']).is_empty();
    stands_for(shown, old)
        || is_zeros
        || text.len() * 2 < real.len()
        || digest_length(text).is_some_and(|it| Some(it) != digest_length(real))
        || text.to_lowercase().contains(&in_hex(&digest))
        || [BASE64_STANDARD_NO_PAD, BASE64_URL_SAFE_NO_PAD]
            .iter()
            .any(|it| text.contains(&it.encode(&digest)))
}
