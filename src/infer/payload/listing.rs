//! Whether an answer is a list, and where its array lies.

use super::{ENVELOPES, Listing, TRIMMINGS};
use crate::infer::context::Context;
use crate::infer::shape::{Field, Form, Shape};
use crate::spec::{Method, Operation};
use crate::words::{among, fold, has_word, singular};
use std::rc::Rc;

/// Keys that commonly hold a page of a list.
const PAGES: &str = "data result results items values value entries records elements content list resources objects \
    hits rows nodes keys members";

/// Words in the names of fields that speak of a page.
const PAGE_WORDS: &str = "total count page pages next previous prev cursor offset limit more size start end uri url \
    href self object kind first last token continue incomplete truncated metadata skip marker paging pagination";

impl<'a> Context<'a> {
    /// The list in an operation's answer, if that is what the answer is.
    pub fn listing(&self, operation: &'a Operation) -> Option<Listing<'a>> {
        let whole = self.answer(operation)?;
        let route = self.routes.of(operation);
        let is_collection =
            self.routes.items_of(route).next().is_some() || operation.method == Method::Post;
        let (items, array) =
            self.array_in(&whole, &route.noun(), is_collection && !route.is_item(), 2)?;
        let mut element = self.payload(String::new(), self.shapes.element(&array));
        if let [only] = &element.fields[..]
            && (fold(&only.name) == fold(&route.noun()) || among(&only.name, "data node"))
            && self.shapes.flat(&only.source).is_record()
        {
            element = self.enter(&element, only);
        }
        Some(Listing {
            items,
            element,
            whole,
        })
    }

    fn array_in(
        &self,
        shape: &Rc<Shape<'a>>,
        noun: &str,
        is_collection: bool,
        depth: u8,
    ) -> Option<(String, Rc<Shape<'a>>)> {
        if shape.form == Form::Array {
            return Some((String::new(), Rc::clone(shape)));
        }
        if depth == 0 || shape.field("id").is_some() {
            return None;
        }
        let is_trimming = |field: &Field| among(&field.name, TRIMMINGS);
        let is_named = |field: &Field| {
            fold(&singular(&field.name)).ends_with(&fold(noun))
                || noun.ends_with(&singular(&field.name))
        };
        let is_array = |field: &Field| self.shapes.flat(&field.source).form == Form::Array;
        let substance: Vec<_> = shape
            .fields
            .iter()
            .filter(|field| {
                is_named(field) && is_array(field)
                    || !is_trimming(field)
                        && (is_array(field) || !has_word(&field.name, PAGE_WORDS))
            })
            .collect();
        let arrays = || substance.iter().copied().filter(|field| is_array(field));
        let chosen = match substance[..] {
            [only]
                if is_array(only)
                    || among(&only.name, ENVELOPES)
                    || among(&only.name, "embedded") =>
            {
                Some(only)
            }
            _ if is_collection || substance.len() <= 2 && shape.fields.len() > substance.len() => {
                let usual = arrays()
                    .find(|field| among(&field.name, PAGES))
                    .or_else(|| arrays().find(|field| is_named(field)));
                usual.or_else(|| {
                    arrays()
                        .next()
                        .filter(|_| is_collection && arrays().count() == 1 && substance.len() <= 3)
                })
            }
            _ => None,
        }?;
        let (pointer, array) = self.array_in(
            &self.shapes.flat(&chosen.source),
            noun,
            is_collection,
            depth - 1,
        )?;
        Some((format!("{}{pointer}", chosen.pointer()), array))
    }
}
