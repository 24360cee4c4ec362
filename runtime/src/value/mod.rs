//! Terraform's values and types, and their two encodings.
//!
//! A [`Value`] does not carry its type: the schema supplies it. So one variant serves lists, sets
//! and tuples, and another serves maps and objects.

mod convert;
mod json;
pub(crate) mod msgpack;
mod number;
mod path;
#[cfg(test)]
mod tests;
mod typed;
mod types;

use std::collections::BTreeMap;

pub use number::{Number, NumberError};
pub use path::{AttributePath, MAX_DEPTH, Step, ValueError};
#[cfg(feature = "rest")]
pub(crate) use typed::{decompose, normalize};
pub use types::Type;

/// A value in a configuration, a plan or a state.
///
/// `==` compares structure. Use [`Value::same_as`] to compare as the client does.
///
/// ```
/// use tfgen_runtime::Value;
///
/// let mut note = Value::object([("title", Value::from("Milk")), ("id", Value::Unknown)]);
/// assert_eq!(note.get("title").as_str(), Some("Milk"));
/// assert!(note.get("body").is_null());
/// assert!(!note.is_known());
///
/// note.set("id", 7);
/// assert!(note.is_known());
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Value {
    /// No value.
    #[default]
    Null,
    /// A value that is decided only at apply.
    Unknown,
    /// True or false.
    Bool(bool),
    /// An exact number.
    Number(Number),
    /// Text.
    String(String),
    /// A list, a set or a tuple.
    List(Vec<Value>),
    /// A map or an object. An attribute that an object leaves out is null.
    Map(BTreeMap<String, Value>),
    /// A value in a place of type [`Type::Dynamic`], with the type that it has there.
    Dynamic(Box<Type>, Box<Value>),
}

static NULL: Value = Value::Null;

impl Value {
    /// Makes an object or a map.
    pub fn object<K: Into<String>, V: Into<Value>>(
        entries: impl IntoIterator<Item = (K, V)>,
    ) -> Self {
        let entries = entries.into_iter().map(|(k, v)| (k.into(), v.into()));
        // A map compiles a sort for each type that it is collected from, and this has many callers.
        Self::Map(Vec::from_iter(entries).into_iter().collect())
    }

    /// Makes a list, a set or a tuple.
    pub fn list<V: Into<Value>>(items: impl IntoIterator<Item = V>) -> Self {
        Self::List(items.into_iter().map(Into::into).collect())
    }

    /// Wraps a value for a dynamic place, with the type that an HCL literal of its shape has.
    pub fn dynamic(value: impl Into<Value>) -> Self {
        match value.into() {
            value @ (Self::Null | Self::Unknown | Self::Dynamic(..)) => value,
            value => Self::Dynamic(Box::new(Type::of(&value)), Box::new(value)),
        }
    }

    /// The value without its [`Value::Dynamic`] wrapper. Every accessor looks through the wrapper.
    pub fn concrete(&self) -> &Value {
        match self {
            Self::Dynamic(_, value) => value.concrete(),
            value => value,
        }
    }

    /// An attribute of an object or an entry of a map; null if there is none.
    pub fn get(&self, name: &str) -> &Value {
        self.as_map().and_then(|map| map.get(name)).unwrap_or(&NULL)
    }

    /// The value at a path; null if there is none.
    pub fn at(&self, path: &AttributePath) -> &Value {
        path.steps().iter().fold(self, |value, step| match step {
            Step::Attribute(name) | Step::Key(name) => value.get(name),
            Step::Index(index) => value
                .as_list()
                .and_then(|items| items.get(*index))
                .unwrap_or(&NULL),
        })
    }

    /// Sets an attribute or an entry. Anything that is not a [`Value::Map`] first becomes an
    /// empty one.
    pub fn set(&mut self, name: impl Into<String>, value: impl Into<Value>) {
        match self {
            Self::Map(map) => {
                map.insert(name.into(), value.into());
            }
            _ => *self = Self::object([(name, value)]),
        }
    }

    /// Whether this is null.
    pub fn is_null(&self) -> bool {
        matches!(self.concrete(), Self::Null)
    }

    /// Whether this value itself is unknown. See [`Value::is_known`] for what it contains.
    pub fn is_unknown(&self) -> bool {
        matches!(self.concrete(), Self::Unknown)
    }

    /// Whether nothing in this value, at any depth, is unknown.
    pub fn is_known(&self) -> bool {
        match self.concrete() {
            Self::Unknown => false,
            Self::List(items) => items.iter().all(Self::is_known),
            Self::Map(map) => map.values().all(Self::is_known),
            _ => true,
        }
    }

    /// Replaces every unknown, at any depth, with null.
    pub fn null_unknowns(&mut self) {
        match self {
            Self::Unknown => *self = Self::Null,
            Self::List(items) => items.iter_mut().for_each(Self::null_unknowns),
            Self::Map(map) => map.values_mut().for_each(Self::null_unknowns),
            Self::Dynamic(_, value) => value.null_unknowns(),
            _ => {}
        }
    }

    /// The text, if this is a string.
    pub fn as_str(&self) -> Option<&str> {
        match self.concrete() {
            Self::String(text) => Some(text),
            _ => None,
        }
    }

    /// The truth value, if this is a bool.
    pub fn as_bool(&self) -> Option<bool> {
        match self.concrete() {
            Self::Bool(value) => Some(*value),
            _ => None,
        }
    }

    /// The number, if this is one.
    pub fn as_number(&self) -> Option<&Number> {
        match self.concrete() {
            Self::Number(number) => Some(number),
            _ => None,
        }
    }

    /// The number, if this is a whole one that fits.
    pub fn as_i64(&self) -> Option<i64> {
        self.as_number().and_then(Number::as_i64)
    }

    /// The nearest float, if this is a number.
    pub fn as_f64(&self) -> Option<f64> {
        self.as_number().map(Number::as_f64)
    }

    /// The elements, if this is a list, a set or a tuple.
    pub fn as_list(&self) -> Option<&[Value]> {
        match self.concrete() {
            Self::List(items) => Some(items),
            _ => None,
        }
    }

    /// The entries, if this is a map or an object.
    pub fn as_map(&self) -> Option<&BTreeMap<String, Value>> {
        match self.concrete() {
            Self::Map(map) => Some(map),
            _ => None,
        }
    }
}

impl Type {
    /// The type that an HCL literal of this shape has: tuples and objects, never lists and maps.
    pub fn of(value: &Value) -> Self {
        match value {
            Value::Null | Value::Unknown => Self::Dynamic,
            Value::Bool(_) => Self::Bool,
            Value::Number(_) => Self::Number,
            Value::String(_) => Self::String,
            Value::List(items) => Self::Tuple(items.iter().map(Self::of).collect()),
            Value::Map(map) => Self::object(map.iter().map(|(name, v)| (name, Self::of(v)))),
            Value::Dynamic(ty, _) => (**ty).clone(),
        }
    }
}
