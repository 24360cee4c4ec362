//! What a schema's extensions say of it, whoever's they are.

use serde_json::Value;

use crate::annotations::{Fact, stated};
use crate::infer::vocabulary::{IMMUTABLE_MARKS, MARK_NEGATIONS, SECRET_MARKS};
use crate::spec::Schema;
use crate::words::{among, fold, has_word, snake};

pub(super) fn is_secret(schema: &Schema) -> bool {
    is_marked(schema, SECRET_MARKS)
}

pub(super) fn is_set(schema: &Schema) -> bool {
    let mut extensions = schema.extensions.iter();
    extensions.any(|(key, value)| key.ends_with("list-type") && value == "set")
}

/// The name that a property is given: by its own schema, or by an entry of its `owner`'s `x-tfgen`.
pub(super) fn name(owner: &Schema, plain: &str, property: &Schema) -> Option<String> {
    let entries = stated(&owner.extensions, Fact::Keys).and_then(|it| it["attributes"].as_object());
    if let Some((name, _)) = entries
        .into_iter()
        .flatten()
        .find(|it| it.1["from"] == plain)
    {
        return Some(snake(name));
    }
    let name = stated(&property.extensions, Fact::Name)?.as_str()?;
    // On a component, such a name is meant for the class that an SDK makes of it.
    let is_of_class = property.name.is_some() && name.starts_with(char::is_uppercase);
    (!is_of_class).then(|| snake(name))
}

/// By a flag, or by a list of the stages that may write it.
pub(super) fn is_immutable(schema: &Schema) -> bool {
    let mutability = schema
        .extensions
        .iter()
        .find(|(key, _)| key.ends_with("mutability"));
    let stages = mutability.and_then(|(_, stages)| stages.as_array());
    let is_written_by = |stage: &str| stages.is_some_and(|all| all.iter().any(|it| it == stage));
    is_marked(schema, IMMUTABLE_MARKS) || (is_written_by("create") && !is_written_by("update"))
}

/// Whether an extension, or a key inside one, ends in one of these words and is true.
fn is_marked(schema: &Schema, words: &str) -> bool {
    let extensions = &schema.extensions;
    let inner = extensions.values().filter_map(Value::as_object).flatten();
    let mut entries = extensions.iter().chain(inner);
    entries.any(|(key, value)| (*value == true || *value == "true") && affirms(&snake(key), words))
}

/// `x_not_secret` and `x_nonsensitive` end in such a word too, and say the opposite.
fn affirms(key: &str, words: &str) -> bool {
    let has_no_prefix = |word| {
        let last = key.rsplit('_').next().unwrap_or(key);
        last.strip_suffix(word)
            .is_none_or(|prefix| prefix.is_empty() || !among(prefix, MARK_NEGATIONS))
    };
    // "In" negates only as a prefix: `x_stored_in_secret`.
    let is_negated = has_word(&key.replace("_in_", "_"), MARK_NEGATIONS);
    let mut words = words.split_ascii_whitespace();
    words.any(|word| fold(key).ends_with(word) && has_no_prefix(word)) && !is_negated
}
