//! How a list is split into pages, from the names of its parameters and of its answer's fields.

use serde_json::{Number, Value};
use tfgen_runtime::rest::model::{Call, Paging};

use super::call;
use super::context::Context;
use super::operation::parameter_name;
use super::payload::{self, Listing};
use super::shape::{Field, Form, Shape, Shapes, Source};
use super::vocabulary::{
    AFTERS, BACKWARDS, CURSORS, DOUBTFUL_CURSORS, INSIDE_NEXT, LINK_ENDINGS, NEXT_FIELDS, OFFSETS,
    PAGE_NUMBERS, PAGE_SIZES, PAGING_PARAMETERS, SAYS_FROM_ZERO,
};
use crate::annotations;
use crate::spec::{Location, Method, Operation, Parameter};
use crate::text::text_of;
use crate::words::{Prose, among, has_word, last_word};

/// Larger pages are rarely allowed where no maximum is stated.
const PAGE_SIZE: u64 = 100;

/// The call that reads a whole list.
pub fn list_call<'a>(context: &Context<'a>, operation: &Operation, listing: &Listing<'a>) -> Call {
    let mut call = call::of(context, operation);
    call.items = Some(listing.items.clone());
    call.unwrap.clone_from(&listing.element.pointer);
    let mut list = List {
        shapes: &context.shapes,
        operation,
        listing,
        inputs: paging_inputs(context, operation),
        link: None,
        token: None,
    };
    list.find_next(&listing.whole, "", 3);
    // An annotation does not say what the first page is called, and the description may.
    call.paging = match (annotations::pagination(operation).paging, list.paging()) {
        (Some(Paging::Page { parameter, .. }), Some(Paging::Page { first, .. })) => {
            Some(Paging::Page { parameter, first })
        }
        (stated, guessed) => stated.or(guessed),
    };
    call.first_page_known = list.counts_from_one(&call);
    // The engine names no offset for the first page.
    if let Some(Paging::Offset { parameter }) = &call.paging
        && (operation.parameters.iter()).any(|it| it.required && it.name == *parameter)
    {
        call.query.insert(parameter.clone(), "0".into());
    }
    // A path that lists names only when asked to is a directory, and an empty directory does
    // not exist.
    if listing.element.shape.form == Form::String && call.query.contains_key("list") {
        call.gone = vec![404];
    }
    list.ask_for_size(&mut call);
    call
}

/// The query's parameters by name, and the fields of a POST's body by pointer.
fn paging_inputs(context: &Context, operation: &Operation) -> Vec<Field> {
    let in_query = operation
        .parameters
        .iter()
        .filter(|it| it.location == Location::Query);
    let as_field = |parameter: &Parameter| Field {
        declared_in: None,
        name: parameter_name(parameter).into(),
        field: parameter.name.as_str().into(),
        source: Source::Schema(parameter.schema),
        required: parameter.required,
    };
    let mut inputs: Vec<_> = in_query.map(as_field).collect();
    if operation.method == Method::Post
        && let Ok(request) = payload::request(&context.shapes, operation)
    {
        inputs.extend(request.payload.fields.iter().map(|it| it.under("")));
    }
    inputs
}

/// Whether the engine turns the pages with this parameter.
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
    let name = parameter_name(parameter);
    let lists = [PAGE_NUMBERS, PAGE_SIZES, BACKWARDS, PAGING_PARAMETERS];
    let is_usual = lists.iter().any(|list| among(&name, list));
    pages_by(call, &parameter.name)
        || call.query.contains_key(&parameter.name)
        || (call.paging.is_some() && is_usual && !parameter.required)
}

/// What a list takes and returns.
struct List<'a, 's> {
    shapes: &'s Shapes<'a>,
    operation: &'s Operation,
    listing: &'s Listing<'a>,
    inputs: Vec<Field>,
    /// The first field of the answer that holds the next page's URL, and the first with its token.
    link: Option<String>,
    token: Option<String>,
}

impl List<'_, '_> {
    fn paging(&self) -> Option<Paging> {
        self.by_cursor()
            .or_else(|| self.by_number())
            .or_else(|| self.by_offset())
            .or_else(|| self.by_link())
            .or_else(|| self.by_last_id())
    }

    /// A cursor comes from a token in the answer, or else is in the link to the next page.
    fn by_cursor(&self) -> Option<Paging> {
        let cursor = self.input(CURSORS, Form::may_be_text)?;
        match &self.token {
            Some(token) => Some(Paging::Cursor {
                parameter: cursor.field.to_string(),
                next: token.clone(),
            }),
            None if among(&cursor.name, DOUBTFUL_CURSORS) => None,
            None => self.by_link(),
        }
    }

