//! The types beyond Rust's own, each beside bytes that Flink 1.19 or 2.3 wrote.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use ferrow::ErrorKind::{Invalid, UnexpectedNull};
use ferrow::types::{
    BigDecimal, BigInteger, Either, Instant, LocalDate, LocalDateTime, LocalTime, Opaque, Pickled,
    Void,
};
use ferrow::{Field, RowKind, Schema, Typed, Value};

use crate::{bytes, decode, encode, fails, holds, misfits, parsed, schema};

#[test]
fn big_numbers() {
    holds("BigInteger", BigInteger::from(10), "00000003");
    holds("BigInteger", BigInteger::from(-129), "00000006 ff7f");
    holds("BigInteger", BigInteger::from(1_u128 << 64), "0000000d 010000000000000000");
    holds("BigInteger", None::<BigInteger>, "00000000");
    holds("BigDecimal", parsed::<BigDecimal>("1.0"), "00000003 00000001");
    holds("BigDecimal", parsed::<BigDecimal>("1.234E+10"), "00000006 04d2 fffffff9");
    holds("BigDecimal", None::<BigDecimal>, "00000000");
    assert_eq!(decode::<BigInteger>("BigInteger", "00000005 01").unwrap(), 1.into());
    fails(decode::<BigDecimal>("BigDecimal", "00000000"), UnexpectedNull, "", 0);
}

#[test]
fn instants() {
    let at = parsed::<Instant>;
    holds("Instant", at("-1000000000-01-01T00:00:00Z"), "ff8fe31014641400 00000000");
    holds("Instant", at("1969-12-31T23:59:59.999999999Z"), "ffffffffffffffff 3b9ac9ff");
    holds("Timestamp", at("1969-12-31T23:59:58.000500Z"), "fffffffffffff830 0007a120");
    holds("Date", at("-292275055-05-16T16:47:04.193Z"), "8000000000000001");
    holds("Time", at("2023-11-14T22:13:20.123Z"), "0000018bcfe5687b");
    holds("Instant", None::<Instant>, "8000000000000000 80000000");
    holds("Date", None::<Instant>, "8000000000000000");
    misfits(encode("Date", &at("1970-01-01T00:00:00.0001Z")), "", "round it to milliseconds");
    // Flink would write this as its null.
    misfits(encode("Date", &Instant::from_epoch_millis(i64::MIN)), "", "use an Instant");
}

#[test]
fn local_dates_and_times() {
    holds("LocalDate", parsed::<LocalDate>("-999999999-01-01"), "c4653601 01 01");
    holds("LocalTime", parsed::<LocalTime>("23:59:59.999999999"), "17 3b 3b 3b9ac9ff");
    let leap_day = parsed::<LocalDateTime>("2024-02-29T12:34:56.789");
    holds("LocalDateTime", leap_day, "000007e8021d 0c22382f072f40");
    holds("LocalDate", None::<LocalDate>, "800000008000");
    holds("LocalTime", None::<LocalTime>, "80800080000000");
    holds("LocalDateTime", None::<LocalDateTime>, "800000008000 80800080000000");
    fails(decode::<LocalDate>("LocalDate", "000007e7 02 1d"), Invalid("a LocalDate"), "", 0);
}

#[test]
fn void_pickles_and_either() {
    holds("Void", Void, "00");
    holds("PickledByteArrayTypeInfo", Pickled(bytes("80044b012e")), "00000005 80044b012e");
    holds("Either <Integer, String>", Either::<i32, &str>::Left(7), "01 00000007");
    holds("Either <Integer, String>", Either::<i32, &str>::Right("seven"), "00 06736576656e");
}

#[test]
fn sets_and_multisets() {
    holds("Set<Byte>", BTreeSet::from([None, Some(5_i8)]), "00000002010005");
    let hashed = decode::<HashSet<Option<i8>>>("Set<Byte>", "00000002010005").unwrap();
    assert_eq!(hashed, [None, Some(5)].into());
    holds("Multiset<Long>", BTreeMap::from([(7_i64, 3)]), "00000001 0000000000000007 00 00000003");
}

