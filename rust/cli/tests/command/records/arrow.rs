//! Arrow files. `tests-interop/pandas` checks them against pandas itself.

use std::io::Cursor;

use arrow_ipc::reader::FileReader;

use super::{USER, USER_BYTES, USER_JSON};
use crate::run::{Outcome, ferrow};

fn to_arrow(flags: &str, type_text: &str, json: &str) -> Outcome {
    let call = format!("decode --output arrow {flags}");
    ferrow(call.trim_end(), type_text, ferrow("encode", type_text, json).bytes())
}

fn to_json(type_text: &str, arrow: &[u8]) -> String {
    ferrow("decode", type_text, ferrow("encode --input arrow", type_text, arrow).bytes()).text()
}

fn open(arrow: &[u8]) -> FileReader<Cursor<&[u8]>> {
    FileReader::try_new(Cursor::new(arrow), None).unwrap()
}

fn column_names(arrow: &[u8]) -> Vec<String> {
    open(arrow).schema().fields().iter().map(|field| field.name().clone()).collect()
}

#[test]
fn fields_are_columns_and_anything_else_is_one() {
    assert_eq!(column_names(&to_arrow("", USER, USER_JSON).bytes()), ["id", "name"]);
    assert_eq!(column_names(&to_arrow("", "List<Long>", "[1]").bytes()), ["value"]);
}

#[test]
fn a_row_kind_is_kept_or_refused_at_any_level() {
    for (type_text, json, place) in [
        ("Row(a: Long)", r#"{"$kind":"-D","a":1}"#, "input): the Row's kind is -D"),
        ("List<Row(a: Long)>", r#"[{"a":1},{"$kind":"+U","a":2}]"#, "field [1]: the Row's kind"),
    ] {
        to_arrow("", type_text, json).fails(1, &[place, "--kind-column"]);
        let arrow = to_arrow("--kind-column", type_text, json).bytes();
        assert_eq!(to_json(type_text, &arrow).trim_end(), json);
    }
    to_arrow("--kind-column", "Row($kind: Long)", "").fails(2, &["rename it"]);
}

#[test]
fn a_null_pojo_is_kept_or_refused() {
    let (pojo, json) = ("PojoType<a.B, fields = [n: Long]>", "{\"n\":null}\nnull\n");
    to_arrow("", pojo, json).fails(1, &["record 2", "--null-column"]);
    let arrow = to_arrow("--null-column", pojo, json).bytes();
    assert_eq!(column_names(&arrow), ["$null", "n"]);
    assert_eq!(to_json(pojo, &arrow), json);
}

#[test]
fn a_value_that_arrow_cannot_hold_ends_a_whole_file() {
    for (field, value, problem) in [
        ("Instant", r#""2263-01-01T00:00:00Z""#, "field x: the value is out of range"),
        ("List<String>", r#"["a",{"utf16":[55296]}]"#, "field x[1]: the text has a lone surrogate"),
        ("Map<String, Long>", "[[null,1]]", "field x[0].key: an Arrow map cannot have a null key"),
    ] {
        let type_text = format!("Row(tags: List<String>, x: {field})");
        let good = "{\"tags\":[\"a\"],\"x\":null}\n";
        let run = to_arrow("", &type_text, &format!("{good}{{\"tags\":[\"b\"],\"x\":{value}}}"));
        assert_eq!(to_json(&type_text, &run.fails(1, &["record 2", problem]).output), good);
    }
    to_arrow("", "ROW<t TIMESTAMP(6)>", r#"{"t":"2024-01-01T00:00:00.000000001"}"#)
        .fails(1, &["field t: the value is finer"]);
}

#[test]
fn columns_bind_by_name() {
    let arrow = to_arrow("", "Row(name: String, id: Long)", USER_JSON).bytes();
    assert_eq!(ferrow("encode --input arrow", USER, &arrow).bytes(), USER_BYTES);
    let wider = to_json("Row(id: Byte, more: Long, name: String)", &arrow);
    assert_eq!(wider.trim_end(), r#"{"id":42,"more":null,"name":"hi"}"#);
    ferrow("encode --input arrow", "Row(id: Long)", &arrow)
        .fails(1, &["field name: the type has no such column; it has id"]);
    ferrow("encode --input arrow", "Row(id: String, name: String)", &arrow)
        .fails(1, &["record 1: field id: the type has String, but the column has Int64"]);
}

#[test]
fn batches_are_bounded_in_bytes() {
    let json = format!("\"{}\"\n", "x".repeat(1 << 20)).repeat(9);
    let arrow = to_arrow("", "String", &json).bytes();
    let rows: Vec<_> = open(&arrow).map(|batch| batch.unwrap().num_rows()).collect();
    assert_eq!(rows, [4, 4, 1]);
}

#[test]
fn damage_is_an_error_and_never_a_crash() {
    let type_text = "Row(id: Long, tags: Map<String, List<Void>>)";
    let arrow = to_arrow("", type_text, r#"{"id":1,"tags":{"a":[null]}}"#).bytes();
    ferrow("encode --input arrow", type_text, &arrow[..arrow.len() - 1]).fails(1, &["cut short"]);
    // The last byte of each little-endian number decides its size and sign.
    for at in (3..arrow.len()).step_by(4) {
        let mut damaged = arrow.clone();
        damaged[at] ^= 0x7f;
        let run = ferrow("encode --input arrow", type_text, damaged);
        let is_orderly = matches!(run.status, Some(0 | 1)) && !run.message.contains("panicked");
        assert!(is_orderly, "byte {at}: {}", run.message);
    }
}
