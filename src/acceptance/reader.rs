//! Asks the server what it holds. It borrows the provider's connection, and none of its state or
//! its reading of answers.

use std::sync::Arc;

use anyhow::Result;
use serde_json::Value as Json;
use tfgen_generator::text::text_of;
use tfgen_runtime::rest::Client;
use tfgen_runtime::rest::model::{Encoding, Model};
use tfgen_runtime::rest::probe::{Probe, Specimen};
use tfgen_runtime::rest::resolved::{Field, Node, Resource};
use tfgen_runtime::{Context, Diagnostic, Value};

use super::arguments::is_hidden;
use super::case::Case;
use super::compare::{arrived, holds, is_blank};
use super::supplied::references;
use crate::dev::Redirect;
use crate::mock::Mock;

pub(super) struct Reader<'a> {
    runtime: tokio::runtime::Runtime,
    context: Context<Client>,
    mock: Option<&'a Mock<'a>>,
}

/// What came of a read.
pub(super) enum Read {
    Gone,
    /// The answer, or the object's element in a list.
    Present(Json),
    /// With the status, if there was an answer.
    Failed(Option<u16>, String),
}

impl<'a> Reader<'a> {
    pub fn new(model: &Model, redirect: &Redirect, mock: Option<&'a Mock<'a>>) -> Result<Self> {
        let runtime = tokio::runtime::Builder::new_current_thread()
            .enable_all()
            .build()?;
        let client = runtime.block_on(redirect.connect(model))?;
        let context = Context::new(Some(client));
        Ok(Self {
            runtime,
            context,
            mock,
        })
    }

    /// Reads the object that the attributes in `state` address.
    pub fn read(&self, resource: &Resource, state: &Json) -> Read {
        match self.runtime.block_on(self.send(resource, state)) {
            Ok(Read::Present(answer)) if is_marked_gone(resource, &answer) => Read::Gone,
            Ok(read) => read,
            Err(error) => Read::Failed(None, message(&error)),
        }
    }

    async fn send(&self, resource: &Resource, state: &Json) -> tfgen_runtime::Result<Read> {
        let call = &resource.read.model;
        let request = self
            .context
            .client()?
            .request(call, &Value::from_json(state)?)?;
        if call.items.is_some() {
            let elements = request.list(&self.context, call).await?.unwrap_or_default();
            let mut own = elements
                .into_iter()
                .filter(|it| is_element(resource, state, it));
            return Ok(own.next().map_or(Read::Gone, Read::Present));
        }
        let response = request.send(&self.context).await?;
        let status = response.status();
        let text = response.text().map(Json::from);
        let means_gone = [404, 410].contains(&status) || call.gone.contains(&status);
        Ok(match response.success() {
            Ok(json) if means_gone && !holds_arguments(resource, &json) => Read::Gone,
            Ok(json) => Read::Present(text.unwrap_or(json)),
            Err(_) if means_gone => Read::Gone,
            Err(error) => Read::Failed(Some(status), message(&error)),
        })
    }

    /// Whether the resource's list has the object's key anywhere in an element, if it can be read.
    pub fn is_listed(&self, resource: &Resource, state: &Json) -> Option<bool> {
        let (call, context) = (&resource.list.as_ref()?.model, &self.context);
        let parents = resource
            .root
            .children_where(|it| it.identity || it.model.parameter);
        let parents = Json::from_iter(parents.map(|it| (it.name(), state[it.name()].clone())));
        let request = context
            .client()
            .ok()?
            .request(call, &Value::from_json(&parents).ok()?);
        let elements = self
            .runtime
            .block_on(request.ok()?.list(context, call))
            .ok()??;
        Some(holds(&elements.into(), &state[resource.own_key()?.name()]))
    }

    /// The objects of the list that the case's create would add to.
    pub fn neighbours(&self, case: &Case<'_>, wanted: &[&str]) -> Option<Vec<Specimen>> {
        let mut config = case.create.clone();
        config.retain(|name, it| {
            let node = case.resource.root.child(name);
            node.is_some_and(|it| it.model.parameter || it.identity) && references(it).is_empty()
        });
        let probe = Probe::new(case.resource.clone(), &Arc::default());
        self.runtime
            .block_on(probe.neighbours(&self.context, &config.into(), wanted))
    }

    /// What the server has for an argument; nothing where there is no way to tell.
    pub fn value(
        &self,
        resource: &Resource,
        state: &Json,
        answer: &Json,
        node: &Node,
    ) -> Option<Json> {
        if !is_hidden(node) {
            return Some(find(resource, answer, &node.read).unwrap_or_default());
        }
        let key = |it: &Node| Some((it.name().to_owned(), text_of(&state[it.name()])?));
        let keys = resource.identity().filter_map(key).collect();
        Some(self.mock?.stored(&resource.name, &keys, &node.read))
    }
}

/// A field of the payload, which a server may have put in one envelope more or fewer than it says.
fn find(resource: &Resource, answer: &Json, field: &Field) -> Option<Json> {
    let declared = &resource.read.unwrap;
    if resource.read.model.encoding == Encoding::Bare {
        return declared.get(answer).cloned();
    }
    let envelope = declared.get(answer).and_then(Json::as_object);
    let is_attribute = |key: &String| {
        let mut nodes = resource.root.declared();
        nodes.any(|it| it.read.keys().first() == Some(key))
    };
    let deeper = envelope
        .iter()
        .flat_map(|it| it.keys())
        .filter(|key| !is_attribute(key))
        .map(|key| Field::parse(key).under(declared));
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
        find(resource, answer, field).is_some_and(|found| match mark {
            Json::Bool(true) => !is_blank(&found),
            _ => lower_case(&found) == lower_case(mark),
        })
    })
}

/// Whether an answer shows more of an object than its identity.
fn holds_arguments(resource: &Resource, answer: &Json) -> bool {
    let others = resource.root.arguments().filter(|it| !it.identity);
    others
        .filter_map(|it| find(resource, answer, &it.read))
        .any(|found| !is_blank(&found))
}

/// Whether an element of a list has those parts of the identity that the list's URL does not.
fn is_element(resource: &Resource, state: &Json, element: &Json) -> bool {
    let mut keys = (resource.identity()).filter(|it| !resource.read.uses(it.name()));
    keys.all(|key| {
        let found = match element {
            Json::Object(_) => find(resource, element, &key.read),
            scalar => Some(scalar.clone()),
        };
        found.is_some_and(|found| arrived(key.shape(), &state[key.name()], &found))
    })
}

fn message(error: &Diagnostic) -> String {
    format!("{}: {}", error.summary, error.detail)
}
