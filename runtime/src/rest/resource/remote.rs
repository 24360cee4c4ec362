//! A resource's objects on the server: one look at one, directly or in a list, and what every
//! write to one needs. What a look proves is for [`super::presence`] to say.

use std::sync::atomic::Ordering;

use reqwest::header::{ACCEPT_ENCODING, HeaderValue};
use serde_json::Value as Json;

use super::answer::{Read, key_in};
use super::identity::Identity;
use crate::Value;
use crate::rest::codec::{Payload, decode, decode_answer, text};
use crate::rest::http::{Failure, Request, Response};
use crate::rest::model::Encoding;
use crate::rest::resolved::{Call, FurtherRead, Node, Resource};
use crate::rest::session::{Operation, Page, Pages, Session, outcome};
use crate::value::normalize;

pub(super) struct Remote<'a> {
    pub session: Session<'a>,
    pub resource: &'a Resource,
}

/// What one look showed.
pub(super) enum Sight {
    Object(Box<Read>),
    /// It is marked as deleted, or is empty where the model says that this means so.
    Deleted,
    /// The list that it is read from is whole, and lacks it.
    Unlisted,
    /// The status says that it, or the list that it is read from, does not exist.
    Missing(Box<Response>),
}

/// Whether an element of a list may be the object though its name is in another case.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Case {
    #[default]
    Exact,
    /// It is not known yet whether the server folds names.
    Any,
}

impl Sight {
    pub fn object(self) -> Option<Read> {
        match self {
            Self::Object(read) => Some(*read),
            _ => None,
        }
    }
}

