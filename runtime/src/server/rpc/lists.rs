//! RPCs on list resources.

use tokio::sync::mpsc;

use super::pb::list_resource::{Event, Request};
use super::{Client, Replies, Session, pb, reporting, wire};
use crate::framework::{Context, ListRequest, ListSink, Result};

pub(super) async fn validate_list<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: pb::validate_list_resource_config::Request,
) -> Result<pb::validate_list_resource_config::Response> {
    let described = session.catalog.list_resources.get(&request.type_name)?;
    let config = wire::decode(request.config, described.outer_type())?;
    described.validate(context, config, |h, config| h.validate(context, config))?;
    Ok(Default::default())
}

pub(super) async fn list_resource<C: Client>(
    session: &Session<C>,
    request: Request,
    replies: &Replies,
) {
    let context = session.context();
    let streaming = stream_objects(session, &context, request, replies);
    reporting(&context, async {
        context.unless_cancelled(streaming).await?
    })
    .await;
    let diagnostic = wire::diagnostics(&context);
    if !diagnostic.is_empty() {
        replies.send(&Event {
            diagnostic,
            ..Event::default()
        });
    }
}

async fn stream_objects<C: Client>(
    session: &Session<C>,
    context: &Context<C>,
    request: Request,
    replies: &Replies,
) -> Result<()> {
    let list = session.catalog.list_resources.get(&request.type_name)?;
    let resource = session.catalog.listed_resource(&request.type_name)?;
    let include_state = request.include_resource_object;
    let limit = match usize::try_from(request.limit) {
        Ok(limit @ 1..) => limit,
        _ => usize::MAX,
    };
    let config = wire::decode_object(request.config, list)?;

    let (sender, mut items) = mpsc::channel(1);
    let finding = async {
        let request = ListRequest {
            config,
            include_state,
            limit,
        };
        list.handler
            .list(context, request, &mut ListSink::new(sender, limit))
            .await
    };
    // Ending drops the receiver, which tells the handler's sink to stop.
    let sending = async move {
        while let Some(mut item) = items.recv().await {
            let display_name = std::mem::take(&mut item.display_name);
            let found = resource.listed(context, item)?;
            if context.has_errors() {
                break;
            }
            replies.send(&Event {
                identity: wire::encode_identity(&found.identity),
                display_name,
                resource_object: include_state
                    .then(|| wire::encode(&resource.outward(found.state)))
                    .flatten(),
                // The client stops reading at its limit, so warnings cannot wait for the end.
                diagnostic: wire::diagnostics(context),
            });
        }
        Ok(())
    };
    tokio::select! {
        (found, sent) = async { tokio::join!(finding, sending) } => found.and(sent),
        () = replies.closed() => Ok(()),
    }
}
