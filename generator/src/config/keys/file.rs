//! The keys at the top of the file.

use std::collections::BTreeMap;

use serde_json::{Value as Json, json};
use tfgen_runtime::rest::model::{
    Action, Attribute, DataSource, EphemeralResource, Model, Provider, Resource,
};

use crate::config::format::Format;
use crate::config::named;
use crate::config::reader::FORMAT_VERSION;
use crate::config::reader::Reader;
use crate::config::record::{Fields, Key, Record, key, write_field};

macro_rules! types {
    ($field:ident: $type:ty, $meaning:literal) => {
        Key {
            name: stringify!($field),
            meaning: $meaning,
            write: |it| named::write(&it.$field),
            read: |it, json, reader| named::read_types(&mut it.$field, json, reader),
            schema: named::schema::<$type>,
        }
    };
}

impl Record for Model {
    const NAME: &str = "file";
}

impl Fields for Model {
    #[rustfmt::skip]
    const KEYS: &[&[Key<Self>]] = &[&[
        Key {
            write: |_| Some(FORMAT_VERSION.into()),
            ..Key::directive("tfgen", "The format's version: `1`.", |_| json!({"const": FORMAT_VERSION}))
        },
        Key::directive("openapi", "The description to infer from, or a list of them. Without it, this file says everything.", Vec::<Input>::schema),
        Key::directive("include", "Globs. Only inferred types that match one by name, path or tag are kept. One that starts with a section and a dot, as `actions.*` does, is for that kind of type alone.", Vec::<String>::schema),
        Key::directive("exclude", "Globs of the same form, for the types to leave out.", Vec::<String>::schema),
        Key::directive("closed", "A type that the lock lacks is published only once it has an entry here, or `include` has its very name.", bool::schema),
        Key {
            name: "provider",
            meaning: "The provider's name, endpoint, settings and credentials.",
            write: |it| write_field(&it.provider),
            read: read_provider,
            schema: Provider::schema,
        },
        types!(resources: Resource, "Managed resources, by name without the provider's prefix."),
        types!(data_sources: DataSource, "Data sources."),
        types!(ephemeral_resources: EphemeralResource, "Ephemeral resources."),
        types!(actions: Action, "Actions."),
        types!(retired: Resource, "Managed resources that were removed, whose schemas stay so that users can have their objects forgotten. `tfgen.lock` keeps these."),
        Key::directive("schemas", "Corrections by the name of a schema in the description: an attribute's keys, for wherever the schema is used.", named::schema::<Attribute>),
        Key::directive("tests", "Values for `tfgen test`, by resource. Those under `*` go to every resource that has such an argument.", BTreeMap::<String, Test>::schema),
    ]];
}

/// An empty `provider:` changes nothing, where null would reset any other key.
fn read_provider(model: &mut Model, json: &Json, reader: &mut Reader) {
    if !json.is_null() {
        model.provider.read(json, reader);
    }
}

/// An OpenAPI description that the file names.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Input {
    pub file: String,
    pub prefix: String,
    pub overlays: Vec<String>,
    pub url: String,
}

impl Record for Input {
    const NAME: &str = "description";
    const REQUIRED: &[&str] = &["file"];
    const SHORTHAND: Option<&str> = Some("file");
}

impl Fields for Input {
    #[rustfmt::skip]
    const KEYS: &[&[Key<Self>]] = &[&[
        key!(file, "A path, relative to this file, or a URL."),
        key!(prefix, "A path to put before each of its paths, where the descriptions share one endpoint."),
        key!(overlays, "OpenAPI Overlay files to apply to it, in order."),
        key!(url, "Where it is published, which a relative server is resolved against. By default `file`, if that is a URL."),
    ]];
}

/// What `tfgen test` is to do with a resource.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Test {
    pub create: BTreeMap<String, Json>,
    pub update: BTreeMap<String, Json>,
    pub unset: Vec<String>,
    pub skip: Option<String>,
}

impl Record for Test {
    const NAME: &str = "test";
}

impl Fields for Test {
    #[rustfmt::skip]
    const KEYS: &[&[Key<Self>]] = &[&[
        key!(create, "Arguments to create it with, as a configuration writes them."),
        key!(update, "Arguments to change, instead of those that the test would choose."),
        key!(unset, "Arguments to remove after that, instead of those that the test would choose."),
        key!(skip, "Why it is not to be tested."),
    ]];
}
