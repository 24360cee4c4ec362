//! Prints the model as Rust that declares it with the model's own builders.

use std::collections::BTreeMap;
use std::fmt::Debug;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{
    Attribute, Call, Encoding, Kind, Paging, Poll, Presence, Provider, Role, Status, Upgrade,
};

use super::chain::{Chain, Code, Declaration};
use super::literal::{self, string, strings};
use crate::catalog::Definition;

/// Adds a builder call for each of these fields that is set.
macro_rules! set {
    ($chain:ident, $value:expr; $($field:ident)*) => {
        $(Setter::set(&$value.$field, stringify!($field), &mut $chain);)*
    };
}

pub fn definition(definition: Definition<'_>) -> Declaration {
    let start = |name, call| Chain::new(name, "new", vec![Code::Chain(self::call(call))]);
    let mut chain;
    match definition {
        Definition::Resource(it) => {
            chain = start("Resource", &it.read);
            set!(chain, it; create update delete list identity mutable_identity wait lock adopt);
            set!(chain, it; deprecated description attributes filters former_names);
            for step in &it.upgrades {
                chain.call("upgrade", vec![Code::Chain(upgrade(step))]);
            }
        }
        Definition::DataSource(it) => {
            chain = start("DataSource", &it.read);
            set!(chain, it; results deprecated description attributes);
        }
        Definition::EphemeralResource(it) => {
            chain = start("EphemeralResource", &it.open);
            set!(chain, it; renew close expires deprecated description attributes);
        }
        Definition::Action(it) => {
            chain = start("Action", &it.invoke);
            set!(chain, it; deprecated description attributes);
        }
    }
    chain.declaration()
}

pub fn provider(provider: &Provider) -> Declaration {
    let mut chain = Chain::new("Provider", "new", vec![text(&provider.name)]);
    set!(chain, provider; description endpoint headers);
    for (name, setting) in &provider.settings {
        let mut inner = Chain::new("Setting", "new", vec![text(&setting.description)]);
        set!(inner, setting; fallback sensitive);
        chain.call("setting", vec![text(name), Code::Chain(inner)]);
    }
    for (name, key) in &provider.api_keys {
        let arguments = vec![variant("KeyPlace", key.place), text(&key.name)];
        let mut inner = Chain::new("ApiKey", "new", arguments);
        set!(inner, key; prefix);
        chain.call("api_key", vec![text(name), Code::Chain(inner)]);
    }
    if let Some(oauth2) = &provider.oauth2 {
        let arguments = vec![variant("Grant", oauth2.grant), text(&oauth2.token_url)];
        let mut inner = Chain::new("OAuth2", "new", arguments);
        set!(inner, oauth2; scopes);
        chain.call("oauth2", vec![Code::Chain(inner)]);
    }
    chain.declaration()
}

fn call(call: &Call) -> Chain {
    let method = call.method.as_str().to_ascii_lowercase();
    let mut chain = Chain::new("Call", &method, vec![text(&call.path)]);
    set!(chain, call; server params query headers anonymous encoding content_type wrap constants);
    set!(chain, call; always partial mask idempotency_header if_match);
    set!(chain, call; unwrap items paging gone gone_when existed poll);
    chain
}

fn status(status: &Status) -> Chain {
    let mut chain = Chain::new("Status", "new", vec![text(&status.field)]);
    set!(chain, status; pending ready failed);
    chain
}

fn upgrade(upgrade: &Upgrade) -> Chain {
    let mut chain = Chain::new("Upgrade", "new", Vec::new());
    set!(chain, upgrade; remove rename custom);
    let kind = |kind: &Kind| {
        let mut chain = Chain::from_variant("Kind", &format!("{:?}", kind.innermost()));
        wrap_in_collections(kind, &mut chain);
        Code::Chain(chain)
    };
    for (path, (from, to)) in &upgrade.convert {
        chain.call("convert", vec![text(path), kind(from), kind(to)]);
    }
    chain
}

fn attribute(attribute: &Attribute) -> Chain {
    let constructor = format!("a.{}", attribute.kind.innermost());
    let mut chain = Chain::from_call(constructor, vec![text(&attribute.name)]);
    wrap_in_collections(&attribute.kind, &mut chain);
    (attribute.presence == Presence::Required).set("required", &mut chain);
    (attribute.presence == Presence::Computed).set("computed", &mut chain);
    set!(chain, attribute; field read_field update_field parameter setting role);
    set!(chain, attribute; replace update_only unreturned volatile sensitive write_only ordered);
    set!(chain, attribute; variant constants nullable clear values minimum maximum);
    set!(chain, attribute; min_length max_length min_items max_items pattern);
    attribute.default.set("server_default", &mut chain);
    set!(chain, attribute; deprecated description attributes);
    chain
}

