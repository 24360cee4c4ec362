//! Which values are secret. Most carry no mark, so names count too.

use std::collections::HashSet;
use std::rc::Rc;

use super::shape::{Form, Shape, Shapes};
use crate::words::{Prose, among, has_word, last_word, singular};

const SECRET_ENDINGS: [&str; 12] = [
    "password",
    "passcode",
    "passwd",
    "passphrase",
    "secret",
    "apikey",
    "privatekey",
    "secretkey",
    "credential",
    "credentials",
    "bindpass",
    "kubeconfig",
];
/// What makes `…_key` a secret rather than a name or a public key.
const SECRET_KEYS: &str = "api private secret access license licence signing encryption auth master shared preshared app \
    application client account routing integration service admin session stream hmac recovery unseal unlock tsig tls ssl";
/// What makes `…_token` a bookmark.
const BOOKMARKS: &str = "page next prev previous continuation continue pagination cursor sync idempotency request resume \
    start scroll max min per";
/// Endings that say how a value is written, not what it is.
const NOTATIONS: &str =
    "value pem data hash b64 base64 json plaintext plain text string header hex confirmation";

/// Why a field is secret, if it is. `owner` is the noun of the object that has it.
pub fn secret(shapes: &Shapes, name: &str, shape: &Shape, owner: &str) -> Option<&'static str> {
    if shape.marked_secret {
        return Some("an extension marks it as secret");
    }
    if shape.format == "password" {
        return Some("its format is `password`");
    }
    let element = shape.element.as_ref().map(|element| shapes.get(element));
    let text = element.as_deref().unwrap_or(shape);
    if text.marked_secret || text.format == "password" {
        return Some("its elements are marked as secret");
    }
    let is_text = text.form == Form::String
        || text.is_vague() && !shape.is_record() && shape.form != Form::Array;
    if !is_text || !text.values.is_empty() || among(text.format, "date date-time duration") {
        return None;
    }
    // A list of `tokens` or `secrets` usually names them; a map holds them.
    let is_map = shape.form == Form::Object;
    if is_secret_name(name) || (is_map && is_secret_name(&singular(name))) {
        return Some("its name is a secret's");
    }
    let holds_credential =
        || among(last_word(owner), "token secret password credential") || is_secret_name(owner);
    if among(
        name,
        "value data key content plaintext encrypted_value sha1 sha256 hash code",
    ) && (!is_map || among(name, "data value"))
        && holds_credential()
    {
        return Some("it is the value of a credential");
    }
    let is_candidate = among(last_word(name), "key value") || name.ends_with("secret_id");
    let prose = is_candidate.then(|| Prose::new(shape.description))?;
    let says_secret = prose.says(&[
        "secret key",
        "private key",
        "api key",
        "secret value",
        "shared secret",
        "secretid",
    ]) || (name.ends_with("secret_id") && prose.says(&["secret id"]));
    (says_secret && !has_word(name, "public") && !prose.says(&["public key", "id of", "name of"]))
        .then_some("its description calls it a secret")
}

pub fn is_secret_name(name: &str) -> bool {
    let mut words: Vec<_> = name
        .split('_')
        .map(|word| word.trim_end_matches(char::is_numeric))
        .filter(|word| !word.is_empty())
        .collect();
    while words.len() > 1 && words.last().is_some_and(|word| among(word, NOTATIONS)) {
        words.pop();
    }
    match words[..] {
        [first, _, ..]
            if among(
                first,
                "has is use uses require requires allow enable public publishable masked",
            ) =>
        {
            false
        }
        [.., before, "token"] => !among(before, BOOKMARKS),
        [.., before, "key"] => among(before, SECRET_KEYS),
        [.., last] => {
            among(
                last,
                "token pwd pass psk jwt authorization dsn otp totp apitoken authtoken accesstoken",
            ) || SECRET_ENDINGS.iter().any(|ending| last.ends_with(ending))
                || name.ends_with("connection_string")
        }
        [] => false,
    }
}

/// Whether there is a secret anywhere inside a value that is kept whole.
pub fn holds_secret<'a>(shapes: &Shapes<'a>, shape: &Rc<Shape<'a>>) -> bool {
    let (mut seen, mut queue) = (HashSet::new(), vec![Rc::clone(shape)]);
    while let Some(shape) = queue.pop() {
        queue.extend(shape.variants.iter().cloned());
        queue.extend(
            shape
                .element
                .iter()
                .filter(|source| seen.insert((*source).clone()))
                .map(|source| shapes.get(source)),
        );
        for field in shape.fields.iter() {
            let inner = shapes.of(field);
            if secret(shapes, &field.name, &inner, "").is_some() {
                return true;
            }
            if !inner.form.is_scalar() && seen.len() < 2_000 && seen.insert(field.source.clone()) {
                queue.push(inner);
            }
        }
    }
    false
}
