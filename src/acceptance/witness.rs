//! Asks the server what it holds. It borrows the provider's connection, and none of its state or
//! its reading of answers.

use anyhow::{Result, anyhow};
use serde_json::Value as Json;
use tfgen_runtime::rest::model::{Attribute, Encoding, Model, Presence, Resource};
use tfgen_runtime::rest::{Client, Field};
use tfgen_runtime::{Context, Diagnostic, Provider, Value};

use super::arguments::is_hidden;
use super::case::Case;
use super::compare::{holds, is_blank};
use crate::catalog::parameters;
use crate::dev::Redirect;
use crate::mock::Keys;
use crate::values::{read_field, text_of};

/// What the mock holds in a field of an object.
type Held<'a> = &'a dyn Fn(&str, &Keys, &Field) -> Json;

pub(super) struct Witness<'a> {
    runtime: tokio::runtime::Runtime,
    context: Context<Client>,
    held: Option<Held<'a>>,
}

pub(super) enum Sighting {
    Gone,
    /// The answer, or the object's element in a list.
    Present(Json),
    /// The read failed, with this status if it was answered.
    Refused(Option<u16>, String),
}

impl<'a> Witness<'a> {
    pub fn new(model: &Model, redirect: &Redirect, held: Option<Held<'a>>) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let mut bare = Model::default();
        bare.provider = model.provider.clone();
        let provider = redirect.clone().provider(bare);
        let config = Value::Map(Default::default());
        let client = runtime.block_on(provider.configure(&Context::new(None), config));
        let context = Context::new(Some(client.map_err(|it| anyhow!(message(&it)))?));
        Ok(Self {
            runtime,
            context,
            held,
        })
    }

    /// Reads the object that the attributes in `state` address.
    pub fn look(&self, resource: &Resource, state: &Json) -> Sighting {
        match self.runtime.block_on(self.read(resource, state)) {
            Ok(Sighting::Present(answer)) if is_marked_gone(resource, &answer) => Sighting::Gone,
            Ok(sighting) => sighting,
            Err(error) => Sighting::Refused(None, message(&error)),
        }
    }

    async fn read(&self, resource: &Resource, state: &Json) -> tfgen_runtime::Result<Sighting> {
        let call = &resource.read;
        let request = self
            .context
            .client()?
            .request(call, &Value::from_json(state)?)?;
        if call.items.is_some() {
            let elements = request.list(&self.context, call).await?.unwrap_or_default();
            let mut own = elements
                .into_iter()
                .filter(|it| is_element(resource, state, it));
            return Ok(own.next().map_or(Sighting::Gone, Sighting::Present));
        }
        let response = request.send(&self.context).await?;
        let status = response.status();
        let text = response.text().map(Json::from);
        let means_gone = [404, 410].contains(&status) || call.gone.contains(&status);
        Ok(match response.success() {
            Ok(json) if means_gone && !holds_arguments(resource, &json) => Sighting::Gone,
            Ok(json) => Sighting::Present(text.unwrap_or(json)),
            Err(_) if means_gone => Sighting::Gone,
            Err(error) => Sighting::Refused(Some(status), message(&error)),
        })
    }

    /// What the server has for an argument; nothing where there is no way to tell.
    pub fn value(
        &self,
        case: &Case<'_>,
        state: &Json,
        answer: &Json,
        attribute: &Attribute,
    ) -> Option<Json> {
        let field = read_field(attribute);
        if !is_hidden(attribute) {
            return Some(find(case.resource, answer, &field).unwrap_or_default());
        }
        let key = |name: &String| Some((name.clone(), text_of(&state[name])?));
        let keys = case.resource.identity.iter().filter_map(key).collect();
        self.held.map(|held| held(case.name, &keys, &field))
    }
}

/// A field of the payload, which a server may have put in one envelope more or fewer than it says.
fn find(resource: &Resource, answer: &Json, field: &Field) -> Option<Json> {
    let declared = Field::parse(&resource.read.unwrap);
    if resource.read.encoding == Encoding::Bare {
        return declared.get(answer).cloned();
    }
    let envelope = declared.get(answer).and_then(Json::as_object);
    let is_attribute = |key: &String| {
        let mut fields = resource.attributes.iter().map(read_field);
        fields.any(|it| it.keys().first() == Some(key))
    };
    let deeper = envelope
        .iter()
        .flat_map(|it| it.keys())
        .filter(|key| !is_attribute(key))
        .map(|key| Field::parse(key).under(&declared));
    let mut places = [declared.clone(), Field::default()]
        .into_iter()
        .chain(deeper);
    let found = places.find_map(|place| field.under(&place).get(answer))?;
    Some(field.spread(found).unwrap_or_else(|| found.clone()))
}

/// Whether a field has the value by which `gone_when` knows a deleted object.
fn is_marked_gone(resource: &Resource, answer: &Json) -> bool {
    let lower_case = |json: &Json| text_of(json).map(|it| it.to_lowercase());
    resource.read.gone_when.iter().any(|(field, mark)| {
        find(resource, answer, &Field::parse(field)).is_some_and(|found| match mark {
            Json::Bool(true) => !is_blank(&found),
            _ => lower_case(&found) == lower_case(mark),
        })
    })
}

/// Whether an answer shows more of an object than its identity.
fn holds_arguments(resource: &Resource, answer: &Json) -> bool {
    resource
        .attributes
        .iter()
        .filter(|it| it.presence != Presence::Computed && !resource.identity.contains(&it.name))
        .filter_map(|it| find(resource, answer, &read_field(it)))
        .any(|found| !is_blank(&found))
}

/// Whether an element of a list has those parts of the identity that the list's URL does not.
fn is_element(resource: &Resource, state: &Json, element: &Json) -> bool {
    let in_url: Vec<_> = parameters(&resource.read).collect();
    let is_key = |it: &&Attribute| {
        resource.identity.contains(&it.name) && !in_url.contains(&it.name.as_str())
    };
    resource.attributes.iter().filter(is_key).all(|key| {
        let found = match element {
            Json::Object(_) => find(resource, element, &read_field(key)),
            scalar => Some(scalar.clone()),
        };
        found.is_some_and(|found| holds(&found, &state[&key.name]))
    })
}

fn message(error: &Diagnostic) -> String {
    format!("{}: {}", error.summary, error.detail)
}
