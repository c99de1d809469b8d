//! Hex and base64 that a tool has wrapped, or that come with no `--input`.

use std::io::Write;

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::{USER, USER_HEX};
use crate::run::{Outcome, command, ferrow, file};

const IDS: &str = include_str!("../../../../../tests-interop/data/pasted/ids.hex");
const WRAPPED: &str = include_str!("../../../../../tests-interop/data/pasted/wrapped.hex");
const NOTE: &str = include_str!("../../../../../tests-interop/data/pasted/wrapped-type.txt");
const NOTE_JSON: &str =
    "{\"id\":7,\"note\":\"a note that is long enough to be wrapped by xxd and by base64\"}\n";
const READERS: [&str; 4] = ["decode", "decode --output arrow", "doctor", "explain"];

fn note() -> Vec<u8> {
    hex::decode(WRAPPED.replace('\n', "")).unwrap()
}

fn wrap(format: &str, bytes: &[u8], width: usize, ending: &str) -> String {
    let text = if format == "hex" { hex::encode(bytes) } else { BASE64_STANDARD.encode(bytes) };
    text.as_bytes()
        .chunks(width)
        .map(|line| str::from_utf8(line).unwrap().to_owned() + ending)
        .collect()
}

#[test]
fn text_with_no_input_option_is_refused() {
    let base64 = "AAAAAAAAAAE=\nAAAAAAAAAAI=\nAAAAAAAAAAM=\n\n";
    for (text, advice) in [
        (IDS.to_owned(), "use --input hex"),
        (format!("\u{feff}\r\n{}", IDS.replace('\n', "\r\n")), "use --input hex"),
        ("0x2a, 0x07".to_owned(), "use --input hex"),
        (base64.to_owned(), "use --input base64"),
        (wrap("base64", &[0xfb; 900], 76, "\n"), "use --input base64"),
        (format!("ids of März\n{IDS}"), "use --input hex or --input base64"),
    ] {
        let named = file(&text);
        for call in READERS {
            let from_file = ferrow(&format!("{call} {}", named.path().display()), "Long", "");
            for outcome in [ferrow(call, "Long", &text), from_file] {
                assert_eq!(outcome.fails(2, &[advice, "--input raw"]).output, b"");
            }
        }
    }
}

#[test]
fn so_is_hex_in_utf16() {
    let text = format!("\u{feff}{}", IDS.trim_end());
    let utf16: Vec<_> = text.encode_utf16().flat_map(u16::to_le_bytes).collect();
    ferrow("decode", "Long", utf16).fails(2, &["UTF-16"]);
}

#[test]
fn bytes_that_look_like_text() {
    assert_eq!(ferrow("decode --input raw", "Short", "0a1b").text(), "12385\n12642\n");
    assert_eq!(ferrow("decode", "String", "\tpassword").text(), "\"password\"\n");
    let sentence = "A String this long has a length that is a printable character.";
    let bytes = ferrow("encode", "String", format!("{sentence:?}")).bytes();
    assert_eq!(ferrow("decode", "String", bytes).text(), format!("{sentence:?}\n"));
}

#[test]
fn one_record_at_any_width() {
    assert_eq!(ferrow("decode --input hex", NOTE, WRAPPED).text(), NOTE_JSON);
    let explained = ferrow("explain", NOTE, note()).text();
    for format in ["hex", "base64"] {
        for (width, ending) in [(60, "\n"), (76, "\r\n"), (64, "\r"), (20, " \n\n  "), (45, "\n")] {
            let text = wrap(format, &note(), width, ending);
            let run = |call| ferrow(&format!("{call} --input {format}"), NOTE, &text).text();
            assert_eq!(run("decode"), NOTE_JSON, "{text}");
            assert_eq!(run("explain"), explained, "{text}");
            assert!(run("doctor").starts_with("All is well: the type fits the record."), "{text}");
        }
    }
}

#[test]
fn several_records_wrapped_together_or_each_alone() {
    let (short, short_json) = (b"\0\0\0\0\0\0\0\0\x08\x02x", "{\"id\":8,\"note\":\"x\"}\n");
    let records = [&short[..], &note(), &note(), short];
    let json = [short_json, NOTE_JSON, NOTE_JSON, short_json].concat();
    for (format, width) in [("hex", 60), ("base64", 76), ("base64", 64)] {
        let each = records.map(|record| wrap(format, record, width, "\n")).concat();
        for text in [wrap(format, &records.concat(), width, "\n"), each] {
            let run = |call| ferrow(&format!("{call} --input {format}"), NOTE, &text).text();
            assert_eq!(run("decode"), json, "{text}");
            assert!(run("doctor").starts_with("All is well: the type fits all 4 records."));
        }
    }
}

#[test]
fn lines_that_may_be_records_of_another_type_are_not_joined() {
    for text in [
        wrap("hex", &[1; 48], 32, "\n"),
        wrap("hex", &[1; 120], 60, "\n"),
        wrap("hex", &[1; 56], 48, "\n"),
    ] {
        let advice = ["line 1: ", "may be wrapped", "`xxd -r -p`", "--input raw"];
        assert_eq!(ferrow("decode --input hex", "Long", &text).fails(1, &advice).output, b"");
        let diagnosis = ferrow("doctor --input hex", "Long", &text).fails(1, &[]).output;
        assert!(String::from_utf8(diagnosis).unwrap().contains("may be wrapped"));
    }
    let halves = ferrow("decode --input hex", "Long", "00000001\n00000002\n").fails(1, &["line 1"]);
    assert!(halves.output.is_empty() && !halves.message.contains("wrapped"));
}

#[test]
fn wrapped_lines_and_a_wrong_type() {
    let swapped = "Row(note: String, id: Long)";
    ferrow("decode --input hex", swapped, WRAPPED)
        .fails(1, &["lines 1 to 3 may be wrapped", "does not fit them joined either"]);
    let diagnosis = ferrow("doctor --input hex", swapped, WRAPPED).fails(1, &[]).output;
    let diagnosis = String::from_utf8(diagnosis).unwrap();
    assert!(diagnosis.contains("1. swapped: note and id"), "{diagnosis}");
    assert!(diagnosis.contains("lines 1 to 3 were joined"), "{diagnosis}");
}

#[test]
fn a_large_wrapped_record_and_one_past_the_limit() {
    let text = |length: u32| {
        let record = [&length.to_be_bytes()[..], &vec![0; length as usize]].concat();
        wrap("hex", &record, 60, "\n")
    };
    let json = format!("\"{}\"\n", "A".repeat(1_000_000));
    assert!(ferrow("decode --input hex", "byte[]", text(750_000)).text() == json);
    ferrow("decode --input hex", "byte[]", text(5_000_000)).fails(1, &["`xxd -r -p`"]);
}

#[test]
fn an_error_does_not_wait_for_a_pipe_to_close() {
    let mut child =
        command("decode --input hex", &USER.replace("Integer", "Long")).spawn().unwrap();
    let mut open_pipe = child.stdin.take().unwrap();
    open_pipe.write_all(USER_HEX.repeat(2).as_bytes()).unwrap();
    Outcome::of(child).fails(1, &["line 1: field id"]);
}
