//! Finds what a client would reject or crash on, before the client sees it.

use std::collections::BTreeSet;
use std::fmt;

use super::{Attribute, IdentitySchema, Nesting, Schema, Shape, Signature};
use crate::value::{AttributePath, MAX_DEPTH, Type};

/// What a schema describes, which decides the rules that it must keep.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum SchemaKind {
    /// The provider block.
    Provider,
    /// A managed resource.
    Resource,
    /// A data source.
    DataSource,
    /// An ephemeral resource.
    EphemeralResource,
    /// The `config` block of a list resource.
    ListResource,
    /// The `config` block of an action.
    Action,
}

impl SchemaKind {
    /// The top-level names that the language claims for itself.
    pub fn reserved_names(self) -> &'static [&'static str] {
        match self {
            Self::Provider => &[
                "alias",
                "version",
                "source",
                "count",
                "for_each",
                "depends_on",
                "lifecycle",
                "locals",
                "_",
            ],
            Self::Resource => &[
                "count",
                "for_each",
                "provider",
                "depends_on",
                "lifecycle",
                "locals",
                "_",
                "connection",
                "provisioner",
            ],
            Self::DataSource | Self::EphemeralResource => &[
                "count",
                "for_each",
                "provider",
                "depends_on",
                "lifecycle",
                "locals",
                "_",
            ],
            Self::ListResource | Self::Action => &[],
        }
    }
}

impl fmt::Display for SchemaKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Provider => "provider",
            Self::Resource => "resource",
            Self::DataSource => "data source",
            Self::EphemeralResource => "ephemeral resource",
            Self::ListResource => "list resource",
            Self::Action => "action",
        })
    }
}

/// A rule that a schema breaks.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SchemaError {
    /// The attribute, block or parameter at fault.
    pub path: AttributePath,
    /// The rule.
    pub message: &'static str,
}

impl fmt::Display for SchemaError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if !self.path.is_root() {
            write!(f, "`{}`: ", self.path)?;
        }
        f.write_str(self.message)
    }
}

impl std::error::Error for SchemaError {}

impl Schema {
    /// Every rule that this schema breaks. The server checks each schema when it first builds it.
    pub fn check(&self, kind: SchemaKind) -> Vec<SchemaError> {
        let mut errors = Errors::default();
        let place = Place {
            kind,
            path: AttributePath::root(),
            in_collection: false,
            in_set: false,
            in_attribute: false,
            in_write_only: false,
        };
        check_attributes(&self.attributes, &place, &mut errors);
        for attribute in &self.attributes {
            let too_deep = depth(attribute) >= MAX_DEPTH;
            let path = attribute.name.as_str().into();
            errors.add(too_deep, &path, "it nests too deeply");
        }
        errors.0
    }
}

impl IdentitySchema {
    /// Every rule that this identity of a resource with the schema `resource` breaks.
    pub fn check(&self, resource: &Schema) -> Vec<SchemaError> {
        let mut errors = Errors::default();
        let (empty, root) = (self.attributes.is_empty(), AttributePath::root());
        errors.add(empty, &root, "an identity needs an attribute");
        let mut names = BTreeSet::new();
        for attribute in &self.attributes {
            let path = errors.name(&attribute.name, &root, &mut names);
            let element = match &attribute.ty {
                Type::List(element) => element,
                other => other,
            };
            errors.add(
                !matches!(element, Type::Bool | Type::Number | Type::String),
                &path,
                "an identity holds only strings, numbers, bools and lists of them",
            );
            let is_source =
                |a: &Attribute| a.name == attribute.name && a.ty() == attribute.ty && !a.write_only;
            errors.add(
                self.derived && !resource.attributes.iter().any(is_source),
                &path,
                "a derived identity needs a stored attribute of the same name and type",
            );
        }
        errors.0
    }
}

impl Signature {
    /// Every rule that this signature breaks.
    pub fn check(&self) -> Vec<SchemaError> {
        let mut errors = Errors::default();
        let mut names = BTreeSet::new();
        for parameter in self.parameters.iter().chain(&self.variadic) {
            errors.name(&parameter.name, &AttributePath::root(), &mut names);
        }
        errors.0
    }
}

/// Whether a type, attribute, block, function or parameter may have this name.
pub(crate) fn is_valid_name(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name
            .bytes()
            .all(|byte| matches!(byte, b'a'..=b'z' | b'0'..=b'9' | b'_'))
}

#[derive(Default)]
struct Errors(Vec<SchemaError>);

impl Errors {
    fn add(&mut self, broken: bool, path: &AttributePath, message: &'static str) {
        if broken {
            let path = path.clone();
            self.0.push(SchemaError { path, message });
        }
    }

