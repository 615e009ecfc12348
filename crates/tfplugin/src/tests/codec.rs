use proptest::collection::{btree_map, btree_set, vec};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::value;
use crate::codec::{decode, decode_json, encode};
use crate::{Diagnostics, Type, Value};

fn any_type() -> impl Strategy<Value = Type> {
    let primitive = prop_oneof![Just(Type::Bool), Just(Type::Number), Just(Type::String)];
    primitive.prop_recursive(4, 16, 4, |inner| {
        prop_oneof![
            inner.clone().prop_map(|ty| Type::List(ty.into())),
            inner.clone().prop_map(|ty| Type::Set(ty.into())),
            inner.clone().prop_map(|ty| Type::Map(ty.into())),
            btree_map("[a-z]{1,3}", inner, 0..4).prop_map(Type::Object),
        ]
    })
}

/// Values of the type, where `gap` may stand in for any part.
fn value_of(ty: &Type, gap: &Value) -> BoxedStrategy<Value> {
    let present = match ty {
        Type::Bool => any::<bool>().prop_map(Value::Bool).boxed(),
        Type::Number => prop_oneof![
            any::<i64>().prop_map(Value::Int),
            "-?[1-9][0-9]{0,3}\\.[0-9]{0,3}[1-9]".prop_map(Value::Decimal),
        ]
        .boxed(),
        Type::String => vec(any::<char>(), 0..8)
            .prop_map(|c| String::from_iter(c).into())
            .boxed(),
        Type::List(ty) => vec(value_of(ty, gap), 0..4).prop_map(Value::List).boxed(),
        Type::Set(ty) => btree_set(value_of(ty, gap), 0..4)
            .prop_map(Value::from_iter)
            .boxed(),
        Type::Map(ty) => btree_map("[a-zé\"]{0,3}", value_of(ty, gap), 0..4)
            .prop_map(Value::Map)
            .boxed(),
        Type::Object(attributes) => {
            let entries = attributes
                .iter()
                .map(|(name, ty)| (Just(name.clone()), value_of(ty, gap)));
            Vec::from_iter(entries).prop_map(Value::from_iter).boxed()
        }
    };
    prop_oneof![8 => present, 1 => Just(Value::Null), 1 => Just(gap.clone())].boxed()
}

fn typed_value(gap: Value) -> impl Strategy<Value = (Type, Value)> {
    any_type().prop_flat_map(move |ty| (Just(ty.clone()), value_of(&ty, &gap)))
}

fn encoded(ty: &Type, value: Value) -> Vec<u8> {
    let mut diagnostics = Diagnostics::default();
    let bytes = encode(ty, value, &mut diagnostics);
    assert_eq!(diagnostics, Diagnostics::default());
    bytes
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn msgpack_round_trips((ty, value) in typed_value(Value::Unknown)) {
        prop_assert_eq!(decode(&ty, &encoded(&ty, value.clone())), Ok(value));
    }

    #[test]
    fn json_round_trips((ty, value) in typed_value(Value::Null)) {
        let json = value.to_json();
        prop_assert_eq!(&Value::from_json(&json), &value);
        prop_assert_eq!(decode_json(&ty, json.to_string().as_bytes()), Ok(value));
    }

    #[test]
    fn any_bytes_give_an_error_or_a_value_of_the_type(
        (ty, value) in typed_value(Value::Unknown),
        noise in vec(any::<u8>(), 1..24),
        place in any::<prop::sample::Index>(),
    ) {
        let damaged = |mut bytes: Vec<u8>| {
            *place.get_mut(&mut bytes) = noise[0];
            bytes
        };
        let json = damaged(value.to_json().to_string().into_bytes());
        for bytes in [damaged(encoded(&ty, value)), json, noise.clone()] {
            for value in [decode(&ty, &bytes), decode_json(&ty, &bytes)].into_iter().flatten() {
                prop_assert_eq!(decode(&ty, &encoded(&ty, value.clone())), Ok(value));
            }
        }
    }

    #[test]
    fn a_value_of_another_type_still_encodes(ty in any_type(), (_, value) in typed_value(Value::Unknown)) {
        let bytes = encode(&ty, value, &mut Diagnostics::default());
        prop_assert!(decode(&ty, &bytes).is_ok());
    }
}

#[test]
fn depth_and_length_claims_are_bounded() {
    let deep_msgpack = [vec![0x91; 100_000], vec![0xc0]].concat();
    let deep_json = "[".repeat(10_000) + &"]".repeat(10_000);
    for outcome in [
        decode(&Type::String, &deep_msgpack),
        decode(&Type::String, b"\xdd\xff\xff\xff\xff"),
        decode(&Type::String, b"\xdb\xff\xff\xff\xff"),
        decode_json(&Type::String, deep_json.as_bytes()),
    ] {
        assert_eq!(outcome.unwrap_err().summary, "Unreadable value");
    }
}

#[test]
fn terraforms_spellings_are_understood() {
    let decimal = |digits: &str| Value::Decimal(digits.to_owned());
    for (bytes, expected) in [
        (&b"\xd4\x00\x00"[..], Value::Unknown),
        (b"\xc7\x03\x0c\x81\x01\xc2", Value::Unknown),
        (b"\xa30.1", decimal("0.1")),
        (b"\xa242", Value::Int(42)),
        (b"\xcb\x3f\xe0\0\0\0\0\0\0", decimal("0.5")),
        (b"\xcb\x40\0\0\0\0\0\0\0", Value::Int(2)),
        (
            b"\xcf\xff\xff\xff\xff\xff\xff\xff\xff",
            decimal("18446744073709551615"),
        ),
    ] {
        assert_eq!(decode(&Type::Number, bytes), Ok(expected));
    }
    let long = "123456789012345678901234567890.5";
    for (json, expected) in [
        (long, decimal(long)),
        ("10.0", Value::Int(10)),
        ("1e3", Value::Int(1000)),
    ] {
        assert_eq!(decode_json(&Type::Number, json.as_bytes()), Ok(expected));
    }
}

#[test]
fn encoding_follows_the_type() {
    let object = Type::Object([("a".to_owned(), Type::Number)].into());
    let ty = Type::Set(object.into());
    let given = json!([{"a": 2, "extra": 1}, {"a": "?"}, {"a": 2}, {}, {"a": null}, {"a": "?"}]);
    let expected = json!([{"a": null}, {"a": "?"}, {"a": "?"}, {"a": 2}]);
    assert_eq!(
        decode(&ty, &encoded(&ty, value(given))),
        Ok(value(expected))
    );
}
