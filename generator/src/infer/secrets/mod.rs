//! Which values are secret. Most carry no mark, so names count too.

mod clues;

use std::collections::HashSet;
use std::rc::Rc;

pub use tfgen_runtime::rest::vocabulary::names_a_secret;

use super::shape::{Field, Form, Shape, Shapes};
use super::vocabulary::{CREDENTIAL_NOUNS, CREDENTIAL_VALUES};
use crate::words::{among, last_word, singular};

/// Why a field is secret, if it is. `owner` is the noun of the object that has it.
pub fn secret(shapes: &Shapes, name: &str, shape: &Shape, owner: &str) -> Option<&'static str> {
    let by_clues = || {
        let element = shape.element.as_ref().map(|element| shapes.get(element));
        let inner = element.as_deref().unwrap_or(shape);
        let may_be = is_free_text(shape, inner) && !clues::is_selector(name, shape, owner);
        may_be.then(|| clues::reveal(name, shape, inner))?
    };
    let judge = || plain_secret(shapes, name, shape, owner).or_else(by_clues);
    // Only these names are read together with their owner's.
    match among(name, CREDENTIAL_VALUES) {
        true => judge(),
        false => shape.secrecy.under(name, judge),
    }
}

/// The same by marks and names, without the clues that are only enough to hide a value.
fn plain_secret(shapes: &Shapes, name: &str, shape: &Shape, owner: &str) -> Option<&'static str> {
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
    if shape.form == Form::Integer && is_numeric_code(name) {
        return Some("its name is a secret's");
    }
    if !is_free_text(shape, inner) || clues::is_selector(name, shape, owner) {
        return None;
    }
    // A list of `tokens` or `secrets` usually names them; a map holds them.
    let is_map = shape.form == Form::Object;
    if clues::is_credential_name(name) || (is_map && names_a_secret(&singular(name))) {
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
    clues::is_called_secret_key(name, shape).then_some("its description calls it a secret")
}

pub fn is_secret(shapes: &Shapes, field: &Field, owner: &str) -> bool {
    secret(shapes, &field.name, &shapes.of(field), owner).is_some()
}

/// Whether an answer's field is surely a credential. A clue in prose must not make
/// a call one that runs on every plan.
pub fn is_issued(shapes: &Shapes, field: &Field, owner: &str) -> bool {
    plain_secret(shapes, &field.name, &shapes.of(field), owner).is_some()
}

/// Whether a value, whose elements or itself are `inner`, could hold any text.
fn is_free_text(shape: &Shape, inner: &Shape) -> bool {
    let is_untyped = inner.is_vague() && !shape.is_record() && shape.form != Form::Array;
    (inner.form == Form::String || is_untyped)
        && inner.values.is_empty()
        && !among(inner.format, "date date-time duration")
}

fn is_credential(noun: &str) -> bool {
    // An object that is called a pin is something pinned.
    among(last_word(noun), CREDENTIAL_NOUNS) || (names_a_secret(noun) && last_word(noun) != "pin")
}

/// Any other number with a secret's name counts something, or is the id of one.
fn is_numeric_code(name: &str) -> bool {
    among(last_word(name), "pin passcode code") && names_a_secret(name)
}

/// Whether there is a secret anywhere inside a value that is kept whole.
pub fn holds_secret<'a>(shapes: &Shapes<'a>, shape: &Rc<Shape<'a>>) -> bool {
    holds(shapes, shape, is_secret)
}

/// Whether any field inside a value passes the test.
pub fn holds<'a>(
    shapes: &Shapes<'a>,
    shape: &Rc<Shape<'a>>,
    test: fn(&Shapes, &Field, &str) -> bool,
) -> bool {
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
            if test(shapes, field, "") {
                return true;
            }
            if !inner.form.is_scalar() && seen.len() < 2_000 && seen.insert(field.source.clone()) {
                queue.push(inner);
            }
        }
    }
    false
}
