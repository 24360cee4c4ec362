//! Writes answers in the shape that the description declares.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{Call, Encoding, Poll, Presence};

use super::objects::ready;
use super::request::Input;
use super::routes::{Role, Route, Verb, json_content};
use super::store::{Object, PAYLOAD, Store, replace};
use crate::document::push_key;
use crate::spec::{Status, Type};
use crate::values::{View, Wish, demands, field_of, folded, text_of};

/// How many envelopes may lie around a payload.
const MAX_ENVELOPES: usize = 2;

pub(super) struct Answer {
    pub status: u16,
    pub media_type: String,
    pub location: Option<String>,
    pub body: String,
}

impl Answer {
    pub fn json(status: u16, body: &Json) -> Self {
        Self {
            status,
            media_type: "application/json".into(),
            location: None,
            body: body.to_string(),
        }
    }
}

pub(super) struct Refusal {
    pub status: u16,
    message: String,
}

impl Refusal {
    pub fn new(status: u16, message: String) -> Self {
        Self { status, message }
    }

    pub fn invalid(message: String) -> Self {
        Self::new(400, message)
    }

    /// In the declared shape of that error, if it has room for the message.
    pub fn answer(&self, route: &Route<'_>) -> Answer {
        let responses = || {
            route
                .described
                .iter()
                .flat_map(|it| &it.operation.responses)
        };
        let declared = |status| responses().find(|it| it.status == status);
        let says_422 =
            declared(Status::Code(400)).is_none() && declared(Status::Code(422)).is_some();
        let status = if self.status == 400 && says_422 {
            422
        } else {
            self.status
        };
        let response = [Status::Code(status), Status::Range(4), Status::Default]
            .into_iter()
            .find_map(declared);
        let schema = response.and_then(json_content).and_then(|it| it.schema);
        let view = route
            .described
            .map(|it| it.view(schema))
            .unwrap_or_default();
        let text = &self.message;
        let usual = json!({"message": text, "detail": text});
        let bodies = [
            json!({"message": text}),
            json!({"detail": text}),
            json!({"error": usual}),
            json!({"errors": [usual]}),
        ];
        let shown = bodies.iter().map(|body| view.shown(body));
        let mut telling = shown.filter(|it| it.to_string().contains(&json!(text).to_string()));
        Answer::json(status, &telling.next().unwrap_or(json!({"message": text})))
    }
}

/// The body of a success, before it is fitted to its schema.
pub(super) struct Content<'a> {
    status: u16,
    /// Absent if the answer has no body.
    media_type: Option<&'a str>,
    schema: View<'a>,
    has_location: bool,
    body: Json,
}

impl<'a> Content<'a> {
    fn new(route: &Route<'a>, verb: Option<Verb>) -> Self {
        let favoured = match verb {
            Some(Verb::Create) => 201,
            Some(Verb::Delete) if route.described.is_none() => 204,
            _ => 200,
        };
        let success = route.described.and_then(|it| it.success(favoured));
        let status = success.map_or(favoured, |it| it.0);
        let content = success.and_then(|(_, it)| json_content(it).or(it.content.first()));
        // A read whose answer is not described still shows its object.
        let is_open = success.is_none() || matches!(verb, Some(Verb::Read | Verb::List));
        let media_type = content
            .map(|it| it.media_type.as_str())
            .or(is_open.then_some("*/*"));
        let schema = route
            .described
            .map(|it| it.view(content.and_then(|it| it.schema)));
        let mut headers = success.iter().flat_map(|it| &it.1.headers);
        Self {
            status,
            media_type: media_type.filter(|_| status != 204),
            schema: schema.unwrap_or_default(),
            has_location: headers.any(|it| it.eq_ignore_ascii_case("location")),
            body: json!({}),
        }
    }

    pub fn of(route: &Route<'a>, role: &Role<'_>, object: &Object<'_>) -> Self {
        let mut content = Self::new(route, Some(role.verb));
        content.body = present(
            &content.schema,
            role.call,
            object,
            route.described.is_some(),
        );
        content
    }

    pub fn set(&mut self, pointer: &str, json: Json) {
        replace(&Field::parse(pointer), &mut self.body, json);
    }

    pub fn answer(self, location: Option<String>) -> Answer {
        let json = self.schema.shown(&self.body);
        let mut answer = Answer::json(self.status, &json);
        answer.location = location.filter(|_| self.has_location);
        match self.media_type {
            None => answer.body.clear(),
            Some(any) if any.contains('*') => {}
            Some(json) if json.ends_with("json") => answer.media_type = json.into(),
            Some(other) => {
                answer.body = text_of(&self.body).unwrap_or_default();
                answer.media_type = other.into();
            }
        }
        answer
    }
}

