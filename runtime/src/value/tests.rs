//! Seeded property tests of both encodings, and input that must be refused.

use fastrand::Rng;
use serde_json::json;

use super::msgpack::{decode, encode};
use super::{MAX_DEPTH, Type, Value};

fn any_type(rng: &mut Rng, depth: u32, dynamic: bool) -> Type {
    let several = |rng: &mut Rng| -> Vec<_> {
        (0..rng.usize(..4))
            .map(|_| any_type(rng, depth - 1, dynamic))
            .collect()
    };
    match rng.u8(..if depth == 0 { 4 } else { 9 }) {
        0 => Type::Bool,
        1 => Type::Number,
        3 if dynamic => Type::Dynamic,
        2 | 3 => Type::String,
        4 => Type::list(any_type(rng, depth - 1, false)),
        5 => Type::set(any_type(rng, depth - 1, false)),
        6 => Type::map(any_type(rng, depth - 1, false)),
        7 => Type::Tuple(several(rng)),
        _ => Type::object(several(rng).into_iter().map(|ty| (any_text(rng), ty))),
    }
}

fn any_text(rng: &mut Rng) -> String {
    // The lengths cross each of MessagePack's short string forms.
    let length = rng.choice([0, 1, 5, 40, 300]).unwrap();
    (0..length)
        .map(|_| {
            if rng.bool() {
                rng.char('\0'..='~')
            } else {
                rng.char(..)
            }
        })
        .collect()
}

fn any_value(rng: &mut Rng, ty: &Type, unknowns: bool) -> Value {
    let count = rng.choice([0, 1, 2, 17]).unwrap();
    match (rng.u8(..10), ty) {
        (0, _) => Value::Null,
        (1, _) if unknowns => Value::Unknown,
        (_, Type::Bool) => rng.bool().into(),
        (..6, Type::Number) => (rng.i64(..) >> rng.u8(..64)).into(),
        (_, Type::Number) => {
            let text = format!("{}.{}e{}", rng.i128(..), rng.u64(..), rng.i32(-400..400));
            Value::Number(text.parse().unwrap())
        }
        (_, Type::String) => any_text(rng).into(),
        (_, Type::List(ty) | Type::Set(ty)) => {
            Value::list((0..count).map(|_| any_value(rng, ty, unknowns)))
        }
        (_, Type::Map(ty)) => {
            Value::object((0..count).map(|_| (any_text(rng), any_value(rng, ty, unknowns))))
        }
        (_, Type::Tuple(types)) => Value::list(types.iter().map(|ty| any_value(rng, ty, unknowns))),
        (_, Type::Object(types)) => Value::object(
            types
                .iter()
                .map(|(name, ty)| (name, any_value(rng, ty, unknowns))),
        ),
        (_, Type::Dynamic) => {
            let ty = any_type(rng, 2, false);
            let value = any_value(rng, &ty, unknowns);
            Value::Dynamic(Box::new(ty), Box::new(value))
        }
    }
}

fn cases(unknowns: bool) -> impl Iterator<Item = (u64, Type, Value)> {
    (0..500).map(move |seed| {
        let mut rng = Rng::with_seed(seed);
        let ty = any_type(&mut rng, 3, true);
        let value = any_value(&mut rng, &ty, unknowns);
        (seed, ty, value)
    })
}

#[test]
fn messagepack_round_trips() {
    for (seed, ty, value) in cases(true) {
        let mut conformed = value.clone();
        assert_eq!(conformed.conform(&ty), [], "seed {seed}");
        assert_eq!(decode(&encode(&conformed), &ty), Ok(value), "seed {seed}");
    }
}

#[test]
fn state_json_round_trips() {
    for (seed, ty, value) in cases(false) {
        let json = serde_json::from_str(&value.to_state_json(&ty).to_string()).unwrap();
        assert_eq!(Value::from_state_json(&json, &ty), Ok(value), "seed {seed}");
        assert_eq!(Type::from_json(&ty.to_json()), Ok(ty), "seed {seed}");
    }
}

#[test]
fn damaged_messagepack_is_an_error_or_a_value_of_the_type() {
    for (seed, ty, value) in cases(true) {
        let (mut rng, bytes) = (Rng::with_seed(seed), encode(&value));
        assert!(
            decode(&bytes[..rng.usize(..bytes.len())], &ty).is_err(),
            "seed {seed}"
        );
        for _ in 0..8 {
            let mut damaged = bytes.clone();
            damaged[rng.usize(..bytes.len().min(64))] = rng.u8(..);
            if let Ok(mut value) = decode(&damaged, &ty) {
                assert_eq!(value.conform(&ty), [], "seed {seed}");
            }
        }
    }
}

