//! The types of attributes, and how they are written.

use std::fmt;
use std::str::FromStr;

const MAX_DEPTH: usize = 16;

/// An attribute's type, written `string`, `list(object)`, `map(set(integer))` and so on.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[cfg_attr(not(feature = "source"), non_exhaustive)]
pub enum Kind {
    /// Text.
    #[default]
    String,
    /// A whole number of any size.
    Integer,
    /// Any number.
    Number,
    /// True or false.
    Bool,
    /// Any JSON value, as native HCL. Inside a collection, where the protocol forbids that, it
    /// acts as `Json`.
    Any,
    /// Any JSON value, as a string of JSON that is compared by meaning.
    Json,
    /// An object with the attribute's `attributes`. At most one collection may lie around it.
    Object,
    /// A sequence.
    List(Box<Kind>),
    /// Distinct values in no order.
    Set(Box<Kind>),
    /// Values under keys of the user's choice.
    Map(Box<Kind>),
}

impl Kind {
    /// A list of this.
    #[must_use]
    pub fn list(self) -> Self {
        Self::List(Box::new(self))
    }

    /// A set of this.
    #[must_use]
    pub fn set(self) -> Self {
        Self::Set(Box::new(self))
    }

    /// A map of this.
    #[must_use]
    pub fn map(self) -> Self {
        Self::Map(Box::new(self))
    }

    /// The type of its elements, if it is a collection.
    pub fn element(&self) -> Option<&Self> {
        match self {
            Self::List(element) | Self::Set(element) | Self::Map(element) => Some(element),
            _ => None,
        }
    }

    /// What lies inside all of its collections.
    pub fn innermost(&self) -> &Self {
        self.element().map_or(self, Self::innermost)
    }

    /// Whether it is a string, a number or a bool.
    pub fn is_scalar(&self) -> bool {
        matches!(
            self,
            Self::String | Self::Integer | Self::Number | Self::Bool
        )
    }
}

/// Gives each type that is no collection its word, in both directions.
macro_rules! words {
    ($($kind:ident $word:literal),*) => {
        const WORDS: &[(&str, Kind)] = &[$(($word, Kind::$kind)),*];

        impl fmt::Display for Kind {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                match self {
                    $(Self::$kind => f.write_str($word),)*
                    Self::List(element) => write!(f, "list({element})"),
                    Self::Set(element) => write!(f, "set({element})"),
                    Self::Map(element) => write!(f, "map({element})"),
                }
            }
        }
    };
}

words! {
    String "string", Integer "integer", Number "number", Bool "bool", Any "any", Json "json",
    Object "object"
}

impl FromStr for Kind {
    type Err = InvalidKind;

    fn from_str(text: &str) -> Result<Self, InvalidKind> {
        let text = text.trim();
        if text.matches('(').count() > MAX_DEPTH {
            return Err(InvalidKind::TooDeep);
        }
        let collection = text.strip_suffix(')').and_then(|rest| rest.split_once('('));
        match collection.map(|(name, element)| (name.trim(), element)) {
            Some(("list", element)) => element.parse().map(Self::list),
            Some(("set", element)) => element.parse().map(Self::set),
            Some(("map", element)) => element.parse().map(Self::map),
            _ => match WORDS.iter().find(|(word, _)| *word == text) {
                Some((_, kind)) => Ok(kind.clone()),
                None => Err(InvalidKind::Unknown(text.to_owned())),
            },
        }
    }
}

/// Why a text is not a [`Kind`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum InvalidKind {
    /// This part of it names no type.
    Unknown(String),
    /// It nests too many collections.
    TooDeep,
}

impl fmt::Display for InvalidKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unknown(text) => write!(
                f,
                "`{text}` is not a type: use string, integer, number, bool, any, json or object, \
                 or list(…), set(…) or map(…) of one"
            ),
            Self::TooDeep => write!(f, "a type may nest {MAX_DEPTH} collections at most"),
        }
    }
}

impl std::error::Error for InvalidKind {}
