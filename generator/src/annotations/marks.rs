//! The marks that tfgen understands, and the fact that each states.

use serde_json::{Map, Value as Json};

use crate::document::one_or_many;

/// The mark that takes the keys of `tfgen.yaml`.
pub const OWN_KEY: &str = "x-tfgen";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fact {
    /// The name of a property or a parameter.
    Name,
    /// It is no part of the provider.
    Ignored,
    /// Users do not set it.
    Output,
    /// Users need not set it.
    Optional,
    /// The server fills it in where users do not, as tfgen assumes anyway.
    Filled,
    /// An update does not change it.
    Stable,
    /// It is sent, and kept out of state.
    NeverStored,
    /// Reads do not return it.
    Unreturned,
    Sensitive,
    Immutable,
    Set,
    /// Its enum does not list every value.
    OpenEnum,
    /// It allows keys beside its properties.
    OpenObject,
    NumberOrText,
    /// The properties that may not be set with it.
    Conflicts,
    /// A value in it says that the object is deleted.
    SoftDeletion,
    /// The path in its object from which it is made.
    Source,
    Deprecation,
    /// The entities whose object a schema is.
    Entity,
    EntityVersion,
    EntityDescription,
    /// The steps of entities' lives that an operation serves.
    Duties,
    /// The name of the type that an operation belongs to.
    TypeName,
    MissingCodes,
    Polling,
    Pagination,
    /// Where a list's answer has the next page's URL.
    NextLink,
    /// Where that answer has its elements.
    PageItems,
    /// Keys of `tfgen.yaml`.
    Keys,
}

