//! Takes an object through single steps with no client and no plan, for `tfgen learn`.
//!
//! A probe says what the server did, and leaves the judging to its caller. Objects go in and come
//! out as JSON, under the names of their attributes. It is no part of the stable interface.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use serde_json::Value as Json;
use tokio::sync::watch;

use super::RestResource;
use super::answer::{Read, listed};
use super::census::Collection;
use super::identity::Identity;
use super::known::Known;
use super::remote::Sight;
use super::{status, witness};
use crate::rest::codec::Payload;
use crate::rest::model::Method;
use crate::rest::reconcile::{self, Change, Private, outputs};
use crate::rest::resolved::{Node, Paging, Resource};
use crate::rest::sync::lock;
use crate::rest::{Client, Hooks, Request, Response, code};
use crate::{
    ApplyError, Capabilities, Context, CreateRequest, Diagnostic, Instance, Plan, PlanRequest,
    Resource as _, Result, Type, UpdateRequest, Value,
};

/// The most pages of a list that are read to see who else is there.
const MAX_PAGES: usize = 20;
/// The most of those objects that are read one by one.
const MAX_READS: usize = 100;

/// One resource, as one model has it.
pub struct Probe {
    handler: RestResource,
    ty: Type,
    recorder: Arc<Recorder>,
}

/// An object, with all that the engine would have stored of it.
#[derive(Clone)]
pub struct Specimen(Instance);

/// Why a step failed.
#[derive(Clone, Debug, Default)]
pub struct Setback {
    /// With no secret in it.
    pub text: String,
    /// That of the write that was refused, or else of the last answer.
    pub status: Option<u16>,
    /// The API turned down a write for the values in it.
    pub is_refusal: bool,
    /// A create may have made an object whose id is not known.
    pub may_exist: bool,
}

/// What came of a create. There may be both an object and a setback.
pub struct Creation {
    /// What it made or returned.
    pub specimen: Option<Specimen>,
    /// What went wrong.
    pub setback: Option<Setback>,
    /// That of the create's own answer.
    pub status: Option<u16>,
    /// The id in that answer, whether or not the engine took the object.
    pub answered_id: Option<String>,
}

/// What one read showed.
#[derive(Clone, Debug, Default)]
pub struct Shown {
    /// Its attributes.
    pub object: Json,
    /// Its fields, as the server sent them.
    pub payload: Json,
    /// The pointer to its status, and the value of that.
    pub status: Option<(String, String)>,
    /// It shows nothing but the values that were used to ask for it.
    pub is_empty: bool,
    /// The answer's HTTP status.
    pub code: Option<u16>,
}

/// Counts requests, and keeps what a step needs of the answers.
#[derive(Default)]
struct Recorder {
    requests: Arc<AtomicUsize>,
    seen: Mutex<Seen>,
}

#[derive(Default)]
struct Seen {
    /// The status and body of the answer to each write.
    writes: Vec<(u16, Json)>,
    last_status: Option<u16>,
    has_failed_read_last: bool,
}

impl Hooks for Recorder {
    fn before_request(&self, _: &mut Request) -> Result<()> {
        self.requests.fetch_add(1, Ordering::Relaxed);
        Ok(())
    }

    fn after_response(&self, request: &Request, response: &mut Response) -> Result<()> {
        let (mut seen, status) = (lock(&self.seen), response.status());
        let is_write = request.method() != Method::Get;
        (seen.last_status, seen.has_failed_read_last) = (Some(status), !is_write && status >= 300);
        seen.writes
            .extend(is_write.then(|| (status, response.body().clone())));
        Ok(())
    }
}

/// A context for one step, and what interrupts that as Ctrl-C would.
pub fn context(client: &Arc<Client>) -> (Context<Client>, impl Fn() + use<>) {
    let stop = watch::Sender::new(false);
    let context = Context::for_call(Some(client.clone()), Capabilities::default(), stop.clone());
    (context, move || _ = stop.send_replace(true))
}

