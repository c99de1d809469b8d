//! Scala's types in Arrow and in `explain`. `ScalaTypesTest` compares their bytes with Flink's.

use crate::run::ferrow;

const ORDER: &str = "shop.Order(qty: Option[Short], \
    parts: interface scala.collection.Seq[Option[scala.Tuple2(_1: String, _2: Byte)]])";
const HEX: &str = "0000000000\n0100090000000201000101026107\n";
const JSON: &str =
    "{\"qty\":null,\"parts\":[]}\n{\"qty\":9,\"parts\":[null,{\"_1\":\"a\",\"_2\":7}]}\n";

#[test]
fn none_is_null_in_json_and_in_arrow() {
    assert_eq!(ferrow("decode --input hex", ORDER, HEX).text(), JSON);
    assert_eq!(ferrow("encode --output hex", ORDER, r#"{"parts":[]}"#).text(), "0000000000\n");
    let arrow = ferrow("decode --input hex --output arrow", ORDER, HEX).bytes();
    assert_eq!(ferrow("encode --input arrow --output hex", ORDER, &arrow).text(), HEX);
    let plain = "Row(qty: Short, parts: ObjectArrayTypeInfo<Row(_1: String, _2: Byte)>)";
    let rows = ferrow("encode --input arrow", plain, &arrow).bytes();
    assert_eq!(ferrow("decode", plain, rows).text(), JSON);
}

#[test]
fn some_none_is_shown_only_by_explain() {
    let (nested, hex) = ("Option[Option[Long]]", "0100");
    for call in ["decode --input hex", "decode --input hex --output arrow"] {
        ferrow(call, nested, hex).fails(1, &["Some(None)"]);
    }
    let explained = ferrow("explain --input hex", nested, hex).text();
    assert!(explained.contains("flag: present") && explained.contains("flag: null"), "{explained}");
}
