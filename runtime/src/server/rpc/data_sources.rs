//! RPCs on data sources.

use super::{Session, pb, wire};
use crate::framework::{Context, Result};
use crate::value::Value;

impl<C: Send + Sync + 'static> Session<C> {
    pub(super) async fn validate_data_source(
        &self,
        context: &Context<C>,
        request: pb::validate_data_resource_config::Request,
    ) -> Result<pb::validate_data_resource_config::Response> {
        let described = self.catalog.data_sources.get(&request.type_name)?;
        let config = wire::decode(request.config, &described.ty)?;
        described.validate(context, &config, |h| h.validate(context, &config))?;
        Ok(Default::default())
    }

    pub(super) async fn read_data_source(
        &self,
        context: &Context<C>,
        request: pb::read_data_source::Request,
    ) -> Result<pb::read_data_source::Response> {
        let source = self.catalog.data_sources.get(&request.type_name)?;
        let config = wire::decode(request.config, &source.ty)?;
        let state = if self.inherit_deferral(context) {
            Value::Unknown
        } else {
            let reading = source.handler.read(context, config);
            context.unless_cancelled(reading).await??
        };
        Ok(pb::read_data_source::Response {
            state: wire::encode(&source.finish(context, state)),
            deferred: wire::deferred(context),
            ..Default::default()
        })
    }
}