/// Whether what a read has in a value's place is a mask or a hash.
pub fn is_concealed(shown: &Json) -> bool {
    reconcile::is_concealed(&plain(shown))
}

/// Whether a field's name or a status says that its object has been deleted.
pub fn says_deleted(text: &str) -> bool {
    status::is_deleted(text)
}

/// The keys that address an object where the server spells them otherwise than state does.
pub fn own_address(resource: &Resource, private: &[u8]) -> Vec<(String, Json)> {
    let private = Private::load(&resource.root, &resource.model.upgrades, private);
    let keys = private.unwrap_or_default().address.into_iter();
    keys.map(|(name, it)| (name, it.to_json())).collect()
}

fn plain(json: &Json) -> Value {
    Value::from_json(json).unwrap_or_default()
}

impl Probe {
    /// Each of its requests adds one to `requests`.
    pub fn new(resource: Resource, requests: &Arc<AtomicUsize>) -> Self {
        let recorder = Arc::new(Recorder {
            requests: requests.clone(),
            ..Recorder::default()
        });
        let mut handler = RestResource::new(move || resource.clone());
        handler.hooks = Some(recorder.clone());
        Self {
            ty: handler.schema().ty(),
            handler,
            recorder,
        }
    }

    /// The resource that it runs.
    pub fn resource(&self) -> &Resource {
        &self.handler.resource
    }

    /// Makes an object, whatever a validation would have said of `config`.
    pub async fn create(&self, context: &Context<Client>, config: &Json) -> Creation {
        self.begin();
        let (specimen, error) = match self.plan_and_create(context, config).await {
            Ok(made) => (Some(made), None),
            Err(error) => (error.partial.map(|it| *it), Some(error.diagnostic)),
        };
        let answer = lock(&self.recorder.seen).writes.first().cloned();
        let (status, body) = answer.unzip();
        let (resource, identity) = (self.resource(), Identity(self.resource()));
        let read = body.and_then(|it| Read::of(resource, resource.first_call(), it));
        let address = read.map(|it| identity.overwrite(&plain(config), &it.object));
        let address = address.filter(|it| identity.is_address(it));
        Creation {
            specimen: specimen.map(Specimen),
            setback: error.map(|it| self.setback(&it)),
            status,
            answered_id: address.map(|it| identity.import_id(&it)),
        }
    }

    async fn plan_and_create(
        &self,
        context: &Context<Client>,
        config: &Json,
    ) -> Result<Instance, ApplyError> {
        let (config, mut plan) = (self.typed(config)?, Plan::default());
        let request = PlanRequest {
            config: config.clone(),
            ..PlanRequest::default()
        };
        self.handler.plan(context, &request, &mut plan).await?;
        let planned = Instance::new(plan.state);
        (self
            .handler
            .create(context, CreateRequest { config, planned }))
        .await
    }

    /// Writes what differs between two configurations. Returns the object in the last write's answer.
    pub async fn update(
        &self,
        context: &Context<Client>,
        specimen: &mut Specimen,
        [prior, config]: [&Json; 2],
    ) -> Result<Json, Setback> {
        self.begin();
        let request = self.update_request(context, specimen, prior, config);
        let request = request.map_err(|it| self.setback(&it))?;
        match self.handler.update(context, request).await {
            Ok(updated) => specimen.0 = updated,
            Err(error) => {
                specimen.0 = error.partial.map_or(specimen.0.clone(), |it| *it);
                return Err(self.setback(&error.diagnostic));
            }
        }
        let (resource, answer) = (self.resource(), lock(&self.recorder.seen).writes.pop());
        let call = resource
            .update
            .as_ref()
            .map_or(&resource.read, |it| &it.call);
        let read = answer.and_then(|(_, body)| Read::of(resource, call, body));
        Ok(read.unwrap_or_default().object.to_json())
    }

