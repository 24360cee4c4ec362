//! From an operation to a call: its server, its fixed parameters, and the arguments that fill the
//! rest.

mod arguments;
mod parameters;
mod security;

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{self, Call, Style};

pub use arguments::{Inputs, argument, body_slots, filters};
pub use parameters::{UpsertSwitch, is_mask_field, upsert_switch, user_parameters};

use super::context::Context;
use super::shape::Form;
use super::{payload, settings};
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
    call.server = context.block.servers.of(context.api, operation);
    call.overlap = settings::overlap(context.api, operation).unwrap_or_default();
    call.accept = payload::accept(operation).unwrap_or_else(|| context.accept.clone());
    security::apply(context, operation, &mut call);
    for parameter in &operation.parameters {
        let name = || parameter.name.clone();
        match usage(context, parameter) {
            Usage::Idempotency => call.idempotency_header = Some(name()),
            Usage::IfMatch => call.if_match = operation.method != Method::Get,
            Usage::Mask => call.mask = Some(name()),
            Usage::Fixed(value) => _ = entries(&mut call, parameter).insert(name(), value),
            _ if parameter.location == Location::Path => set_style(context, &mut call, parameter),
            Usage::User | Usage::Ignored => {}
        }
    }
    call
}

/// Makes the call take a parameter from an attribute.
pub fn bind(context: &Context, call: &mut Call, parameter: &Parameter, attribute: &str) {
    let name = &parameter.name;
    if parameter.location != Location::Path {
        let mark = if repeats(context, parameter) { "*" } else { "" };
        entries(call, parameter).insert(name.clone(), format!("{{{attribute}{mark}}}"));
        set_style(context, call, parameter);
    } else if name != attribute {
        (call.params).insert(name.trim_end_matches('*').into(), attribute.into());
    }
}

/// Whether the call has a value for a parameter that is not in its path.
pub fn sends(call: &Call, parameter: &Parameter) -> bool {
    let all = match parameter.location {
        Location::Header => &call.headers,
        Location::Cookie => &call.cookies,
        Location::Path | Location::Query => &call.query,
    };
    all.contains_key(&parameter.name)
}

fn entries<'c>(call: &'c mut Call, parameter: &Parameter) -> &'c mut BTreeMap<String, String> {
    match parameter.location {
        Location::Header => &mut call.headers,
        Location::Cookie => &mut call.cookies,
        Location::Path | Location::Query => &mut call.query,
    }
}

/// Says how a parameter is written, unless its template does.
pub fn set_style(context: &Context, call: &mut Call, parameter: &Parameter) {
    let form = context.shapes.schema(parameter.schema).form;
    let Some(style) = payload::style(parameter.spelling, form) else {
        return;
    };
    let is_implied = match (style, form) {
        (Style::Form, Form::Array) | (Style::DeepObject, Form::Object) | (Style::Simple, _) => true,
        _ => repeats(context, parameter),
    };
    let place = match parameter.location {
        Location::Path => "path",
        Location::Query => "query",
        Location::Header => "header",
        Location::Cookie => "cookie",
    };
    if !is_implied {
        let name = parameter.name.trim_end_matches('*');
        call.styles.insert(format!("{place}.{name}"), style);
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
