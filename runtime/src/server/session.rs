//! One configured instance of a provider: what it remembers between calls.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use tokio::sync::watch;

use super::proto::tfplugin6::ClientCapabilities;
use crate::framework::{
    Capabilities, Context, DeferReason, Diagnostic, Result, Severity, catch_panic_in,
};
use crate::lifecycle::Catalog;

/// What a provider's configuration makes, for its handlers.
pub(super) trait Client: Send + Sync + 'static {}

impl<C: Send + Sync + 'static> Client for C {}

pub(super) struct Session<C> {
    pub catalog: Arc<Catalog<C>>,
    pub stop: watch::Sender<bool>,
    state: Mutex<State<C>>,
}

pub(super) struct State<C> {
    pub client: Option<Arc<C>>,
    /// Why the provider's configuration put off all its work, if it did.
    pub deferred: Option<DeferReason>,
    /// The private data of open ephemeral resources, by the handle that the client holds instead.
    /// Clients disagree on which version they send back, and this way all get the latest.
    pub leases: HashMap<Vec<u8>, Vec<u8>>,
    pub leases_opened: u64,
    write_only: bool,
}

impl<C> Session<C> {
    pub fn new(catalog: Arc<Catalog<C>>) -> Self {
        Self {
            catalog,
            stop: watch::Sender::new(false),
            state: Mutex::new(State {
                client: None,
                deferred: None,
                leases: HashMap::new(),
                leases_opened: 0,
                write_only: false,
            }),
        }
    }

    pub fn state(&self) -> MutexGuard<'_, State<C>> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// The context for a request that has no place for capabilities.
    pub fn context(&self) -> Context<C> {
        self.context_until(self.stop.clone())
    }

    /// As [`Session::context`], for cleaning up, which an interruption must not cancel.
    pub fn cleanup_context(&self) -> Context<C> {
        self.context_until(watch::Sender::new(false))
    }

    fn context_until(&self, stop: watch::Sender<bool>) -> Context<C> {
        let state = self.state();
        let capabilities = Capabilities {
            deferral: false,
            write_only: state.write_only,
        };
        Context::for_call(state.client.clone(), capabilities, stop)
    }

    /// The context for a request that states the client's capabilities.
    pub fn context_with(&self, stated: Option<ClientCapabilities>) -> Context<C> {
        let stated = stated.unwrap_or_default();
        let capabilities = Capabilities {
            deferral: stated.deferral_allowed,
            write_only: stated.write_only_attributes_allowed,
        };
        let mut state = self.state();
        state.write_only |= capabilities.write_only;
        Context::for_call(state.client.clone(), capabilities, self.stop.clone())
    }

    /// Defers a call if the provider's configuration asked for that and the client allows it.
    pub fn inherit_deferral(&self, context: &Context<C>) -> bool {
        let deferred = self.state().deferred;
        match deferred {
            Some(reason) if context.capabilities().deferral => {
                context.defer(reason);
                true
            }
            _ => false,
        }
    }
}

/// Runs a call. If it fails or panics, that is reported and the answer is an empty one.
pub(super) async fn reporting<C, T: Default>(
    context: &Context<C>,
    work: impl Future<Output = Result<T>>,
) -> T {
    catch_panic_in(work).await.unwrap_or_else(|diagnostic| {
        // An empty answer beside a mere warning would read as "the object is gone".
        context.report(Diagnostic {
            severity: Severity::Error,
            ..diagnostic
        });
        T::default()
    })
}
