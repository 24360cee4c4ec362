//! The parameters and result of a provider function.

use crate::value::Type;

/// What a [`Function`](crate::Function) takes and returns.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Signature {
    /// The parameters that every call gives.
    pub parameters: Vec<Parameter>,
    /// The parameter that takes any further arguments.
    pub variadic: Option<Parameter>,
    /// The type of the result.
    pub returns: Type,
    /// Markdown for the provider's users. Its first line is the summary.
    pub description: String,
    /// What to use instead, if the function is deprecated.
    pub deprecation: Option<String>,
}

/// One parameter of a function.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Parameter {
    /// The name in documentation and errors.
    pub name: String,
    /// The type of the argument.
    pub ty: Type,
    /// See [`Parameter::allow_null`].
    pub allow_null: bool,
    /// See [`Parameter::allow_unknown`].
    pub allow_unknown: bool,
    /// Markdown for the provider's users.
    pub description: String,
}

impl Signature {
    /// A function from `parameters` to `returns`.
    pub fn new(parameters: impl IntoIterator<Item = Parameter>, returns: Type) -> Self {
        Self {
            parameters: parameters.into_iter().collect(),
            variadic: None,
            returns,
            description: String::new(),
            deprecation: None,
        }
    }

    /// Accepts any number of further arguments.
    pub fn variadic(mut self, parameter: Parameter) -> Self {
        self.variadic = Some(parameter);
        self
    }

    /// Describes the function, in Markdown.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = text.into();
        self
    }

    /// Marks the function as deprecated, with this advice.
    pub fn deprecated(mut self, advice: impl Into<String>) -> Self {
        self.deprecation = Some(advice.into());
        self
    }
}

impl Parameter {
    /// A parameter whose argument is known and not null.
    pub fn new(name: impl Into<String>, ty: Type) -> Self {
        Self {
            name: name.into(),
            ty,
            allow_null: false,
            allow_unknown: false,
            description: String::new(),
        }
    }

    /// Accepts null.
    pub fn allow_null(mut self) -> Self {
        self.allow_null = true;
        self
    }

    /// Accepts unknowns. Otherwise an unknown argument makes the result unknown, without a call.
    pub fn allow_unknown(mut self) -> Self {
        self.allow_unknown = true;
        self
    }

    /// Describes the parameter, in Markdown.
    pub fn description(mut self, text: impl Into<String>) -> Self {
        self.description = text.into();
        self
    }
}