#[test]
fn the_collections_that_flink_2_extracts() {
    holds("NullableList<Byte>", vec![None, Some(5_i8)], "0000000002010005");
    holds("NullableList<Byte>", None::<Vec<i8>>, "01");
    holds("NullableSet<Byte>", BTreeSet::from([None, Some(5_i8)]), "0000000002010005");
    let map = BTreeMap::from([(None, Some(5_i8)), (Some(6_i8), None)]);
    holds("NullableMap<Byte, Byte>", map, "0000000002010005000601");
    // A list shares its element's flag, and a set does not.
    let lists = vec![None, Some(vec![5_i8])];
    holds("NullableList<NullableList<Byte>>", lists.clone(), "00000000020100000000010005");
    holds("NullableSet<NullableList<Byte>>", lists, "0000000002010000000000010005");
    fails(decode::<Vec<i8>>("NullableList<Byte>", "01"), UnexpectedNull, "", 0);
}

#[test]
fn a_legacy_row_has_no_kind() {
    let text = "LegacyRow(f0: Integer, f1: String)";
    holds(text, (None::<i32>, "a"), "80 0261");
    let delete = Value::Row(RowKind::Delete, vec![Value::Null; 2]);
    misfits(delete.encode(&schema(text), &mut vec![]), "", "use a Row");
}

#[derive(Debug, PartialEq, ferrow::Enum)]
#[ferrow(rename_all = "SCREAMING_SNAKE_CASE")]
enum Status {
    OnHold,
    #[ferrow(rename = "seven")]
    Odd,
    Open,
}

#[test]
fn an_enum_binds_to_constants_by_name() {
    let text = "EnumTypeInfo<a.Status, constants = [OPEN, seven, ON_HOLD]>";
    holds(text, Status::Open, "00000000");
    holds(text, Status::OnHold, "00000002");
    fails(decode::<Status>(text, "00000003"), Invalid("one of the enum's constants"), "", 0);
}

#[test]
fn an_enum_binds_to_text() {
    assert_eq!(Status::schema(), schema("String"));
    holds("String", Status::Odd, "06736576656e");
    holds("String", None::<Status>, "00");
    holds("ROW<f0 STRING>", (Status::OnHold,), "00000010 0000000000000000 4f4e5f484f4c4487");
    misfits(decode::<Vec<Status>>("List<String>", "00000001 0261"), "[0]", "add a variant");
}

#[test]
fn a_declared_precision_makes_the_default_a_sql_decimal() {
    #[derive(Debug, PartialEq, ferrow::Row)]
    struct Priced {
        #[ferrow(decimal(10, 2))]
        total: Option<BigDecimal>,
        #[ferrow(decimal(30, 4))]
        parts: Vec<BigDecimal>,
    }
    let parts = Schema::List(schema("DECIMAL(30, 4)").into());
    let fields = [Field::new("total", schema("DECIMAL(10, 2)")), Field::new("parts", parts)];
    assert_eq!(Priced::schema(), Schema::Row(fields.into()));
    let text = &Priced::schema().to_string();
    let priced = |total| Priced { total: Some(parsed(total)), parts: vec![parsed("2.5000")] };
    holds(text, priced("19.99"), "0000000000000007cf000000010000000261a8");
    misfits(encode(text, &priced("100000000")), "total", "DECIMAL(10, 2); declare a wider type");
}

#[test]
fn an_opaque_goes_back_only_to_its_own_type() {
    let hex = "00000018 0000000000000000 0300000010000000 0368690000000000";
    let row = decode::<(Opaque,)>("ROW<f0 RAW('java.lang.String', '...')>", hex).unwrap();
    assert_eq!(row.0.as_bytes(), b"\x03hi");
    let written = encode("ROW<f0 RAW('java.lang.String', '...') NOT NULL>", &row);
    assert_eq!(written.unwrap(), bytes(hex));
    misfits(encode("ROW<f0 RAW('a.B', '...')>", &row), "f0", "the type that it was read from");
}
