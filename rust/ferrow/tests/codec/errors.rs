//! Errors carry their kind, the field's path and the byte's offset.

use std::collections::BTreeMap;
use std::fmt::Debug;

use ferrow::ErrorKind::*;
use ferrow::{Encoder, Error, ErrorKind, RowKind, Value};

use crate::{bytes, decode, encode, schema};

#[track_caller]
fn fails<T: Debug>(result: Result<T, Error>, kind: ErrorKind, path: &str, offset: usize) {
    let error = result.unwrap_err();
    assert_eq!((error.kind(), error.path().as_str(), error.offset()), (&kind, path, offset));
}

#[derive(Debug, ferrow::Row)]
struct Item {
    price: i8,
}

#[derive(Debug, ferrow::Row)]
struct Cart {
    items: Vec<Item>,
}

#[test]
fn five_integers_are_not_four_or_six() {
    let five = bytes(&format!("00{}", "00000001".repeat(5)));
    let row = |arity| {
        schema(&format!(
            "Row({})",
            (0..arity).map(|i| format!("f{i}: Integer")).collect::<Vec<_>>().join(", ")
        ))
    };
    fails(Value::decode(&row(4), &five), TrailingBytes(4), "", 17);
    fails(Value::decode(&row(6), &five), UnexpectedEnd, "f5", 21);
}

#[test]
fn a_null_needs_an_option() {
    let null_price = decode::<Cart>("Row(items: List<Row(price: Byte)>)", "00 00000002 0001 20");
    assert_eq!(
        null_price.as_ref().unwrap_err().to_string(),
        "field items[1].price, byte 8: the value is null, but its Rust type is not an Option; make it one"
    );
    fails(null_price, UnexpectedNull, "items[1].price", 8);
    fails(decode::<(i8, &str)>("Java Tuple2<Byte, String>", "01 00"), UnexpectedNull, "f1", 1);
    fails(decode::<Vec<i8>>("BasicArrayTypeInfo<Byte>", "00000001 00"), UnexpectedNull, "[0]", 5);
    fails(
        decode::<BTreeMap<i8, i8>>("Map<Byte, Byte>", "00000001 01 01"),
        UnexpectedNull,
        "[0].value",
        6,
    );
    fails(decode::<Item>("PojoType<a.B, fields = [price: Byte]>", "01"), UnexpectedNull, "", 0);
}

#[test]
fn a_null_needs_a_place_in_the_layout() {
    fails(encode("Java Tuple2<String, Integer>", &("a", None::<i32>)), UnwritableNull, "f1", 2);
    fails(encode("List<Byte>", &vec![Some(1_i8), None]), UnwritableNull, "[1]", 5);
    fails(
        encode("Map<Byte, Byte>", &BTreeMap::from([(None::<i8>, 1_i8)])),
        UnwritableNull,
        "[0].key",
        4,
    );
}

#[test]
fn lengths_are_checked() {
    fails(decode::<Vec<i64>>("List<Long>", "40000000"), InvalidLength(1 << 30), "", 0);
    fails(decode::<&[u8]>("byte[]", "ffffffff"), InvalidLength(-1), "", 0);
    fails(decode::<&str>("String", "ffffffff07"), InvalidLength(i32::MAX - 1), "", 0);
    fails(decode::<String>("String", "8000"), InvalidLength(-1), "", 0);
}

#[test]
fn text_is_never_replaced() {
    fails(decode::<&str>("String", "03 61 80b003"), LoneSurrogate, "", 2);
    fails(decode::<String>("String", "03 80b003 61"), LoneSurrogate, "", 1);
    fails(decode::<char>("Character", "d800"), LoneSurrogate, "", 0);
    fails(encode("Character", &'😀'), WideChar, "", 0);
}

#[test]
fn kryo_bytes_cannot_be_skipped() {
    let kind = Unsupported("GenericType<a.B>".to_owned());
    fails(decode::<Item>("Row(k: GenericType<a.B>, price: Byte)", "00 0501"), kind, "k", 1);
}

#[test]
fn a_dynamic_value_must_fit_its_schema() {
    let row = Value::Row(RowKind::Insert, vec![Value::Integer(1), Value::Integer(0)]);
    let wrong =
        |expected: &str, found: &str| WrongValue { expected: expected.into(), found: found.into() };
    fails(
        row.encode(&schema("Row(id: Integer, paid: Boolean)"), &mut vec![]),
        wrong("Boolean", "an Integer"),
        "paid",
        5,
    );
    fails(
        row.encode(&schema("Row(id: Integer)"), &mut vec![]),
        wrong("Row(id: Integer)", "a Row of 2 fields"),
        "",
        0,
    );
}

#[test]
fn a_failed_write_leaves_the_buffer_as_it_was() {
    let mut out = vec![1, 2, 3];
    let encoder = Encoder::new(&schema("Java Tuple2<Byte, Byte>")).unwrap();
    fails(encoder.encode(&(1_i8, None::<i8>), &mut out), UnwritableNull, "f1", 1);
    assert_eq!(out, [1, 2, 3]);
}
