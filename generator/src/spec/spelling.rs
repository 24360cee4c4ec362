//! How a description says that a parameter, or a field of a form, is written.

use serde::{Deserialize, Serialize};

/// OpenAPI's `style` and `explode`, which Swagger's `collectionFormat` comes down to as well.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub struct Spelling {
    pub style: Style,
    pub explode: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, Serialize)]
pub enum Style {
    Simple,
    Label,
    Matrix,
    Form,
    SpaceDelimited,
    PipeDelimited,
    TabDelimited,
    DeepObject,
    /// It has JSON `content` in place of a style.
    Json,
}

/// An entry of a form's `encoding`.
#[derive(Clone, Debug, Default, Deserialize, Serialize)]
pub struct FieldEncoding {
    pub spelling: Option<Spelling>,
    /// As it is written, which may be a list or a range.
    pub content_type: Option<String>,
}

impl Spelling {
    pub const fn of(style: Style) -> Self {
        let explode = matches!(style, Style::Form | Style::DeepObject);
        Self { style, explode }
    }
}