#[test]
fn the_clients_spellings_are_read() {
    let number = |text: &str| Value::Number(text.parse().unwrap());
    for (bytes, expected) in [
        (&b"\xa30.1"[..], number("0.1")),
        (b"\xcb\x3f\xe0\0\0\0\0\0\0", number("0.5")),
        (b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff", u64::MAX.into()),
        (b"\xd1\xfe\xd4", (-300).into()),
        (b"\xd4\0\0", Value::Unknown),
        // An unknown refined as not null.
        (b"\xc7\x03\x0c\x81\x01\xc2", Value::Unknown),
    ] {
        assert_eq!(decode(bytes, &Type::Number), Ok(expected));
    }
}

#[test]
fn malformed_messagepack_names_its_fault_and_place() {
    let ty = Type::object([("a", Type::list(Type::Number))]);
    for (bytes, expected) in [
        (
            &b"\x81\xa1a\xdd\xff\xff\xff\xff"[..],
            "`a[0]`: the value is cut short",
        ),
        (
            b"\x81\xa1a\x92\x01\xc3",
            "`a[1]`: expected a value of type number",
        ),
        (
            b"\x81\xa1a\x91\xcb\x7f\xf0\0\0\0\0\0\0",
            "`a[0]`: the number is not finite",
        ),
        (b"\x81\xa1b\xc0", "`b`: the schema has no such attribute"),
        (b"\x81\xa1\xff\xc0", "the text is not UTF-8"),
        (b"\x80", "the object lacks some of its attributes"),
        (b"\xc0\xc0", "bytes follow the end of the value"),
        (b"\xc1", "malformed MessagePack"),
    ] {
        assert_eq!(decode(bytes, &ty).unwrap_err().to_string(), expected);
    }
}

#[test]
fn deep_nesting_is_refused() {
    let wrapper = |ty: &str| {
        [
            &[0x92, 0xc6][..],
            &(ty.len() as u32).to_be_bytes(),
            ty.as_bytes(),
        ]
        .concat()
    };
    let error = |bytes: Vec<u8>| decode(&bytes, &Type::Dynamic).unwrap_err().message;
    let list = [wrapper(r#"["list","dynamic"]"#), vec![0x91]].concat();
    assert_eq!(
        error(list.repeat(100_000)),
        "nested more than 60 levels deep"
    );
    assert_eq!(
        error(wrapper(r#""dynamic""#).repeat(100_000)),
        "a dynamic value has no concrete type"
    );
    assert!(error(wrapper(&r#"["list","#.repeat(100_000))).contains("recursion limit"));
}

#[test]
fn whatever_may_be_stored_can_be_read_back() {
    let nest = |depth| (0..depth).fold(Value::from(1), |inner, _| Value::object([("a", inner)]));
    let ty = Type::object([("a", Type::Dynamic)]);

    let mut deepest = nest(MAX_DEPTH);
    assert_eq!(deepest.conform(&ty), []);
    assert_eq!(decode(&encode(&deepest), &ty).as_ref(), Ok(&deepest));
    let json = serde_json::from_str(&deepest.to_state_json(&ty).to_string()).unwrap();
    assert_eq!(Value::from_state_json(&json, &ty), Ok(deepest));

    assert_eq!(nest(MAX_DEPTH + 1).conform(&ty).len(), 1);
}

#[test]
fn older_state_is_read_leniently() {
    let ty = Type::object([
        ("id", Type::String),
        ("size", Type::Number),
        ("new", Type::Bool),
        ("free", Type::Dynamic),
    ]);
    let stored = json!({"id": 7, "size": "2.50", "removed": 1, "free": ["a"]});
    let state = Value::from_state_json(&stored, &ty).unwrap();
    assert_eq!(
        state.to_json(),
        json!({"id": "7", "size": 2.5, "new": null, "free": ["a"]})
    );

    let error = Value::from_state_json(&json!({"new": ["s3cret"]}), &ty).unwrap_err();
    assert_eq!(error.to_string(), "`new`: expected a value of type bool");
}
