//! Each rule of the schema check, with a schema that breaks it.

use super::*;
use crate::Type;

fn text(name: &str) -> Attribute {
    Attribute::new(name, Type::String)
}

fn block(nesting: Nesting) -> Attribute {
    Attribute::block("a", nesting, [])
}

fn in_resource(attribute: Attribute) -> Vec<SchemaError> {
    Schema::new([attribute]).check(SchemaKind::Resource)
}

#[track_caller]
fn assert_one(errors: Vec<SchemaError>, expected: &str) {
    let errors: Vec<_> = errors.iter().map(ToString::to_string).collect();
    assert!(
        matches!(&errors[..], [only] if only.starts_with(expected)),
        "{expected}: {errors:?}"
    );
}

#[test]
fn broken_attributes_are_found() {
    let nested = |nesting, child| Attribute::nested("a", nesting, [child]).optional();
    let dynamic = || Attribute::new("b", Type::Dynamic).optional();
    let secret = || text("b").optional().write_only();
    let abyss = (0..60).fold(Type::Bool, |inner, _| Type::list(inner));
    for (attribute, expected) in [
        (text("a"), "`a`: an attribute must be required"),
        (
            text("a").required().computed(),
            "`a`: an attribute must be required",
        ),
        (text("Name").optional(), "`Name`: a name must match"),
        (text("count").optional(), "`count`: the language reserves"),
        (text("a").default(1), "`a`: the default is not"),
        (
            text("a").optional().items(1, 2),
            "`a`: only a block has item limits",
        ),
        (
            Attribute::new("a", abyss).optional(),
            "`a`: it nests too deeply",
        ),
        (
            Attribute::new("a", Type::map(Type::Dynamic)).optional(),
            "`a`: nothing in a list",
        ),
        (nested(Nesting::List, dynamic()), "`a.b`: nothing in a list"),
        (
            nested(Nesting::Set, secret()),
            "`a.b`: nothing in a set can be write-only",
        ),
        (
            nested(Nesting::Group, dynamic()),
            "`a`: only a block can be a group",
        ),
        (
            nested(Nesting::Single, block(Nesting::List)),
            "`a.a`: a nested attribute cannot hold",
        ),
        (
            secret().computed(),
            "`b`: a write-only attribute cannot be computed",
        ),
        (
            secret().requires_replace(),
            "`b`: a write-only attribute has no stored value",
        ),
    ] {
        assert_one(in_resource(attribute), expected);
    }
}

#[test]
fn broken_blocks_are_found() {
    for (attribute, expected) in [
        (
            block(Nesting::List).required(),
            "`a`: a block cannot be required",
        ),
        (block(Nesting::List).items(3, 2), "`a`: the minimum exceeds"),
        (
            block(Nesting::Single).items(0, 1),
            "`a`: a single block's item limits",
        ),
        (block(Nesting::Map).items(1, 0), "`a`: a group or map block"),
    ] {
        assert_one(in_resource(attribute), expected);
    }
}

#[test]
fn rules_depend_on_the_kind() {
    let check = |attribute, kind| Schema::new([attribute]).check(kind);
    assert_eq!(check(text("version").optional(), SchemaKind::Resource), []);
    assert_one(
        check(text("version").optional(), SchemaKind::Provider),
        "`version`: the language",
    );
    assert_one(
        check(text("a").optional().write_only(), SchemaKind::DataSource),
        "`a`: only managed",
    );
    assert_one(
        check(text("a").default("x"), SchemaKind::Action),
        "`a`: only a managed",
    );
}

#[test]
fn broken_identities_and_signatures_are_found() {
    let resource = Schema::new([text("id").computed()]);
    let id = |ty| IdentityAttribute::new("id", ty);
    for (identity, expected) in [
        (IdentitySchema::new([]), "an identity needs an attribute"),
        (
            IdentitySchema::new([id(Type::set(Type::String))]),
            "`id`: an identity holds only",
        ),
        (
            IdentitySchema::derived([id(Type::Number)]),
            "`id`: a derived identity needs",
        ),
    ] {
        assert_one(identity.check(&resource), expected);
    }
    let parameter = || Parameter::new("a", Type::Bool);
    let signature = Signature::new([parameter()], Type::Bool).variadic(parameter());
    assert_one(signature.check(), "`a`: the name is used twice");
}
