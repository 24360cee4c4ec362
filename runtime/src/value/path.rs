//! Places inside a value, and errors that name one.

use std::fmt;

/// How many collections and objects may nest in a value or a type.
///
/// A stored type takes two levels of JSON for each, and the JSON parser stops at 128.
pub const MAX_DEPTH: usize = 60;

/// The way from the root of a configuration or state to a value in it.
///
/// A path cannot enter a set: point at the set itself.
///
/// ```
/// use tfgen_runtime::AttributePath;
///
/// let path = AttributePath::from("rules").index(0).attribute("labels").key("team");
/// assert_eq!(path.to_string(), r#"rules[0].labels["team"]"#);
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct AttributePath(Vec<Step>);

/// One step of an [`AttributePath`].
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Step {
    /// Into an attribute of an object.
    Attribute(String),
    /// Into an entry of a map.
    Key(String),
    /// Into an element of a list or a tuple.
    Index(usize),
}

impl AttributePath {
    /// The path of the whole value.
    pub fn root() -> Self {
        Self::default()
    }

    /// This path, continued into an attribute.
    pub fn attribute(&self, name: impl Into<String>) -> Self {
        self.join(Step::Attribute(name.into()))
    }

    /// This path, continued into a map.
    pub fn key(&self, key: impl Into<String>) -> Self {
        self.join(Step::Key(key.into()))
    }

    /// This path, continued into a list.
    pub fn index(&self, index: usize) -> Self {
        self.join(Step::Index(index))
    }

    /// This path, continued by one step.
    pub fn join(&self, step: Step) -> Self {
        self.0.iter().cloned().chain([step]).collect()
    }

    /// The steps, outermost first.
    pub fn steps(&self) -> &[Step] {
        &self.0
    }

    /// Whether the path has no steps.
    pub fn is_root(&self) -> bool {
        self.0.is_empty()
    }
}

impl From<&str> for AttributePath {
    /// The path of a top-level attribute.
    fn from(name: &str) -> Self {
        Self::root().attribute(name)
    }
}

impl FromIterator<Step> for AttributePath {
    fn from_iter<I: IntoIterator<Item = Step>>(steps: I) -> Self {
        Self(steps.into_iter().collect())
    }
}

impl fmt::Display for AttributePath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (position, step) in self.0.iter().enumerate() {
            match step {
                Step::Attribute(name) if position == 0 => f.write_str(name)?,
                Step::Attribute(name) => write!(f, ".{name}")?,
                Step::Key(key) => write!(f, "[{key:?}]")?,
                Step::Index(index) => write!(f, "[{index}]")?,
            }
        }
        Ok(())
    }
}

/// A value that is malformed or does not fit its type. The message never quotes the value.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct ValueError {
    /// Where the fault is.
    pub path: AttributePath,
    /// What it is.
    pub message: String,
}

impl ValueError {
    pub(crate) fn new(message: impl fmt::Display) -> Self {
        Self {
            path: AttributePath::root(),
            message: message.to_string(),
        }
    }

    pub(crate) fn too_deep() -> Self {
        Self::new(format!("nested more than {} levels deep", MAX_DEPTH))
    }

    /// Builds the path while the error travels outwards, so that success pays nothing for it.
    pub(crate) fn inside(mut self, step: Step) -> Self {
        self.path.0.insert(0, step);
        self
    }
}

impl fmt::Display for ValueError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "`{}`: ", self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl std::error::Error for ValueError {}
