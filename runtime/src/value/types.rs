//! Terraform's types, and the JSON in which they travel.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::{Step, ValueError};

/// The type of an attribute, a parameter or a dynamic value.
///
/// ```
/// use tfgen_runtime::Type;
///
/// let ports = Type::map(Type::list(Type::Number));
/// assert_eq!(ports.to_json().to_string(), r#"["map",["list","number"]]"#);
/// ```
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Type {
    /// True or false.
    Bool,
    /// An exact number.
    Number,
    /// Text.
    String,
    /// Any type, decided by the value.
    Dynamic,
    /// Elements of one type, in order.
    List(Box<Type>),
    /// Distinct elements of one type, in no order.
    Set(Box<Type>),
    /// Entries of one type, under any keys.
    Map(Box<Type>),
    /// Named attributes, each with its own type.
    Object(BTreeMap<String, Type>),
    /// A fixed number of elements, each with its own type.
    Tuple(Vec<Type>),
}

impl Type {
    /// A list of `element`.
    pub fn list(element: Type) -> Self {
        Self::List(Box::new(element))
    }

    /// A set of `element`.
    pub fn set(element: Type) -> Self {
        Self::Set(Box::new(element))
    }

    /// A map of `element`.
    pub fn map(element: Type) -> Self {
        Self::Map(Box::new(element))
    }

    /// An object with these attributes.
    pub fn object<K: Into<String>>(attributes: impl IntoIterator<Item = (K, Type)>) -> Self {
        let attributes = attributes.into_iter().map(|(name, ty)| (name.into(), ty));
        // Through a vector, for the reason that `Value::object` gives.
        Self::Object(Vec::from_iter(attributes).into_iter().collect())
    }

    /// Whether this type is dynamic or contains a dynamic one.
    pub fn has_dynamic(&self) -> bool {
        match self {
            Self::Bool | Self::Number | Self::String => false,
            Self::Dynamic => true,
            Self::List(element) | Self::Set(element) | Self::Map(element) => element.has_dynamic(),
            Self::Object(attributes) => attributes.values().any(Self::has_dynamic),
            Self::Tuple(elements) => elements.iter().any(Self::has_dynamic),
        }
    }

    /// How many collections and objects nest in this type.
    pub(crate) fn depth(&self) -> usize {
        match self {
            Self::Bool | Self::Number | Self::String | Self::Dynamic => 0,
            Self::List(element) | Self::Set(element) | Self::Map(element) => 1 + element.depth(),
            Self::Object(attributes) => 1 + attributes.values().map(Self::depth).max().unwrap_or(0),
            Self::Tuple(elements) => 1 + elements.iter().map(Self::depth).max().unwrap_or(0),
        }
    }

    /// The type of the element at `index` of a list, a set or a tuple.
    pub(crate) fn element(&self, index: usize) -> Option<&Type> {
        match self {
            Self::List(element) | Self::Set(element) => Some(element),
            Self::Tuple(elements) => elements.get(index),
            _ => None,
        }
    }

    /// The type of the entry `name` of a map or an object.
    pub(crate) fn entry(&self, name: &str) -> Option<&Type> {
        match self {
            Self::Map(element) => Some(element),
            Self::Object(attributes) => attributes.get(name),
            _ => None,
        }
    }

    /// The step that leads to the entry `name` of a map or an object.
    pub(crate) fn step_to(&self, name: &str) -> Step {
        match self {
            Self::Map(_) => Step::Key(name.to_owned()),
            _ => Step::Attribute(name.to_owned()),
        }
    }

    /// The word for this kind of type, in messages and in JSON.
    pub(crate) fn keyword(&self) -> &'static str {
        match self {
            Self::Bool => "bool",
            Self::Number => "number",
            Self::String => "string",
            Self::Dynamic => "dynamic",
            Self::List(_) => "list",
            Self::Set(_) => "set",
            Self::Map(_) => "map",
            Self::Object(_) => "object",
            Self::Tuple(_) => "tuple",
        }
    }

    /// The type as the protocol and state files write it.
    pub fn to_json(&self) -> Json {
        serde_json::from_slice(&self.to_bytes()).unwrap_or_default()
    }

    /// The text of that. A large provider writes tens of thousands of types for every command.
    pub(crate) fn to_bytes(&self) -> Vec<u8> {
        let mut bytes = Vec::new();
        self.write_json(&mut bytes);
        bytes
    }

    fn write_json(&self, out: &mut Vec<u8>) {
        let text = |out: &mut Vec<u8>, text: &str| _ = serde_json::to_writer(out, text);
        let (open, parts, close): (&[u8], Vec<_>, &[u8]) = match self {
            Self::Bool | Self::Number | Self::String | Self::Dynamic => {
                return text(out, self.keyword());
            }
            Self::List(it) | Self::Set(it) | Self::Map(it) => (b",", vec![(None, &**it)], b"]"),
            Self::Object(all) => (
                b",{",
                all.iter().map(|it| (Some(it.0), it.1)).collect(),
                b"}]",
            ),
            Self::Tuple(all) => (b",[", all.iter().map(|it| (None, it)).collect(), b"]]"),
        };
        out.push(b'[');
        text(out, self.keyword());
        out.extend_from_slice(open);
        for (at, (name, ty)) in parts.into_iter().enumerate() {
            out.extend((at > 0).then_some(b','));
            if let Some(name) = name {
                text(out, name);
                out.push(b':');
            }
            ty.write_json(out);
        }
        out.extend_from_slice(close);
    }

    /// Reads what [`Type::to_json`] writes.
    pub fn from_json(json: &Json) -> Result<Self, ValueError> {
        let (keyword, contents) = match json {
            Json::Array(parts) => (parts.first().and_then(Json::as_str), parts.get(1)),
            other => (other.as_str(), None),
        };
        Ok(match (keyword, contents) {
            (Some("bool"), None) => Self::Bool,
            (Some("number"), None) => Self::Number,
            (Some("string"), None) => Self::String,
            (Some("dynamic"), None) => Self::Dynamic,
            (Some("list"), Some(element)) => Self::list(Self::from_json(element)?),
            (Some("set"), Some(element)) => Self::set(Self::from_json(element)?),
            (Some("map"), Some(element)) => Self::map(Self::from_json(element)?),
            (Some("object"), Some(Json::Object(attributes))) => Self::Object(
                attributes
                    .iter()
                    .map(|(name, ty)| Ok((name.clone(), Self::from_json(ty)?)))
                    .collect::<Result<_, ValueError>>()?,
            ),
            (Some("tuple"), Some(Json::Array(elements))) => Self::Tuple(
                elements
                    .iter()
                    .map(Self::from_json)
                    .collect::<Result<_, _>>()?,
            ),
            _ => return Err(ValueError::new("malformed type")),
        })
    }
}
