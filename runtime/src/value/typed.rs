//! A value under its type: made to fit it, and compared as the client does.

use std::collections::BTreeMap;

use icu_normalizer::ComposingNormalizerBorrowed;

use super::{MAX_DEPTH, Step, Type, Value, ValueError};

impl Value {
    /// Makes this value fit `ty`, and returns what did not.
    ///
    /// Absent attributes become null, and a bare value in a dynamic place gets the type of its
    /// shape. A part of the wrong type becomes null and the rest is kept, so that one bad
    /// attribute does not cost a new object its id.
    pub fn conform(&mut self, ty: &Type) -> Vec<ValueError> {
        self.conform_at(ty, 0)
    }

    fn conform_at(&mut self, ty: &Type, depth: usize) -> Vec<ValueError> {
        let error = match (&mut *self, ty) {
            (Self::Null | Self::Unknown, _)
            | (Self::Bool(_), Type::Bool)
            | (Self::Number(_), Type::Number)
            | (Self::String(_), Type::String) => return Vec::new(),
            // State that is too deep to read back would block every later run.
            (Self::Dynamic(actual, _), Type::Dynamic) if depth + actual.depth() > MAX_DEPTH => {
                ValueError::too_deep()
            }
            (Self::Dynamic(actual, value), Type::Dynamic) if **actual != Type::Dynamic => {
                return value.conform_at(actual, depth);
            }
            (Self::Dynamic(_, value), _) => {
                *self = std::mem::take(value);
                return self.conform_at(ty, depth);
            }
            (_, Type::Dynamic) => {
                *self = Self::dynamic(std::mem::take(self));
                return self.conform_at(ty, depth);
            }
            (Self::List(items), Type::Tuple(types)) if items.len() != types.len() => {
                ValueError::new(format!("expected {} elements", types.len()))
            }
            (Self::List(items), Type::List(_) | Type::Set(_) | Type::Tuple(_)) => {
                return conform_items(items, ty, depth + 1);
            }
            (Self::Map(map), Type::Map(_) | Type::Object(_)) => {
                return conform_entries(map, ty, depth + 1);
            }
            _ => {
                let (expected, found) = (ty.keyword(), Type::of(self).keyword());
                ValueError::new(format!("expected {expected}, found {found}"))
            }
        };
        *self = Self::Null;
        vec![error]
    }

    /// Whether the client would take two values of type `ty` for the same.
    ///
    /// Sets have no order or duplicates, an absent attribute is null, and text is compared in
    /// Unicode normal form C. Two unknowns count as the same.
    ///
    /// ```
    /// use tfgen_runtime::{Type, Value};
    ///
    /// let (a, b) = (Value::list([1, 2]), Value::list([2, 1]));
    /// assert!(a.same_as(&b, &Type::set(Type::Number)));
    /// assert!(!a.same_as(&b, &Type::list(Type::Number)));
    /// ```
    pub fn same_as(&self, other: &Value, ty: &Type) -> bool {
        self == other || self.canonical(ty) == other.canonical(ty)
    }

    /// A form in which `==` means [`Value::same_as`], for use as a key.
    pub fn canonical(&self, ty: &Type) -> Value {
        match self {
            Self::String(text) => Self::String(normalize(text)),
            Self::List(items) => {
                let mut items: Vec<_> = items
                    .iter()
                    .enumerate()
                    .map(|(index, item)| {
                        item.canonical(ty.element(index).unwrap_or(&Type::Dynamic))
                    })
                    .collect();
                if matches!(ty, Type::Set(_)) {
                    items.sort();
                    items.dedup_by(|a, b| a == b && a.is_known());
                }
                Self::List(items)
            }
            Self::Map(map) => Self::object(
                map.iter()
                    .filter(|(_, value)| !(matches!(ty, Type::Object(_)) && value.is_null()))
                    .map(|(name, value)| {
                        let ty = ty.entry(name).unwrap_or(&Type::Dynamic);
                        (normalize(name), value.canonical(ty))
                    }),
            ),
            Self::Dynamic(actual, value) => match value.canonical(actual) {
                Self::Null => Self::Null,
                value if *ty == Type::Dynamic => Self::Dynamic(actual.clone(), Box::new(value)),
                value => value,
            },
            other => other.clone(),
        }
    }
}

fn conform_items(items: &mut [Value], ty: &Type, depth: usize) -> Vec<ValueError> {
    let mut errors = Vec::new();
    for (index, item) in items.iter_mut().enumerate() {
        let inner = item.conform_at(ty.element(index).unwrap_or(&Type::Dynamic), depth);
        errors.extend(inner.into_iter().map(|e| e.inside(Step::Index(index))));
    }
    errors
}

/// Also drops the attributes that an object's type lacks, and adds those that it has.
fn conform_entries(map: &mut BTreeMap<String, Value>, ty: &Type, depth: usize) -> Vec<ValueError> {
    let mut errors = Vec::new();
    map.retain(|name, value| {
        let expected = ty.entry(name);
        let inner = match expected {
            Some(expected) => value.conform_at(expected, depth),
            None => vec![ValueError::new("the schema has no such attribute")],
        };
        errors.extend(inner.into_iter().map(|e| e.inside(ty.step_to(name))));
        expected.is_some()
    });
    if let Type::Object(attributes) = ty
        && attributes.len() > map.len()
    {
        for name in attributes.keys() {
            map.entry(name.clone()).or_default();
        }
    }
    errors
}

/// Text as the client stores it.
pub(crate) fn normalize(text: &str) -> String {
    ComposingNormalizerBorrowed::new_nfc()
        .normalize(text)
        .into_owned()
}

/// Text with its accents apart, as it may have been before that.
#[cfg(feature = "rest")]
pub(crate) fn decompose(text: &str) -> String {
    icu_normalizer::DecomposingNormalizerBorrowed::new_nfd()
        .normalize(text)
        .into_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spelling_that_the_client_erases_is_no_difference() {
        let ty = Type::object([("tags", Type::set(Type::String)), ("note", Type::String)]);
        let a = Value::object([("tags", Value::list(["b", "e\u{301}", "b"]))]);
        let b = Value::object([("tags", Value::list(["é", "b"])), ("note", Value::Null)]);
        assert!(a.same_as(&b, &ty));
    }

    #[test]
    fn null_entries_and_unknown_elements_count() {
        let with_null = Value::object([("a", Value::Null)]);
        assert!(!with_null.same_as(&Value::Map([].into()), &Type::map(Type::String)));
        let two = Value::list([Value::Unknown, Value::Unknown]);
        assert!(!two.same_as(&Value::list([Value::Unknown]), &Type::set(Type::String)));
    }
}
