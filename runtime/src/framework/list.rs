//! List resources: the objects that already exist, for `terraform query`.

use std::ops::ControlFlow;

use async_trait::async_trait;
use tokio::sync::mpsc;

use super::{Context, Result};
use crate::schema::Schema;
use crate::value::Value;

/// Finds the objects of the managed resource of the same name, for a provider whose client is `C`.
///
/// ```
/// use tfgen_runtime::*;
///
/// struct Regions;
///
/// #[async_trait]
/// impl ListResource<()> for Regions {
///     async fn list(&self, _: &Context<()>, _: ListRequest, sink: &mut ListSink) -> Result<()> {
///         for name in ["north", "south"] {
///             let item = ListItem::new(name, Value::object([("name", name)]));
///             if sink.send(item).await.is_break() {
///                 break;
///             }
///         }
///         Ok(())
///     }
/// }
/// ```
#[async_trait]
pub trait ListResource<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// The arguments of the `config` block.
    fn schema(&self) -> Schema {
        Schema::default()
    }

    /// Checks what the schema cannot. Any value may be unknown.
    fn validate(&self, _context: &Context<C>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Sends each object to `sink`, until there are no more or it says to stop.
    async fn list(
        &self,
        context: &Context<C>,
        request: ListRequest,
        sink: &mut ListSink,
    ) -> Result<()>;
}

/// What [`ListResource::list`] works from.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ListRequest {
    /// The `config` block.
    pub config: Value,
    /// Whether each item needs its whole state, and not just its identity.
    pub include_state: bool,
    /// The most items that the client wants. The sink enforces it.
    pub limit: usize,
}

/// One object that was found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ListItem {
    /// What the user sees beside the identity.
    pub display_name: String,
    /// The attributes, under the managed resource's schema.
    pub state: Value,
    /// The identity; null if it is [derived](crate::IdentitySchema::derived) from `state`.
    pub identity: Value,
}

impl ListItem {
    /// An object whose identity is derived from its state.
    pub fn new(display_name: impl Into<String>, state: Value) -> Self {
        Self {
            display_name: display_name.into(),
            state,
            identity: Value::Null,
        }
    }

    /// Sets the identity.
    pub fn with_identity(mut self, identity: Value) -> Self {
        self.identity = identity;
        self
    }
}

/// Streams objects to the client as they are found.
pub struct ListSink {
    items: mpsc::Sender<ListItem>,
    remaining: usize,
}

impl ListSink {
    pub(crate) fn new(items: mpsc::Sender<ListItem>, limit: usize) -> Self {
        let remaining = limit;
        Self { items, remaining }
    }

    /// Sends one object. Breaks once the limit is reached or the client has stopped listening.
    pub async fn send(&mut self, item: ListItem) -> ControlFlow<()> {
        if self.remaining > 0 && self.items.send(item).await.is_ok() {
            self.remaining -= 1;
        } else {
            self.remaining = 0;
        }
        match self.remaining {
            0 => ControlFlow::Break(()),
            _ => ControlFlow::Continue(()),
        }
    }
}
