//! A resource type that the provider no longer has. A client cannot read state without its schema,
//! so that stays, and its objects stay as they are until the user has them forgotten.

use crate::Diagnostic;

pub(super) const ADVICE: &str = "The provider no longer has this type. If it has a new name, \
    a `moved` block takes an object there. To forget an object and leave it on the server, put a `removed` block with `lifecycle { destroy = false }` in place of \
    its `resource` block, or run `terraform state rm`. To delete it, use an earlier release of the \
    provider.";

pub(super) fn refusal(name: &str) -> Diagnostic {
    Diagnostic::error(format!("`{name}` has been removed")).detail(ADVICE)
}
