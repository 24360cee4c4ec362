//! A data source, run from its model.

use async_trait::async_trait;
use serde_json::Value as Json;

use super::codec::{Payload, Purpose, decode, holds_records};
use super::deferred::Deferred;
use super::http::{Failure, Request, Response};
use super::model::{self, Declaration, Kind, Method};
use super::reconcile::{Screen, Withheld, satisfied};
use super::resolved::{Call, Node, Shape};
use super::schema::Outputs;
use super::session::{Pages, Session, outcome};
use super::vocabulary::ABOUT_WORK;
use super::{Client, made, schema, stateless, validate};
use crate::{Context, DataSource, Diagnostic, Result, Schema, Value};

pub(super) struct RestDataSource(Deferred<Source>);

impl RestDataSource {
    pub fn new(declare: Declaration<model::DataSource>) -> Self {
        Self(Deferred::new(move || Source::new(declare())))
    }
}

#[async_trait]
impl DataSource<Client> for RestDataSource {
    fn schema(&self) -> Schema {
        let Source { root, model, .. } = self.0.passing();
        schema::of_data_source(&root, &model, Outputs::Abridged)
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        self.0.validate(context, config)
    }

    async fn read(&self, context: &Context<Client>, config: Value) -> Result<Value> {
        self.0.read(context, config).await
    }
}

struct Source {
    model: model::DataSource,
    read: Call,
    search: Option<Call>,
    root: Node,
}

impl Source {
    fn new(mut model: model::DataSource) -> Self {
        let read = Call::new(&model.read);
        Self {
            root: Node::of_call(std::mem::take(&mut model.attributes), &read),
            search: model.search.as_ref().map(Call::new),
            read,
            model,
        }
    }

    fn results(&self) -> Option<&Node> {
        self.root.child(self.model.results.as_ref()?)
    }

    async fn fetch(&self, session: &Session<'_>, mut config: Value) -> Result<Value, Failure> {
        let call = &self.read;
        if let Some(search) = &self.search {
            return self.find(session, search, config).await;
        }
        let request = stateless::request(session, call, &config)?;
        let results = self.results();
        if call.items.is_some() {
            let pages = Pages::new(session, call, request);
            let Some(results) = results else {
                let only = self.only_match(call, pages, &config).await?;
                return Ok(stateless::result(&self.root, call, &config, &only));
            };
            config.set(results.name(), self.collect(pages, results).await?);
        } else {
            let body = self.answer(session, &config, request).await?;
            let Some(results) = results else {
                return Ok(stateless::result(&self.root, call, &config, &body));
            };
            config.set(results.name(), self.whole(results.shape(), &body));
        }
        Ok(config)
    }

    /// The body of the read's answer, once that is ready.
    async fn answer(
        &self,
        session: &Session<'_>,
        config: &Value,
        mut request: Request,
    ) -> Result<Json, Failure> {
        let call = &self.read;
        request.is_for_one_object = self
            .results()
            .is_none_or(|it| it.model.kind == Kind::Object);
        // An operation has an id and a status too.
        let is_data = |it: &Node| !it.api_name().is_some_and(|name| ABOUT_WORK.contains(name));
        let has_only_that = !self.root.declared().any(|it| it.is_output() && is_data(it));
        let has_result = |it: &Response| match self.model.results {
            Some(_) => it.status != 202 && it.json.get("status").is_none(),
            None if has_only_that => it.status != 202,
            None => stateless::shows(&self.root, call, it, is_data),
        };
        match outcome(session, call, config, request, has_result).await? {
            response if response.is_success() => session.body(call, response),
            response => Err(session.refusal(&response)),
        }
    }