/// When a mark states its fact.
enum When {
    /// Its value is anything but `false`.
    Set,
    /// Its value is this text, or a list that has it.
    Has(&'static str),
    /// Its value is a list of only this text.
    Only(&'static str),
    /// It has a value at this pointer, which is then what it states.
    At(&'static str),
    False,
}

use When::{At, False, Has, Only, Set};

/// Of two that state one fact, the earlier wins.
#[rustfmt::skip]
const MARKS: &[(&str, When, Fact)] = &[
    (OWN_KEY, At("/name"), Fact::Name),
    (OWN_KEY, At("/name"), Fact::TypeName),
    (OWN_KEY, At("/resource"), Fact::TypeName),
    (OWN_KEY, At("/sensitive"), Fact::Sensitive),
    (OWN_KEY, False, Fact::Ignored),
    (OWN_KEY, Set, Fact::Keys),

    ("x-speakeasy-match", At("/path"), Fact::Name),
    ("x-speakeasy-match", Set, Fact::Name),
    ("x-speakeasy-name-override", Set, Fact::Name),
    ("x-speakeasy-ignore", Set, Fact::Ignored),
    ("x-speakeasy-terraform-ignore", Set, Fact::Ignored),
    ("x-speakeasy-param-readonly", Set, Fact::Output),
    ("x-speakeasy-param-optional", Set, Fact::Optional),
    ("x-speakeasy-param-computed", Set, Fact::Filled),
    ("x-speakeasy-computed", Set, Fact::Filled),
    ("x-speakeasy-computed-source", Set, Fact::Source),
    ("x-speakeasy-param-suppress-computed-diff", Set, Fact::Stable),
    ("x-speakeasy-terraform-write-only", Set, Fact::NeverStored),
    ("x-speakeasy-param-sensitive", Set, Fact::Sensitive),
    ("x-speakeasy-param-force-new", Set, Fact::Immutable),
    ("x-speakeasy-unknown-values", Has("allow"), Fact::OpenEnum),
    ("x-speakeasy-conflicts-with", Set, Fact::Conflicts),
    ("x-speakeasy-xor-with", Set, Fact::Conflicts),
    ("x-speakeasy-soft-delete-property", Set, Fact::SoftDeletion),
    ("x-speakeasy-deprecation-message", Set, Fact::Deprecation),
    ("x-speakeasy-entity", Set, Fact::Entity),
    ("x-speakeasy-entity-version", Set, Fact::EntityVersion),
    ("x-speakeasy-entity-description", Set, Fact::EntityDescription),
    ("x-speakeasy-entity-operation", Set, Fact::Duties),
    ("x-speakeasy-entity-missing-codes", Set, Fact::MissingCodes),
    ("x-speakeasy-polling", Set, Fact::Polling),
    ("x-speakeasy-pagination", Set, Fact::Pagination),

    ("x-stainless-naming", At("/terraform/property_name"), Fact::Name),
    ("x-stainless-param", Set, Fact::Name),
    ("x-stainless-skip", Has("terraform"), Fact::Ignored),
    ("x-stainless-terraform-configurability", Has("computed"), Fact::Output),
    ("x-stainless-terraform-configurability", Has("optional"), Fact::Optional),
    ("x-stainless-terraform-configurability", Has("computed_optional"), Fact::Optional),
    ("x-stainless-sensitive", Set, Fact::Sensitive),
    ("x-stainless-collection-type", Has("set"), Fact::Set),
    ("x-stainless-deprecation-message", Set, Fact::Deprecation),

    ("x-terraform-field-name", Set, Fact::Name),
    ("x-terraform-ignore", Set, Fact::Ignored),
    ("x-terraform-exclude-resource", Set, Fact::Ignored),
    ("x-terraform-computed", Set, Fact::Filled),
    ("x-terraform-write-only", Set, Fact::Unreturned),
    ("x-terraform-sensitive", Set, Fact::Sensitive),
    ("x-terraform-force-new", Set, Fact::Immutable),
    ("x-terraform-immutable", Set, Fact::Immutable),
    ("x-terraform-ignore-order", Set, Fact::Set),
    ("x-terraform-resource-name", Set, Fact::TypeName),
    ("x-terraform-resource", Set, Fact::TypeName),

    ("x-ms-client-name", Set, Fact::Name),
    ("x-ms-mutability", Only("read"), Fact::Output),
    ("x-ms-secret", Set, Fact::Sensitive),
    ("x-ms-enum", At("/modelAsString"), Fact::OpenEnum),
    ("x-ms-pageable", At("/nextLinkName"), Fact::NextLink),
    ("x-ms-pageable", At("/itemName"), Fact::PageItems),

    ("x-kubernetes-list-type", Has("set"), Fact::Set),
    ("x-kubernetes-int-or-string", Set, Fact::NumberOrText),
    ("x-kubernetes-preserve-unknown-fields", Set, Fact::OpenObject),

    ("x-extensible-enum", Set, Fact::OpenEnum),
];

/// What the `extensions` of a schema, a parameter or an operation state of `fact`.
pub fn stated(extensions: &Map<String, Json>, fact: Fact) -> Option<&Json> {
    if extensions.is_empty() {
        return None;
    }
    let mut marks = MARKS.iter().filter(|it| it.2 == fact);
    marks.find_map(|(key, when, _)| when.holds_in(extensions.get(*key)?))
}

pub fn has_marks(extensions: &Map<String, Json>) -> bool {
    extensions.keys().any(|key| is_understood(key))
}

pub(super) fn is_understood(key: &str) -> bool {
    MARKS.iter().any(|it| it.0 == key)
}

/// Whether a key belongs to one of the conventions that the table draws on.
pub(super) fn is_of_convention(key: &str) -> bool {
    fn family(key: &str) -> Option<&str> {
        key.split('-').nth(1)
    }
    MARKS.iter().any(|it| family(it.0) == family(key))
}

impl When {
    fn holds_in<'a>(&self, value: &'a Json) -> Option<&'a Json> {
        let is_set = |it: &&Json| !it.is_null() && **it != false && **it != "false";
        let all = one_or_many(value);
        match self {
            Set => Some(value).filter(is_set),
            // For every target, as `true` says.
            Has("terraform") if *value == true => Some(value),
            Has(text) => all.iter().find(|it| it == text),
            Only(text) => (all == [*text]).then_some(value),
            At(pointer) => value.pointer(pointer).filter(is_set),
            False => (*value == false).then_some(value),
        }
    }
}

/// A mark's one text, or each of its list of them.
pub(super) fn texts(value: &Json) -> impl Iterator<Item = &str> {
    let all = one_or_many(value);
    all.iter().filter_map(Json::as_str)
}