    fn update_request(
        &self,
        context: &Context<Client>,
        Specimen(held): &Specimen,
        prior: &Json,
        config: &Json,
    ) -> Result<UpdateRequest> {
        let (root, identity) = (&self.resource().root, Identity(self.resource()));
        let as_state = |json| -> Result<Value> {
            let typed = self.typed(json)?;
            let filled = context.client()?.with_defaults(root, &typed, &held.state)?;
            Ok(identity.fill(&filled, &held.state))
        };
        let instance = |state| Instance::new(state).with_private(held.private.clone());
        Ok(UpdateRequest {
            config: self.typed(config)?,
            prior: instance(identity.overwrite(&as_state(prior)?, &held.state)),
            planned: instance(as_state(config)?),
        })
    }

    /// Deletes an object, and waits until it has gone.
    pub async fn delete(&self, context: &Context<Client>, it: &Specimen) -> Result<(), Setback> {
        self.begin();
        let deleted = self.handler.delete(context, it.0.clone()).await;
        deleted.map_err(|it| self.setback(&it.diagnostic))
    }

    /// Reads an object once; `None` if the model takes the answer to mean that it is gone.
    pub async fn look(
        &self,
        context: &Context<Client>,
        specimen: &Specimen,
    ) -> Result<Option<Shown>, Setback> {
        self.begin();
        let resource = self.resource();
        let sight = async {
            let remote = self.handler.remote(context, "read", &[&specimen.0.state])?;
            let known = self.known(specimen)?;
            let sight = remote.look(&known.address, known.case).await;
            sight.map_err(|it| remote.session.diagnose(it))
        };
        let Sight::Object(read) = sight.await.map_err(|it| self.setback(&it))? else {
            return Ok(None);
        };
        let payload = Payload::find(&resource.root, &read.json, &resource.read.unwrap);
        let status = status::located(resource, &payload);
        Ok(Some(Shown {
            object: read.object.to_json(),
            payload: payload.json().cloned().unwrap_or_default(),
            status: status.map(|(field, status)| (field.pointer(), status)),
            is_empty: read.is_empty(resource),
            code: lock(&self.recorder.seen).last_status,
        }))
    }

    /// Whether its list shows it, if it has one that can be read.
    pub async fn is_listed(&self, context: &Context<Client>, specimen: &Specimen) -> Option<bool> {
        let remote = self
            .handler
            .remote(context, "read", &[&specimen.0.state])
            .ok()?;
        witness::is_listed(&remote, &self.known(specimen).ok()?).await
    }

    /// The first objects of the list that a create of `config` would add to; `None` if it has a list
    /// that would not show them. They are read if the list lacks one of the `wanted` attributes.
    pub async fn neighbours(
        &self,
        context: &Context<Client>,
        config: &Json,
        wanted: &[&str],
    ) -> Option<Vec<Specimen>> {
        let (remote, config) = (
            self.handler.remote(context, "read", &[]),
            self.typed(config),
        );
        let both = remote.as_ref().ok().zip(config.ok());
        let Some(collection) = both.and_then(|(remote, config)| Collection::of(remote, &config))
        else {
            return Some(Vec::new());
        };
        let listing = collection.list(MAX_PAGES).await;
        // After any other failure there is no such list, or the create will fail too.
        let has_failed = matches!(listing.end.status(), Some(403 | 429 | 500 | 502..));
        let (root, unwrap) = (&self.resource().root, &collection.call.unwrap);
        let is_lacking = |node: &Node| {
            let mut payloads = listing
                .objects
                .iter()
                .map(|it| Payload::find(root, &it.json, unwrap));
            payloads.all(|it| it.json().and_then(|it| node.read.get(it)).is_none())
        };
        let is_slim = wanted
            .iter()
            .filter_map(|it| root.child(it))
            .any(is_lacking);
        let mut objects = Vec::from_iter(listing.objects.into_iter().map(|it| it.address));
        if let Some(remote) = remote.as_ref().ok().filter(|_| is_slim) {
            for object in objects.iter_mut().take(MAX_READS) {
                if let Ok(Some(read)) = remote.read(object).await {
                    *object = remote.identity().overwrite(&read.object, object);
                }
            }
        }
        let specimens = objects.into_iter().map(|it| Specimen(Instance::new(it)));
        (!has_failed).then(|| specimens.collect())
    }