    /// Reads the object at its key, which the list gives if the configuration does not.
    async fn find(
        &self,
        session: &Session<'_>,
        search: &Call,
        mut config: Value,
    ) -> Result<Value, Failure> {
        let call = &self.read;
        let keys = self.unset_keys(&config);
        if !keys.is_empty() {
            let pages = Pages::new(
                session,
                search,
                session.request(search, &config, Vec::new())?,
            );
            let found = self.only_match(search, pages, &config).await?;
            for key in keys {
                let json = Payload::find(&self.root, &found, &search.unwrap).get(&key.read);
                config.set(
                    key.name(),
                    json.map(|it| decode(key.shape(), it)).unwrap_or_default(),
                );
            }
        }
        let request = stateless::request(session, call, &config)?;
        let body = self.answer(session, &config, request).await?;
        if !self.is_picked(call, &config, &body) {
            let detail = format!("What {call} shows does not have {}.", self.wanted(&config));
            return Err(Failure::new("No object matches", detail));
        }
        Ok(stateless::result(&self.root, call, &config, &body))
    }

    /// The arguments in the read's path that `config` lacks.
    fn unset_keys(&self, config: &Value) -> Vec<&Node> {
        let keys = self
            .read
            .path
            .sources()
            .filter_map(|it| self.root.child(it));
        let is_unset = |it: &&Node| config.get(it.name()).is_null() && !it.has_default();
        keys.filter(is_unset).collect()
    }

    /// The arguments by which an element of a list is picked.
    fn criteria(&self) -> impl Iterator<Item = &Node> {
        let is_key = |it: &Node| self.search.is_some() && it.model.parameter;
        (self.root.arguments()).filter(move |it| it.is_readable() && !is_key(it))
    }

    fn wanted(&self, config: &Value) -> String {
        let set = self
            .criteria()
            .filter(|it| !config.get(it.name()).is_null());
        let each = set.map(|it| format!("`{}` = {}", it.name(), config.get(it.name()).to_json()));
        Some(Vec::from_iter(each).join(" and "))
            .filter(|it| !it.is_empty())
            .unwrap_or("the configured values".into())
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
    async fn only_match(
        &self,
        call: &Call,
        pages: Pages<'_>,
        config: &Value,
    ) -> Result<Json, Failure> {
        let mut found = pages.all_or_fail().await?;
        found.retain(|it| self.is_picked(call, config, it));
        // Pages shift while they are read.
        found.dedup();
        let summary = match found.len() {
            1 => return Ok(found.remove(0)),
            0 => "No object matches",
            _ => "Several objects match",
        };
        let (count, wanted) = (found.len(), self.wanted(config));
        let detail = format!(
            "{count} of the objects that {call} lists have {wanted}, and exactly one must."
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

    fn is_picked(&self, call: &Call, config: &Value, element: &Json) -> bool {
        let object = Payload::find(&self.root, element, &call.unwrap).decode(&self.root);
        // What a POST has sent in its body is the server's to apply, unless the element shows it.
        let is_sent = call.model.method != Method::Get && self.search.is_none();
        self.criteria().all(|node| {
            let found = object.get(node.name());
            (is_sent && found.is_null()) || satisfied(node.shape(), config.get(node.name()), found)
        })
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &self.root, config);
        let keys = self.unset_keys(config);
        let is_unset = |it: &Node| config.get(it.name()).is_null();
        if self.search.is_some() && !keys.is_empty() && self.criteria().all(is_unset) {
            let names = keys.into_iter().chain(self.criteria()).map(Node::name);
            let detail = format!("Set one of `{}`.", Vec::from_iter(names).join("`, `"));
            context.report(Diagnostic::error("Missing required argument").detail(detail));
        }
        Ok(())
    }

    async fn read(&self, context: &Context<Client>, config: Value) -> Result<Value> {
        let (mut session, config) = stateless::begin(context, &self.root, &config)?;
        let calls = [Some(&self.read), self.search.as_ref()];
        session.purpose = (self.results().is_none_or(holds_records))
            .then_some(Purpose::DataSource(&self.root, calls));
        let outcome = self.fetch(&session, config.clone()).await;
        let mut found = outcome.map_err(|failure| session.diagnose(failure))?;
        made::fill(&self.root, &mut found);
        let mut withheld = Withheld::default();
        let shown = Screen::new(&self.root, &config, &[&found]).apply(&found, &mut withheld);
        for path in &withheld.all {
            context.report(stateless::screened(path));
        }
        Ok(shown)
    }
}
