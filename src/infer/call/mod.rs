//! From an operation to a call: its server, its fixed parameters, and the arguments that fill the
//! rest.

mod arguments;
mod parameters;

use tfgen_runtime::rest::model::{self, Call};

pub use arguments::{Inputs, argument, body_slots, filters};
pub use parameters::{UpsertSwitch, is_mask_field, upsert_switch, user_parameters};

use super::context::Context;
use super::settings::{is_at_another_origin, server_from};
use crate::spec::{Location, Method, Operation, Parameter};
use parameters::{Usage, repeats, usage};

/// The call with everything that needs no attribute.
pub fn of(context: &Context, operation: &Operation) -> Call {
    let method = match operation.method {
        Method::Post => model::Method::Post,
        Method::Put => model::Method::Put,
        Method::Patch => model::Method::Patch,
        Method::Delete => model::Method::Delete,
        Method::Head => model::Method::Head,
        _ => model::Method::Get,
    };
    let is_plain = operation.key.split('#').next() == Some(&operation.path);
    let path = if is_plain {
        &operation.key
    } else {
        &operation.path
    };
    let mut call = Call::new(method, path);
    let server = operation.servers.first().or(context.api.servers.first());
    call.server = server.and_then(|server| server_from(context.endpoint, server));
    let is_elsewhere = |server| is_at_another_origin(context.endpoint, server);
    call.anonymous = operation.is_public && operation.servers.first().is_some_and(is_elsewhere);
    for parameter in &operation.parameters {
        let name = || parameter.name.clone();
        match usage(context, parameter) {
            Usage::Idempotency => call.idempotency_header = Some(name()),
            Usage::IfMatch => call.if_match = operation.method != Method::Get,
            Usage::Mask => call.mask = Some(name()),
            Usage::Fixed(value) if parameter.location == Location::Header => {
                call.headers.insert(name(), value);
            }
            Usage::Fixed(value) => {
                call.query.insert(name(), value);
            }
            Usage::User | Usage::Ignored => {}
        }
    }
    call
}

/// Makes the call take a parameter from an attribute.
pub fn bind(context: &Context, call: &mut Call, parameter: &Parameter, attribute: &str) {
    let name = &parameter.name;
    match parameter.location {
        Location::Path if name == attribute => {}
        Location::Path => {
            call.params
                .insert(name.trim_end_matches('*').into(), attribute.into());
        }
        Location::Header => {
            call.headers
                .insert(name.clone(), format!("{{{attribute}}}"));
        }
        Location::Query | Location::Cookie => {
            let mark = if repeats(context, parameter) { "*" } else { "" };
            call.query
                .insert(name.clone(), format!("{{{attribute}{mark}}}"));
        }
    }
}

/// An entry of [`Call::always`].
pub fn always(field: &str, attribute: &str) -> String {
    if field == attribute {
        attribute.into()
    } else {
        format!("{field}={attribute}")
    }
}
