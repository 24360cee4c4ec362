//! What a server said, as lines that hold no secret.

use std::collections::HashSet;

use serde_json::{Map, Value as Json};

use super::Response;
use crate::rest::codec::scalar_text;
use crate::rest::resolved::Node;
use crate::rest::scanner::{HIDDEN, Scanner, key_for};
use crate::rest::vocabulary::{MESSAGE_KEYS, OBJECT_IDS, names_a_secret};

/// The most characters of a server's message that are shown.
const MAX_MESSAGE: usize = 2000;

/// The answer's body, cut to a length that can be read. `root` has the attributes at work.
pub(crate) fn quote(response: &Response, scanner: &Scanner, root: &Node) -> String {
    let secrets = root
        .descendants()
        .into_iter()
        .filter(|it| it.model.sensitive);
    let fields = secrets
        .flat_map(|it| [&it.read, &it.create])
        .filter_map(|it| it.keys().last());
    let mut lines = Lines {
        secret_fields: fields.map(String::as_str).collect(),
        lines: Vec::new(),
    };
    match &response.text {
        Some(text) if text.trim_start().starts_with('<') => {
            lines.lines.push(without_markup(&scanner.hide(text)))
        }
        Some(text) => lines.lines.push(text.clone()),
        None => {
            let may_complain = matches!(response.status, 400 | 422) || response.has_failed;
            lines.add(
                &Place {
                    may_complain,
                    ..Place::default()
                },
                &response.json,
            );
        }
    }
    // Secrets go first, since a cut could leave half of one.
    let message = scanner.hide(&lines.lines.join("\n"));
    let printable = message.chars().filter(|c| *c == '\n' || !c.is_control());
    let mut shown = String::from_iter(printable.take(MAX_MESSAGE));
    if message.chars().nth(MAX_MESSAGE).is_some() {
        shown.push('…');
    }
    shown.trim().to_owned()
}

/// Where in an error's body a value stands.
#[derive(Clone, Default)]
struct Place {
    name: String,
    /// A key on the way has a secret's name.
    is_secret: bool,
    /// What stands under such a key may be a complaint about it, and not its value.
    may_complain: bool,
}

/// One line for each scalar, the main message first and bare.
struct Lines<'a> {
    secret_fields: HashSet<&'a str>,
    lines: Vec<String>,
}

impl Lines<'_> {
    fn add(&mut self, place: &Place, json: &Json) {
        match json {
            Json::Object(entries) => self.add_entries(place, entries),
            Json::Array(elements) => elements.iter().for_each(|it| self.add(place, it)),
            _ => {
                let Some(mut text) = scalar_text(json).filter(|text| !text.is_empty()) else {
                    return;
                };
                let is_harmless = json.is_boolean() || (place.may_complain && is_complaint(&text));
                if place.is_secret && !is_harmless {
                    HIDDEN.clone_into(&mut text);
                }
                self.lines.push(if place.name.is_empty() {
                    text
                } else {
                    format!("{}: {text}", place.name)
                });
            }
        }
    }

    fn add_entries(&mut self, place: &Place, entries: &Map<String, Json>) {
        let is_object = entries.keys().any(|it| OBJECT_IDS.contains(it)) && !place.name.is_empty();
        let mut sorted: Vec<_> = entries.iter().collect();
        sorted.sort_by_key(|(key, _)| (!MESSAGE_KEYS.contains(key), *key));
        for (own, json) in sorted {
            let name = match &*place.name {
                name if MESSAGE_KEYS.contains(own) => name.to_owned(),
                "" => own.clone(),
                name => format!("{name}.{own}"),
            };
            let key = key_for("", own, |it| entries.get(it)?.as_str());
            let inner = Place {
                name,
                is_secret: place.is_secret
                    || names_a_secret(key)
                    || self.secret_fields.contains(key),
                may_complain: place.may_complain && !is_object && key == own,
            };
            self.add(&inner, json);
        }
    }
}

/// Words, as in `is too short`, or a verdict such as `required` or `TOO_SHORT`.
fn is_complaint(text: &str) -> bool {
    const VERDICTS: [&str; 6] = ["required", "missing", "invalid", "blank", "empty", "weak"];
    let is_code = text.contains('_') && text.chars().all(|c| c.is_alphabetic() || c == '_');
    let is_spoken = text.contains(' ') || !text.contains(|c: char| c.is_ascii());
    (is_spoken && !text.contains(['\n', '=']))
        || is_code
        || VERDICTS.iter().any(|it| text.eq_ignore_ascii_case(it))
}

fn without_markup(html: &str) -> String {
    let between_tags = html.split('<').filter_map(|part| part.split_once('>'));
    Vec::from_iter(between_tags.flat_map(|(_, text)| text.split_whitespace())).join(" ")
}
