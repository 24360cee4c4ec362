//! RPCs on actions.

use super::pb::invoke_action::{Event, event};
use super::{Replies, Session, guard, pb, wire};
use crate::framework::{Context, Progress, Result};

impl<C: Send + Sync + 'static> Session<C> {
    pub(super) async fn validate_action(
        &self,
        context: &Context<C>,
        request: pb::validate_action_config::Request,
    ) -> Result<pb::validate_action_config::Response> {
        let described = self.catalog.actions.get(&request.type_name)?;
        let config = wire::decode(request.config, &described.ty)?;
        described.validate(context, &config, |h| h.validate(context, &config))?;
        Ok(Default::default())
    }

    pub(super) async fn plan_action(
        &self,
        context: &Context<C>,
        request: pb::plan_action::Request,
    ) -> Result<pb::plan_action::Response> {
        let action = self.catalog.actions.get(&request.action_type)?;
        let config = wire::decode(request.config, &action.ty)?;
        if !self.inherit_deferral(context) {
            let planning = action.handler.plan(context, &config);
            context.unless_cancelled(planning).await??;
        }
        Ok(pb::plan_action::Response {
            deferred: wire::deferred(context),
            ..Default::default()
        })
    }

    pub(super) async fn invoke_action(
        &self,
        request: pb::invoke_action::Request,
        replies: &Replies,
    ) {
        let context = self.context_with(request.client_capabilities);
        let events = replies.clone();
        let progress = Progress(Box::new(move |message| {
            let r#type = Some(event::Type::Progress(event::Progress { message }));
            events.send(&Event { r#type });
        }));
        let invoking = async {
            let action = self.catalog.actions.get(&request.action_type)?;
            let config = wire::decode(request.config, &action.ty)?;
            action.handler.invoke(&context, config, &progress).await
        };
        guard(&context, invoking).await;
        let diagnostics = wire::diagnostics(&context);
        let r#type = Some(event::Type::Completed(event::Completed { diagnostics }));
        replies.send(&Event { r#type });
    }
}
