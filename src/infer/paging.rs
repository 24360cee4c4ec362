//! How a list is split into pages, from the names of its parameters and of its answer's fields.

use tfgen_runtime::rest::model::{Call, Paging};

use super::context::Context;
use super::payload::{Listing, parameter_field};
use super::shape::{Field, Form, Shape};
use crate::spec::{Location, Operation, Parameter};
use crate::words::{Prose, among, has_word, last_word};

const NUMBERS: &str = "page page_number page_num page_no page_index pagination_page current_page";
const OFFSETS: &str =
    "offset page_offset skip start first start_index start_at from pagination_offset";
const CURSORS: &str = "cursor page_cursor page_token next_token next_page_token continuation_token continue continuation \
    marker pagination_token next_page next_cursor start_cursor skiptoken skip_token next page_after after offset page from";
const AFTERS: &str = "starting_after after after_id since_id start_after marker";
const SIZES: &str = "per_page page_size limit page_limit max_results max top size count perpage pagesize pagination_limit";
const BACKWARDS: &str = "ending_before before page_before";
/// Larger pages are rarely allowed where no maximum is stated.
const PAGE_SIZE: u64 = 100;

pub fn pages_by(call: &Call, name: &str) -> bool {
    let Some(
        Paging::Page { parameter, .. }
        | Paging::Offset { parameter }
        | Paging::Cursor { parameter, .. }
        | Paging::After { parameter, .. },
    ) = &call.paging
    else {
        return false;
    };
    parameter == name
}

/// Whether a parameter is the engine's to set, or would get in its way.
pub fn is_paging(parameter: &Parameter, call: &Call) -> bool {
    let name = parameter_field(parameter).name;
    let is_own = pages_by(call, &parameter.name);
    let is_usual = [
        NUMBERS,
        SIZES,
        BACKWARDS,
        "offset cursor page_token page_cursor after",
    ]
    .iter()
    .any(|list| among(&name, list));
    is_own
        || call.query.contains_key(&parameter.name)
        || (call.paging.is_some() && is_usual && !parameter.required)
}

impl<'a> Context<'a> {
    /// The call that reads a whole list.
    pub fn list_call(&self, operation: &'a Operation, listing: &Listing<'a>) -> Call {
        let mut call = self.call(operation);
        call.items = Some(listing.items.clone());
        call.unwrap.clone_from(&listing.element.pointer);
        let in_query = operation
            .parameters
            .iter()
            .filter(|parameter| parameter.location == Location::Query);
        let mut inputs: Vec<_> = in_query
            .map(|p| Field {
                field: p.name.as_str().into(),
                ..parameter_field(p)
            })
            .collect();
        if operation.method == crate::spec::Method::Post {
            inputs.extend(
                self.request(operation)
                    .iter()
                    .flat_map(|request| &request.payload.fields)
                    .map(|field| field.under("")),
            );
        }
        call.paging = self.paging(&inputs, listing);
        // A path that lists names only when asked to is a directory, and an empty directory does not exist.
        if listing.element.shape.form == Form::String && call.query.contains_key("list") {
            call.gone = vec![404];
        }
        let size = inputs
            .iter()
            .find(|input| among(&input.name, SIZES) && !input.field.starts_with('/'));
        if let Some(size) = size.filter(|size| call.paging.is_some() || size.required) {
            let shape = self.shapes.of(size);
            let most = shape
                .limits
                .maximum
                .as_ref()
                .and_then(|most| most.as_f64())
                .map(|most| (most as u64).clamp(1, PAGE_SIZE));
            let chosen = most.or_else(|| {
                size.required
                    .then(|| shape.default.and_then(|size| size.as_u64()).unwrap_or(20))
            });
            call.query
                .extend(chosen.map(|chosen| (size.field.to_string(), chosen.to_string())));
        }
        call
    }

