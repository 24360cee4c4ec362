//! `provider::notebook::slug`, a function.

use tfgen_runtime::{Function, FunctionError, Parameter, Signature, Type, Value};

pub struct Slug;

impl Function for Slug {
    // Neither parameter allows unknowns, so an unknown argument makes the result unknown.
    fn signature(&self) -> Signature {
        Signature::new([Parameter::new("separator", Type::String)], Type::String)
            .variadic(Parameter::new("words", Type::String).allow_null())
            .description("Joins words in lower case, leaving out nulls.")
    }

    fn call(&self, arguments: &[Value]) -> Result<Value, FunctionError> {
        let separator = arguments[0].as_str().unwrap_or_default();
        if separator.is_empty() {
            return Err(FunctionError::new("the separator cannot be empty").argument(0));
        }
        let words: Vec<_> = arguments[1..].iter().filter_map(Value::as_str).collect();
        Ok(words.join(separator).to_lowercase().into())
    }
}
