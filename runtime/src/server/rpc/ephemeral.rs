//! RPCs on ephemeral resources. The client holds only a handle; the private data stays here.

use std::time::SystemTime;

use super::{Client, Session, pb, wire};
use crate::framework::{Context, Diagnostic, Result};
use crate::value::Value;

pub(super) async fn validate_ephemeral<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::validate_ephemeral_resource_config::Request,
) -> Result<pb::validate_ephemeral_resource_config::Response> {
    let described = session
        .catalog
        .ephemeral_resources
        .get(&request.type_name)?;
    let config = wire::decode(request.config, described.outer_type())?;
    described.validate(context, config, |h, config| h.validate(context, config))?;
    Ok(Default::default())
}

pub(super) async fn open_ephemeral<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::open_ephemeral_resource::Request,
) -> Result<pb::open_ephemeral_resource::Response> {
    let resource = session
        .catalog
        .ephemeral_resources
        .get(&request.type_name)?;
    let config = wire::decode_object(request.config, resource)?;
    let mut response = pb::open_ephemeral_resource::Response::default();
    if session.inherit_deferral(context) {
        response.result = wire::encode(&Value::Unknown);
    } else {
        let opened = resource.handler.open(context, config).await?;
        response.result = wire::encode(&resource.outward(resource.finish(context, opened.result)));
        if context.deferred().is_none() && context.has_errors() {
            // The client never closes what failed to open.
            resource
                .handler
                .close(context, opened.lease.private)
                .await?;
        } else {
            response.renew_at = opened.lease.renew_at.map(timestamp);
            response.private = Some(keep_lease(session, opened.lease.private));
        }
    }
    response.deferred = wire::deferred(context);
    Ok(response)
}

pub(super) async fn renew_ephemeral<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::renew_ephemeral_resource::Request,
) -> Result<pb::renew_ephemeral_resource::Response> {
    let resource = session
        .catalog
        .ephemeral_resources
        .get(&request.type_name)?;
    let handle = request.private.unwrap_or_default();
    let private = session.state().leases.get(&handle).cloned();
    let private = private.ok_or_else(|| Diagnostic::error("The ephemeral resource is not open"))?;
    let lease = resource.handler.renew(context, private).await?;
    session.state().leases.insert(handle.clone(), lease.private);
    Ok(pb::renew_ephemeral_resource::Response {
        renew_at: lease.renew_at.map(timestamp),
        private: Some(handle),
        ..Default::default()
    })
}

pub(super) async fn close_ephemeral<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::close_ephemeral_resource::Request,
) -> Result<pb::close_ephemeral_resource::Response> {
    let resource = session
        .catalog
        .ephemeral_resources
        .get(&request.type_name)?;
    let private = session.state().leases.remove(request.private());
    if let Some(private) = private {
        resource.handler.close(context, private).await?;
    }
    Ok(Default::default())
}

/// Returns the handle for a new lease.
fn keep_lease<C: Client>(session: &Session<C>, private: Vec<u8>) -> Vec<u8> {
    let mut state = session.state();
    state.leases_opened += 1;
    let handle = state.leases_opened.to_string().into_bytes();
    state.leases.insert(handle.clone(), private);
    handle
}

fn timestamp(time: SystemTime) -> pb::Timestamp {
    let since = time
        .duration_since(SystemTime::UNIX_EPOCH)
        .unwrap_or_default();
    pb::Timestamp {
        seconds: since.as_secs() as i64,
        nanos: since.subsec_nanos() as i32,
    }
}
