//! What each struct of the model needs beside its keys: its name, and its rules for overrides.

use serde_json::{Map, Value as Json};
use tfgen_runtime::rest::model::{
    Action, ApiKey, Attribute, Call, Change, DataSource, EphemeralResource, FurtherRead, Kind,
    Login, OAuth2, Poll, Provider, Resource, Setting, Status, Takeover, Upgrade,
};

use super::declared::operation;
use super::{changes, search};
use crate::catalog::{Type, rename_attributes};
use crate::config::format::Format;
use crate::config::named;
use crate::config::reader::Reader;
use crate::config::record::{Key, Record};

/// Records that are only their keys, each with its name and those that it requires.
macro_rules! plain {
    ($($record:ident $name:literal $required:expr;)*) => {$(
        impl Record for $record {
            const NAME: &str = $name;
            const REQUIRED: &[&str] = &$required;
        }
    )*};
}

plain! {
    ApiKey "api_key" ["name"];
    Change "change" ["attributes"];
    FurtherRead "further_read" ["call", "attributes"];
    Login "login" ["call"];
    OAuth2 "oauth2" ["token_url"];
    Poll "poll" ["call", "status"];
    Setting "setting" [];
    Status "status" ["field"];
    Takeover "takeover" [];
    Upgrade "upgrade" [];
}

/// The same for kinds of type, whose attributes can be renamed.
macro_rules! types {
    ($($record:ident $name:literal $required:expr;)*) => {$(
        impl Record for $record {
            const NAME: &str = $name;
            const REQUIRED: &[&str] = &$required;
            const DIRECTIVES: &[Key<Self>] = &named::directives();

            fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
                named::rename_in_type(self, map, reader);
            }
        }
    )*};
}

types! {
    Action "action" ["invoke"];
    EphemeralResource "ephemeral_resource" ["open"];
}

impl Record for DataSource {
    const NAME: &str = "data_source";
    const REQUIRED: &[&str] = &["read"];
    const DIRECTIVES: &[Key<Self>] = &named::directives();

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        named::rename_in_type(self, map, reader);
        search::drop_if_overridden(self, map);
    }
}

impl Record for Resource {
    const NAME: &str = "resource";
    const REQUIRED: &[&str] = &["read"];
    const DIRECTIVES: &[Key<Self>] = &named::directives();

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        named::rename_in_type(self, map, reader);
        let renames = named::rename_nested(&mut self.filters, "filters", map, reader);
        if let Some(list) = &mut self.list {
            let mut listing = DataSource::new(std::mem::take(list));
            rename_attributes(&mut listing.parts(), &renames);
            *list = listing.read;
        }
    }

    fn finish(&mut self, map: &Map<String, Json>) {
        changes::prune(self, map);
        changes::drop_idle_modifiers(self, map);
    }
}

impl Record for Attribute {
    const NAME: &str = "attribute";
    const REQUIRED: &[&str] = &["type"];
    const DIRECTIVES: &[Key<Self>] = &named::directives();

    fn prepare(&mut self, map: &Map<String, Json>, reader: &mut Reader) {
        let says = |key| map.get(key) == Some(&Json::Bool(true));
        if says("required") && says("computed") {
            let hint = "an argument that the server fills in when it is unset needs neither";
            let message = "an attribute cannot be both required and computed";
            reader.complain("conflicting-keys", message, hint);
        }
        // Most write-only values are secrets, and showing one is the worse mistake.
        self.sensitive |= says("write_only") && !self.write_only;
        let kind = map
            .get("type")
            .and_then(Json::as_str)
            .map(str::parse::<Kind>);
        if kind.is_some_and(|kind| kind.is_ok_and(|kind| *kind.innermost() != Kind::Object)) {
            self.attributes.clear();
        }
        named::rename_nested(&mut self.attributes, "attributes", map, reader);
    }
}

impl Record for Call {
    const NAME: &str = "call";
    const REQUIRED: &[&str] = &["call"];
    const SHORTHAND: Option<&str> = Some("call");

    fn prepare(&mut self, map: &Map<String, Json>, _: &mut Reader) {
        let named = map.get("call").and_then(operation);
        if named.is_some_and(|(method, path)| (method, path) != (self.method, &self.path)) {
            *self = Self::default();
        }
    }
}

impl Record for Provider {
    const NAME: &str = "provider";
    const DIRECTIVES: &[Key<Self>] = &[Key::directive(
        "source",
        "Its address, `HOST/NAMESPACE/NAME`. By default `terraform.local/local/NAME`.",
        String::schema,
    )];
}