    fn paging(&self, inputs: &[Field], listing: &Listing<'a>) -> Option<Paging> {
        let find = |names: &str, test: fn(Form) -> bool| {
            let named = |name: &str| {
                inputs
                    .iter()
                    .find(|input| *input.name == *name && test(self.shapes.of(input).form))
            };
            names.split_ascii_whitespace().find_map(named)
        };
        let is_number = |form| matches!(form, Form::Integer | Form::Number);
        let next = self.next_fields(&listing.whole, "", &listing.items, 3);
        let link = next.iter().find(|(_, is_link)| *is_link);
        let cursor = find(CURSORS, |form| {
            matches!(form, Form::String | Form::Any | Form::Mixed)
        });
        if let Some((parameter, (next, _))) = cursor.zip(next.iter().find(|(_, is_link)| !is_link))
        {
            return Some(Paging::Cursor {
                parameter: parameter.field.to_string(),
                next: next.clone(),
            });
        }
        let by_link = || link.map(|(next, _)| Paging::Link { next: next.clone() });
        if cursor.is_some_and(|cursor| !among(&cursor.name, "page offset from")) && link.is_some() {
            return by_link();
        }
        if let Some(page) =
            find(NUMBERS, is_number).or_else(|| find(NUMBERS, |_| true).filter(|_| next.is_empty()))
        {
            let shape = self.shapes.of(page);
            let from_zero = shape.default.is_some_and(|first| first == 0)
                || Prose::new(shape.description).says(&[
                    "zero based",
                    "0 based",
                    "zero indexed",
                    "0 indexed",
                    "starting at 0",
                    "starts at 0",
                ]);
            return Some(Paging::Page {
                parameter: page.field.to_string(),
                first: u32::from(!from_zero),
            });
        }
        let is_sized = find(SIZES, |_| true).is_some();
        if let Some(offset) = find(OFFSETS, is_number).filter(|offset| {
            has_word(&offset.name, "offset skip") || (is_sized && !among(&offset.name, "from"))
        }) {
            return Some(Paging::Offset {
                parameter: offset.field.to_string(),
            });
        }
        let after = find(AFTERS, |_| true)
            .filter(|after| is_sized && self.shapes.of(after).format != "date-time");
        match after.zip(listing.element.field("id")) {
            // Beside `page`, a bare `after` is an opaque cursor that the `Link` header carries.
            Some((after, id))
                if link.is_none()
                    && (&*after.name != "after"
                        || self.shapes.of(after).format == self.shapes.of(id).format
                            && !self.shapes.of(id).format.is_empty()) =>
            {
                Some(Paging::After {
                    parameter: after.field.to_string(),
                    key: id.pointer(),
                })
            }
            _ => by_link(),
        }
    }

    /// The pointers to fields that lead to the next page, each with whether it holds a URL rather than a token.
    fn next_fields(
        &self,
        shape: &Shape<'a>,
        at: &str,
        items: &str,
        depth: u8,
    ) -> Vec<(String, bool)> {
        let mut found = Vec::new();
        for field in shape.fields.iter().filter(|_| depth > 0) {
            let (inner, pointer) = (
                self.shapes.flat(&field.source),
                format!("{at}{}", field.pointer()),
            );
            let in_next = at.to_ascii_lowercase().contains("next");
            let is_next = has_word(&field.name, "next continuation")
                || among(
                    &field.name,
                    "cursor continue after end_cursor page_token marker",
                );
            if inner.form == Form::Object && pointer != items {
                found.extend(self.next_fields(&inner, &pointer, items, depth - 1));
            } else if matches!(inner.form, Form::String | Form::Any | Form::Mixed)
                && (is_next || (in_next && among(&field.name, "offset token href url uri")))
            {
                let is_link = among(last_word(&field.name), "url uri link href")
                    || among(inner.format, "uri url")
                    || (&*field.name == "next"
                        && (at.contains("links")
                            || !Prose::new(inner.description).has("cursor token")
                                && !at.contains("cursor")));
                found.push((pointer, is_link));
            }
        }
        found
    }
}
