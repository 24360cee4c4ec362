//! Data sources: values that the provider only reads.

use async_trait::async_trait;

use super::{Context, Result};
use crate::schema::Schema;
use crate::value::Value;

/// A data source, for a provider whose client is `C`.
///
/// ```
/// use tfgen_runtime::{Attribute, Context, DataSource, Result, Schema, Type, Value, async_trait};
///
/// struct Platform;
///
/// #[async_trait]
/// impl DataSource<()> for Platform {
///     fn schema(&self) -> Schema {
///         Schema::new([Attribute::new("os", Type::String).computed()])
///     }
///
///     async fn read(&self, _: &Context<()>, mut config: Value) -> Result<Value> {
///         config.set("os", std::env::consts::OS);
///         Ok(config)
///     }
/// }
///
/// # tokio::runtime::Runtime::new().unwrap().block_on(async {
/// let state = Platform.read(&Context::new(None), Value::Null).await.unwrap();
/// assert_eq!(state.get("os").as_str(), Some(std::env::consts::OS));
/// # });
/// ```
#[async_trait]
pub trait DataSource<C: Send + Sync + 'static>: Send + Sync + 'static {
    /// The arguments and results.
    fn schema(&self) -> Schema;

    /// Checks what the schema cannot. Any value may be unknown.
    fn validate(&self, _context: &Context<C>, _config: &Value) -> Result<()> {
        Ok(())
    }

    /// Returns `config` with the computed attributes filled in.
    async fn read(&self, context: &Context<C>, config: Value) -> Result<Value>;
}
