//! The binding rule, one row of its table at a time.

use std::collections::BTreeMap;

use ferrow::internal::{Matching, Usage, bind};
use ferrow::types::{BigInteger, Opaque, Pickled};
use ferrow::{Decoder, Encoder, Field, Mismatch, RowKind, Schema, Scratch, Typed};

use crate::{bytes, decode, encode, schema};

#[derive(Debug, PartialEq, ferrow::Row)]
struct Hop<'a> {
    dst: &'a str,
    src: &'a str,
}

#[derive(Debug, PartialEq, Eq, PartialOrd, Ord, ferrow::Row)]
struct Point {
    x: i8,
    y: i8,
}

#[derive(Debug, PartialEq, ferrow::Row)]
struct Trip {
    pos: Point,
    path: Vec<Point>,
    stops: BTreeMap<i8, Point>,
}

fn refusal<T: Typed>(text: &str) -> Mismatch {
    Decoder::<T>::new(&schema(text)).err().expect("it should be refused")
}

#[track_caller]
fn assert_blames(mismatch: &Mismatch, paths: &[&str], words: &str) {
    assert_eq!(mismatch.paths().collect::<Vec<_>>(), paths, "{mismatch}");
    assert!(mismatch.to_string().contains(words), "{mismatch}");
}

#[test]
fn order_is_free() {
    let (text, hop) = ("Row(src: String, dst: String)", Hop { src: "a", dst: "b" });
    assert_eq!(decode::<Hop>(text, "00 0261 0262").unwrap(), hop);
    assert_eq!(encode(text, &hop).unwrap(), bytes("00 0261 0262"));
}

#[test]
fn each_level_has_its_own_mapping() {
    let text = "Row(stops: Map<Byte, Row(y: Byte, x: Byte)>, path: List<Row(x: Byte, y: Byte)>, pos: Row(y: Byte, x: Byte))";
    let hex = "00  00000001 09 00 000605  00000001 000304  000201";
    let trip = Trip {
        pos: Point { x: 1, y: 2 },
        path: vec![Point { x: 3, y: 4 }],
        stops: [(9, Point { x: 5, y: 6 })].into(),
    };
    assert_eq!(decode::<Trip>(text, hex).unwrap(), trip);
    assert_eq!(encode(text, &trip).unwrap(), bytes(hex));
}

#[test]
fn unread_fields_are_skipped() {
    let text = "Row(p: PickledByteArrayTypeInfo, y: Byte, k: GenericType<a.B>, x: Byte, s: String)";
    assert_eq!(
        decode::<Point>(text, "08 00000001ff 02 01 0280b003").unwrap(),
        Point { x: 1, y: 2 }
    );
    assert_eq!(encode("Row(y: Byte)", &Point { x: 1, y: 2 }).unwrap(), bytes("00 02"));
}

#[test]
fn names_on_one_side_need_binding_by_position() {
    let scratch = Scratch::new();
    for (text, record) in
        [("Java Tuple2<Byte, Byte>", &[1, 2][..]), ("Row(f0: Byte, f1: Byte)", &[0, 1, 2])]
    {
        assert_blames(
            &refusal::<Point>(text),
            &[""],
            r#"Types.ROW_NAMED(new String[] {"x", "y"}, Types.BYTE, Types.BYTE)"#,
        );
        let decoder = Decoder::<Point>::by_position(&schema(text)).unwrap();
        assert_eq!(decoder.decode(record, &scratch).unwrap(), Point { x: 1, y: 2 });
    }
    let named = "Row(b: Byte, a: Byte)";
    assert_blames(&refusal::<(i8, i8)>(named), &[""], ".byPosition()");
    assert_eq!(
        Decoder::<(i8, i8)>::by_position(&schema(named))
            .unwrap()
            .decode(&[0, 1, 2], &scratch)
            .unwrap(),
        (1, 2)
    );
}

