//! The commands that the description has for an object, such as `POST /members/{id}/suspend`.
//!
//! No experiment calls one, so what it could bring about stays unknown.

use tfgen_generator::catalog::outline_of;
use tfgen_generator::infer::vocabulary::{COMMAND_FIELDS, MAKES_ANOTHER};
use tfgen_generator::spec::{Api, Method, Operation};
use tfgen_generator::words::{among, has_word, snake};

use super::subject::Subject;
use crate::values::View;

pub struct Verb {
    /// In snake_case.
    pub words: String,
    /// It needs no value and makes no other object, so it may well change the object's state.
    pub is_bare: bool,
}

pub fn of(subject: &Subject<'_, '_>) -> Vec<Verb> {
    let own = outline_of(&subject.resource.read.model.path);
    let mut all = Vec::new();
    for api in subject
        .lab
        .scope
        .resolved
        .descriptions
        .iter()
        .map(|it| &it.api)
    {
        let is_readable = |path: &str| {
            api.operations
                .iter()
                .any(|it| it.path == path && it.method == Method::Get)
        };
        for operation in &api.operations {
            let outline = outline_of(&operation.path);
            let rest = outline
                .strip_prefix(&own)
                .and_then(|it| it.strip_prefix(['/', ':']));
            let word = rest.map(|it| it.strip_prefix("actions/").unwrap_or(it));
            let Some(word) = word.filter(|it| !it.contains(['/', '{'])) else {
                continue;
            };
            let named = named_in_body(api, operation);
            if named.is_empty() && !is_readable(&operation.path) {
                all.push(verb(
                    word,
                    operation.body.as_ref().is_some_and(|it| it.required),
                ));
            }
            all.extend(named.iter().map(|it| verb(it, false)));
        }
    }
    all
}

fn verb(word: &str, needs_value: bool) -> Verb {
    let words = snake(word);
    let is_bare = !needs_value && !has_word(&words, MAKES_ANOTHER);
    Verb { words, is_bare }
}

/// The commands of one endpoint, as in `{type: stop}`.
fn named_in_body(api: &Api, operation: &Operation) -> Vec<String> {
    let schema = operation
        .body
        .iter()
        .flat_map(|it| &it.content)
        .find_map(|it| it.schema);
    let variants = View::new(&api.schemas, schema).alternatives();
    let fields = variants.iter().flat_map(View::properties);
    let choices = fields
        .filter(|it| among(it.0, COMMAND_FIELDS))
        .flat_map(|it| it.1.values());
    choices
        .filter_map(|it| Some(it.as_str()?.to_owned()))
        .collect()
}