/// Collections wrap what the chain has made so far, from the inside out.
fn wrap_in_collections(kind: &Kind, chain: &mut Chain) {
    let (method, element) = match kind {
        Kind::List(element) => ("list", element),
        Kind::Set(element) => ("set", element),
        Kind::Map(element) => ("map", element),
        _ => return,
    };
    wrap_in_collections(element, chain);
    chain.call(method, Vec::new());
}

fn attributes(all: &[Attribute]) -> Code {
    Code::Attributes(all.iter().map(attribute).collect())
}

/// A field that a builder method of the same name sets.
trait Setter {
    fn set(&self, name: &'static str, chain: &mut Chain);
}

macro_rules! setters {
    ($($type:ty: |$it:ident| $calls:expr;)*) => {$(
        impl Setter for $type {
            fn set(&self, name: &'static str, chain: &mut Chain) {
                let $it = self;
                for arguments in IntoIterator::into_iter($calls) {
                    chain.call(name, arguments);
                }
            }
        }
    )*};
}

// Each gives the arguments of every call that the field needs: none at all for a default.
setters! {
    bool: |it| it.then(Vec::new);
    String: |it| (!it.is_empty()).then(|| vec![text(it)]);
    Option<String>: |it| it.iter().map(|it| vec![text(it)]);
    Option<bool>: |it| it.iter().map(|it| vec![plain(it.to_string())]);
    Option<u64>: |it| it.iter().map(|it| vec![plain(it.to_string())]);
    Option<f64>: |it| it.iter().map(|it| vec![plain(format!("{it:?}"))]);
    Option<Json>: |it| it.iter().map(|it| vec![json(it)]);
    Option<Call>: |it| it.iter().map(|it| vec![Code::Chain(call(it))]);
    Option<Status>: |it| it.iter().map(|it| vec![Code::Chain(status(it))]);
    Option<Paging>: |it| it.iter().map(|it| vec![paging(it)]);
    Option<Box<Poll>>: |it| it.iter().map(|it| vec![Code::Chain(poll(it))]);
    Vec<String>: |it| (!it.is_empty()).then(|| vec![plain(strings(it))]);
    Vec<u16>: |it| (!it.is_empty()).then(|| vec![plain(format!("&{it:?}"))]);
    Vec<Attribute>: |it| (!it.is_empty()).then(|| vec![attributes(it)]);
    BTreeMap<String, String>: |it| it.iter().map(|(key, it)| vec![text(key), text(it)]);
    BTreeMap<String, Json>: |it| it.iter().map(|(key, it)| vec![text(key), json(it)]);
    Option<Role>: |it| it.iter().map(|it| vec![variant("Role", it)]);
    Encoding: |it| (*it != Encoding::default()).then(|| vec![variant("Encoding", it)]);
}

fn poll(poll: &Poll) -> Chain {
    let arguments = vec![
        Code::Chain(call(&poll.call)),
        Code::Chain(status(&poll.status)),
    ];
    let mut chain = Chain::new("Poll", "new", arguments);
    set!(chain, poll; from id);
    chain
}

fn paging(paging: &Paging) -> Code {
    let field = |name: &str, text: &str| format!("{name}: {}.into()", string(text));
    let with =
        |parameter: &str, other: String| format!("{}, {other}", field("parameter", parameter));
    let (variant, fields) = match paging {
        Paging::Page { parameter, first } => ("Page", with(parameter, format!("first: {first}"))),
        Paging::Offset { parameter } => ("Offset", field("parameter", parameter)),
        Paging::Cursor { parameter, next } => ("Cursor", with(parameter, field("next", next))),
        Paging::After { parameter, key } => ("After", with(parameter, field("key", key))),
        Paging::Link { next } => ("Link", field("next", next)),
        other => unreachable!("{other:?} has no Rust form"),
    };
    Code::Atom(format!("Paging::{variant} {{ {fields} }}"), Some("Paging"))
}

fn plain(code: String) -> Code {
    Code::Atom(code, None)
}

fn text(text: &str) -> Code {
    plain(string(text))
}

fn json(value: &Json) -> Code {
    let code = literal::json(value);
    let import = if code.starts_with("json!") {
        "json"
    } else {
        "json_text"
    };
    Code::Atom(code, Some(import))
}

fn variant(enumeration: &'static str, value: impl Debug) -> Code {
    Code::Atom(format!("{enumeration}::{value:?}"), Some(enumeration))
}
