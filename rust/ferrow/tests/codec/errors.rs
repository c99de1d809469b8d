//! Errors carry their kind, the field's path and the byte's offset.

use std::collections::BTreeMap;

use ferrow::ErrorKind::*;
use ferrow::types::{Either, Instant};
use ferrow::{Encoder, RowKind, Value};

use crate::{bytes, decode, encode, fails, misfits, schema};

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

#[test]
fn a_null_that_cannot_be_spelled_advises_a_row() {
    let error = encode("List<Timestamp>", &vec![None::<Instant>]).unwrap_err();
    assert_eq!(
        error.to_string(),
        "field [0], byte 4: Flink cannot write a null here; put the value in a Row or an object array"
    );
    let (text, hex) = ("Java Tuple2<Timestamp, Integer>", "80000000000000000000000000000007");
    fails(decode::<(Option<Instant>, i32)>(text, hex), NullTimestamp, "f0", 0);
    fails(encode("INT", &None::<i32>), UnwritableNull, "", 0);
}

#[test]
fn an_either_never_holds_null() {
    let text = "Either <Integer, String>";
    type Sides = Either<i32, Option<String>>;
    fails(encode(text, &Sides::Right(None)), UnwritableNull, "right", 1);
    fails(decode::<Sides>(text, "00 00"), Invalid("an Either's value"), "right", 1);
    fails(Value::decode(&schema(text), &[0, 0]), Invalid("an Either's value"), "right", 1);
}

#[test]
fn only_a_dynamic_value_keeps_a_lone_surrogate() {
    let (text, hex) = ("List<String>", "00000001 0280b003");
    fails(decode::<Vec<&str>>(text, hex), LoneSurrogate, "[0]", 5);
    fails(decode::<Vec<String>>(text, hex), LoneSurrogate, "[0]", 5);
    let value = Value::decode(&schema(text), &bytes(hex)).unwrap();
    assert_eq!(value, Value::List(vec![Value::Utf16(vec![0xd800])]));
    misfits(value.encode(&schema("ARRAY<STRING>"), &mut vec![]), "[0]", "lone surrogate");
}

#[test]
fn a_pojo_subclass_is_never_cut_down() {
    #[derive(Debug, ferrow::Row)]
    struct Point {
        x: i32,
    }
    let pojo = "PojoType<Vectors$Point, fields = [x: Integer, y: Integer]>";
    let by_name = "04000e566563746f727324506f696e743302000000000300000000010000000002";
    for (header, hex) in [(4, by_name), (8, "080002000000000300000000010000000002")] {
        fails(decode::<Point>(pojo, hex), PojoHeader(header), "", 0);
        fails(Value::decode(&schema(pojo), &bytes(hex)), PojoHeader(header), "", 0);
        let skipped =
            decode::<Item>(&format!("Row(p: {pojo}, price: Byte)"), &format!("00{hex}01"));
        fails(skipped, PojoHeader(header), "p", 1);
        assert!(PojoHeader(header).to_string().starts_with("the value is a subclass of"));
    }
    let damaged = decode::<Point>(pojo, "07").unwrap_err().to_string();
    assert!(damaged.starts_with("byte 0: the bytes are not a POJO's header"), "{damaged}");
}
