//! What a run has made on a live API, or may have, and has not removed.

use serde::Serialize;
use tfgen_generator::text::indented;
use tfgen_runtime::rest::resolved::Resource;

pub const MAY_EXIST: &str =
    "its create may have made an object; the names that tests make up start with `tfgen`";
pub const WAS_ANOTHERS: &str = "it was there before, and a create may have written into it";
pub const MAY_BE_ANOTHERS: &str = "nothing shows that the create made it, so it may have been \
    there before, and was left alone";

#[derive(Debug, Serialize)]
pub struct Leftover {
    pub name: String,
    /// Its import id, if that is known.
    pub id: Option<String>,
    pub reason: String,
}

impl Leftover {
    /// A paragraph about them, if there are any.
    pub fn list(all: &[Self]) -> String {
        if all.is_empty() {
            return String::new();
        }
        let mut text = "\nLeft on the server:\n".to_owned();
        for Self { name, id, reason } in all {
            let line = match id {
                Some(id) => format!("{name} `{id}`: {reason}"),
                None => format!("{name} of unknown id: {reason}"),
            };
            text += &indented(&line, 2);
        }
        text
    }
}

/// Why an object that a read does not show as gone is still there, if it is. `refusal` is the status
/// with which that read failed, and `error` that of the delete.
pub fn why_left<'a>(
    resource: &Resource,
    refusal: Option<u16>,
    error: Option<&'a str>,
    was_cleaned_up: bool,
) -> Option<&'a str> {
    let was_deleted = !resource.delete.is_empty() && was_cleaned_up;
    Some(match (refusal, error) {
        (_, Some(error)) => error,
        // Some APIs refuse to read what is deleted, or lies under a deleted parent.
        (Some(400..500), None) if was_deleted => return None,
        _ if resource.create.is_none() => "it has the settings that the test left it with",
        _ if resource.delete.is_empty() => "the API cannot delete it",
        _ => "it can still be read",
    })
}
