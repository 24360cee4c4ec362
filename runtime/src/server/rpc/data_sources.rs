//! RPCs on data sources.

use super::{Client, Session, pb, wire};
use crate::framework::{Context, Result};
use crate::value::Value;

pub(super) async fn validate_data_source<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::validate_data_resource_config::Request,
) -> Result<pb::validate_data_resource_config::Response> {
    let described = session.catalog.data_sources.get(&request.type_name)?;
    let config = wire::decode(request.config, described.outer_type())?;
    described.validate(context, config, |h, config| h.validate(context, config))?;
    Ok(Default::default())
}

pub(super) async fn read_data_source<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::read_data_source::Request,
) -> Result<pb::read_data_source::Response> {
    let source = session.catalog.data_sources.get(&request.type_name)?;
    let config = wire::decode_object(request.config, source)?;
    let state = if session.inherit_deferral(context) {
        Value::Unknown
    } else {
        let reading = source.handler.read(context, config);
        context.unless_cancelled(reading).await??
    };
    Ok(pb::read_data_source::Response {
        state: wire::encode(&source.outward(source.finish(context, state))),
        deferred: wire::deferred(context),
        ..Default::default()
    })
}
