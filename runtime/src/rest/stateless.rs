//! What data sources, ephemeral resources and actions share: one call, made from a configuration.

use serde_json::Value as Json;

use super::Client;
use super::codec::{Payload, decode_answer};
use super::http::{Failure, Request, Response};
use super::model::Method;
use super::reconcile::{self, request};
use super::resolved::{Call, Node};
use super::session::{DEFAULT_TIMEOUT, Session};
use crate::{Context, Diagnostic, Result, Value};

/// A session for `config`, and `config` with the provider's defaults in it.
pub(super) fn begin<'a>(
    context: &'a Context<Client>,
    root: &'a Node,
    config: &Value,
) -> Result<(Session<'a>, Value)> {
    let session = Session::new(context, root, DEFAULT_TIMEOUT)?;
    session.hide_secrets(root, config);
    let config = session.client.with_defaults(root, config, &Value::Null)?;
    Ok((session, config))
}

/// The request, with the arguments that its templates do not use in its body.
pub(super) fn request(
    session: &Session<'_>,
    call: &Call,
    config: &Value,
) -> Result<Request, Failure> {
    let entries = match call.model.method {
        Method::Get | Method::Head => Vec::new(),
        _ => request::for_create(session.root, config),
    };
    session.request(call, config, entries)
}

/// Whether an answer shows any output that `counts`.
pub(super) fn shows(
    root: &Node,
    call: &Call,
    response: &Response,
    counts: impl Fn(&Node) -> bool,
) -> bool {
    let read = decode_answer(
        root,
        call,
        &Payload::find(root, &response.json, &call.unwrap),
    );
    let is_shown =
        |it: &Node| it.is_output() && counts(it) && !reconcile::is_blank(read.get(it.name()));
    root.declared().any(is_shown)
}

/// `config`, with whatever it leaves unset taken from `body`.
pub(super) fn result(root: &Node, call: &Call, config: &Value, body: &Json) -> Value {
    let read = decode_answer(root, call, &Payload::find(root, body, &call.unwrap));
    reconcile::object(root.shape(), |node| match config.get(node.name()) {
        Value::Null if node.is_output() || node.is_filled() => read.get(node.name()).clone(),
        set => set.clone(),
    })
}

/// Tells the user why an attribute lacks what the server showed.
pub(super) fn screened(path: &str) -> Diagnostic {
    Diagnostic::warning(format!("A secret is left out of `{path}`")).detail(format!(
        "The server shows a secret in `{path}`, which plans would print or state must not hold. \
         The provider's author can make the attribute `sensitive`, and it then keeps any but a \
         write-only value."
    ))
}
