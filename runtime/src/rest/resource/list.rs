//! Lists a resource's existing objects, for `terraform query`.

use std::collections::BTreeSet;

use async_trait::async_trait;

use super::Managed;
use super::read::Found;
use crate::rest::codec::text;
use crate::rest::http::{DEFAULT_TIMEOUT, Failure, Pages, Session, placeholders};
use crate::rest::model::{self, Attribute, Presence, Role};
use crate::rest::resolved::Node;
use crate::rest::settle::{Memory, refresh, request};
use crate::rest::vocabulary::DESCRIBING_FIELDS;
use crate::rest::{Client, schema, validate};
use crate::{
    Context, ListItem, ListRequest, ListResource, ListSink, Result, Schema, SchemaKind, Value,
};

/// The arguments of a `list` block: the parents that the call names, and the API's filters.
pub(crate) fn list_arguments(resource: &model::Resource) -> Node {
    let used = resource.list.as_ref().map(placeholders).unwrap_or_default();
    let is_filter = |name: &str| resource.filters.iter().any(|filter| filter.name == name);
    let parents = resource
        .attributes
        .iter()
        .filter(|a| used.contains(&a.name.as_str()) && !is_filter(&a.name));
    let parents = parents.map(|parent| {
        let mut argument = Attribute::new(&parent.name, parent.kind.clone());
        let is_required = parent.presence == Presence::Required
            && (parent.parameter || resource.identity.contains(&parent.name));
        let in_path = resource.list.as_ref().is_some_and(|call| {
            let path_only = model::Call {
                query: Default::default(),
                headers: Default::default(),
                ..call.clone()
            };
            placeholders(&path_only).contains(&parent.name.as_str())
        });
        argument.presence = if is_required || in_path {
            Presence::Required
        } else {
            Presence::Optional
        };
        argument.description = parent.description.clone();
        argument.setting = parent.setting.clone();
        argument
    });
    let mut arguments: Vec<_> = parents.chain(resource.filters.iter().cloned()).collect();
    for argument in &mut arguments {
        argument.parameter |= used.contains(&argument.name.as_str());
    }
    Node::root(arguments)
}

pub(crate) struct Listed {
    resource: Managed,
    arguments: Node,
}

impl Listed {
    pub fn new(name: &str, model: model::Resource) -> Self {
        Self {
            arguments: list_arguments(&model),
            resource: Managed::new(name, model),
        }
    }

    async fn stream(
        &self,
        session: &Session<'_>,
        config: &Value,
        include_state: bool,
        sink: &mut ListSink,
    ) -> Result<(), Failure> {
        let resource = &self.resource;
        let call = resource.model.list.as_ref().ok_or_else(|| {
            Failure::new(
                format!("{} cannot be listed", resource.name),
                "The API has no operation that lists it.",
            )
        })?;
        let first = session.request(call, config, request::for_create(&self.arguments, config))?;
        let mut pages = Pages::new(session, call, first);
        let mut seen = BTreeSet::new();
        while let Some(elements) = pages.next_elements().await? {
            for object in elements
                .into_iter()
                .filter_map(|element| resource.listed(call, element, config))
            {
                // Pages shift while they are read, and one object must not be imported twice.
                if !seen.insert(resource.import_id(&object)) {
                    continue;
                }
                let Some(item) = self.item(session, config, &object, include_state).await? else {
                    continue;
                };
                if sink.send(item).await.is_break() {
                    return Ok(());
                }
            }
        }
        Ok(())
    }

    async fn item(
        &self,
        session: &Session<'_>,
        config: &Value,
        object: &Value,
        include_state: bool,
    ) -> Result<Option<ListItem>, Failure> {
        let resource = &self.resource;
        let root = &resource.root;
        let parents = root.children.iter().filter(|node| node.model.parameter);
        let parents = Value::object(parents.map(|node| (node.name(), config.get(node.name()))));
        let mut state = resource.with_identity(&parents, object);
        if include_state {
            // A list often shows less of an object than a read, which is what an import will use.
            let read = match resource.model.read.items {
                Some(_) => object.clone(),
                None => match resource.fetch(session, &state).await? {
                    Found::Present(seen) if seen.value.is_null() => object.clone(),
                    Found::Present(seen) => seen.value,
                    Found::Gone => return Ok(None),
                },
            };
            state =
                refresh::refresh(root, &state, &Memory::importing(), &read, &BTreeSet::new()).state;
        }
        let mut names = [root.with_role(Role::Name), root.called(DESCRIBING_FIELDS)]
            .into_iter()
            .flatten()
            .filter(|node| !node.is_secret())
            .filter_map(|node| text(object.get(node.name())));
        let name = names
            .find(|name| !name.is_empty())
            .unwrap_or_else(|| resource.import_id(object));
        let identity = resource.instance(Value::Null, &Memory::default()).identity;
        Ok(Some(ListItem::new(name, state).with_identity(identity)))
    }
}

#[async_trait]
impl ListResource<Client> for Listed {
    fn schema(&self) -> Schema {
        schema::of(
            &self.arguments,
            SchemaKind::ListResource,
            &self.resource.model.description,
            false,
        )
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &self.arguments, config);
        Ok(())
    }

    async fn list(
        &self,
        context: &Context<Client>,
        request: ListRequest,
        sink: &mut ListSink,
    ) -> Result<()> {
        let session = Session::new(context, &self.resource.root, DEFAULT_TIMEOUT)?;
        let config = session
            .client
            .with_defaults(&self.arguments, &request.config)?;
        // A parent is marked as a secret on the resource, and a filter among the arguments.
        session.guard(&config);
        session.guard_as(&self.arguments, &config);
        self.stream(&session, &config, request.include_state, sink)
            .await
            .map_err(|failure| session.diagnose(failure))
    }
}