/// The object inside whatever envelopes `schema` has.
fn present(schema: &View<'_>, call: &Call, object: &Object<'_>, is_described: bool) -> Json {
    let resource = object.resource;
    let mut object = object.clone();
    let own_key = resource.identity.last().and_then(|it| object.keys.get(it));
    let mut body = Json::Null;
    if call.encoding == Encoding::Bare {
        let mut all = resource.attributes.iter();
        let only = all.find(|it| !resource.identity.contains(&it.name) && !it.parameter);
        let json = only.and_then(|it| object.get(&field_of(it, &it.read_field)));
        Field::parse(&call.unwrap).set(&mut body, json.cloned().unwrap_or_default());
        return body;
    }
    if matches!(schema.kind(), Some(Type::String | Type::Integer)) {
        return json!(own_key);
    }
    if !is_described {
        let hidden = resource
            .attributes
            .iter()
            .filter(|it| it.unreturned && !it.variant);
        for attribute in
            hidden.filter(|it| it.presence != Presence::Computed || *call == resource.read)
        {
            object.set(&field_of(attribute, &attribute.read_field), Json::Null);
        }
    }
    let keys: Vec<_> = held(object.payload()).map(|it| folded(it.0)).collect();
    let declared = |view: &View<'_>| {
        let count = |it: &View<'_>| {
            it.properties()
                .keys()
                .filter(|key| keys.contains(&folded(key)))
                .count()
        };
        view.alternatives().iter().map(count).max().unwrap_or(0)
    };
    let is_free_form = |view: &View<'_>| !view.alternatives().iter().any(View::has_properties);
    let place = match schema.at(&Field::parse(&call.unwrap)) {
        Some(view) if is_free_form(&view) && view.kind() != Some(Type::Array) => {
            Field::parse(&call.unwrap)
        }
        _ => best_place(schema, &call.unwrap, &declared),
    };
    for (key, json) in held(&object.envelope).filter(|it| it.0 != PAYLOAD) {
        let mut sibling = "..".to_owned();
        push_key(&mut sibling, key);
        Field::parse(&sibling)
            .under(&place)
            .set(&mut body, json.clone());
    }
    place.set(&mut body, object.payload().clone());
    without_nulls(&mut body);
    body
}

fn held(json: &Json) -> impl Iterator<Item = (&String, &Json)> {
    let entries = json.as_object().into_iter().flatten();
    entries.filter(|(_, json)| !json.is_null())
}

fn without_nulls(json: &mut Json) {
    if let Json::Object(entries) = json {
        entries.retain(|_, json| !json.is_null());
        entries.values_mut().for_each(without_nulls);
    }
}

/// The place in `schema` that scores best. The model's `guess` wins only a tie.
fn best_place(schema: &View<'_>, guess: &str, score: &dyn Fn(&View<'_>) -> usize) -> Field {
    let mut best = (Field::parse(guess), 0);
    best.1 = schema.at(&best.0).map_or(0, |view| score(&view));
    let mut level = vec![(String::new(), schema.clone())];
    for depth in 0..=MAX_ENVELOPES {
        let mut next = Vec::new();
        for (pointer, view) in level {
            let points = score(&view);
            if points > best.1 {
                best = (Field::parse(&pointer), points);
            }
            let view = view.nearest(&json!({}));
            for (key, below) in view
                .properties()
                .into_iter()
                .filter(|_| depth < MAX_ENVELOPES)
            {
                let mut pointer = pointer.clone();
                push_key(&mut pointer, key);
                next.push((pointer, below));
            }
        }
        level = next;
    }
    best.0
}

pub(super) fn list(route: &Route<'_>, role: &Role<'_>, objects: Vec<&Object<'_>>) -> Answer {
    let mut content = Content::new(route, Some(Verb::List));
    let is_array = |view: &View<'_>| usize::from(view.below("*").is_some());
    let guess = role.call.items.as_deref().unwrap_or_default();
    let items = best_place(&content.schema, guess, &is_array);
    let element = content.schema.at(&items).and_then(|it| it.below("*"));
    let element = element.unwrap_or_default();
    let present =
        |object: &&Object<'_>| present(&element, role.call, object, route.described.is_some());
    replace(
        &items,
        &mut content.body,
        objects.iter().map(present).collect(),
    );
    for (key, view) in content.schema.properties() {
        let is_count = matches!(
            &*folded(key),
            "count" | "total" | "totalcount" | "totalentries"
        );
        if is_count && view.kind() == Some(Type::Integer) {
            replace(&Field::parse(key), &mut content.body, objects.len().into());
        }
    }
    content.answer(None)
}

/// A slow operation, which is always over.
pub(super) fn operation(
    route: &Route<'_>,
    poll: &Poll,
    input: &Input<'_>,
    store: &Store<'_>,
) -> Answer {
    let mut content = Content::new(route, Some(Verb::Read));
    let under = |field: &str| Field::parse(field).under(&Field::parse(&poll.call.unwrap));
    let status = under(&poll.status.field);
    let value = ready(
        &poll.status,
        &content.schema.at(&status).unwrap_or_default(),
    );
    status.set(&mut content.body, value);
    let key = input.path.values().find_map(|id| store.operations.get(id));
    if let Some((field, key)) = poll.id.as_ref().zip(key) {
        under(field).set(&mut content.body, key.clone());
    }
    content.answer(None)
}

/// The answer of an operation that touches no object: its example, or else made-up outputs.
pub(super) fn stateless(route: &Route<'_>, seed: u64) -> Answer {
    let mut content = Content::new(route, None);
    let success = route.described.and_then(|it| it.success(200));
    if let Some(example) = success.and_then(|it| json_content(it.1)?.example.clone()) {
        content.body = example;
    } else if let Some((
        _,
        Call {
            items: Some(items), ..
        },
    )) = route.caller
    {
        content.set(items, json!([]));
    } else if content.schema.kind() == Some(Type::Array) {
        content.body = json!([]);
    } else if let Some((entry, call)) = route.caller {
        let outputs = entry
            .attributes()
            .iter()
            .filter(|it| it.presence == Presence::Computed);
        for attribute in outputs.filter(|it| it.kind.is_scalar()) {
            let field =
                field_of(attribute, &attribute.read_field).under(&Field::parse(&call.unwrap));
            let own = demands(attribute, &attribute.kind);
            let (name, unique) = (&*attribute.name, attribute.sensitive);
            let view = content.schema.at(&field).unwrap_or_default().and(&own);
            let json = view.sample(Wish { name, seed, unique });
            json.into_iter()
                .for_each(|it| field.set(&mut content.body, it));
        }
    }
    content.answer(None)
}
