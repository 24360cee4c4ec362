//! Provider functions, which users call as `provider::NAME::function(…)`.

use std::fmt;

use crate::schema::Signature;
use crate::value::Value;

/// A pure function. It has no client, and the same arguments must give the same result.
///
/// ```
/// use tfgen_runtime::{Function, FunctionError, Parameter, Signature, Type, Value};
///
/// struct Half;
///
/// impl Function for Half {
///     fn signature(&self) -> Signature {
///         Signature::new([Parameter::new("even", Type::Number)], Type::Number)
///     }
///
///     fn call(&self, arguments: &[Value]) -> Result<Value, FunctionError> {
///         match arguments[0].as_i64() {
///             Some(number) if number % 2 == 0 => Ok((number / 2).into()),
///             _ => Err(FunctionError::new("must be even").argument(0)),
///         }
///     }
/// }
///
/// assert_eq!(Half.call(&[8.into()]), Ok(4.into()));
/// ```
pub trait Function: Send + Sync + 'static {
    /// The parameters and the result.
    fn signature(&self) -> Signature;

    /// Computes the result. There is one argument for each parameter, then the variadic ones.
    fn call(&self, arguments: &[Value]) -> Result<Value, FunctionError>;
}

/// Why a function failed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionError {
    /// The message.
    pub text: String,
    /// The position of the argument at fault, from 0.
    pub argument: Option<usize>,
}

impl FunctionError {
    /// A failure of the call as a whole.
    pub fn new(text: impl fmt::Display) -> Self {
        Self {
            text: text.to_string(),
            argument: None,
        }
    }

    /// Blames the argument at `position`, from 0.
    pub fn argument(mut self, position: usize) -> Self {
        self.argument = Some(position);
        self
    }
}
