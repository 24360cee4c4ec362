//! Recognises a failure that the status of an answer does not admit.

use serde_json::{Map, Value as Json};

use crate::rest::codec::{Payload, bears_mark, is_blank_json, scalar_text};
use crate::rest::http::Response;
use crate::rest::model::{Encoding, Method};
use crate::rest::resolved::{Call, Field, Node};
use crate::rest::vocabulary::{
    ENVELOPES, ERRORS, FAILED, MESSAGE_KEYS, NO_ERROR, OBJECT_IDS, SUCCESS_FLAGS, VERDICTS, Words,
};

/// Whether the body of a 2xx to `call` says that it failed. `root` has the object's attributes,
/// which speak of the object and not of the call.
pub(super) fn says_it_failed(root: &Node, call: &Call, response: &Response) -> bool {
    let is_read = call.model.method == Method::Get;
    if response.is_web_page() {
        return !is_read && response.status == 200 && response.header("location").is_none();
    }
    let body = &response.json;
    if !call.failed_when.is_empty() {
        let mut marks = call.failed_when.iter();
        return marks.any(|(field, mark)| field.get(body).is_some_and(|it| bears_mark(it, mark)));
    }
    // A bare value is the user's own, whatever it looks like.
    let is_users = call.model.encoding == Encoding::Bare && call.unwrap.keys().is_empty();
    let Some(top) = body.as_object().filter(|_| !(is_users && is_read)) else {
        return false;
    };
    let is_about_a_job = has_id(body) && (response.status == 202 || call.poll.is_some());
    let answer = Answer::new(root, call, body, top);
    !is_about_a_job && top.iter().any(|(key, it)| answer.complains(key, it))
}

/// Whether a body that lacks what was asked for has something to say in its place, other than that
/// all is well.
pub(super) fn has_excuse(body: &Json) -> bool {
    let entries = || body.as_object().into_iter().flatten();
    let is_well = |(key, it): (&String, &Json)| {
        (SUCCESS_FLAGS.contains(key) && *it == true)
            || (VERDICTS.contains(key) && scalar_text(it).is_some() && !is_error(it))
    };
    let speaks = |(key, it): (&String, &Json)| {
        (MESSAGE_KEYS.contains(key) || VERDICTS.contains(key)) && is_error(it)
    };
    entries().any(speaks) && !entries().any(is_well)
}

/// What an answer holds besides any complaint.
struct Answer<'a> {
    root: &'a Node,
    top: &'a Map<String, Json>,
    payload: Payload<'a>,
    /// The key that the list lies under, if it is a list's answer.
    items: Option<&'a Field>,
    /// What it was asked for lies deeper, so its top level speaks of the call.
    is_envelope: bool,
    has_id: bool,
    /// It has more of the object than its id, or else some elements.
    has_content: bool,
    is_read: bool,
}

impl<'a> Answer<'a> {
    fn new(root: &'a Node, call: &'a Call, body: &'a Json, top: &'a Map<String, Json>) -> Self {
        let payload = Payload::find(root, body, &call.unwrap);
        let shown = Vec::from_iter(root.children_where(|node| {
            let found = node.answer().and_then(|field| payload.get(field));
            found.is_some_and(|it| !it.is_null()) && !is_about_calls(node)
        }));
        let is_id = |node: &Node| node.identity || node.api_name().is_some_and(is_id_key);
        let items = call.items.as_ref();
        let has_elements = |field: &Field| {
            let elements = field.get(body).and_then(Json::as_array);
            elements.is_some_and(|it| !it.is_empty())
        };
        Self {
            is_envelope: items.is_some() || !payload.place_of(&Field::default()).keys().is_empty(),
            has_id: items.is_none()
                && (payload.json().is_some_and(has_id) || shown.iter().any(|it| is_id(it))),
            has_content: items.map_or_else(|| shown.iter().any(|it| !is_id(it)), has_elements),
            is_read: call.model.method == Method::Get,
            root,
            top,
            payload,
            items,
        }
    }

    fn complains(&self, key: &str, value: &Json) -> bool {
        let attribute = self.attribute_at(key);
        let has_object = self.has_id || self.has_content;
        let is_only_verdicts = || {
            self.root
                .declared()
                .all(|it| !it.is_readable() || is_about_calls(it))
        };
        let is_data =
            attribute.is_some_and(|it| !it.is_output() || has_object || is_only_verdicts());
        let holds_list = self.items.and_then(|it| it.keys().first()) == Some(&key.to_owned());
        if is_data || (holds_list && !value.is_string()) {
            return false;
        }
        let text = scalar_text(value).unwrap_or_default();
        if (SUCCESS_FLAGS.contains(key) && matches!(&*text, "false" | "0"))
            || (ERRORS.contains(key) && text == "true")
        {
            // A write may repeat the id that it failed on.
            return self.is_envelope || !(self.has_content || (self.has_id && self.is_read));
        }
        if VERDICTS.contains(key) {
            let is_error_status = text.parse().is_ok_and(|it: u16| (400..600).contains(&it));
            let is_explained = self.top.len() == 1
                || self.has_message()
                || self.top.keys().any(|it| ENVELOPES.contains(it));
            // Beside an id, a `status` is that of an object which exists.
            let is_objects = match self.is_read {
                true => self.has_id || !is_explained,
                false => self.has_id && key.eq_ignore_ascii_case("status"),
            };
            let is_whole_object = self.is_read && self.has_id && self.has_content;
            let is_about_call =
                (self.is_envelope && !is_whole_object) || !(self.has_content || is_objects);
            return (FAILED.contains(&text) || is_error_status) && is_about_call;
        }
        // Beside some elements, errors stand for the rest.
        let is_said_well = self
            .top
            .iter()
            .any(|(key, it)| SUCCESS_FLAGS.contains(key) && *it == true);
        let is_partial = self.items.is_some() && value.is_array() && !is_said_well;
        ERRORS.contains(key) && (!has_object || is_partial) && is_error(value)
    }

    /// The attribute that is read from this key at the top.
    fn attribute_at(&self, key: &str) -> Option<&'a Node> {
        let is_at_key = |node: &&Node| {
            let place = node.answer().map(|field| self.payload.place_of(field));
            place.is_some_and(|place| place.keys() == [key])
        };
        let mut attributes = self.root.declared().filter(|_| self.items.is_none());
        attributes.find(is_at_key)
    }

    fn has_message(&self) -> bool {
        let mut entries = self.top.iter();
        entries
            .any(|(key, it)| (MESSAGE_KEYS.contains(key) || ERRORS.contains(key)) && is_error(it))
    }
}

/// Whether its field is one that a failure could have too.
fn is_about_calls(node: &Node) -> bool {
    let lists = [SUCCESS_FLAGS, VERDICTS, ERRORS, Words("message msg")];
    matches!(node.read.keys(), [key] if lists.iter().any(|words| words.contains(key)))
}

fn is_id_key(key: &str) -> bool {
    OBJECT_IDS.contains(key)
}

fn has_id(json: &Json) -> bool {
    let mut entries = json.as_object().into_iter().flatten();
    entries.any(|(key, it)| is_id_key(key) && !is_blank_json(it))
}

/// Whether what stands under a key such as `error` is one.
fn is_error(json: &Json) -> bool {
    match json {
        Json::Object(entries) => entries.values().any(is_error),
        Json::Array(elements) => elements.iter().any(is_error),
        _ => scalar_text(json).is_some_and(|text| !text.is_empty() && !NO_ERROR.contains(&text)),
    }
}
