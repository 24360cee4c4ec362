//! What each operation does to the objects.

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::Field;
use tfgen_runtime::rest::model::{
    Attribute, Call, Encoding, Kind, Paging, Presence, Resource, Status,
};

use super::answer::{self, Answer, Content, Refusal};
use super::request::Input;
use super::routes::{Role, Route, Verb};
use super::store::{Object, PAYLOAD, Store};
use super::write::write;
use super::{Keys, Mock};
use crate::catalog::{first_write, parameters};
use crate::values::{Nulls, View, Wish, demands, field_of, text_of};

impl<'a> Mock<'a> {
    pub(super) fn act(&self, route: &Route<'a>, input: &Input<'_>) -> Answer {
        let store = &mut *self.store();
        let mut refusal = None;
        let is_listed = route.roles.iter().any(|it| it.verb == Verb::List);
        for role in &route.roles {
            // One GET may be a singleton's read and another resource's list.
            if is_listed
                && role.verb == Verb::Read
                && store.find(role.name, &input.keys(role.call)).is_none()
            {
                continue;
            }
            match self.play(role, route, input, store) {
                Ok(answer) => return answer,
                Err(error) if error.status == 404 => refusal = Some(error),
                Err(error) => return error.answer(route),
            }
        }
        match (route.poll, refusal) {
            (Some(poll), _) => answer::operation(route, poll, input, store),
            (None, Some(refusal)) => refusal.answer(route),
            (None, None) => answer::stateless(route, store.next_serial()),
        }
    }

    fn play(
        &self,
        role: &Role<'a>,
        route: &Route<'a>,
        input: &Input<'_>,
        store: &mut Store<'a>,
    ) -> Result<Answer, Refusal> {
        let mut keys = input.keys(role.call);
        let serial = match role.verb {
            Verb::List => {
                self.parent(role, role.call, &keys, store)?;
                let all = store.objects.values();
                let listed = all.filter(|it| it.name == role.name && it.is_under(&keys));
                let page = listed.skip(skipped(role.call, input)).collect();
                return Ok(answer::list(route, role, page));
            }
            Verb::Create => self.create(role, route, input, keys, store)?,
            _ => {
                add_keys_from_body(role, input, &mut keys);
                self.locate(role, keys, store)?
            }
        };
        if role.verb == Verb::Update {
            update(role, input, serial, store)?;
        }
        let object = store.objects[&serial].clone();
        if role.verb == Verb::Delete {
            store.remove(serial);
        }
        let mut content = Content::of(route, role, &object);
        if let Some(poll) = &role.call.poll {
            let described = self.routes.operations.of(&poll.call);
            for (placeholder, pointer) in &poll.from {
                let mut parameters = described.iter().flat_map(|it| &it.operation.parameters);
                let parameter = parameters.find(|it| it.name == *placeholder);
                let view = described.map(|it| it.view(parameter.map(|it| it.schema)));
                let id = view
                    .unwrap_or_default()
                    .sample(unique("id", store.next_serial()));
                let own = object
                    .resource
                    .identity
                    .last()
                    .and_then(|it| object.keys.get(it));
                (store.operations).extend(id.as_ref().and_then(text_of).map(|id| (id, json!(own))));
                content.set(pointer, id.unwrap_or_default());
            }
        }
        Ok(content.answer(self.location(&object).filter(|_| role.verb == Verb::Create)))
    }

    /// Finds an object. One that nothing creates has always been there.
    fn locate(&self, role: &Role<'a>, keys: Keys, store: &mut Store<'a>) -> Result<u64, Refusal> {
        match store.find(role.name, &keys) {
            Some(serial) => Ok(serial),
            None if role.resource.create.is_none() => {
                let object = self.new_object(role, keys, store)?;
                self.keep(object, None, store)
            }
            None => Err(Refusal::new(404, format!("there is no such {}", role.name))),
        }
    }

