//! Errors and warnings for the provider's users.

use std::fmt;

use crate::value::AttributePath;

/// The result of a handler.
pub type Result<T, E = Diagnostic> = std::result::Result<T, E>;

/// An error or a warning, which the client shows beside the configuration at fault.
///
/// `?` turns any [`std::error::Error`] into one, with its causes as the detail.
///
/// ```
/// use tfgen_runtime::Diagnostic;
///
/// let error = Diagnostic::error("Unknown region").detail("Use `north` or `south`.").at("region");
/// assert_eq!(error.to_string(), "`region`: Unknown region: Use `north` or `south`.");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Diagnostic {
    /// Whether the operation fails.
    pub severity: Severity,
    /// A short headline.
    pub summary: String,
    /// The explanation and the remedy.
    pub detail: String,
    /// The attribute at fault; the root if there is none.
    pub path: AttributePath,
    /// What kind it is, for code that must tell kinds apart. The client is not sent it.
    pub code: Option<&'static str>,
}

/// Whether a [`Diagnostic`] fails the operation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Severity {
    /// It does.
    Error,
    /// It does not.
    Warning,
}

impl Diagnostic {
    /// An error with this headline.
    pub fn error(summary: impl Into<String>) -> Self {
        Self {
            severity: Severity::Error,
            summary: summary.into(),
            detail: String::new(),
            path: AttributePath::root(),
            code: None,
        }
    }

    /// A warning with this headline.
    pub fn warning(summary: impl Into<String>) -> Self {
        Self {
            severity: Severity::Warning,
            ..Self::error(summary)
        }
    }

    /// An error that is the fault of the provider's author, not of its user.
    pub(crate) fn bug(summary: impl Into<String>, detail: impl fmt::Display) -> Self {
        Self::error(summary).detail(format!(
            "{detail}\n\nThis is a bug in the provider. Please report it to the provider's \
             developers."
        ))
    }

    /// Sets the explanation.
    pub fn detail(mut self, detail: impl Into<String>) -> Self {
        self.detail = detail.into();
        self
    }

    /// Points at an attribute.
    pub fn at(mut self, path: impl Into<AttributePath>) -> Self {
        self.path = path.into();
        self
    }

    /// Whether this fails the operation.
    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }
}

impl<E: std::error::Error> From<E> for Diagnostic {
    fn from(error: E) -> Self {
        let causes = std::iter::successors(error.source(), |cause| cause.source());
        let causes: Vec<_> = causes.map(ToString::to_string).collect();
        Self::error(error.to_string()).detail(causes.join(": "))
    }
}

impl fmt::Display for Diagnostic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "`{}`: ", self.path)?;
        }
        f.write_str(&self.summary)?;
        if !self.detail.is_empty() {
            write!(f, ": {}", self.detail)?;
        }
        Ok(())
    }
}
