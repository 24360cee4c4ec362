//! Builds a request from a call and the values of its attributes.

use super::format::Format;
use super::request::{Access, append_query};
use super::style::Escaping;
use super::template::Parameters;
use super::{Connection, Failure, Request, Sources, body};
use crate::rest::codec::{Writing, encode, text};
use crate::rest::reconcile::request::Entry;
use crate::rest::resolved::{Always, Call, Field, Node, Parameter};

/// `call`, with `sources` in its templates and `entries` in its body.
pub(crate) fn build(
    connection: &Connection,
    call: &Call,
    root: &Node,
    sources: Sources<'_>,
    mut entries: Vec<Entry>,
) -> Result<Request, Failure> {
    let parameters = Parameters {
        call,
        root,
        sources,
    };
    let server = call.server.as_ref().and_then(|it| sources.fill(it));
    let mut url =
        (connection.addresses).url(server.as_deref(), &call.model.overlap, &parameters.path()?)?;
    let mut query = parameters.query()?;
    if let Some(Parameter::Query(name)) = &call.mask {
        query.push(Escaping::Url.pair(name, &body::mask(&entries)));
    }
    append_query(&mut url, &query);

    let mut request = Request::to(call.model.method, url);
    for (name, value) in parameters.headers()? {
        request.set_header(&name, &value)?;
    }
    request.add_cookies(&parameters.cookies()?)?;
    if let Some(name) = &call.model.idempotency_header {
        request.set_header(name, &random_uuid())?;
    }
    for always in &call.always {
        entries.extend(missing_entry(always, root, sources, &entries));
    }
    Ok(Request {
        body: body::assemble(call, &entries),
        format: Format::of(&call.model),
        accept: call.model.accept.clone(),
        access: Access::of(&call.model),
        ..request
    })
}

/// What `always` adds to `entries`, if it has a value and they lack it.
fn missing_entry(
    always: &Always,
    root: &Node,
    sources: Sources<'_>,
    entries: &[Entry],
) -> Option<Entry> {
    let sent = entries.iter().filter(|it| it.value.is_some());
    let is_sent = |field: &Field| sent.clone().any(|it| it.field == *field);
    let node = root.child(&always.source);
    let field = match (&always.field, node) {
        (Some(field), _) => field.clone(),
        (None, Some(node)) if is_sent(&node.create) => return None,
        (None, Some(node)) => node.update.clone(),
        (None, None) => Field::parse(&always.source),
    };
    // An attribute that has no value must not be taken for the setting of its name.
    let value = node.map_or_else(
        || sources.get(&always.source),
        |it| sources.attribute(it.name()),
    );
    let value = match node {
        _ if value.is_null() || value.is_unknown() => node?.model.default.clone()?,
        _ if always.is_text => text(&value)?.into(),
        Some(node) => encode(node.shape(), &value, Writing::Update),
        None => value.to_json(),
    };
    (!is_sent(&field)).then(|| Entry::unchanged(&field, value))
}

fn random_uuid() -> String {
    let mut bytes = [0; 16];
    let provider = rustls::crypto::aws_lc_rs::default_provider();
    if provider.secure_random.fill(&mut bytes).is_err() {
        bytes = fastrand::u128(..).to_be_bytes();
    }
    let hex = format!("{:032x}", u128::from_be_bytes(bytes));
    format!(
        "{}-{}-4{}-8{}-{}",
        &hex[..8],
        &hex[8..12],
        &hex[13..16],
        &hex[17..20],
        &hex[20..]
    )
}
