//! Who gives each query parameter, header and cookie: the engine, the description or the user.

use tfgen_runtime::rest::model::Style;

use crate::infer::context::Context;
use crate::infer::operation::parameter_name;
use crate::infer::payload;
use crate::infer::shape::Form;
use crate::infer::vocabulary::{MANAGED_HEADERS, PRESENTATION, SESSION_COOKIES, UPSERT_SWITCHES};
use crate::spec::{Location, Operation, Parameter, SecurityKind};
use crate::text::text_of;
use crate::words::{among, has_word};

pub(super) enum Usage {
    /// The header that makes a retry safe.
    Idempotency,
    IfMatch,
    /// It lists the fields that an update changes.
    Mask,
    /// The description gives its value.
    Fixed(String),
    /// It is the user's to give.
    User,
    Ignored,
}

/// The query parameters, headers and cookies that are the user's to give.
pub fn user_parameters<'a>(
    context: &Context,
    operation: &'a Operation,
) -> impl Iterator<Item = &'a Parameter> {
    operation
        .parameters
        .iter()
        .filter(|it| matches!(usage(context, it), Usage::User))
}

/// Where a create may be told to change an object that exists.
#[derive(Clone)]
pub enum UpsertSwitch {
    Query(String),
    Body(String),
}

pub fn upsert_switch(context: &Context, create: &Operation) -> Option<UpsertSwitch> {
    let shapes = &context.shapes;
    let is_switch = |name: &str, form| form == Form::Bool && among(name, UPSERT_SWITCHES);
    let mut in_query = user_parameters(context, create).filter(|it| it.location == Location::Query);
    if let Some(found) =
        in_query.find(|it| is_switch(&parameter_name(it), shapes.schema(it.schema).form))
    {
        return Some(UpsertSwitch::Query(found.name.clone()));
    }
    let fields = payload::request(shapes, create).ok()?.payload.fields;
    let found = fields
        .iter()
        .find(|it| is_switch(&it.name, shapes.of(it).form))?;
    Some(UpsertSwitch::Body(found.field.to_string()))
}

pub(super) fn usage(context: &Context, parameter: &Parameter) -> Usage {
    if parameter.location == Location::Path {
        return Usage::Ignored;
    }
    let name = parameter_name(parameter);
    let is_header = parameter.location == Location::Header;
    // What the engine handles comes first, since that is not the user's even where it is required.
    if is_header && name.contains("idempotency") {
        Usage::Idempotency
    } else if is_header && name == "if_match" {
        Usage::IfMatch
    } else if (is_header && among(&name, MANAGED_HEADERS)) || is_session(parameter, &name) {
        Usage::Ignored
    } else if is_mask(context, parameter, &name) {
        if parameter.location != Location::Query {
            Usage::Ignored
        } else {
            Usage::Mask
        }
    } else if let Some(value) = fixed_value(context, parameter, &name) {
        Usage::Fixed(value)
    } else if is_offered(parameter, &name) && !is_credential(context, parameter) {
        Usage::User
    } else {
        Usage::Ignored
    }
}

/// A login or `headers` gives such a cookie, which state must not hold.
fn is_session(parameter: &Parameter, name: &str) -> bool {
    let is_marked = SESSION_COOKIES.split(' ').any(|it| name.contains(it)) || has_word(name, "sid");
    parameter.location == Location::Cookie && is_marked
}

/// A mask that repeats its parameter is not the engine's kind, and is left out where it may be.
fn is_mask(context: &Context, parameter: &Parameter, name: &str) -> bool {
    (is_mask_field(name) || name == "update_mask_paths")
        && (parameter.required || !repeats(context, parameter))
}

/// The value of a required parameter that leaves no choice, or of one that names the version
/// described.
fn fixed_value(context: &Context, parameter: &Parameter, name: &str) -> Option<String> {
    let shape = context.shapes.schema(parameter.schema);
    let is_version_header = parameter.location == Location::Header && name.ends_with("version");
    if !parameter.required {
        // Left out, it would mean whichever version the server prefers, not the one described.
        return shape
            .default
            .filter(|_| is_version_header)
            .and_then(text_of);
    }
    if let Some(only) = shape.only_value() {
        return text_of(only);
    }
    if !is_version_header && !name.ends_with("api_version") {
        return None;
    }
    let stated = shape
        .default
        .or(parameter.example.as_ref())
        .or(shape.example);
    let is_dated = name == "api_version" && context.api.version.starts_with("20");
    stated
        .and_then(text_of)
        .or_else(|| is_dated.then(|| context.api.version.clone()))
}

fn is_credential(context: &Context, parameter: &Parameter) -> bool {
    let mut schemes = context.api.security_schemes.values();
    schemes.any(|scheme| match &scheme.kind {
        SecurityKind::ApiKey { location, name } => {
            *location == parameter.location && name.eq_ignore_ascii_case(&parameter.name)
        }
        _ => false,
    })
}

/// Of optional parameters, users get only those in the query that leave the answer readable.
fn is_offered(parameter: &Parameter, name: &str) -> bool {
    let shapes_answer = among(name, PRESENTATION) || name.ends_with("_mask");
    parameter.required || (parameter.location == Location::Query && !shapes_answer)
}

/// Whether a field of this name lists the fields that an update changes.
pub fn is_mask_field(name: &str) -> bool {
    among(name, "update_mask field_mask")
}

/// Whether a parameter is a list that is sent as `a=1&a=2`.
pub(super) fn repeats(context: &Context, parameter: &Parameter) -> bool {
    let form = context.shapes.schema(parameter.schema).form;
    form == Form::Array
        && matches!(parameter.location, Location::Query | Location::Cookie)
        && payload::style(parameter.spelling, form) == Some(Style::FormExploded)
}