    fn create(
        &self,
        role: &Role<'a>,
        route: &Route<'a>,
        input: &Input<'_>,
        mut keys: Keys,
        store: &mut Store<'a>,
    ) -> Result<u64, Refusal> {
        if route.described.is_none() {
            check_against_model(role, input)?;
        }
        add_keys_from_body(role, input, &mut keys);
        let mut object = self.new_object(role, keys, store)?;
        write(role, input, &mut object);
        let answer = route.described.map(|it| it.answer());
        let answer = answer.and_then(|it| it.at(&Field::parse(&role.call.unwrap)));
        self.keep(object, answer, store)
    }

    fn new_object(
        &self,
        role: &Role<'a>,
        keys: Keys,
        store: &Store<'a>,
    ) -> Result<Object<'a>, Refusal> {
        Ok(Object {
            name: role.name,
            resource: role.resource,
            parent: self.parent(role, first_write(role.resource), &keys, store)?,
            keys,
            envelope: json!({PAYLOAD: {}}),
        })
    }

    /// The object under which `call` works. An account, or what no resource creates, is a given.
    fn parent(
        &self,
        role: &Role<'a>,
        call: &'a Call,
        keys: &Keys,
        store: &Store<'a>,
    ) -> Result<Option<u64>, Refusal> {
        let mut missing = None;
        for parent in self.family.parents(call) {
            let link = |&(own, its): &(&str, &str)| Some((its.to_owned(), keys.get(own)?.clone()));
            let wanted = parent.links.iter().filter_map(link).collect();
            if let Some(serial) = store.find(parent.name, &wanted) {
                return Ok(Some(serial));
            }
            let last = parent
                .links
                .last()
                .and_then(|it| attribute(role.resource, it.0));
            if parent.name != role.name && last.is_some_and(|it| it.setting.is_none()) {
                missing = Some(Refusal::new(
                    404,
                    format!("there is no such {}", parent.name),
                ));
            }
        }
        missing.map_or(Ok(None), Err)
    }

    /// Gives a new object what the server decides, and stores it. `answer` is the create's.
    fn keep(
        &self,
        mut object: Object<'a>,
        answer: Option<View<'a>>,
        store: &mut Store<'a>,
    ) -> Result<u64, Refusal> {
        let (resource, serial) = (object.resource, store.next_serial());
        let read = self.routes.operations.object(&resource.read);
        let declared = |field: &Field| {
            let mut views = [&read].into_iter().chain(&answer);
            views.find_map(|view| view.at(field)).unwrap_or_default()
        };
        for (field, mark) in &resource.read.gone_when {
            let field = Field::parse(field);
            let alive = declared(&field).values().iter().find(|it| *it != mark);
            if let Some(alive) = alive.filter(|_| *mark != true) {
                object.set(&field, alive.clone());
            }
        }
        if let Some(wait) = &resource.wait {
            let field = Field::parse(&wait.field);
            object.set(&field, ready(wait, &declared(&field)));
        }
        for attribute in resource.attributes.iter().filter(|it| it.kind.is_scalar()) {
            let (name, field) = (&attribute.name, field_of(attribute, &attribute.read_field));
            let is_key = resource.identity.contains(name);
            let own = demands(attribute, &attribute.kind);
            let view = declared(&field).and(&own);
            let marks_gone = resource
                .read
                .gone_when
                .keys()
                .any(|it| Field::parse(it) == field);
            let json = match (object.get(&field), object.keys.get(name)) {
                (Some(_), None) if !is_key => continue,
                (Some(_), Some(_)) => continue,
                (Some(held), None) => Some(held.clone()),
                (None, Some(key)) => Some(view.typed(&json!(key))),
                (None, None) if is_key => self.new_key(&object, attribute, &view, serial, store),
                (None, None) if attribute.presence == Presence::Computed && !marks_gone => {
                    output(resource, attribute, &view, serial)
                }
                (None, None) => None,
            };
            if is_key && let Some(key) = json.as_ref().and_then(text_of) {
                object.keys.entry(name.clone()).or_insert(key);
            }
            json.into_iter().for_each(|json| object.set(&field, json));
        }
        if store.find(object.name, &object.keys).is_some() {
            return Err(Refusal::new(
                409,
                format!("this {} exists already", object.name),
            ));
        }
        store.objects.insert(serial, object);
        Ok(serial)
    }

    /// A key that suits both the field which shows it and the parameters which take it.
    fn new_key(
        &self,
        object: &Object<'a>,
        attribute: &Attribute,
        field: &View<'_>,
        serial: u64,
        store: &Store<'_>,
    ) -> Option<Json> {
        let resource = object.resource;
        let calls = [&resource.read]
            .into_iter()
            .chain(&resource.update)
            .chain(&resource.delete);
        let mut parameters = Vec::new();
        for (call, described) in calls.filter_map(|it| Some((it, self.routes.operations.of(it)?))) {
            let all = described.operation.parameters.iter();
            let own =
                all.filter(|it| *call.params.get(&it.name).unwrap_or(&it.name) == attribute.name);
            parameters.extend(own.map(|it| described.view(Some(it.schema))));
        }
        let suits = |json: &Json| {
            let text = text_of(json);
            let mut others = store.objects.values().filter(|it| it.name == object.name);
            parameters
                .iter()
                .all(|view| view.accepts(&view.typed(&json!(text))))
                && others.all(|it| it.keys.get(&attribute.name) != text.as_ref())
        };
        let wish = unique("id", serial);
        let mut views = [field].into_iter().chain(&parameters);
        views
            .find_map(|view| view.sample_where(wish, &suits))
            .or_else(|| field.sample(wish))
    }

    fn location(&self, object: &Object<'_>) -> Option<String> {
        let read = Some(&object.resource.read).filter(|call| call.items.is_none());
        let call = read.or(object.resource.delete.as_ref())?;
        let mut path = call.path.split(['#', '?']).next()?.replace("*}", "}");
        for name in crate::spec::template_names(&path.clone()) {
            let key = object
                .keys
                .get(call.params.get(name).map_or(name, String::as_str))?;
            let key: String = form_urlencoded::byte_serialize(key.as_bytes()).collect();
            path = path.replace(&format!("{{{name}}}"), &key.replace('+', "%20"));
        }
        Some(format!("{}{path}", self.routes.base()))
    }
}

