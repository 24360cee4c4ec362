//! An API as plain data, the same whichever version of OpenAPI described it, with no `$ref` left.

use std::fmt;

use indexmap::IndexMap;
use serde_json::{Map, Value};

use super::schema::{SchemaId, Schemas};
use super::spelling::{FieldEncoding, Spelling};
use super::template;
use crate::report::Place;

#[derive(Debug)]
pub struct Api {
    pub title: String,
    pub version: String,
    pub description: String,
    pub servers: Vec<Server>,
    /// Those that it says something of, by name.
    pub tags: IndexMap<String, Tag>,
    pub security_schemes: IndexMap<String, SecurityScheme>,
    /// In the description's order.
    pub operations: Vec<Operation>,
    /// Operations that could not be read, as `METHOD /path`, each with the reason.
    pub unreadable: Vec<(String, String)>,
    pub schemas: Schemas,
    /// The `x-` keys at its top.
    pub extensions: Map<String, Value>,
    pub place: Place,
}

#[derive(Debug)]
pub struct Tag {
    /// What to call it, if not by its name.
    pub title: Option<String>,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Server {
    /// Absolute or only a base path, with `{variables}` and no trailing slash.
    pub url: String,
    pub variables: Vec<ServerVariable>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct ServerVariable {
    pub name: String,
    pub default: String,
    pub values: Vec<String>,
    pub description: String,
}

#[derive(Clone, Debug)]
pub struct SecurityScheme {
    pub kind: SecurityKind,
    pub description: String,
}

#[derive(Clone, Debug, PartialEq)]
pub enum SecurityKind {
    Basic,
    /// Also OpenID Connect, whose result is a bearer token.
    Bearer,
    /// Another HTTP scheme, by the word that opens its `Authorization` header.
    Http(String),
    ApiKey {
        location: Location,
        name: String,
    },
    OAuth2(Vec<OAuth2Flow>),
}

/// A flow that has a token endpoint.
#[derive(Clone, Debug, PartialEq)]
pub struct OAuth2Flow {
    pub grant: Grant,
    pub token_url: String,
    pub refresh_url: Option<String>,
    pub scopes: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grant {
    ClientCredentials,
    Password,
    AuthorizationCode,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
    Head,
    Options,
    Trace,
    Query,
}

impl Method {
    pub const ALL: [Self; 9] = [
        Self::Get,
        Self::Post,
        Self::Put,
        Self::Patch,
        Self::Delete,
        Self::Head,
        Self::Options,
        Self::Trace,
        Self::Query,
    ];

    pub fn as_str(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
            Self::Head => "HEAD",
            Self::Options => "OPTIONS",
            Self::Trace => "TRACE",
            Self::Query => "QUERY",
        }
    }
}

/// It displays as `METHOD /path`.
#[derive(Clone, Debug)]
pub struct Operation {
    pub method: Method,
    /// The path key as the description spells it.
    pub key: String,
    /// The template to request: the key without a `#fragment` or `?query`. A query becomes
    /// constant parameters.
    pub path: String,
    pub id: String,
    pub summary: String,
    pub description: String,
    pub tags: Vec<String>,
    pub deprecated: bool,
    /// The path's and the operation's own. Every `{name}` of the template has one.
    pub parameters: Vec<Parameter>,
    pub body: Option<Body>,
    pub responses: Vec<Response>,
    /// Those of its successful answers.
    pub links: Vec<Link>,
    /// Alternatives, each naming the schemes needed together, with their scopes. By default, the
    /// description's.
    pub security: Vec<IndexMap<String, Vec<String>>>,
    /// It says itself that it needs no credentials.
    pub is_public: bool,
    /// It or its path is marked `x-internal`.
    pub is_internal: bool,
    /// Empty unless the path or operation names servers of its own.
    pub servers: Vec<Server>,
    /// Its `x-` keys, and those of its path that it lacks.
    pub extensions: Map<String, Value>,
    pub place: Place,
}

impl Operation {
    /// The parameters of any query in its key, each with its value if that is constant.
    pub fn query_in_key(&self) -> Vec<(&str, Option<String>)> {
        template::query_of_key(&self.key)
    }

    /// What follows the `#` of its key.
    pub fn fragment(&self) -> Option<&str> {
        Some(self.key.split_once('#')?.1.trim()).filter(|it| !it.is_empty())
    }
}

/// Says that a field of an answer fills a parameter of another operation.
#[derive(Clone, Debug)]
pub struct Link {
    /// That operation's id, or its path key.
    pub target: String,
    pub parameter: String,
    /// A JSON pointer into the answer's body.
    pub pointer: String,
}

impl fmt::Display for Operation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.method.as_str(), self.key)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Location {
    Path,
    Query,
    Header,
    Cookie,
}

#[derive(Clone, Debug)]
pub struct Parameter {
    pub name: String,
    pub location: Location,
    pub description: String,
    pub required: bool,
    pub deprecated: bool,
    pub spelling: Spelling,
    pub schema: SchemaId,
    pub example: Option<Value>,
    /// Its `x-` keys.
    pub extensions: Map<String, Value>,
}

#[derive(Clone, Debug)]
pub struct Body {
    pub required: bool,
    /// Never empty.
    pub content: Vec<Content>,
}

#[derive(Clone, Debug)]
pub struct Content {
    /// In lower case, without parameters.
    pub media_type: String,
    /// The media type's parameters, each as `name=value` with its name in lower case.
    pub parameters: Vec<String>,
    pub schema: Option<SchemaId>,
    /// How the fields of a form are written.
    pub encoding: IndexMap<String, FieldEncoding>,
    /// Kept as JSON text, since examples are large and seldom needed.
    pub(super) example_text: Option<String>,
}

impl Content {
    /// The parameters that tell it from another of its media type, as a version does.
    pub fn distinctions(&self) -> impl Iterator<Item = &String> {
        let is_incidental = |it: &str| it.starts_with("charset=") || it.starts_with("boundary=");
        self.parameters.iter().filter(move |it| !is_incidental(it))
    }

    /// The media type with those parameters.
    pub fn spelled(&self) -> String {
        let parts = [&self.media_type].into_iter().chain(self.distinctions());
        Vec::from_iter(parts.map(String::as_str)).join("; ")
    }

    /// Many descriptions call a page what is JSON, and some name no media type at all.
    pub fn is_doubtful(&self) -> bool {
        self.media_type.contains("html") || !self.media_type.contains('/')
    }

    pub fn example(&self) -> Option<Value> {
        self.example_text.as_ref()?.parse().ok()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Code(u16),
    /// `2XX` is `Range(2)`.
    Range(u16),
    Default,
}

impl Status {
    pub fn is_success(self) -> bool {
        matches!(self, Self::Code(200..300) | Self::Range(2))
    }
}

#[derive(Clone, Debug)]
pub struct Response {
    pub status: Status,
    pub description: String,
    /// The names of the headers that it declares.
    pub headers: Vec<String>,
    pub content: Vec<Content>,
}
