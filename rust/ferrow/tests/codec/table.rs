//! The Table layout, beside bytes that Flink 1.19's `RowDataSerializer` and its kin wrote.

use std::collections::{BTreeMap, BTreeSet};

use allocation_counter::measure;
use ferrow::ErrorKind::{Invalid, NullInNotNull, TrailingBytes, UnexpectedNull};
use ferrow::types::{BigDecimal, Instant, LocalDate, LocalDateTime, LocalTime};
use ferrow::{Decoder, RowKind, Scratch, Value};

use crate::{bytes, decode, encode, fails, holds, misfits, parsed, schema};

#[derive(Debug, PartialEq, ferrow::Row)]
struct Order<'a> {
    id: i64,
    who: &'a str,
    note: Option<&'a str>,
}

const ORDER: &str = "ROW<note STRING, id BIGINT, who STRING>";
const ORDER_HEX: &str = "00000030 0001000000000000 0000000000000000 0700000000000000 \
    0b00000020000000 e4b8ade696872074 6578740000000000";

#[test]
fn order_is_free() {
    holds(ORDER, Order { id: 7, who: "中文 text", note: None }, ORDER_HEX);
}

#[test]
fn any_text_borrows_from_the_record() {
    let decoder = Decoder::<Order>::new(&schema(ORDER)).unwrap();
    let (record, scratch) = (bytes(ORDER_HEX), Scratch::new());
    let usage = measure(|| {
        let order = decoder.decode(&record, &scratch).unwrap();
        assert!(record.as_ptr_range().contains(&order.who.as_ptr()));
    });
    assert_eq!(usage.count_total, 0);
}

#[test]
fn unread_fields_are_skipped() {
    let text = "ROW<x ARRAY<INT>, who STRING, id BIGINT, y STRING, note STRING>";
    let hex = "00000050 0000000000000000 1000000030000000 616e6e0000000083 \
            0700000000000000 0b00000040000000 6869000000000082 0100000000000000 \
            0100000000000000 756e726561642074 6578740000000000";
    assert_eq!(decode::<Order>(text, hex).unwrap(), Order { id: 7, who: "ann", note: Some("hi") });
}

#[test]
fn row_kinds() {
    #[derive(Debug, PartialEq, ferrow::Row)]
    struct Change {
        #[ferrow(kind)]
        kind: RowKind,
        id: i32,
    }
    for (kind, hex) in [
        (RowKind::Insert, "00000010 0000000000000000 0900000000000000"),
        (RowKind::UpdateBefore, "00000010 0100000000000000 0900000000000000"),
        (RowKind::UpdateAfter, "00000010 0200000000000000 0900000000000000"),
        (RowKind::Delete, "00000010 0300000000000000 0900000000000000"),
    ] {
        holds("ROW<id INT>", Change { kind, id: 9 }, hex);
    }
    let fifth = decode::<Change>("ROW<id INT>", "00000010 0400000000000000 0900000000000000");
    fails(fifth, Invalid("a row's kind"), "", 4);
}

#[test]
fn primitives() {
    holds(
        "ROW<f0 BOOLEAN, f1 TINYINT, f2 SMALLINT, f3 INT, f4 BIGINT, f5 FLOAT, f6 DOUBLE>",
        (true, -2_i8, -3_i16, -4, -5_i64, -1.5_f32, 2.5),
        "00000040 0000000000000000 0100000000000000 fe00000000000000 \
            fdff000000000000 fcffffff00000000 fbffffffffffffff 0000c0bf00000000 \
            0000000000000440",
    );
}

#[test]
fn seven_bytes_stay_in_the_slot() {
    holds(
        "ROW<f0 STRING, f1 STRING, f2 BYTES>",
        ("1234567", "12345678".to_owned(), Vec::<u8>::new()),
        "00000028 0000000000000000 3132333435363787 0800000020000000 \
            0000000000000080 3132333435363738",
    );
}

#[test]
fn decimals() {
    let text = "ROW<f0 DECIMAL(18, 2), f1 DECIMAL(30, 4), f2 DECIMAL(30, 4)>";
    let hex = "00000030 0004000000000000 31f8ffffffffffff 0200000020000000 \
            0000000000000000 61a8000000000000 0000000000000000";
    let row = |a, b| (parsed::<BigDecimal>(a), parsed::<BigDecimal>(b), None::<BigDecimal>);
    holds(text, row("-19.99", "2.5000"), hex);
    assert_eq!(encode(text, &row("-19.99000", "2.5")).unwrap(), bytes(hex));
    let least = BigDecimal::new(1 - 10_i128.pow(38), 0);
    holds("DECIMAL(38, 0)", least, "00000010b4c4b357a5793b85f675ddc000000001");
}

