//! Ephemeral resources: values, such as tokens, that last for one run and are never stored.

use std::time::SystemTime;

use async_trait::async_trait;

use super::{Context, Result};
use crate::schema::Schema;
use crate::value::Value;

/// An ephemeral resource, for a provider whose client is `C`.
///
/// The client opens it once for a plan and again for an apply, and closes it after each.
#[async_trait]
pub trait EphemeralResource<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// The arguments and results.
    fn schema(&self) -> Schema;

    /// Checks what the schema cannot. Any value may be unknown.
    fn validate(&self, _context: &Context<C>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Returns `config` with the computed attributes filled in.
    async fn open(&self, context: &Context<C>, config: Value) -> Result<Opened>;

    /// Extends the value's life, at the time that the last [`Lease`] asked for.
    async fn renew(&self, _context: &Context<C>, private: Vec<u8>) -> Result<Lease> {
        Ok(Lease::new(private))
    }

    /// Ends the value's life. `private` is the latest lease's, on every client.
    async fn close(&self, _context: &Context<C>, _private: Vec<u8>) -> Result<()> {
        Ok(())
    }
}

/// An open ephemeral resource.
///
/// ```
/// use std::time::{Duration, SystemTime};
/// use tfgen_runtime::{Lease, Opened, Value};
///
/// let lease = Lease::new("lease-17").renew_at(SystemTime::now() + Duration::from_secs(50));
/// let opened = Opened::new(Value::object([("token", "s3cret")])).with_lease(lease);
/// assert_eq!(opened.lease.private, b"lease-17");
/// ```
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Opened {
    /// The attributes.
    pub result: Value,
    /// How to renew and close it.
    pub lease: Lease,
}

impl Opened {
    /// A value that needs no renewal.
    pub fn new(result: Value) -> Self {
        let lease = Lease::default();
        Self { result, lease }
    }

    /// Sets the lease.
    pub fn with_lease(mut self, lease: Lease) -> Self {
        self.lease = lease;
        self
    }
}

/// What the next renew or the close needs.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Lease {
    /// Bytes for the next handler. They never leave the provider's process, so they may be secret.
    pub private: Vec<u8>,
    /// When to renew, if at all.
    pub renew_at: Option<SystemTime>,
}

impl Lease {
    /// A lease that is never renewed.
    pub fn new(private: impl Into<Vec<u8>>) -> Self {
        Self {
            private: private.into(),
            renew_at: None,
        }
    }

    /// Asks for a renewal at `time`.
    pub fn renew_at(mut self, time: SystemTime) -> Self {
        self.renew_at = Some(time);
        self
    }
}