fn attribute<'a>(resource: &'a Resource, name: &str) -> Option<&'a Attribute> {
    resource.attributes.iter().find(|it| it.name == name)
}

fn unique(name: &str, seed: u64) -> Wish<'_> {
    let unique = true;
    Wish { name, seed, unique }
}

/// A value for a field that only the server sets. One that would have to be guessed is left out.
fn output(resource: &Resource, attribute: &Attribute, view: &View<'_>, seed: u64) -> Option<Json> {
    let name = attribute.name.as_str();
    let is_sent_back = resource.update.iter().chain(&resource.delete).any(|call| {
        let always = call.always.iter().filter_map(|it| it.rsplit('=').next());
        always.chain(parameters(call)).any(|it| it == name)
    });
    let is_evident = attribute.sensitive || !view.format().is_empty() || name.ends_with("id");
    (is_sent_back || (is_evident && attribute.kind == Kind::String))
        .then(|| view.sample(unique(name, seed)))?
}

/// A status that is neither pending nor failed.
pub(super) fn ready(status: &Status, view: &View<'_>) -> Json {
    let is_at_rest = |json: &&Json| {
        let mut others = status.pending.iter().chain(&status.failed);
        !others.any(|it| text_of(json).is_some_and(|text| text.eq_ignore_ascii_case(it)))
    };
    let stated = status.ready.first().map(|it| view.typed(&json!(it)));
    let listed = || view.values().iter().find(is_at_rest).cloned();
    stated.or_else(listed).unwrap_or(json!("ready"))
}