    /// Checks one of a group of names, and returns its path.
    fn name<'a>(
        &mut self,
        name: &'a str,
        parent: &AttributePath,
        seen: &mut BTreeSet<&'a str>,
    ) -> AttributePath {
        let path = parent.attribute(name);
        self.add(
            !is_valid_name(name),
            &path,
            "a name must match `[a-z_][a-z0-9_]*`",
        );
        self.add(!seen.insert(name), &path, "the name is used twice");
        path
    }
}

/// What surrounds a group of attributes.
struct Place {
    kind: SchemaKind,
    path: AttributePath,
    in_collection: bool,
    in_set: bool,
    in_attribute: bool,
    in_write_only: bool,
}

/// That of its type, which would take much longer to build.
fn depth(attribute: &Attribute) -> usize {
    match &attribute.shape {
        Shape::Plain(ty) => ty.depth(),
        Shape::Nested(nesting, children) | Shape::Block(nesting, children) => {
            let is_collection = !matches!(nesting, Nesting::Single | Nesting::Group);
            children.iter().map(depth).max().unwrap_or(0) + 1 + usize::from(is_collection)
        }
    }
}

fn check_attributes(attributes: &[Attribute], place: &Place, errors: &mut Errors) {
    let mut names = BTreeSet::new();
    for attribute in attributes {
        let path = errors.name(&attribute.name, &place.path, &mut names);
        let mut rule = |broken, message| errors.add(broken, &path, message);
        rule(
            place.path.is_root() && place.kind.reserved_names().contains(&&*attribute.name),
            "the language reserves this name",
        );
        match &attribute.shape {
            Shape::Block(nesting, _) => check_block(attribute, *nesting, place, &mut rule),
            _ => check_attribute(attribute, place, &mut rule),
        }
        if let Some((nesting, children)) = attribute.children() {
            let place = Place {
                kind: place.kind,
                path,
                in_collection: place.in_collection
                    || matches!(nesting, Nesting::List | Nesting::Set | Nesting::Map),
                in_set: place.in_set || nesting == Nesting::Set,
                in_attribute: place.in_attribute || !attribute.is_block(),
                in_write_only: attribute.write_only,
            };
            check_attributes(children, &place, errors);
        }
    }
}

fn check_attribute(a: &Attribute, place: &Place, rule: &mut impl FnMut(bool, &'static str)) {
    rule(
        a.required == (a.optional || a.computed),
        "an attribute must be required, optional, computed, or optional and computed",
    );
    rule(
        a.min_items > 0 || a.max_items > 0,
        "only a block has item limits",
    );
    rule(
        a.default.is_some() && place.kind != SchemaKind::Resource,
        "only a managed resource has defaults",
    );
    rule(
        a.default
            .as_ref()
            .is_some_and(|v| !v.is_known() || !v.clone().conform(&a.ty()).is_empty()),
        "the default is not a known value of the attribute's type",
    );
    match &a.shape {
        // The client panics when the elements of one collection differ in type.
        Shape::Plain(ty) => rule(
            (place.in_collection && ty.has_dynamic()) || has_dynamic_elements(ty),
            "nothing in a list, set or map can be dynamic",
        ),
        _ => rule(
            matches!(a.shape, Shape::Nested(Nesting::Group, _)),
            "only a block can be a group",
        ),
    }
    if a.write_only {
        rule(
            !matches!(place.kind, SchemaKind::Resource | SchemaKind::Action),
            "only managed resources and actions have write-only attributes",
        );
        rule(a.computed, "a write-only attribute cannot be computed");
        rule(place.in_set, "nothing in a set can be write-only");
        rule(
            a.requires_replace,
            "a write-only attribute has no stored value to compare, so it cannot force replacement",
        );
    } else {
        rule(
            place.in_write_only,
            "everything in a write-only attribute must be write-only",
        );
    }
}

fn check_block(
    block: &Attribute,
    nesting: Nesting,
    place: &Place,
    rule: &mut impl FnMut(bool, &'static str),
) {
    rule(place.in_attribute, "a nested attribute cannot hold a block");
    rule(
        block.required || block.optional || block.computed || block.sensitive || block.write_only,
        "a block cannot be required, optional, computed, sensitive or write-only",
    );
    let (min, max) = (block.min_items, block.max_items);
    match nesting {
        Nesting::Single => rule(
            min != max || max > 1,
            "a single block's item limits must both be 0 or both be 1",
        ),
        Nesting::Group | Nesting::Map => {
            rule(
                min > 0 || max > 0,
                "a group or map block has no item limits",
            );
        }
        Nesting::List | Nesting::Set => {
            rule(max > 0 && min > max, "the minimum exceeds the maximum");
        }
    }
}

fn has_dynamic_elements(ty: &Type) -> bool {
    match ty {
        Type::List(element) | Type::Set(element) | Type::Map(element) => element.has_dynamic(),
        Type::Object(attributes) => attributes.values().any(has_dynamic_elements),
        Type::Tuple(elements) => elements.iter().any(has_dynamic_elements),
        _ => false,
    }
}
