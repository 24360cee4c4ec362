//! Converts between an API's JSON and Terraform's values.

mod decode;
mod encode;
mod mixed;
mod scalar;
mod skim;

pub(crate) use decode::{Payload, decode, decode_answer};
pub(crate) use encode::{Writing, encode, encode_object};
pub(crate) use scalar::{bears_mark, canonical, is_blank_json, scalar_text, text};
pub(crate) use skim::{Purpose, holds_records, skim};
