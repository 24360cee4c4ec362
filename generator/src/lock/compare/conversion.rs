//! Which changes of type stored state can follow.

use tfgen_runtime::rest::model::Kind;

/// Whether every old value is still allowed, and is stored as it was.
pub(super) fn widens(old: &Kind, new: &Kind) -> bool {
    match (old, new) {
        // State has both as arrays.
        (Kind::Set(old), Kind::List(new)) => old.is_scalar() && (old == new || widens(old, new)),
        (Kind::List(old), Kind::List(new))
        | (Kind::Set(old), Kind::Set(new))
        | (Kind::Map(old), Kind::Map(new)) => widens(old, new),
        _ => (old, new) == (&Kind::Integer, &Kind::Number),
    }
}

pub(super) fn is_free(kind: &Kind) -> bool {
    matches!(kind, Kind::Any | Kind::Json)
}

/// Whether the runtime can convert stored values, or refuse those that do not fit.
pub(super) fn converts(old: &Kind, new: &Kind) -> bool {
    match (old, new) {
        _ if old == new => true,
        // An object's attributes are not named as its fields are.
        _ if is_free(old) || is_free(new) => {
            ![old, new].iter().any(|it| *it.innermost() == Kind::Object)
        }
        (Kind::List(old) | Kind::Set(old), Kind::List(new) | Kind::Set(new))
        | (Kind::Map(old), Kind::Map(new)) => converts(old, new),
        (Kind::List(element) | Kind::Set(element), _) => converts(element, new),
        (_, Kind::List(element) | Kind::Set(element)) => converts(old, element),
        _ => old.is_scalar() && new.is_scalar(),
    }
}
