//! A data source, run from its model.

use async_trait::async_trait;
use serde_json::Value as Json;

use super::codec::{Payload, decode};
use super::http::Failure;
use super::model::{self, Kind, Method};
use super::reconcile::{Screen, Withheld, satisfied};
use super::resolved::{Call, Node, Shape};
use super::session::{Pages, Session};
use super::{Client, schema, stateless, validate};
use crate::{Context, DataSource, Result, Schema, Value};

pub(super) struct RestDataSource {
    model: model::DataSource,
    read: Call,
    root: Node,
}

impl RestDataSource {
    pub fn new(mut model: model::DataSource) -> Self {
        let read = Call::new(&model.read);
        Self {
            root: Node::of_call(std::mem::take(&mut model.attributes), &read),
            read,
            model,
        }
    }

    async fn fetch(&self, session: &Session<'_>, mut config: Value) -> Result<Value, Failure> {
        let call = &self.read;
        let request = stateless::request(session, call, &config)?;
        let name = self.model.results.as_ref();
        let results = name.and_then(|name| self.root.child(name));
        if call.items.is_some() {
            let pages = Pages::new(session, call, request);
            let Some(results) = results else {
                return self.pick_one(pages, &config).await;
            };
            config.set(results.name(), self.collect(pages, results).await?);
        } else {
            let body = session.body(call, session.expect(call, request).await?)?;
            let Some(results) = results else {
                return Ok(stateless::result(&self.root, call, &config, &body));
            };
            config.set(results.name(), self.whole(results.shape(), &body));
        }
        Ok(config)
    }

    /// The elements of every page, as the value of `results`.
    async fn collect(&self, pages: Pages<'_>, results: &Node) -> Result<Value, Failure> {
        let element = results.shape().element();
        let elements = pages.all_or_fail().await?;
        let values = elements.iter().map(|json| self.whole(element, json));
        let found = values.filter(|value| !value.is_null()).collect();
        let list = Value::List(found);
        Ok(match results.model.kind.element() {
            Some(_) => list,
            None => decode(results.shape(), &list.to_json()),
        })
    }

    /// The one element that has the configured values.
    async fn pick_one(&self, pages: Pages<'_>, config: &Value) -> Result<Value, Failure> {
        let call = &self.read;
        let mut found = pages.all_or_fail().await?;
        found.retain(|it| self.is_picked(config, it));
        let summary = match &found[..] {
            [only] => return Ok(stateless::result(&self.root, call, config, only)),
            [] => "No object matches",
            _ => "Several objects match",
        };
        let detail = format!(
            "{} of the objects that {call} lists have the configured values, and exactly one must.",
            found.len()
        );
        Err(Failure::new(summary, detail))
    }

    /// Reads an answer, or an element of one, as a value of `shape`.
    fn whole(&self, shape: Shape<'_>, json: &Json) -> Value {
        let unwrap = &self.read.unwrap;
        if *shape.kind == Kind::Object && json.is_object() {
            return Payload::find(shape.node, json, unwrap).decode(shape.node);
        }
        decode(shape, unwrap.get(json).unwrap_or(json))
    }

    fn is_picked(&self, config: &Value, element: &Json) -> bool {
        let call = &self.read;
        let object = Payload::find(&self.root, element, &call.unwrap).decode(&self.root);
        // What a POST has sent in its body is the server's to apply, unless the element shows it.
        let mut keys = self.root.children_where(|node| node.is_readable());
        keys.all(|node| {
            let found = object.get(node.name());
            (call.model.method != Method::Get && found.is_null())
                || satisfied(node.shape(), config.get(node.name()), found)
        })
    }
}

#[async_trait]
impl DataSource<Client> for RestDataSource {
    fn schema(&self) -> Schema {
        schema::of_data_source(&self.root, &self.model)
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &self.root, config);
        Ok(())
    }

    async fn read(&self, context: &Context<Client>, config: Value) -> Result<Value> {
        let (session, config) = stateless::begin(context, &self.root, &config)?;
        let outcome = self.fetch(&session, config.clone()).await;
        let found = outcome.map_err(|failure| session.diagnose(failure))?;
        let mut withheld = Withheld::default();
        let shown = Screen::new(&self.root, &config, &[&found]).apply(&found, &mut withheld);
        for path in &withheld.all {
            context.report(stateless::screened(path));
        }
        Ok(shown)
    }
}