    fn by_number(&self) -> Option<Paging> {
        let page = match self.input(PAGE_NUMBERS, Form::is_numeric) {
            None if self.link.is_none() && self.token.is_none() => {
                self.input(PAGE_NUMBERS, |_| true)?
            }
            numeric => numeric?,
        };
        let shape = self.shapes.of(page);

        let mut parameters = self.operation.parameters.iter();
        let parameter = parameters.find(|it| *it.name == *page.field);
        let texts = [
            shape.description,
            parameter.map_or("", |it| &it.description),
        ];
        let least = shape.limits.minimum.as_ref().and_then(Number::as_f64);
        let from_zero = match shape.default.and_then(text_of).as_deref() {
            Some("0") => true,
            Some("1") => false,
            _ => least == Some(0.0) || texts.iter().any(|it| Prose::new(it).says(SAYS_FROM_ZERO)),
        };
        Some(Paging::Page {
            parameter: page.field.to_string(),
            first: u32::from(!from_zero),
        })
    }

    /// Whether the limits or the default of the parameter that numbers the pages rule out a page 0.
    fn counts_from_one(&self, call: &Call) -> bool {
        let page = self.inputs.iter().find(|it| pages_by(call, &it.field));
        let is_numbered = matches!(call.paging, Some(Paging::Page { first: 1, .. }));
        page.filter(|_| is_numbered)
            .map(|it| self.shapes.of(it))
            .is_some_and(|shape| {
                let least = shape.limits.minimum.as_ref().and_then(Number::as_f64);
                least == Some(1.0) || shape.default.and_then(text_of).as_deref() == Some("1")
            })
    }

    /// A vaguer name than `offset` or `skip` counts only beside a page size.
    fn by_offset(&self) -> Option<Paging> {
        let offset = self.input(OFFSETS, Form::is_numeric)?;
        let is_offset =
            has_word(&offset.name, "offset skip") || (self.has_size() && &*offset.name != "from");
        is_offset.then(|| Paging::Offset {
            parameter: offset.field.to_string(),
        })
    }

    fn by_link(&self) -> Option<Paging> {
        self.link.clone().map(|next| Paging::Link { next })
    }

    fn by_last_id(&self) -> Option<Paging> {
        let after = self.input(AFTERS, |_| true)?;
        let id = self.listing.element.field("id")?;
        let format = self.shapes.of(after).format;
        // A bare `after` is an opaque cursor that the `Link` header carries, unless it has the id's
        // format.
        let takes_id =
            &*after.name != "after" || (!format.is_empty() && format == self.shapes.of(id).format);
        (takes_id && format != "date-time" && self.has_size()).then(|| Paging::After {
            parameter: after.field.to_string(),
            key: id.pointer(),
        })
    }

    /// Asks for the largest page that is known to be allowed, and for some size if one is required.
    fn ask_for_size(&self, call: &mut Call) {
        let is_size = |it: &&Field| among(&it.name, PAGE_SIZES) && !it.field.starts_with('/');
        let Some(size) = self.inputs.iter().find(is_size) else {
            return;
        };
        let shape = self.shapes.of(size);
        let chosen = match shape.limits.maximum.as_ref().and_then(Number::as_f64) {
            Some(most) if call.paging.is_some() || size.required => {
                (most as u64).clamp(1, PAGE_SIZE)
            }
            None if size.required => shape.default.and_then(Value::as_u64).unwrap_or(20),
            _ => return,
        };
        call.query
            .insert(size.field.to_string(), chosen.to_string());
    }

    /// The input with the first of these names whose form fits.
    fn input(&self, names: &str, fits: fn(Form) -> bool) -> Option<&Field> {
        names.split_ascii_whitespace().find_map(|name| {
            let mut inputs = self.inputs.iter();
            inputs.find(|it| &*it.name == name && fits(self.shapes.of(it).form))
        })
    }

    fn has_size(&self) -> bool {
        self.input(PAGE_SIZES, |_| true).is_some()
    }

    /// Finds the fields that lead to the next page, from the object at `at` and down to `depth`.
    fn find_next(&mut self, shape: &Shape, at: &str, depth: u8) {
        if depth == 0 {
            return;
        }
        for field in shape.fields.iter() {
            let inner = self.shapes.flat_of(field);
            let pointer = format!("{at}{}", field.pointer());
            if inner.form == Form::Object && pointer != self.listing.items {
                self.find_next(&inner, &pointer, depth - 1);
            } else if inner.form.may_be_text() && is_next(&field.name, at) {
                if is_link(&field.name, &inner, at) {
                    self.link.get_or_insert(pointer);
                } else {
                    self.token.get_or_insert(pointer);
                }
            }
        }
    }
}

fn is_next(name: &str, at: &str) -> bool {
    has_word(name, "next continuation")
        || among(name, NEXT_FIELDS)
        || (among(name, INSIDE_NEXT) && at.to_ascii_lowercase().contains("next"))
}

/// A bare `next` is a link unless something calls it a cursor.
fn is_link(name: &str, shape: &Shape, at: &str) -> bool {
    let is_cursor = || at.contains("cursor") || Prose::new(shape.description).has("cursor token");
    among(last_word(name), LINK_ENDINGS)
        || among(shape.format, "uri url")
        || (name == "next" && (at.contains("links") || !is_cursor()))
}
