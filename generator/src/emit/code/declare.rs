//! Prints the model as Rust that declares it with the model's own builders.

use std::collections::BTreeMap;

use serde_json::Value as Json;
use tfgen_runtime::rest::model::{
    self, Attribute, Call, Change, Encoding, FurtherRead, Grant, KeyPlace, Kind, Paging, Poll,
    Presence, Provider, Role, Style, Upgrade,
};

use super::chain::{Chain, Code, Declaration};
use super::literal::{self, string, strings};
use crate::catalog::Definition;

/// A type or attribute says first how it works. Its prose, and what is long, come after that.
const LAST: &[&str] = &[
    "server_default",
    "deprecated",
    "deprecation",
    "description",
    "attributes",
    "filters",
    "former_names",
    "upgrade",
];

pub fn definition(definition: Definition<'_>) -> Declaration {
    let chain = match definition {
        Definition::Resource(it) => it.chain(),
        Definition::DataSource(it) => it.chain(),
        Definition::EphemeralResource(it) => it.chain(),
        Definition::Action(it) => it.chain(),
    };
    chain.ending_in(LAST).declaration()
}

pub fn provider(provider: &Provider) -> Declaration {
    provider.chain().declaration()
}

/// A struct of the model: its constructor, and a builder call for each key that is set.
trait Record {
    fn chain(&self) -> Chain;
}

macro_rules! record {
    ($record:ident $new:tt $($key:ident: $shape:ident [$method:ident $($_:ident)?], $diff:ident, $meaning:expr;)*) => {
        impl Record for model::$record {
            fn chain(&self) -> Chain {
                let mut chain = record!(@start self $record $new);
                $(record!(@set $shape self.$key, $method, chain);)*
                chain
            }
        }
    };
    (@start $it:ident Call $new:tt) => {
        Chain::new("Call", &$it.method.as_str().to_ascii_lowercase(), vec![$it.path.code()])
    };
    (@start $it:ident Attribute $new:tt) => {{
        let constructor = format!("a.{}", $it.kind.innermost());
        in_collections(&$it.kind, Chain::from_call(constructor, vec![$it.name.code()]))
    }};
    (@start $it:ident $record:ident ($($argument:ident)*)) => {
        Chain::new(stringify!($record), "new", vec![$($it.$argument.code()),*])
    };
    (@set new $($_:tt)*) => {};
    (@set none $($_:tt)*) => {};
    (@set $shape:ident $value:expr, $method:ident, $chain:ident) => {
        Setter::set(&$value, stringify!($method), &mut $chain)
    };
}

tfgen_runtime::each_record!(record);

/// Collections wrap what the chain has made so far, from the inside out.
fn in_collections(kind: &Kind, chain: Chain) -> Chain {
    let (method, element) = match kind {
        Kind::List(element) => ("list", element),
        Kind::Set(element) => ("set", element),
        Kind::Map(element) => ("map", element),
        _ => return chain,
    };
    let mut chain = in_collections(element, chain);
    chain.call(method, Vec::new());
    chain
}

/// The value of a key, which adds the builder calls that it needs: none at all for a default.
trait Setter {
    fn set(&self, method: &'static str, chain: &mut Chain);
}

macro_rules! setters {
    ($($([$inner:ident])? $type:path: |$it:ident| $calls:expr;)*) => {$(
        impl$(<$inner: Argument>)? Setter for $type {
            fn set(&self, method: &'static str, chain: &mut Chain) {
                let $it = self;
                for arguments in IntoIterator::into_iter($calls) {
                    chain.call(method, arguments);
                }
            }
        }
    )*};
}

// Each gives the arguments of every call.
setters! {
    bool: |it| it.then(Vec::new);
    String: |it| (!it.is_empty()).then(|| vec![it.code()]);
    Encoding: |it| (*it != Encoding::default()).then(|| vec![it.code()]);
    [T] Option<T>: |it| it.iter().map(|it| vec![it.code()]);
    Vec<String>: |it| (!it.is_empty()).then(|| vec![plain(strings(it))]);
    Vec<u16>: |it| (!it.is_empty()).then(|| vec![plain(format!("&{it:?}"))]);
    Vec<Attribute>: |it| (!it.is_empty()).then(|| vec![attributes(it)]);
    Vec<Call>: |it| it.iter().map(|it| vec![it.code()]);
    Vec<Change>: |it| it.iter().map(|it| vec![it.code()]);
    Vec<FurtherRead>: |it| it.iter().map(|it| vec![it.code()]);
    Vec<Upgrade>: |it| it.iter().map(|it| vec![it.code()]);
    [T] BTreeMap<String, T>: |it| it.iter().map(|(key, it)| vec![key.code(), it.code()]);
    BTreeMap<String, (Kind, Kind)>:
        |it| it.iter().map(|(key, (from, to))| vec![key.code(), from.code(), to.code()]);
}

impl Setter for Presence {
    fn set(&self, _: &'static str, chain: &mut Chain) {
        match self {
            Self::Optional => {}
            Self::Required => chain.call("required", Vec::new()),
            Self::Computed => chain.call("computed", Vec::new()),
        }
    }
}

/// A value that a constructor or a builder takes.
trait Argument {
    fn code(&self) -> Code;
}

impl<T: Record> Argument for T {
    fn code(&self) -> Code {
        Code::Chain(self.chain())
    }
}

macro_rules! arguments {
    ($($($type:ty),+: |$it:ident| $code:expr;)*) => {$($(
        impl Argument for $type {
            fn code(&self) -> Code {
                let $it = self;
                $code
            }
        }
    )+)*};
}

arguments! {
    String: |it| plain(string(it));
    bool, u64, f64: |it| plain(format!("{it:?}"));
    Json: |it| literal::json(it);
    Box<Poll>: |it| Poll::code(it);
    Paging: |it| paging(it);
    Kind: |it| kind(it);
    Encoding: |it| variant("Encoding", it);
    Grant: |it| variant("Grant", it);
    KeyPlace: |it| variant("KeyPlace", it);
    Role: |it| variant("Role", it);
    Style: |it| variant("Style", it);
}

fn attributes(all: &[Attribute]) -> Code {
    Code::Attributes(all.iter().map(|it| it.chain().ending_in(LAST)).collect())
}

fn kind(kind: &Kind) -> Code {
    let innermost = Chain::from_variant("Kind", &format!("{:?}", kind.innermost()));
    Code::Chain(in_collections(kind, innermost))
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
    };
    Code::Atom(format!("Paging::{variant} {{ {fields} }}"), Some("Paging"))
}

fn plain(code: String) -> Code {
    Code::Atom(code, None)
}

fn variant(enumeration: &'static str, value: impl std::fmt::Debug) -> Code {
    Code::Atom(format!("{enumeration}::{value:?}"), Some(enumeration))
}
