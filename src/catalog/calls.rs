//! What a call's templates refer to.

use tfgen_runtime::rest::model::{Call, Resource};

use crate::text::template_names;

/// The call that creating the resource starts with.
pub fn first_write(resource: &Resource) -> &Call {
    let write = resource.create.as_ref().or(resource.update.as_ref());
    write.unwrap_or(&resource.read)
}

/// The names between braces in a template, without their `*`.
pub fn placeholders(template: &str) -> impl Iterator<Item = &str> {
    template_names(template).map(|name| name.trim_end_matches('*'))
}

/// The placeholders of a call's path, query and headers.
pub fn call_placeholders(call: &Call) -> impl Iterator<Item = &str> {
    let templates = call.query.values().chain(call.headers.values());
    path_placeholders(call).chain(templates.flat_map(|it| placeholders(it)))
}

fn path_placeholders(call: &Call) -> impl Iterator<Item = &str> {
    call.path.split('#').take(1).flat_map(placeholders)
}

/// The attribute or setting that a placeholder of `call` stands for.
pub fn bound<'a>(call: &'a Call, placeholder: &'a str) -> &'a str {
    let name = placeholder.trim_end_matches('*');
    call.params.get(name).map_or(name, |it| it)
}

/// The attributes or settings that a call's URL and headers use.
pub fn parameters(call: &Call) -> impl Iterator<Item = &str> {
    call_placeholders(call).map(|placeholder| bound(call, placeholder))
}

/// The attributes or settings that a call's path uses, in order.
pub fn path_parameters(call: &Call) -> impl Iterator<Item = &str> {
    path_placeholders(call).map(|placeholder| bound(call, placeholder))
}

/// An entry of [`Call::always`], as its field, if it names one, and its attribute.
pub fn split_always(entry: &str) -> (Option<&str>, &str) {
    let split = entry.rsplit_once('=');
    split.map_or((None, entry), |(field, name)| (Some(field), name))
}
