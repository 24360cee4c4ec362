//! How a list's paging is written: a style, and the keys that this style takes.

use serde_json::Value as Json;
use tfgen_runtime::rest::model::Paging;

use crate::config::format::{Definitions, Format, read_new};
use crate::config::reader::Reader;
use crate::config::record::{Fields, Key, Record, key};

/// The keys of all styles side by side.
#[derive(Default, PartialEq)]
struct PagingKeys {
    style: String,
    parameter: Option<String>,
    first: Option<u32>,
    next: Option<String>,
    key: Option<String>,
}

impl Fields for PagingKeys {
    #[rustfmt::skip]
    const KEYS: &[&[Key<Self>]] = &[&[
        key!(style, "`page`, `offset`, `cursor` (a token in each answer), `after` (the last element's key) or `link` (a URL in each answer)."),
        key!(parameter, "The query parameter that picks the page; or, starting with `/`, the field of a POST's body. Not for `link`."),
        key!(first, "For `page`: the first page's number, 1 by default."),
        key!(next, "For `cursor` and `link`: a JSON pointer to the token or URL in the answer."),
        key!(key, "For `after`: where the key is in the last element."),
    ]];
}

impl Record for PagingKeys {
    const NAME: &str = "paging";
    const REQUIRED: &[&str] = &["style"];
}

macro_rules! styles {
    ($($variant:ident $word:literal { $($key:ident),* })*) => {
        const STYLES: &[&str] = &[$($word),*];

        impl PagingKeys {
            fn of(paging: Paging) -> Self {
                match paging {
                    $(Paging::$variant { $($key),* } => {
                        Self { style: $word.into(), $($key: Some($key),)* ..Self::default() }
                    })*
                }
            }

            /// The paging of its style, and the keys which that takes.
            fn paging(self) -> Option<(Paging, &'static [&'static str])> {
                match self.style.as_str() {
                    $($word => Some((
                        Paging::$variant { $($key: self.$key.unwrap_or_default()),* },
                        &[$(stringify!($key)),*],
                    )),)*
                    _ => None,
                }
            }
        }
    };
}

styles! {
    Page "page" { parameter, first }
    Offset "offset" { parameter }
    Cursor "cursor" { parameter, next }
    After "after" { parameter, key }
    Link "link" { next }
}

impl Format for Option<Paging> {
    fn write(&self) -> Json {
        self.clone().map(PagingKeys::of).write()
    }

    fn read(&mut self, json: &Json, reader: &mut Reader) {
        let known = reader.errors.len();
        let mut keys: PagingKeys = read_new(json, reader);
        if reader.errors.len() > known {
            return;
        }
        keys.first.get_or_insert(1);
        let style = keys.style.clone();
        let Some((paging, taken)) = keys.paging() else {
            return reader.at("style", |reader| {
                reader.expected_one_of(STYLES, &json["style"])
            });
        };
        for key in PagingKeys::keys().skip(1).map(|key| key.name) {
            match (taken.contains(&key), json.get(key)) {
                (true, None) if key != "first" => reader.missing(key),
                (false, Some(_)) => {
                    let message = format!("the style `{style}` takes no `{key}`");
                    reader.complain_at("unknown-key", key, &message, "");
                }
                _ => {}
            }
        }
        *self = Some(paging);
    }

    fn schema(definitions: &mut Definitions) -> Json {
        PagingKeys::schema(definitions)
    }
}