impl<'a> Remote<'a> {
    pub fn identity(&self) -> Identity<'a> {
        Identity(self.resource)
    }

    pub fn read_request(&self, address: &Value) -> Result<Request, Failure> {
        self.session
            .request(&self.resource.read, address, Vec::new())
    }

    /// Reads the object at `address`; `None` if this one look does not show it.
    pub async fn read(&self, address: &Value) -> Result<Option<Read>, Failure> {
        Ok(self.look(address, Case::Exact).await?.object())
    }

    pub async fn look(&self, address: &Value, case: Case) -> Result<Sight, Failure> {
        if self.resource.model.unreadable {
            let mut read = Box::<Read>::default();
            read.address.clone_from(address);
            return Ok(Sight::Object(read));
        }
        let (call, request) = (&self.resource.read, self.read_request(address)?);
        let mut sight = match call.items {
            Some(_) => self.look_in_list(request, address, case).await?,
            None => self.look_directly(call, request).await?,
        };
        if let Sight::Object(read) = &mut sight {
            read.address = self.identity().overwrite(address, &read.address);
            self.session.hide_secrets(&self.resource.root, &read.object);
            self.read_further(read).await?;
            // Private state is stored in the clear.
            let scanner = self.session.scanner();
            let fingerprint = &mut read.fingerprint;
            fingerprint.fields.retain(|_, it| !scanner.finds(it));
            fingerprint.endpoint = Some(self.endpoint());
        }
        Ok(sight)
    }

    /// Adds the attributes that other calls show.
    async fn read_further(&self, read: &mut Read) -> Result<(), Failure> {
        let (session, root) = (&self.session, &self.resource.root);
        for FurtherRead { call, root: part } in &self.resource.reads {
            let values = self.identity().overwrite(&read.object, &read.address);
            let response = session.call(call, session.request(call, &values, Vec::new())?);
            let shown = match response.await? {
                response if response.is_gone(&call.model.gone) => Value::Null,
                response if response.is_success() => {
                    let json = session.body(call, response)?;
                    decode_answer(part, call, &Payload::find(part, &json, &call.unwrap))
                }
                // Its status is not the object's, of which a refusal could be taken to speak.
                response => {
                    return Err(Failure {
                        status: None,
                        ..session.refusal(&response)
                    });
                }
            };
            for name in part.declared().map(Node::name) {
                read.object.set(name, shown.get(name));
            }
            session.hide_secrets(root, &read.object);
        }
        Ok(())
    }

    /// Where its objects are read, without any secret in it: the endpoint, unless the read has a host
    /// of its own.
    pub fn endpoint(&self) -> String {
        let (session, addresses) = (&self.session, &self.session.connection.addresses);
        let server = self.resource.read.server.as_ref();
        let server = server.and_then(|it| session.client.sources(&Value::Null).fill(it));
        let endpoint = addresses.endpoint.as_str().trim_end_matches('/');
        let own = addresses.base(server.as_deref()).ok();
        let own = own.filter(|it| !it.starts_with(&format!("{endpoint}/")));
        session
            .scanner()
            .hide_whole(own.as_deref().unwrap_or(endpoint))
    }

    /// Looks with a call that answers with one object.
    pub async fn look_directly(&self, call: &Call, mut request: Request) -> Result<Sight, Failure> {
        // A server that compresses an answer gives it another `ETag`, which no write would match.
        let identity = HeaderValue::from_static("identity");
        request.headers.entry(ACCEPT_ENCODING).or_insert(identity);
        request.is_for_one_object = true;
        let shows_object = |it: &Response| {
            let read = Read::of(self.resource, call, it.json.clone());
            call.model.gone.contains(&it.status) || read.is_none_or(|it| !it.shows_nothing)
        };
        let response = Box::pin(outcome(
            &self.session,
            call,
            &Value::Null,
            request,
            shows_object,
        ))
        .await?;
        if response.is_gone(&call.model.gone) {
            return Ok(Sight::Missing(response.into()));
        }
        if !response.is_success() {
            let is_marked = Read::of(self.resource, call, response.json.clone()).is_none();
            return match response.has_failed && is_marked {
                true => Ok(Sight::Deleted),
                false => Err(self.session.refusal(&response)),
            };
        }
        let etag = response.header("etag").map(str::to_owned);
        let path = response.url.path().to_owned();
        let empty_is_gone = call.model.gone.contains(&response.status);
        let read = Read::of(self.resource, call, self.session.body(call, response)?);
        let read = read.filter(|it| !(empty_is_gone && it.is_empty(self.resource)));
        Ok(read.map_or(Sight::Deleted, |read| {
            Sight::Object(Read { etag, path, ..read }.into())
        }))
    }

    /// The list in which the object at `address` is read.
    fn pages(&self, request: Request, address: &Value) -> Pages<'_> {
        let mut pages = Pages::new(&self.session, &self.resource.read, request);
        if self.session.may_share_pages.swap(false, Ordering::Relaxed) {
            let id = self.identity().import_id(address);
            pages.share_as(format!("{} {id}", self.resource.name));
        }
        pages
    }

    async fn look_in_list(
        &self,
        request: Request,
        address: &Value,
        case: Case,
    ) -> Result<Sight, Failure> {
        let (resource, call) = (self.resource, &self.resource.read);
        let keys = Vec::from_iter(resource.identity().filter(|node| !call.uses(node.name())));
        let wanted = Vec::from_iter(keys.iter().map(|node| text(address.get(node.name()))));
        let case = if keys.iter().any(|it| it.is_output()) {
            Case::Exact
        } else {
            case
        };
        // An exact match anywhere comes first.
        let mut near = Vec::new();
        let (mut has_elements, mut has_keys) = (false, keys.is_empty());
        let mut pages = self.pages(request, address);
        while let Some(page) = pages.next().await? {
            let elements = match page {
                Page::Elements(elements) => elements,
                Page::Again => {
                    near.clear();
                    continue;
                }
                Page::Gone(response) => return Ok(Sight::Missing(response)),
                Page::Silent => return Ok(Sight::Object(Box::default())),
            };
            for element in elements {
                let shown =
                    Vec::from_iter(keys.iter().map(|it| key_in(resource, call, &element, it)));
                has_elements = true;
                has_keys |= shown.iter().any(Option::is_some);
                if folded(&shown, case) != folded(&wanted, case) {
                    continue;
                }
                let Some(mut read) = Read::of(resource, call, element) else {
                    continue;
                };
                for (node, key) in keys.iter().zip(&shown) {
                    read.address
                        .set(node.name(), decode(node.shape(), &Json::from(key.clone())));
                }
                read.fingerprint.key = shown
                    .last()
                    .cloned()
                    .flatten()
                    .filter(|_| !keys.iter().any(|it| it.is_secret()));
                if shown == wanted {
                    return Ok(Sight::Object(read.into()));
                }
                near.push(read);
            }
        }
        if has_elements && !has_keys {
            let summary = format!("The elements of {call} do not say which object they are");
            return Err(Failure::new(
                summary,
                format!("None has `{}`.", keys[0].name()),
            ));
        }
        let only = near.pop().filter(|_| near.is_empty());
        Ok(only.map_or(Sight::Unlisted, |read| Sight::Object(read.into())))
    }

    /// Waits for this object's turn among those that cannot change at once.
    pub async fn lock(&self, values: &Value) -> Result<Option<impl Sized + use<>>, Failure> {
        let Some(template) = &self.resource.lock else {
            return Ok(None);
        };
        let client = self.session.client;
        let key = client.sources(values).fill(template);
        let key = key.or(self.resource.model.lock.clone()).unwrap_or_default();
        let turn = client.run.locks.lock(&key);
        Ok(Some(self.session.context.unless_cancelled(turn).await?))
    }

    /// Sends a write, with `values` in its templates.
    pub async fn write<'c>(
        &self,
        call: &'c Call,
        values: &Value,
        request: Request,
    ) -> Result<Sent<'c>, Failure> {
        let response = self.session.call(call, request.clone()).await?;
        let values = values.clone();
        Ok(Sent {
            call,
            values,
            request,
            response,
        })
    }

    /// The object in the answer to a write; null if it has none.
    pub fn answer_to(&self, sent: &Sent<'_>) -> Read {
        let read = Read::of(self.resource, sent.call, sent.response.json.clone());
        let mut read = read.unwrap_or_default();
        // The answer to a bare value need not be that value, and tells only the server's keys.
        if sent.call.model.encoding == Encoding::Bare {
            read = Read {
                object: self.identity().overwrite(&Value::Null, &read.object),
                ..Read::default()
            };
        }
        self.session.hide_secrets(&self.resource.root, &read.object);
        read
    }

    /// The operation that a write has started, if any. A link to the object itself is none.
    pub fn operation_after<'c>(&self, sent: &Sent<'c>) -> Result<Option<Operation<'c>>, Failure> {
        let Sent {
            call,
            values,
            request,
            response,
        } = sent;
        let is_object = |url: &_| self.identity().in_url(url).is_some();
        Operation::started(&self.session, call, values, request, response, is_object)
    }
}

/// A write, and its answer of any status.
pub(super) struct Sent<'a> {
    pub call: &'a Call,
    /// What its templates were filled from.
    pub values: Value,
    pub request: Request,
    pub response: Response,
}

/// Keys in the form in which they are compared. The client composes accents, so those never count.
fn folded(keys: &[Option<String>], case: Case) -> Vec<Option<String>> {
    let fold = |key: &str| match case {
        Case::Exact => normalize(key),
        Case::Any => normalize(key).to_lowercase(),
    };
    keys.iter().map(|key| key.as_deref().map(fold)).collect()
}
