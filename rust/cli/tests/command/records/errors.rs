//! What a failure says, and what it leaves behind.

use super::{USER, USER_BYTES, USER_HEX, USER_JSON};
use crate::run::ferrow;

#[test]
fn a_raw_record_is_named_by_number_and_offset() {
    let input = [USER_BYTES, USER_BYTES, &USER_BYTES[..3]].concat();
    let place = "record 3 (from offset 16 of the input): field id, byte 1: the input ends too soon";
    let run = ferrow("decode", USER, input).fails(1, &[place]);
    assert_eq!(run.output, USER_JSON.repeat(2).as_bytes());
}

#[test]
fn bytes_left_on_a_line() {
    let run = ferrow("decode --input hex", USER, format!("{USER_HEX}\n000000002a036869ffff"));
    let run = run.fails(1, &["line 3: byte 8: 2 bytes are left over"]);
    assert_eq!(run.output, USER_JSON.as_bytes());
}

#[test]
fn bad_json() {
    for (line, problem) in [
        (r#"{"id": 1, "nmae": "x"}"#, "line 2: field nmae: the type has no such field"),
        (r#"{"id": "1"}"#, "line 2: field id: expected a whole number"),
        (r#"{"id": 1,}"#, "line 2: this is not JSON: key must be a string at column 10"),
    ] {
        let run = ferrow("encode", USER, format!("{USER_JSON}{line}")).fails(1, &[problem]);
        assert_eq!(run.output, USER_BYTES);
    }
}

#[test]
fn wrong_calls() {
    ferrow("decode", "Row(id: Integr)", "").fails(2, &["did you mean `Integer`?"]);
    ferrow("decode", "@no-such-type", "").fails(2, &["\"no-such-type\""]);
    ferrow("decode no-such-file", USER, "").fails(2, &["cannot read \"no-such-file\""]);
    ferrow("encode .", USER, "").fails(2, &["directory"]);
    ferrow("decode --input octal", USER, "").fails(2, &["raw, hex, base64"]);
    ferrow("decode --max-record-size 1MB", USER, "").fails(2, &["512MiB"]);
    ferrow("decode --kind-column", USER, "").fails(2, &["--output arrow"]);
}

#[test]
fn messages_cannot_steer_a_terminal() {
    for run in [
        ferrow("decode \u{1b}[2J\r", USER, ""),
        ferrow("decode --input \u{9b}2J\r", USER, ""),
        ferrow("decode", "@\u{1b}[2J", ""),
        ferrow("decode", "Row(\u{1b}[2J", ""),
        ferrow("encode", USER, r#"{"\u001b[2J": 1}"#),
    ] {
        assert!(run.message.starts_with("error: "), "{:?}", run.message);
        assert!(!run.message.contains(['\u{1b}', '\u{9b}', '\r']), "{:?}", run.message);
    }
}

#[test]
fn another_format_is_pointed_out() {
    ferrow("decode --input raw", USER, USER_HEX).fails(1, &["use --input hex"]);
    ferrow("decode --input raw", USER, "AAAAACoDaGk=\n").fails(1, &["use --input base64"]);
    ferrow("decode", USER, USER_JSON).fails(2, &["`ferrow encode`"]);
    ferrow("encode", USER, "{\r\n  \"id\": 42\r\n}").fails(1, &["each record on one line"]);
    let arrow = ferrow("decode --output arrow", USER, USER_BYTES).bytes();
    ferrow("encode", USER, arrow).fails(1, &["use --input arrow"]);
    ferrow("encode --input arrow", USER, USER_JSON).fails(1, &["not an Arrow IPC file"]);
}

#[test]
fn records_of_no_bytes() {
    ferrow("decode", "LegacyRow()", [1]).fails(1, &["an empty LegacyRow"]);
    ferrow("encode", "LegacyRow()", "{}").fails(1, &["takes no bytes"]);
}