#[test]
fn names_on_both_sides_decide_even_by_position() {
    let decoder = Decoder::<Point>::by_position(&schema("Row(y: Byte, x: Byte)")).unwrap();
    assert_eq!(decoder.decode(&[0, 2, 1], &Scratch::new()).unwrap(), Point { x: 1, y: 2 });
    assert!(Decoder::<Point>::by_position(&schema("Row(a: Byte, b: Byte)")).is_err());
}

#[test]
fn a_struct_may_use_the_default_names() {
    #[derive(ferrow::Row)]
    struct Second {
        f1: i8,
    }
    assert_eq!(decode::<Second>("Row(f0: Byte, f1: Byte)", "00 01 02").unwrap().f1, 2);
}

#[test]
fn positions_must_agree_in_number() {
    assert_blames(
        &refusal::<(i8,)>("Java Tuple2<Byte, Byte>"),
        &[""],
        "has 2 fields and the Rust type has 1",
    );
    assert!(Decoder::<Point>::by_position(&schema("Java Tuple1<Byte>")).is_err());
}

#[test]
fn the_report_shows_both_types_and_every_fix() {
    #[derive(ferrow::Row)]
    struct Order {
        id: i64,
        user_name: String,
        qty: i32,
        items: Vec<Point>,
    }
    let mismatch = refusal::<Order>(
        "Row(id: Integer, userName: String, 名前: String, items: List<Row(x: Byte, y: Double)>)",
    );
    let expected = r#"  field       Flink     Rust         difference
  (record)    Row       Order
! id          Integer   i64          retyped
  userName    String    -
  名前        String    -
  items       List      Vec<Point>
  items[]     Row       Point
  items[].x   Byte      i8
! items[].y   Double    i8           retyped
! user_name   -         String       letter case
! qty         -         i32          missing

id: Flink has Integer, but Rust has i64
  fix: use i32 in Rust, or Types.LONG in Flink
items[].y: Flink has Double, but Rust has i8
  fix: use f64 in Rust, or Types.BYTE in Flink
user_name: the Flink type has no field user_name; it has userName, and names must match exactly, letter case too
  fix: put #[ferrow(rename = "userName")] on the Rust field
qty: the Flink type has no field qty
  fix: add it there, remove it from the Rust type, or match another with #[ferrow(rename = "...")]"#;
    assert_eq!(mismatch.to_string(), expected);
}

#[test]
fn pickle_and_kryo_are_refused_where_they_are_read() {
    let pickled = refusal::<Point>("PickledByteArrayTypeInfo");
    assert_blames(
        &pickled,
        &[""],
        r#"output_type=Types.ROW_NAMED(["x", "y"], [Types.BYTE(), Types.BYTE()])"#,
    );
    assert_blames(&refusal::<Vec<u8>>("PickledByteArrayTypeInfo"), &[""], "pickles");
    assert_blames(
        &refusal::<(Vec<i32>,)>("Java Tuple1<GenericType<java.util.List>>"),
        &["f0"],
        "this part as Types.LIST(Types.INT),",
    );
    assert_blames(&refusal::<Point>("GenericType<a.Point>"), &[""], "make the class a POJO");
}

#[test]
fn a_map_key_cannot_lose_fields() {
    let mismatch = refusal::<BTreeMap<Point, i8>>("Map<Row(x: Byte, y: Byte, z: Byte), Byte>");
    assert_blames(&mismatch, &["[].key.z"], "different keys could become one");
}