    /// The ids on the page of this number, in the list that has `specimen`. A page that the API
    /// refuses has none, and one that fails otherwise is `None`.
    pub async fn page(
        &self,
        context: &Context<Client>,
        specimen: &Specimen,
        number: usize,
    ) -> Option<Vec<String>> {
        let (resource, state) = (self.resource(), &specimen.0.state);
        let call = resource.list.as_ref().unwrap_or(&resource.read);
        let Some(Paging::Page { parameter, .. }) = &call.paging else {
            return None;
        };
        let remote = self.handler.remote(context, "read", &[state]).ok()?;
        let parents = (resource.root).children_where(|it| it.model.parameter || it.identity);
        let parents = Value::object(parents.map(|it| (it.name(), state.get(it.name()))));
        let mut request = remote.session.request(call, &parents, Vec::new()).ok()?;
        request.set_parameter(parameter, number.into());
        request.repeatable = false;
        let response = remote.session.call(call, request).await.ok()?;
        if !response.is_success() {
            return matches!(response.status, 400 | 404 | 422).then(Vec::new);
        }
        let elements = call.items.as_ref()?.get(&response.json)?.as_array()?;
        let id = |element: &Json| {
            let read = listed(resource, call, element.clone(), &parents)?;
            Some(remote.identity().import_id(&read.address))
        };
        elements.iter().map(id).collect()
    }

    /// Whether a plan from one object to the other would leave the output at `path` unknown.
    pub fn foresees(&self, [prior, planned]: [&Json; 2], path: &str) -> bool {
        let (root, [prior, planned]) = (&self.resource().root, [prior, planned].map(plain));
        let change = Change {
            configured: &planned,
            planned: &planned,
            prior: &prior,
        };
        let plan = outputs::with_unknown(root, change, &Private::default(), false);
        !path.split('.').fold(&plan, Value::get).is_known()
    }

    /// Whether `text` has one of the provider's secrets in it.
    pub fn has_secret(&self, context: &Context<Client>, text: &str) -> bool {
        let remote = self.handler.remote(context, "read", &[]).ok();
        remote.is_none_or(|it| it.session.scanner().finds(text))
    }

    /// The id that imports it.
    pub fn id(&self, specimen: &Specimen) -> String {
        let address = self.known(specimen).unwrap_or_default().address;
        Identity(self.resource()).import_id(&address)
    }

    /// Whether nothing has shown that its create made it.
    pub fn may_be_older(&self, specimen: &Specimen) -> bool {
        (self.handler.load(&specimen.0).ok()).is_none_or(|it| it.private.may_be_older)
    }

    fn known(&self, specimen: &Specimen) -> Result<Known> {
        Ok(Known::of(self.resource(), &self.handler.load(&specimen.0)?))
    }

    fn typed(&self, json: &Json) -> Result<Value> {
        let mut value = Value::from_json(json)?;
        match value.conform(&self.ty).pop() {
            Some(error) => {
                Err(Diagnostic::error("A value has the wrong type").detail(error.to_string()))
            }
            None => Ok(value),
        }
    }

    fn begin(&self) {
        *lock(&self.recorder.seen) = Seen::default();
    }

    fn setback(&self, error: &Diagnostic) -> Setback {
        let seen = lock(&self.recorder.seen);
        let is_of_write = !seen.writes.is_empty() && !seen.has_failed_read_last;
        let text = format!("{}: {}", error.summary, error.detail);
        let is_refusal = error.code == Some(code::REFUSED) && is_of_write;
        let refused = seen.writes.last().filter(|_| is_refusal);
        Setback {
            text: text.trim_end_matches([':', ' ']).to_owned(),
            status: refused.map(|it| it.0).or(seen.last_status),
            is_refusal,
            may_exist: error.code == Some(code::MAY_EXIST),
        }
    }
}

impl Specimen {
    /// Its attributes, as state would have them.
    pub fn state(&self) -> Json {
        self.0.state.to_json()
    }
}
