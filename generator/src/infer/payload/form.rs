//! How each field of a form is written, by the form's `encoding`.

use std::collections::BTreeMap;

use tfgen_runtime::rest::model::{Encoding, Style};

use super::style::style;
use crate::infer::shape::{Field, Form, Shapes};
use crate::spec::{self, Content};

#[derive(Clone, Debug, Default)]
pub struct Fields {
    /// By the keys of a call's `styles`, where the encoding alone would write a field otherwise.
    pub styles: BTreeMap<String, Style>,
    pub part_types: BTreeMap<String, String>,
}

/// Where nothing else is said, nested values go in brackets, as servers that take them in a form
/// expect.
pub(super) fn url_encoded(
    shapes: &Shapes,
    content: &Content,
    fields: &[Field],
) -> (Encoding, Fields) {
    let stated = Vec::from_iter(fields.iter().map(|field| {
        let (form, encoding) = (shapes.of(field).form, content.encoding.get(&*field.field));
        let is_json = encoding
            .and_then(|it| it.content_type.as_ref())
            .is_some_and(|it| it.contains("json"));
        let spelling = encoding.and_then(|it| it.spelling);
        let spelling = spelling.or(is_json.then_some(spec::Spelling::of(spec::Style::Json)));
        (&*field.field, form, spelling.and_then(|it| style(it, form)))
    }));
    let is_deep = stated.iter().any(|(_, form, style)| match style {
        Some(style) => *style == Style::DeepObject,
        None => *form == Form::Object,
    });
    let mut own = Fields::default();
    for (key, form, style) in stated {
        let is_implied = match style {
            Some(Style::DeepObject) | None => true,
            Some(Style::FormExploded) => form == Form::Array && !is_deep,
            Some(_) => false,
        };
        own.styles.extend(
            style
                .filter(|_| !is_implied)
                .map(|it| (format!("body.{key}"), it)),
        );
    }
    (
        if is_deep {
            Encoding::DeepForm
        } else {
            Encoding::Form
        },
        own,
    )
}

pub(super) fn multipart(shapes: &Shapes, content: &Content, fields: &[Field]) -> Fields {
    let mut own = Fields::default();
    for field in fields {
        let (key, shape) = (&*field.field, shapes.of(field));
        let Some(encoding) = content.encoding.get(key) else {
            continue;
        };
        let style = encoding.spelling.and_then(|it| style(it, shape.form));
        match encoding.content_type.as_deref().map(str::trim) {
            // Among several, a file's name decides.
            Some(types) if types.contains('*') || (shape.is_file() && types.contains(',')) => {}
            Some(types) => {
                let first = types.split(',').next().unwrap_or(types);
                own.part_types
                    .insert(key.to_owned(), first.trim().to_owned());
            }
            None if style == Some(Style::FormExploded) && shape.form == Form::Array => {}
            None => own
                .styles
                .extend(style.map(|it| (format!("body.{key}"), it))),
        }
    }
    own
}
