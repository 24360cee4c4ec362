//! The model's word for the way in which a description writes a value.

use tfgen_runtime::rest::model::Style;

use crate::infer::shape::Form;
use crate::spec::{self, Spelling};

/// `None` for a scalar that is written as it is.
pub fn style(Spelling { style, explode }: Spelling, form: Form) -> Option<Style> {
    let is_scalar = !matches!(form, Form::Array | Form::Object);
    Some(match (style, explode && !is_scalar) {
        (spec::Style::Json, _) => Style::Json,
        (spec::Style::Label, false) => Style::Label,
        (spec::Style::Label, true) => Style::LabelExploded,
        (spec::Style::Matrix, false) => Style::Matrix,
        (spec::Style::Matrix, true) => Style::MatrixExploded,
        _ if is_scalar => return None,
        (spec::Style::DeepObject, _) => Style::DeepObject,
        (spec::Style::Simple, false) => Style::Simple,
        (spec::Style::Simple, true) => Style::SimpleExploded,
        // With a pair for each element there is nothing to delimit.
        (_, true) => Style::FormExploded,
        (spec::Style::Form, false) => Style::Form,
        (spec::Style::SpaceDelimited, false) => Style::SpaceDelimited,
        (spec::Style::PipeDelimited, false) => Style::PipeDelimited,
        (spec::Style::TabDelimited, false) => Style::TabDelimited,
    })
}
