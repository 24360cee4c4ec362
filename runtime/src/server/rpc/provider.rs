//! RPCs on the provider's own configuration.

use std::sync::Arc;

use super::{Client, Session, pb, wire};
use crate::framework::{Context, Result};

pub(super) async fn validate_provider<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::validate_provider_config::Request,
) -> Result<pb::validate_provider_config::Response> {
    let described = session.catalog.provider()?;
    let config = wire::decode(request.config, described.outer_type())?;
    described.validate(context, config, |h, config| h.validate(context, config))?;
    Ok(Default::default())
}

pub(super) async fn configure_provider<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::configure_provider::Request,
) -> Result<pb::configure_provider::Response> {
    let provider = session.catalog.provider()?;
    let config = wire::decode_object(request.config, provider)?;
    let configuring = provider.handler.configure(context, config);
    let client = context.unless_cancelled(configuring).await??;
    let mut state = session.state();
    state.client = Some(Arc::new(client));
    state.deferred = context.deferred();
    Ok(Default::default())
}
