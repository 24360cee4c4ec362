//! RPCs on actions.

use super::pb::invoke_action::{Event, event};
use super::{Client, Replies, Session, pb, reporting, wire};
use crate::framework::{Context, Progress, Result};

pub(super) async fn validate_action<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::validate_action_config::Request,
) -> Result<pb::validate_action_config::Response> {
    let described = session.catalog.actions.get(&request.type_name)?;
    let config = wire::decode(request.config, described.outer_type())?;
    described.validate(context, config, |h, config| h.validate(context, config))?;
    Ok(Default::default())
}

pub(super) async fn plan_action<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::plan_action::Request,
) -> Result<pb::plan_action::Response> {
    let action = session.catalog.actions.get(&request.action_type)?;
    let config = wire::decode_object(request.config, action)?;
    if !session.inherit_deferral(context) {
        let planning = action.handler.plan(context, &config);
        context.unless_cancelled(planning).await??;
    }
    Ok(pb::plan_action::Response {
        deferred: wire::deferred(context),
        ..Default::default()
    })
}

pub(super) async fn invoke_action<C: Client>(
    session: &Session<C>,
    request: pb::invoke_action::Request,
    replies: &Replies,
) {
    let context = session.context_with(request.client_capabilities);
    let events = replies.clone();
    let progress = Progress(Box::new(move |message| {
        let r#type = Some(event::Type::Progress(event::Progress { message }));
        events.send(&Event { r#type });
    }));
    let invoking = async {
        let action = session.catalog.actions.get(&request.action_type)?;
        let config = wire::decode_object(request.config, action)?;
        action.handler.invoke(&context, config, &progress).await
    };
    reporting(&context, invoking).await;
    let diagnostics = wire::diagnostics(&context);
    let r#type = Some(event::Type::Completed(event::Completed { diagnostics }));
    replies.send(&Event { r#type });
}
