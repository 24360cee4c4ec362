//! Which values are secret. Most carry no mark, so names count too.

use std::collections::HashSet;
use std::rc::Rc;

pub use tfgen_runtime::rest::vocabulary::names_a_secret;

use super::shape::{Field, Form, Shape, Shapes};
use super::vocabulary::{CREDENTIAL_NOUNS, CREDENTIAL_VALUES, SAYS_NO_SECRET, SAYS_SECRET};
use crate::words::{Prose, among, has_word, last_word, singular};

/// Why a field is secret, if it is. `owner` is the noun of the object that has it.
pub fn secret(shapes: &Shapes, name: &str, shape: &Shape, owner: &str) -> Option<&'static str> {
    if shape.marked_secret {
        return Some("an extension marks it as secret");
    }
    if shape.format == "password" {
        return Some("its format is `password`");
    }
    let element = shape.element.as_ref().map(|element| shapes.get(element));
    let inner = element.as_deref().unwrap_or(shape);
    if inner.marked_secret || inner.format == "password" {
        return Some("its elements are marked as secret");
    }
    if !is_free_text(shape, inner) {
        return None;
    }
    // A list of `tokens` or `secrets` usually names them; a map holds them.
    let is_map = shape.form == Form::Object;
    if names_a_secret(name) || (is_map && names_a_secret(&singular(name))) {
        return Some("its name is a secret's");
    }
    if among(
        name,
        if is_map {
            "data value"
        } else {
            CREDENTIAL_VALUES
        },
    ) && is_credential(owner)
    {
        return Some("it is the value of a credential");
    }
    is_described_as_secret(name, shape).then_some("its description calls it a secret")
}

pub fn is_secret(shapes: &Shapes, field: &Field, owner: &str) -> bool {
    secret(shapes, &field.name, &shapes.of(field), owner).is_some()
}

/// Whether a value, whose elements or itself are `inner`, could hold any text.
fn is_free_text(shape: &Shape, inner: &Shape) -> bool {
    let is_untyped = inner.is_vague() && !shape.is_record() && shape.form != Form::Array;
    (inner.form == Form::String || is_untyped)
        && inner.values.is_empty()
        && !among(inner.format, "date date-time duration")
}

fn is_credential(noun: &str) -> bool {
    among(last_word(noun), CREDENTIAL_NOUNS) || names_a_secret(noun)
}

/// For the names that may be either a secret or a reference to one.
fn is_described_as_secret(name: &str, shape: &Shape) -> bool {
    let is_secret_id = name.ends_with("secret_id");
    if !(is_secret_id || among(last_word(name), "key value")) || has_word(name, "public") {
        return false;
    }
    let prose = Prose::new(shape.description);

    let says_secret = prose.says(SAYS_SECRET) || (is_secret_id && prose.says("secret id"));
    says_secret && !prose.says(SAYS_NO_SECRET)
}

/// Whether there is a secret anywhere inside a value that is kept whole.
pub fn holds_secret<'a>(shapes: &Shapes<'a>, shape: &Rc<Shape<'a>>) -> bool {
    let mut seen = HashSet::new();
    let mut queue = vec![Rc::clone(shape)];
    while let Some(shape) = queue.pop() {
        queue.extend(shape.variants.iter().cloned());
        if let Some(element) = &shape.element
            && seen.insert(element.clone())
        {
            queue.push(shapes.get(element));
        }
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