fn update(
    role: &Role<'_>,
    input: &Input<'_>,
    serial: u64,
    store: &mut Store<'_>,
) -> Result<(), Refusal> {
    let before = store.objects[&serial].clone();
    let mut object = before.clone();
    write(role, input, &mut object);
    for (attribute, _) in role.written() {
        let field = field_of(attribute, &attribute.read_field);
        let key = object
            .get(&field)
            .filter(|it| before.get(&field) != Some(it));
        if let Some(key) = key
            .and_then(text_of)
            .filter(|_| role.resource.identity.contains(&attribute.name))
        {
            object.keys.insert(attribute.name.clone(), key);
        }
    }
    if store
        .find(object.name, &object.keys)
        .is_some_and(|it| it != serial)
    {
        return Err(Refusal::new(
            409,
            format!("this {} exists already", object.name),
        ));
    }
    for (old, new) in before
        .keys
        .values()
        .zip(object.keys.values())
        .filter(|it| it.0 != it.1)
    {
        store.follow_rename(serial, old, new);
    }
    store.objects.insert(serial, object);
    Ok(())
}

/// Adds the parts of the identity that the body gives and the URL does not.
fn add_keys_from_body(role: &Role<'_>, input: &Input<'_>, keys: &mut Keys) {
    let wrap = Field::parse(&role.call.wrap);
    let is_update = role.verb == Verb::Update;
    for attribute in role
        .resource
        .identity
        .iter()
        .filter_map(|it| attribute(role.resource, it))
    {
        if role.verb == Verb::Create && attribute.presence == Presence::Computed {
            continue;
        }
        let always = role.call.always.iter().filter_map(|it| it.rsplit_once('='));
        let renamed = always
            .filter(|it| it.1 == attribute.name)
            .map(|it| Field::parse(it.0));
        let own = field_of(
            attribute,
            &attribute.update_field.clone().filter(|_| is_update),
        );
        let mut fields = renamed.chain([own]);
        if let Some(key) = fields.find_map(|it| text_of(it.under(&wrap).get(&input.body)?)) {
            keys.entry(attribute.name.clone()).or_insert(key);
        }
    }
}

/// Where there is no description, the attributes say what a create needs.
fn check_against_model(role: &Role<'_>, input: &Input<'_>) -> Result<(), Refusal> {
    if role.call.encoding == Encoding::Bare {
        return Ok(());
    }
    for (attribute, field) in role
        .written()
        .filter(|it| !it.0.update_only && !it.0.variant)
    {
        let own = demands(attribute, &attribute.kind);
        let (view, place) = (View::default().and(&own), field.keys().join("."));
        let given = field.under(&Field::parse(&role.call.wrap)).get(&input.body);
        let problem = match given.filter(|it| !it.is_null()) {
            None if attribute.presence == Presence::Required => "it is required".to_owned(),
            Some(json) if attribute.kind.is_scalar() => {
                let json = if input.media_type.contains("form") {
                    &view.typed(json)
                } else {
                    json
                };
                match view.check(json, Nulls::AreValues) {
                    Ok(()) => continue,
                    Err(violation) => violation.to_string(),
                }
            }
            _ => continue,
        };
        return Err(Refusal::invalid(format!("`{place}` is invalid: {problem}")));
    }
    Ok(())
}

/// How many elements lie before the page that is asked for. The first page holds them all.
fn skipped(call: &Call, input: &Input<'_>) -> usize {
    let given = |parameter: &String| match parameter.starts_with('/') {
        true => Field::parse(parameter).get(&input.body).and_then(text_of),
        false => input.request.query(parameter).map(str::to_owned),
    };
    let number = |parameter| given(parameter).and_then(|it| it.parse::<usize>().ok());
    match &call.paging {
        Some(Paging::Offset { parameter }) => number(parameter).unwrap_or(0),
        Some(Paging::Page { parameter, first }) if number(parameter) > Some(*first as usize) => {
            usize::MAX
        }
        Some(Paging::After { parameter, .. } | Paging::Cursor { parameter, .. })
            if given(parameter).is_some() =>
        {
            usize::MAX
        }
        _ => 0,
    }
}
