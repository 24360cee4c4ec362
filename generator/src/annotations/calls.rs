//! What marks say of how an operation is called: its pages, its waits, and its word for "missing".

use serde_json::Value as Json;
use tfgen_runtime::rest::model::Paging;

use super::marks::{Fact, stated};
use crate::document::child;
use crate::spec::Operation;
use crate::text::text_of;

/// The statuses with which it says that the object does not exist.
pub fn missing_codes(operation: &Operation) -> Vec<u16> {
    let codes = stated(&operation.extensions, Fact::MissingCodes).and_then(Json::as_array);
    let codes = codes
        .into_iter()
        .flatten()
        .filter_map(|it| text_of(it)?.parse().ok());
    codes
        .filter(|it| (300..500).contains(it) && ![404, 410].contains(it))
        .collect()
}

#[derive(Default)]
pub struct Pagination {
    pub paging: Option<Paging>,
    /// The pointer to the page's elements.
    pub items: Option<String>,
}

pub fn pagination(operation: &Operation) -> Pagination {
    if let Some(key) = stated(&operation.extensions, Fact::NextLink).and_then(Json::as_str) {
        let paging = Some(Paging::Link {
            next: child("", key),
        });
        let items = stated(&operation.extensions, Fact::PageItems).and_then(Json::as_str);
        return Pagination {
            paging,
            items: Some(child("", items.unwrap_or("value"))),
        };
    }
    let Some(mark) = stated(&operation.extensions, Fact::Pagination) else {
        return Pagination::default();
    };
    let input = |kind: &str| {
        let input = mark["inputs"]
            .as_array()?
            .iter()
            .find(|it| it["type"] == kind)?;
        let name = input["name"].as_str()?;
        Some(if input["in"] == "requestBody" {
            child("", name)
        } else {
            name.to_owned()
        })
    };
    let output = |key: &str| mark["outputs"][key].as_str();
    let cursor = || {
        let (parameter, next) = (input("cursor")?, output("nextCursor")?);
        Some(match next.split_once("[-1]").or(next.split_once("[-1:]")) {
            Some((_, key)) => Paging::After {
                parameter,
                key: pointer_of(key)?,
            },
            None => Paging::Cursor {
                parameter,
                next: pointer_of(next)?,
            },
        })
    };
    let paging = (cursor())
        .or_else(|| {
            Some(Paging::Link {
                next: pointer_of(output("nextUrl")?)?,
            })
        })
        .or_else(|| {
            Some(Paging::Page {
                parameter: input("page")?,
                first: 1,
            })
        })
        .or_else(|| {
            Some(Paging::Offset {
                parameter: input("offset")?,
            })
        });
    let items = output("results").and_then(|it| pointer_of(it.trim_end_matches("[*]")));
    Pagination { paging, items }
}

/// The pointer for a path such as `$.meta.next` or `rules[*].id`, if it has only keys and `[*]`.
pub fn pointer_of(path: &str) -> Option<String> {
    let path = path.trim().trim_start_matches('$').replace("[*]", ".*");
    let keys = path.split('.').filter(|it| !it.is_empty());
    let is_plain = !path.contains(['[', '(', '?', '@']) && !path.contains("..");
    is_plain.then(|| keys.fold(String::new(), |at, key| child(&at, key)))
}

/// A field of an answer, and the values in it that end a wait.
pub struct Awaited {
    /// A pointer into the whole answer.
    pub field: String,
    pub ready: Vec<String>,
    pub failed: Vec<String>,
}

/// The operation's polling of this name, if it compares a field.
pub fn awaited(operation: &Operation, name: &str) -> Option<Awaited> {
    let all = stated(&operation.extensions, Fact::Polling)?.as_array()?;
    let mut chosen = all.iter().filter(|it| it["name"] == name);
    chosen.find_map(|polling| {
        let comparisons = |key: &str| {
            let criteria = polling[key].as_array().into_iter().flatten();
            Vec::from_iter(criteria.flat_map(comparisons))
        };
        let [success, failure] = ["successCriteria", "failureCriteria"].map(comparisons);
        let field = success.first()?.0.clone();
        let values = |all: Vec<(String, String)>| {
            Vec::from_iter(all.into_iter().filter(|it| it.0 == field).map(|it| it.1))
        };
        Some(Awaited {
            ready: values(success),
            failed: values(failure),
            field,
        })
    })
}

/// The fields and values in `$response.body#/status == "ready"`, or in a pattern that lists words.
fn comparisons(criterion: &Json) -> Vec<(String, String)> {
    let pointer = |text: &str| Some(text.trim().strip_prefix("$response.body#")?.to_owned());
    let condition = criterion["condition"].as_str().unwrap_or_default();
    if let Some(field) = criterion["context"].as_str().and_then(pointer) {
        let words = condition.trim_matches(['^', '$', '(', ')']).split('|');
        let is_word = |it: &str| {
            it.chars()
                .all(|c| c.is_alphanumeric() || matches!(c, '_' | '-'))
        };
        let words = words
            .clone()
            .all(is_word)
            .then_some(words)
            .into_iter()
            .flatten();
        return words.map(|it| (field.clone(), it.to_owned())).collect();
    }
    let equality = |part: &str| {
        let (field, value) = part.split_once("==")?;
        Some((
            pointer(field)?,
            value.trim().trim_matches(['"', '\'']).to_owned(),
        ))
    };
    condition.split("||").filter_map(equality).collect()
}