#[test]
fn an_output_must_fill_its_type_and_keep_its_kind() {
    #[derive(ferrow::Row)]
    struct Change {
        #[ferrow(kind)]
        kind: RowKind,
        x: i8,
    }
    let unfilled = Encoder::<Point>::new(&schema("Row(X: Byte, y: Byte)")).unwrap_err();
    assert_blames(&unfilled, &["X"], r#"#[ferrow(rename = "X")]"#);
    let kindless =
        Encoder::<Change>::new(&schema("PojoType<a.B, fields = [x: Byte]>")).err().unwrap();
    assert_blames(&kindless, &[""], "RowKind");
}

#[test]
fn names_cannot_steer_a_terminal() {
    let report = refusal::<Point>(r"Row(`\u{1b}[2J`: Byte)").to_string();
    assert!(report.contains(r"`\u{1b}[2J`") && !report.contains('\u{1b}'), "{report}");
}

#[test]
fn a_name_that_flink_has_twice_is_refused() {
    let fields = ["x", "x", "y"].map(|name| Field::new(name, schema("Byte")));
    let mismatch = Decoder::<Point>::new(&Schema::Row(fields.into())).unwrap_err();
    assert_blames(&mismatch, &["x"], "two fields named x");
}

#[test]
fn the_advice_names_the_rust_type_that_fits() {
    for (text, fix) in [
        ("Timestamp", "use ferrow::types::Instant in Rust, or Types.LONG in Flink"),
        ("TIMESTAMP(3)", "use ferrow::types::LocalDateTime in Rust, or CAST the column"),
        ("DECIMAL(10, 2)", "use ferrow::types::BigDecimal in Rust"),
        ("RAW('a.B', '...')", "use ferrow::types::Opaque in Rust"),
        ("MULTISET<STRING>", "use HashMap<String, i32> in Rust"),
        ("NullableSet<Byte>", "use Vec<i8> in Rust"),
        ("EnumTypeInfo<a.B>", "use an enum that derives ferrow::Enum in Rust"),
        ("Either <Byte, Row>", "use ferrow::types::Either in Rust"),
        ("ROW<a INT>", "use a struct that derives ferrow::Row in Rust"),
    ] {
        assert_blames(&refusal::<i64>(text), &[""], fix);
    }
}

#[test]
fn a_type_that_sql_lacks_stays_out_of_a_table() {
    assert_blames(&refusal::<Vec<char>>("ARRAY<CHAR(1)>"), &["[]"], "use String in Rust");
    assert_blames(&refusal::<BigInteger>("DECIMAL(38, 0)"), &[""], "BigDecimal in Rust");
    assert_blames(&refusal::<Pickled>("BYTES"), &[""], "use Vec<u8> in Rust");
    assert_blames(&refusal::<Vec<i8>>("BYTES"), &[""], "use Vec<u8> in Rust");
    assert_blames(&refusal::<Vec<u8>>("RAW('a.B', '...')"), &[""], "Opaque in Rust");
}

#[test]
fn kryo_bytes_pass_through_only_in_a_job() {
    assert_blames(&refusal::<Opaque>("GenericType<a.B>"), &[""], "only a job can pass them");
}

#[derive(Debug, ferrow::Enum)]
enum Colour {
    Red,
    Blue,
}

#[test]
fn the_enum_that_reads_must_know_every_constant() {
    let java = |constants| format!("EnumTypeInfo<a.B, constants = [{constants}]>");
    assert_blames(&refusal::<Colour>(&java("Red, Green")), &[""], "the Rust enum has no Green");
    assert_blames(&refusal::<Colour>(&java("RED")), &[""], r#"#[ferrow(rename = "RED")]"#);
    assert!(Decoder::<Colour>::new(&schema(&java("Red"))).is_ok());
    let unwritable = Encoder::<Colour>::new(&schema(&java("Red"))).unwrap_err();
    assert_blames(&unwritable, &[""], "the Java enum has no Blue");
}

#[test]
fn an_enum_needs_its_constants_in_a_job_too() {
    for usage in [Usage::Read, Usage::ReadProjection] {
        let bound = bind(&schema("EnumTypeInfo<a.B>"), &Colour::shape(), usage, Matching::ByName);
        assert_blames(&bound.unwrap_err(), &[""], "EnumTypeInfo<a.B, constants = [FIRST, SECOND]>");
    }
}
