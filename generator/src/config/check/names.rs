//! Which names a provider, a type and an attribute can have.

use super::checker::Checker;
use crate::fail;
use crate::report::{Diagnostic, Place};

/// A type's name is also a file's name, and a Rust module's.
const LONGEST_TYPE_NAME: usize = 200;

/// Why `name` cannot be a provider's, if it cannot.
pub fn check_provider_name(name: &str) -> Result<(), Diagnostic> {
    let allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-';
    if !name.starts_with(|c: char| c.is_ascii_lowercase())
        || !name.chars().all(allowed)
        || name.split('-').any(str::is_empty)
        || name.len() > 40
    {
        fail!(
            "provider-name",
            "`{name}` cannot name a provider: use up to 40 lower-case letters and digits, \
             starting with a letter, with single dashes between them"
        );
    }
    if name == "terraform" || name.starts_with("terraform-") {
        fail!(
            "provider-name",
            "`{name}` cannot name a provider: Terraform reserves it"
        );
    }
    Ok(())
}

/// A type's name follows the provider's, so it may start with a digit.
pub(super) fn of_type(checker: &mut Checker, at: &Place, name: &str) {
    if !is_snake_case(name) || name.len() > LONGEST_TYPE_NAME {
        let message = format!("`{name}` is not a valid name");
        let hint = format!("use up to {LONGEST_TYPE_NAME} lower-case letters, digits and `_`");
        checker.complain(at, "invalid-name", message, hint);
    }
}

pub(super) fn of_attribute(checker: &mut Checker, at: &Place, name: &str, reserved: &[&str]) {
    if !is_snake_case(name) || name.starts_with(|c: char| c.is_ascii_digit()) {
        let message = format!("`{name}` is not a valid name");
        let hint = "use lower-case letters, digits and `_`, and no digit first; an attribute's \
                    `field` holds the API's own spelling";
        checker.complain(at, "invalid-name", message, hint);
    } else if reserved.contains(&name) {
        let message = format!("the name `{name}` is reserved");
        let hint = "choose another name; an attribute's `field` holds the API's own";
        checker.complain(at, "invalid-name", message, hint);
    }
}

fn is_snake_case(name: &str) -> bool {
    let is_allowed = |c: char| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '_';
    !name.is_empty() && name.chars().all(is_allowed)
}
