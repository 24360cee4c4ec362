//! What can be read above an object, for a second opinion when it seems to be gone.

use std::ptr;

use crate::infer::call::user_parameters;
use crate::infer::context::Context;
use crate::infer::payload::non_json_answer;
use crate::infer::route::parse;
use crate::spec::{Method, Operation};

/// The starts of the read's path that a plain GET reads, nearest first. The `list` is asked anyway.
pub fn of(context: &Context, read: &Operation, list: Option<&Operation>) -> Vec<String> {
    let whole = context.routes.of(read).segments.len();
    let own_parameters = Vec::from_iter(read.parameters.iter().map(|it| &it.name));
    let is_plain = |get: &Operation| {
        let mut demanded = user_parameters(context, get).filter(|it| it.required);
        demanded.all(|it| own_parameters.contains(&&it.name))
            && get.servers == read.servers
            && non_json_answer(&context.shapes, get).is_none()
            && list.is_none_or(|it| !ptr::eq(it, get))
    };
    let starts = read
        .path
        .rmatch_indices('/')
        .map(|(at, _)| &read.path[..at]);
    let readable = starts.filter_map(|start| {
        let segments = parse(start);
        let is_above = !segments.is_empty() && segments.len() < whole;
        let get = context
            .routes
            .find(&segments, Method::Get)
            .filter(|it| is_above && is_plain(it))?;
        // Only its placeholders may be named otherwise, and it may end in a slash or a suffix.
        let ending = ["/", ".json"].into_iter().find(|it| get.path.ends_with(it));
        Some(format!("{start}{}", ending.unwrap_or_default()))
    });
    readable.collect()
}
