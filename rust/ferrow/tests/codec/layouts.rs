//! Each layout, as a value beside its literal bytes.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use ferrow::{RowKind, Typed, Value};

use crate::{bytes, decode, encode, holds, schema};

#[test]
fn primitives() {
    holds("Boolean", true, "01");
    holds("Byte", -2_i8, "fe");
    holds("Short", 258_i16, "0102");
    holds("Integer", i32::MIN, "80000000");
    holds("Long", -1_i64, "ffffffffffffffff");
    holds("Float", -1.5_f32, "bfc00000");
    holds("Double", -0.0_f64, "8000000000000000");
    holds("Character", '中', "4e2d");
    assert_eq!(encode("Float", &f32::from_bits(0xffc0_0001)).unwrap(), bytes("7fc00000"));
    assert_eq!(encode("Double", &-f64::NAN).unwrap(), bytes("7ff8000000000000"));
}

#[test]
fn strings() {
    for (text, hex) in [
        ("", "01"),
        ("a\0", "036100"),
        ("é", "02e901"),
        ("\u{3fff}\u{4000}", "03 ff7f 808001"),
        ("😀", "03 bdb003 80bc03"),
    ] {
        holds("String", text, hex);
        holds("String", text.to_owned(), hex);
        holds("String", Cow::from(text), hex);
    }
    holds("String", None::<&str>, "00");
    for (length, prefix) in [(126, "7f"), (127, "8001"), (16382, "ff7f"), (16383, "808001")] {
        holds("String", &*"a".repeat(length).leak(), &(prefix.to_owned() + &"61".repeat(length)));
    }
}

#[test]
fn sequences() {
    holds("byte[]", vec![1_u8, 255], "00000002 01ff");
    holds("byte[]", &[7_u8][..], "00000001 07");
    holds("byte[]", vec![-1_i8], "00000001 ff");
    holds("boolean[]", vec![true, false], "00000002 0100");
    holds("List<Short>", vec![1_i16], "00000001 0001");
    holds("List<String>", vec![Some("a"), None], "00000002 0261 00");
    holds("BasicArrayTypeInfo<String>", vec![Some("a"), None], "00000002 0261 00");
    holds("ObjectArrayTypeInfo<String>", vec![Some("a"), None], "00000002 010261 00");
    holds("BasicArrayTypeInfo<Byte>", vec![None, Some(3_i8)], "00000002 00 0103");
}

#[test]
fn maps() {
    holds(
        "Map<String, Byte>",
        BTreeMap::from([("a", Some(1_i8)), ("b", None)]),
        "00000002 0261 0001 0262 01",
    );
    holds("Map<Byte, String>", HashMap::from([(1_i8, "x")]), "00000001 01 00 0278");
}

#[test]
fn tuples() {
    holds("Java Tuple0", (), "2a");
    holds("Java Tuple2<String, Integer>", (None::<&str>, 1), "00 00000001");
    holds("Row(f0: Byte, f1: Byte)", (None::<i8>, 5_i8), "20 05");

    let text = format!("Java Tuple25<{}>", ["Byte"; 25].join(", "));
    let o = 0_i8;
    let widest = (1_i8, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, o, 2_i8);
    let hex = format!("01{}02", "00".repeat(23));
    assert_eq!(encode(&text, &widest).unwrap(), bytes(&hex));
    let [_, decoded] = [widest, decode(&text, &hex).unwrap()];
    assert_eq!((decoded.0, decoded.24), (1, 2));
}

#[derive(Debug, PartialEq, ferrow::Row)]
struct Change {
    #[ferrow(kind)]
    kind: RowKind,
    id: i8,
}

#[test]
fn row_kinds() {
    let kinds = [
        (RowKind::Insert, "00"),
        (RowKind::UpdateBefore, "80"),
        (RowKind::UpdateAfter, "40"),
        (RowKind::Delete, "c0"),
    ];
    for (kind, mask) in kinds {
        holds("Row(id: Byte)", Change { kind, id: 9 }, &format!("{mask} 09"));
        holds("List<Row(id: Byte)>", vec![Change { kind, id: 9 }], &format!("00000001 {mask} 09"));
    }
}

#[derive(Debug, Default, PartialEq, ferrow::Row)]
struct Seven<T> {
    a: T,
    b: T,
    c: T,
    d: T,
    e: T,
    f: T,
    g: T,
}

#[derive(Debug, PartialEq, ferrow::Row)]
struct Empty {}

#[test]
fn row_masks() {
    let seven = Seven::<i8>::schema().to_string();
    holds(&seven, Seven::<Option<i8>>::default(), "3f80");
    holds(&seven, Seven { g: Some(1_i8), ..Seven::default() }, "3f00 01");
    holds("Row", Empty {}, "00");
}

#[derive(Debug, PartialEq, ferrow::Row)]
struct Point {
    y: Option<i8>,
    x: i8,
}

#[test]
fn pojos() {
    let pojo = "PojoType<a.Point, fields = [x: Byte, y: Byte]>";
    holds(pojo, Some(Point { x: 1, y: None }), "02 0001 01");
    holds(pojo, None::<Point>, "01");
}

#[test]
fn what_flinks_readers_tolerate() {
    assert!(decode::<bool>("Boolean", "7f").unwrap());
    assert_eq!(decode::<&str>("String", "8200 e18000").unwrap(), "a");
    assert_eq!(decode::<&str>("String", "02 e18004").unwrap(), "a");
    assert_eq!(decode::<Vec<i8>>("List<Byte>", "ffffffff").unwrap(), [0_i8; 0]);
    assert_eq!(decode::<(i8,)>("Row(f0: Byte)", "1f 01").unwrap(), (1,));
    decode::<()>("Java Tuple0", "00").unwrap();
    let repeated = "00000002 01 0001 01 0002";
    assert_eq!(decode::<BTreeMap<i8, i8>>("Map<Byte, Byte>", repeated).unwrap(), [(1, 2)].into());
    assert_eq!(decode::<HashMap<i8, i8>>("Map<Byte, Byte>", repeated).unwrap(), [(1, 2)].into());
    assert_eq!(
        Value::decode(&schema("Row(a: String)"), &[0, 0]).unwrap(),
        Value::Row(RowKind::Insert, vec![Value::Null])
    );
}

#[derive(ferrow::Row)]
#[ferrow(rename_all = "camelCase")]
struct Defaults<'a> {
    user_id: i64,
    #[ferrow(rename = "the type")]
    r#type: &'a str,
    r#ref: Vec<u8>,
    list: Vec<f32>,
    holes: Vec<Option<String>>,
    map: HashMap<String, (bool, char)>,
}

#[test]
fn default_types_and_renames() {
    assert_eq!(
        Defaults::schema().to_string(),
        "Row(userId: Long, `the type`: String, ref: byte[], list: List<Float>, \
         holes: ObjectArrayTypeInfo<String>, map: Map<String, Java Tuple2<Boolean, Character>>)"
    );
}
