//! JSON that is no value of its type, and values that have no JSON.

use ferrow_codec::types::BigInteger;
use ferrow_codec::{Field, RowKind, Schema, Value};
use ferrow_text::json;

fn schema(text: &str) -> Schema {
    text.parse().unwrap()
}

fn written(schema: &Schema, value: &Value) -> Result<String, String> {
    let mut out = Vec::new();
    let outcome = json::write(schema, value, &mut out);
    assert_eq!(out.is_empty(), outcome.is_err());
    outcome.map(|()| String::from_utf8(out).unwrap()).map_err(|error| error.to_string())
}

#[test]
fn an_error_names_the_field_and_what_it_needs() {
    const ROW: &str = "Row(id: Byte, tags: List<String>)";
    for (text, json, message) in [
        (ROW, "{", "this is not JSON: EOF while parsing an object at column 1"),
        (ROW, "[]", "expected an object, but the JSON has an array"),
        (ROW, r#"{"tags":["a",1]}"#, "field tags[1]: expected a string, but the JSON has a number"),
        (ROW, r#"{"id":128}"#, "field id: expected a whole number from -128 to 127, with no point"),
        (ROW, r#"{"ID":1}"#, "field ID: the type has no such field; it has id, tags"),
        (ROW, r#"{"id":1,"id":2}"#, "field id: the object has this key twice"),
        (ROW, r#"{"$kind":"+D"}"#, r#"expected "+I", "-U", "+U" or "-D" for $kind"#),
        ("Map<String, Byte>", r#"{"a":1,"a":2}"#, "field [1]: the object has this key twice"),
        ("Map<Byte, Byte>", r#"{"1":1}"#, "expected an array of [key, value] pairs, but"),
        ("Java Tuple1<Byte>", "[1,2]", "expected an array of 1 items, not 2"),
        ("Either <Byte, Byte>", "{}", r#"expected {"left": value} or {"right": value}"#),
        ("String", r#""\ud800""#, "the text has an escape for a lone surrogate; write such text"),
        ("Character", r#""😀""#, "expected one character, no higher than U+FFFF"),
        ("Float", "1e39", "the number is too large for its type"),
        ("byte[]", r#""!""#, "the string is not base64"),
        ("DATE", r#""2023-02-29""#, "expected a real date, such as 2024-02-29"),
        ("EnumTypeInfo<E, constants = [A, B]>", r#""C""#, "expected one of A, B"),
        ("EnumTypeInfo<E>", r#""A""#, "the type text does not list this enum's constants; list"),
    ] {
        let error = json::read(&schema(text), json).unwrap_err().to_string();
        assert!(error.starts_with(message), "{json}: {error}");
    }
}

#[test]
fn what_people_write_is_read_too() {
    for (text, loose, usual) in [
        (
            "Row(a: Byte, b: Byte)",
            r#" { "b": 1, "$kind": "-D" } "#,
            r#"{"$kind":"-D","a":null,"b":1}"#,
        ),
        ("BigDecimal", "0.10000000000000000001", r#""0.10000000000000000001""#),
        ("Instant", r#""2024-01-01 08:00+08""#, r#""2024-01-01T00:00:00Z""#),
        ("Map<Byte, Byte>", "{}", "[]"),
        ("String", r#"{"utf16": [27, 155]}"#, r#""\u001b\u009b""#),
    ] {
        let schema = schema(text);
        assert_eq!(written(&schema, &json::read(&schema, loose).unwrap()).unwrap(), usual);
    }
}

#[test]
fn nothing_is_dropped_to_make_json() {
    let row = |kind, arity| Value::Row(kind, vec![Value::Null; arity]);
    let hidden_kind = written(&schema("Row($kind: String)"), &row(RowKind::Delete, 1));
    assert!(hidden_kind.unwrap_err().contains("a field has taken the key $kind"));
    let too_wide = written(&schema("Row(a: String)"), &row(RowKind::Insert, 2));
    assert_eq!(too_wide.unwrap_err(), "the value is not of the type Row(a: String)");
    let repeats = Value::Map(vec![(Value::String("k".into()), Value::Null); 2]);
    let pairs = written(&schema("Map<String, Byte>"), &repeats);
    assert_eq!(pairs.unwrap(), r#"[["k",null],["k",null]]"#);
}

#[test]
fn a_number_has_a_limit_both_ways() {
    const REFUSAL: &str = "the number has more than the limit of 100000 digits";
    let schema = schema("BigInteger");
    let read = json::read(&schema, &"9".repeat(json::MAX_DIGITS + 1));
    assert_eq!(read.unwrap_err().to_string(), REFUSAL);
    let vast = Value::BigInteger(BigInteger::from_be_bytes(&vec![1; 1 << 20]));
    assert_eq!(written(&schema, &vast).unwrap_err(), REFUSAL);
}

#[test]
fn only_the_type_decides_how_deep_json_is_read() {
    let nested = |depth| format!("{}{}", "[".repeat(depth), "]".repeat(depth));
    let schema = schema(&format!("{}Byte{}", "List<".repeat(100), ">".repeat(100)));
    assert_eq!(written(&schema, &json::read(&schema, &nested(100)).unwrap()), Ok(nested(100)));
    let error = json::read(&schema, &nested(10_000)).unwrap_err().to_string();
    assert!(error.ends_with("expected a whole number, but the JSON has an array"), "{error}");
}

#[test]
fn a_row_of_100_000_fields_reads_back_in_any_order() {
    let names: Vec<_> = (0..100_000).map(|index| format!("c{index}")).collect();
    let row = Schema::Row(names.iter().map(|name| Field::new(name, Schema::String)).collect());
    let mut members: Vec<_> = names.iter().map(|name| format!(r#""{name}":"{name}""#)).collect();
    let in_order = format!("{{{}}}", members.join(","));
    members.reverse();
    let value = json::read(&row, &format!("{{{}}}", members.join(","))).unwrap();
    assert!(written(&row, &value) == Ok(in_order));
}

#[test]
fn a_whole_number_may_end_in_point_zero_while_a_double_holds_it() {
    let read = |text| json::read(&"Long".parse().unwrap(), text).ok();
    assert_eq!(read("-42.0"), Some(Value::Long(-42)));
    assert_eq!([read("42.5"), read("9007199254740992.0")], [None, None]);
}
