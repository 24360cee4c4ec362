//! A resource's objects on the server: reading one, directly or out of a list, and what every
//! write to one needs.

use super::answer::{Read, key_in};
use super::identity::Identity;
use crate::Value;
use crate::rest::codec::text;
use crate::rest::http::{Failure, Request, Response};
use crate::rest::model::Encoding;
use crate::rest::resolved::{Call, Resource};
use crate::rest::session::{Operation, Page, Pages, Session};

pub(super) struct Remote<'a> {
    pub session: Session<'a>,
    pub resource: &'a Resource,
}

impl<'a> Remote<'a> {
    pub fn identity(&self) -> Identity<'a> {
        Identity(self.resource)
    }

    pub fn read_request(&self, address: &Value) -> Result<Request, Failure> {
        self.session
            .request(&self.resource.read, address, Vec::new())
    }

    /// Reads the object at `address`; `None` if it is gone.
    pub async fn read(&self, address: &Value) -> Result<Option<Read>, Failure> {
        let request = self.read_request(address)?;
        let read = match self.resource.read.items {
            Some(_) => self.find_in_list(request, address).await?,
            None => self.read_directly(request).await?,
        };
        Ok(read.inspect(|it| self.session.hide_secrets(&self.resource.root, &it.object)))
    }

    /// Whether a read succeeds in showing that there is nothing at `address`.
    pub async fn is_gone(&self, address: &Value) -> bool {
        matches!(self.read(address).await, Ok(None))
    }

    async fn read_directly(&self, request: Request) -> Result<Option<Read>, Failure> {
        let call = &self.resource.read;
        let response = self.session.send(request).await?;
        if response.is_gone(&call.model.gone) {
            return Ok(None);
        }
        if !response.is_success() {
            return Err(self.session.refusal(&response));
        }
        let etag = response.header("etag").map(str::to_owned);
        let path = response.url.path().to_owned();
        let empty_is_gone = call.model.gone.contains(&response.status);
        let read = Read::of(self.resource, call, self.session.body(call, response)?);
        let read = read.filter(|it| !(empty_is_gone && it.is_empty(&self.resource.root)));
        Ok(read.map(|read| Read { etag, path, ..read }))
    }

    async fn find_in_list(
        &self,
        request: Request,
        address: &Value,
    ) -> Result<Option<Read>, Failure> {
        let (resource, call) = (self.resource, &self.resource.read);
        let keys = Vec::from_iter(resource.identity().filter(|node| !call.uses(node.name())));
        let wanted = Vec::from_iter(keys.iter().map(|node| text(address.get(node.name()))));
        // A server may fold the case of a name, but an exact match anywhere comes first.
        let is_name = keys.iter().all(|node| !node.is_output());
        let mut near = Vec::new();
        let mut pages = Pages::new(&self.session, call, request);
        while let Some(page) = pages.next().await? {
            let elements = match page {
                Page::Elements(elements) => elements,
                Page::Gone(_) => return Ok(None),
                Page::Silent => return Ok(Some(Read::default())),
            };
            for element in elements {
                let shown =
                    Vec::from_iter(keys.iter().map(|it| key_in(resource, call, &element, it)));
                if shown == wanted {
                    if let Some(read) = Read::of(resource, call, element) {
                        return Ok(Some(read));
                    }
                } else if is_name && lowercase(&shown) == lowercase(&wanted) {
                    near.extend(Read::of(resource, call, element));
                }
            }
        }
        Ok(near.pop().filter(|_| near.is_empty()))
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
        let response = self.session.send(request.clone()).await?;
        let values = values.clone();
        Ok(Sent {
            call,
            values,
            request,
            response,
        })
    }

    /// The object in the answer to a write; null if it has none.
    pub fn answer_to(&self, sent: &Sent<'_>) -> Value {
        let read = Read::of(self.resource, sent.call, sent.response.json.clone());
        let read = read.filter(|_| sent.call.model.encoding != Encoding::Bare);
        let object = read.unwrap_or_default().object;
        self.session.hide_secrets(&self.resource.root, &object);
        object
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

fn lowercase(keys: &[Option<String>]) -> Vec<Option<String>> {
    keys.iter()
        .map(|key| key.as_deref().map(str::to_lowercase))
        .collect()
}
