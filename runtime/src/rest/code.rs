//! The [codes](crate::Diagnostic::code) of the engine's errors. Each error's own text says the same
//! to the user.

/// A create failed, and may have made an object that is not in state.
pub const MAY_EXIST: &str = "may-exist";
/// A create answered with an object that was there before, and may have changed that.
pub const WAS_THERE: &str = "was-there";
/// A create failed after it had made its object, which is in state as tainted.
pub const TAINTED: &str = "tainted";

/// The API has turned down a request for what it holds, and would do so again.
pub const REFUSED: &str = "refused";

/// The key in private state which says that nothing showed a created object to be new.
#[doc(hidden)]
pub const MAY_BE_OLDER: &str = "may_be_older";
/// In the error of a list that cannot be shown.
#[doc(hidden)]
pub const KNOWN_BY_SECRET: &str = "which is a secret, and a query prints what it finds";
