//! RPCs on the provider's own configuration.

use std::sync::Arc;

use super::{Session, pb, wire};
use crate::framework::{Context, Result};

impl<C: Send + Sync + 'static> Session<C> {
    pub(super) async fn validate_provider(
        &self,
        context: &Context<C>,
        request: pb::validate_provider_config::Request,
    ) -> Result<pb::validate_provider_config::Response> {
        let described = self.catalog.provider()?;
        let config = wire::decode(request.config, &described.ty)?;
        described.validate(context, &config, |h| h.validate(context, &config))?;
        Ok(Default::default())
    }

    pub(super) async fn configure_provider(
        &self,
        context: &Context<C>,
        request: pb::configure_provider::Request,
    ) -> Result<pb::configure_provider::Response> {
        let provider = self.catalog.provider()?;
        let config = wire::decode(request.config, &provider.ty)?;
        let configuring = provider.handler.configure(context, config);
        let client = context.unless_cancelled(configuring).await??;
        let mut memory = self.memory();
        memory.client = Some(Arc::new(client));
        memory.deferred = context.deferred();
        Ok(Default::default())
    }
}
