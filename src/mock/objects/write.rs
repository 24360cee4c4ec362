//! Carries what a request writes into a stored object.

use serde_json::{Value as Json, json};
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::model::{Encoding, Kind};
use tfgen_runtime::rest::resolved::{Effect, Field, Node};

use crate::mock::input::Input;
use crate::mock::routes::{Handler, Verb};
use crate::mock::store::{Keys, Object, PAYLOAD, payload_field, replace};
use crate::values::View;

pub(super) fn write(handler: &Handler, input: &Input<'_>, object: &mut Object) {
    if matches!(
        handler.call.model.encoding,
        Encoding::Bare | Encoding::Bytes
    ) {
        return write_bare(handler, input, object);
    }
    let is_patch = handler.call.model.encoding == Encoding::JsonPatch
        || input.media_type.contains("json-patch");
    let changes = match &input.body {
        Json::Array(steps) if is_patch => changes(handler, &as_merge_patch(steps)),
        body => changes(handler, body),
    };
    if handler.effect == Some(Effect::Whole) {
        reset(handler, object);
    }
    let is_merge_patch = is_patch || input.media_type.contains("merge-patch");
    let schema = (!is_merge_patch).then(|| input.schema.at(&handler.call.wrap).unwrap_or_default());
    for (key, change) in changes.as_object().into_iter().flatten() {
        let stored = &mut object.envelope[key];
        if key == PAYLOAD {
            merge_fields(stored, change, schema.as_ref().map(|it| it.nearest(change)));
        } else {
            merge(stored, change, schema.as_ref());
        }
    }
}

/// The keys in the URL and headers, and the parts of the identity that only the body gives.
pub(super) fn keys_of(handler: &Handler, input: &Input<'_>) -> Keys {
    let mut keys = input.keys(&handler.call);
    for node in handler.resource.identity() {
        if handler.verb == Verb::Create && node.is_output() {
            continue;
        }
        let Handler { call, verb, .. } = handler;
        let always = call.always.iter().filter(|it| it.source == node.name());
        let renamed = always.filter_map(|it| it.field.as_ref());
        let own = (*verb != Verb::Further).then(|| write_field(node, *verb));
        let mut fields = renamed.chain(own);
        if let Some(key) = fields.find_map(|it| text_of(it.under(&call.wrap).get(&input.body)?)) {
            keys.entry(node.name().to_owned()).or_insert(key);
        }
    }
    keys
}

impl Handler {
    /// The arguments that this call's body may hold, each with its field there.
    pub fn written(&self) -> impl Iterator<Item = (&Node, &Field)> {
        let is_renamed = |it: &Node| self.verb == Verb::Update && it.model.update_field.is_some();
        let is_anothers = |it: &Node| {
            let change = self
                .resource
                .change_of(it)
                .filter(|_| self.verb == Verb::Update);
            it.model.modifier || change.is_some_and(|it| !it.is_fallback)
        };
        let all = self
            .resource
            .root
            .arguments()
            .filter(move |it| !is_anothers(it));
        let in_body = all.filter(move |it| !it.model.parameter || is_renamed(it));
        in_body.map(|it| (it, write_field(it, self.verb)))
    }
}

fn write_field(node: &Node, verb: Verb) -> &Field {
    match verb {
        Verb::Update => &node.update,
        _ => &node.create,
    }
}

/// The body is the value of the one argument that is not a key.
fn write_bare(handler: &Handler, input: &Input<'_>, object: &mut Object) {
    if let Some((only, _)) = handler.written().find(|it| !it.0.identity)
        && let Some(json) = handler.call.wrap.get(&input.body)
    {
        object.set(&only.read, json.clone());
    }
}

/// What a body writes, in the shape of [`Object::envelope`].
fn changes(handler: &Handler, body: &Json) -> Json {
    let wrap = &handler.call.wrap;
    let payload = wrap.get(body).filter(|it| it.is_object());
    let mut changes = json!({PAYLOAD: payload.unwrap_or(&json!({}))});
    for (node, field) in handler.written() {
        if node.model.variant {
            as_read(node, &mut changes[PAYLOAD], handler.verb);
        } else if let Some(json) = field.under(wrap).get(body) {
            let json = translated(node, json, handler.verb);
            replace(&node.read.under(&payload_field()), &mut changes, json);
        }
    }
    changes
}

/// Empties each argument that an update can change, under all of its names.
fn reset(handler: &Handler, object: &mut Object) {
    for (node, field) in handler.written() {
        if node.model.replace || node.model.variant || node.identity {
            continue;
        }
        for stale in [&node.read, field, &node.create] {
            if object.get(stale).is_some() {
                object.set(stale, Json::Null);
            }
        }
    }
}

/// A written value, with the fields inside it named as reads name them.
pub(super) fn translated(node: &Node, json: &Json, verb: Verb) -> Json {
    let spread = write_field(node, verb).spread(json);
    let mut json = spread.unwrap_or_else(|| json.clone());
    let objects: Vec<_> = match (&node.model.kind, &mut json) {
        (Kind::Object, object) => vec![object],
        (Kind::Map(_), Json::Object(entries)) => entries.values_mut().collect(),
        (_, Json::Array(elements)) => elements.iter_mut().collect(),
        _ => Vec::new(),
    };
    for object in objects {
        as_read(node, object, verb);
    }
    json
}

/// Adds each written field of an object under the name that reads give it.
fn as_read(parent: &Node, object: &mut Json, verb: Verb) {
    if !object.is_object() {
        return;
    }
    let written = object.clone();
    for node in parent.arguments() {
        if node.model.variant {
            as_read(node, object, verb);
        } else if let Some(json) = write_field(node, verb).get(&written) {
            replace(&node.read, object, translated(node, json, verb));
        }
    }
}

/// Objects merge by field, and maps are replaced. With no schema, as in a merge patch, both merge.
fn merge(stored: &mut Json, change: &Json, schema: Option<&View<'_>>) {
    let schema = schema.map(|view| view.nearest(change));
    let is_record = schema.as_ref().is_some_and(View::has_properties);
    let is_untyped = schema.as_ref().is_none_or(|it| it.kind().is_none());
    if is_record || (is_untyped && *change != json!({})) {
        merge_fields(stored, change, schema);
    } else {
        stored.clone_from(change);
    }
}

/// Merges two objects. Any other change replaces what is stored.
fn merge_fields(stored: &mut Json, change: &Json, schema: Option<View<'_>>) {
    let (Some(fields), Some(changes)) = (stored.as_object_mut(), change.as_object()) else {
        return stored.clone_from(change);
    };
    for (key, change) in changes {
        let below = (schema.as_ref()).map(|it| it.property(key).unwrap_or_default());
        let stored = fields.entry(key).or_insert(Json::Null);
        merge(stored, change, below.as_ref());
    }
}

fn as_merge_patch(steps: &[Json]) -> Json {
    let mut patch = json!({});
    for step in steps {
        let value = match step["op"].as_str() {
            Some("add" | "replace") => step["value"].clone(),
            Some("remove") => Json::Null,
            _ => continue,
        };
        let path = step["path"].as_str().unwrap_or_default();
        replace(&Field::parse(path), &mut patch, value);
    }
    patch
}
