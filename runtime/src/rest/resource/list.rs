//! Lists a resource's existing objects, for `terraform query`.

use std::collections::BTreeSet;

use async_trait::async_trait;

use super::answer::listed;
use super::remote::Remote;
use crate::rest::code::KNOWN_BY_SECRET;
use crate::rest::codec::text;
use crate::rest::deferred::Deferred;
use crate::rest::http::Failure;
use crate::rest::model::{self, Declaration, Role};
use crate::rest::reconcile::{
    Screen, Stored, Withheld, refresh, request, secrets, without_secrets,
};
use crate::rest::resolved::{Node, Resource};
use crate::rest::session::{DEFAULT_TIMEOUT, Pages, Session};
use crate::rest::vocabulary::DESCRIBING_FIELDS;
use crate::rest::{Client, schema, validate};
use crate::{Context, ListItem, ListRequest, ListResource, ListSink, Result, Schema, Value};

pub(crate) struct RestListResource {
    declare: Declaration<model::Resource>,
    resource: Deferred<Resource>,
}

impl RestListResource {
    pub fn new(name: String, declare: Declaration<model::Resource>) -> Self {
        let again = declare.clone();
        let resource = Deferred::new(move || Resource::new(&name, again()));
        Self { declare, resource }
    }
}

#[async_trait]
impl ListResource<Client> for RestListResource {
    fn schema(&self) -> Schema {
        schema::list(&(self.declare)())
    }

    fn validate(&self, context: &Context<Client>, config: &Value) -> Result<()> {
        validate::report(context, &self.resource.list_arguments, config);
        Ok(())
    }

    async fn list(
        &self,
        context: &Context<Client>,
        mut request: ListRequest,
        sink: &mut ListSink,
    ) -> Result<()> {
        let (resource, arguments) = (&*self.resource, &self.resource.list_arguments);
        let session = Session::new(context, &resource.root, DEFAULT_TIMEOUT)?;
        request.config = session
            .client
            .with_defaults(arguments, &request.config, &Value::Null)?;
        // A parent is marked as a secret on the resource, and a filter among the arguments.
        session.hide_secrets(&resource.root, &request.config);
        session.hide_secrets(arguments, &request.config);
        let remote = Remote { session, resource };
        let outcome = stream(&remote, &request, sink).await;
        outcome.map_err(|failure| remote.session.diagnose(failure))
    }
}

async fn stream(
    remote: &Remote<'_>,
    request: &ListRequest,
    sink: &mut ListSink,
) -> Result<(), Failure> {
    let (resource, config) = (remote.resource, &request.config);
    let call = resource.list.as_ref().ok_or_else(|| {
        let summary = format!("{} cannot be listed", resource.name);
        Failure::new(summary, "The API has no operation that lists it.")
    })?;
    if let Some(node) = resource.identity().find(|it| it.model.sensitive) {
        return Err(known_by_secret(resource, node));
    }
    let entries = request::for_create(&resource.list_arguments, config);
    let first = remote.session.request(call, config, entries)?;
    let mut pages = Pages::new(&remote.session, call, first);
    let mut seen = BTreeSet::new();
    while let Some(elements) = pages.next_elements().await? {
        for element in elements {
            // Pages shift while they are read, and one object must not be imported twice.
            if let Some(object) = listed(resource, call, element, config).map(|it| it.address)
                && seen.insert(remote.identity().import_id(&object))
                && let Some(item) = item(remote, request, &object).await?
                && sink.send(item).await.is_break()
            {
                return Ok(());
            }
        }
    }
    Ok(())
}

fn known_by_secret(resource: &Resource, node: &Node) -> Failure {
    let detail = format!(
        "Its objects are known by `{}`, {KNOWN_BY_SECRET}.",
        node.name()
    );
    Failure::new(format!("{} cannot be listed", resource.name), detail)
}

async fn item(
    remote: &Remote<'_>,
    request: &ListRequest,
    object: &Value,
) -> Result<Option<ListItem>, Failure> {
    let (root, identity) = (&remote.resource.root, remote.identity());
    let secrets = secrets(root.shape(), object);
    let is_secret = |it: &&Node| {
        object
            .get(it.name())
            .as_str()
            .is_some_and(|id| secrets.iter().any(|it| it == id))
    };
    if let Some(node) = remote
        .resource
        .own_key()
        .filter(|it| it.is_output())
        .filter(is_secret)
    {
        return Err(known_by_secret(remote.resource, node));
    }
    let parents = root.children_where(|node| node.model.parameter);
    let parents = Value::object(parents.map(|it| (it.name(), request.config.get(it.name()))));
    let mut state = identity.overwrite(&parents, object);
    if request.include_state {
        // A list often shows less of an object than a read, which is what an import will use.
        let read = match remote.resource.read.items {
            Some(_) => object.clone(),
            None => match remote.read(&state).await? {
                Some(read) if read.object.is_null() => object.clone(),
                Some(read) => read.object,
                None => return Ok(None),
            },
        };
        let refreshed = refresh::refresh(root, &Stored::importing(state), &read, &BTreeSet::new());
        state = refreshed.stored.state;
    }
    // A query prints all of this, and marks none of it as sensitive.
    let screen = Screen::new(root, &Value::Null, &[object]);
    let shown = |it| without_secrets(root.shape(), &screen.apply(it, &mut Withheld::default()));
    let (state, object) = (shown(&state), &shown(object));
    let names = [root.with_role(Role::Name), root.called(DESCRIBING_FIELDS)].concat();
    let name = names
        .into_iter()
        .filter_map(|node| text(object.get(node.name())))
        .find(|name| !name.is_empty());
    let name = name.unwrap_or_else(|| identity.import_id(object));
    let item = ListItem::new(name, state).with_identity(identity.fixed());
    Ok(Some(item))
}