#[test]
fn dates_and_times() {
    holds(
        "ROW<f0 DATE, f1 TIME(3), f2 TIMESTAMP(3), f3 TIMESTAMP(9), f4 TIMESTAMP_LTZ(9)>",
        (
            parsed::<LocalDate>("1969-12-31"),
            parsed::<LocalTime>("12:34:56.789"),
            parsed::<LocalDateTime>("1969-12-31T23:59:59.123"),
            parsed::<LocalDateTime>("1969-12-31T23:59:59.123456789"),
            parsed::<Instant>("1969-12-31T23:59:59.123456789Z"),
        ),
        "00000040 0000000000000000 ffffffff00000000 952cb30200000000 \
            93fcffffffffffff 55f8060030000000 55f8060038000000 93fcffffffffffff \
            93fcffffffffffff",
    );
}

#[test]
fn collections() {
    holds(
        "ARRAY<SMALLINT>",
        vec![Some(1_i16), None, Some(3)],
        "00000010 0300000002000000 0100000003000000",
    );
    holds(
        "ARRAY<STRING>",
        BTreeSet::from(["a", "b"]),
        "00000018 0200000000000000 6100000000000081 6200000000000081",
    );
    holds(
        "MAP<STRING, ARRAY<INT>>",
        BTreeMap::from([("k", vec![5])]),
        "00000034 10000000 0100000000000000 6b00000000000081 \
            0100000000000000 1000000010000000 0100000000000000 0500000000000000",
    );
    holds(
        "MULTISET<STRING>",
        BTreeMap::from([("k", 2)]),
        "00000024 10000000 0100000000000000 6b00000000000081 \
            0100000000000000 0200000000000000",
    );
}

#[test]
fn a_value_that_its_column_cannot_hold_is_an_error() {
    let decimal = |text| encode("ARRAY<DECIMAL(4, 2)>", &[parsed::<BigDecimal>(text)]);
    assert_eq!(decimal("99.99").unwrap()[12..14], 9999_i16.to_le_bytes());
    misfits(
        decimal("-100"),
        "[0]",
        "byte 12: the value does not fit DECIMAL(4, 2); declare a wider",
    );
    misfits(decimal("0.001"), "[0]", "round it to that scale");
    misfits(decimal("1E+2147483647"), "[0]", "declare a wider type");
    misfits(decimal("1E-2147483647"), "[0]", "round it to that scale");

    let micros = parsed::<Instant>("1970-01-01T00:00:00.000001Z");
    misfits(encode("ROW<f0 TIMESTAMP_LTZ(3)>", &(micros,)), "f0", "round it to milliseconds");
    misfits(encode("TIME(9)", &parsed::<LocalTime>("00:00:00.000001")), "", "milliseconds");
    misfits(encode("DATE", &parsed::<LocalDate>("+6000000-01-01")), "", "5 million years");
    let far = parsed::<LocalDateTime>("+300000000-01-01T00:00");
    misfits(encode("TIMESTAMP(9)", &far), "", "292 million years");
}

#[test]
fn not_null() {
    let (text, hex) = ("ROW<f0 INT NOT NULL>", "00000010 0001000000000000 0000000000000000");
    fails(encode(text, &(None::<i32>,)), NullInNotNull, "f0", 12);
    fails(Value::decode(&schema(text), &bytes(hex)), NullInNotNull, "f0", 12);
    // Flink enforces it only at sinks, so a function must be able to see such a null.
    assert_eq!(decode::<(Option<i32>,)>(text, hex).unwrap(), (None,));
}

#[test]
fn an_error_has_the_path_and_the_offset_in_the_input() {
    #[derive(Debug, ferrow::Row)]
    struct Item {
        price: i32,
    }
    #[derive(Debug, ferrow::Row)]
    struct Cart {
        items: Vec<Item>,
    }
    let hex = "00000048 0000000000000000 3800000010000000 0200000000000000 \
            1000000018000000 1000000028000000 0000000000000000 0100000000000000 \
            0001000000000000 0000000000000000";
    let cart = decode::<Cart>("ROW<items ARRAY<ROW<price INT>>>", hex);
    fails(cart, UnexpectedNull, "items[1].price", 68);

    let not_utf8 = ORDER_HEX.replace("2074", "20ff");
    fails(decode::<Order>(ORDER, &not_utf8), Invalid("UTF-8 text"), "who", 43);
    let outside = ORDER_HEX.replace("0b00000020", "0b00000030");
    let pointer = Invalid("the offset and size of a value in this block");
    fails(decode::<Order>(ORDER, &outside), pointer, "who", 28);
}

#[test]
fn two_integers_are_not_one_or_three() {
    let hex = "00000018 0000000000000000 0100000000000000 0200000000000000";
    fails(decode::<(i32,)>("ROW<f0 INT>", hex), TrailingBytes(8), "", 20);
    let three = decode::<(i32, i32, i32)>("ROW<f0 INT, f1 INT, f2 INT>", hex);
    fails(three, Invalid("a Table row with this many fields"), "", 4);
}
