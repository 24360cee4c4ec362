//! Actions: operations, such as a restart, that are no part of a resource's life.

use async_trait::async_trait;

use super::{Context, Result};
use crate::schema::Schema;
use crate::value::Value;

/// An action, for a provider whose client is `C`. It cannot change state.
///
/// ```
/// use tfgen_runtime::*;
///
/// struct Restart;
///
/// #[async_trait]
/// impl Action<()> for Restart {
///     fn schema(&self) -> Schema {
///         Schema::new([Attribute::new("host", Type::String).required()])
///     }
///
///     async fn invoke(&self, _: &Context<()>, config: Value, progress: &Progress) -> Result<()> {
///         let host = config.get("host").as_str().unwrap_or_default();
///         progress.send(format!("waiting for {host}"));
///         Ok(())
///     }
/// }
///
/// assert_eq!(Restart.schema().check(SchemaKind::Action), []);
/// ```
#[async_trait]
pub trait Action<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// The arguments of the `config` block.
    fn schema(&self) -> Schema;

    /// Checks what the schema cannot. Any value may be unknown.
    fn validate(&self, _context: &Context<C>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Warns about, refuses or defers the action during a plan. Any value may be unknown.
    async fn plan(&self, _context: &Context<C>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Does the work.
    async fn invoke(&self, context: &Context<C>, config: Value, progress: &Progress) -> Result<()>;
}

/// Tells the user how a running action is getting on.
pub struct Progress(pub(crate) Box<dyn Fn(String) + Send + Sync>);

impl Progress {
    /// Shows one line.
    pub fn send(&self, message: impl Into<String>) {
        (self.0)(message.into());
    }
}
