//! The limits on nesting, records, lines and type text.

use std::io::Write;

use super::{USER, USER_BYTES, USER_HEX, USER_JSON};
use crate::run::{Outcome, command, ferrow, file};

#[test]
fn a_record_may_reach_the_limit_and_not_pass_it() {
    let arrow = ferrow("decode --output arrow", USER, USER_BYTES).bytes();
    for (call, input) in [
        ("decode", USER_BYTES),
        ("decode --input hex", USER_HEX.as_bytes()),
        ("encode", USER_JSON.as_bytes()),
        ("encode --input arrow", &arrow),
    ] {
        assert!(!ferrow(&format!("{call} --max-record-size 8"), USER, input).bytes().is_empty());
        ferrow(&format!("{call} --max-record-size 7"), USER, input).fails(1, &["limit of 7 bytes"]);
    }
}

#[test]
fn a_length_past_the_limit_is_refused_without_waiting() {
    let mut child = command("decode", "byte[]").spawn().unwrap();
    let mut open_pipe = child.stdin.take().unwrap();
    open_pipe.write_all(&(256_u32 << 20).to_be_bytes()).unwrap();
    Outcome::of(child).fails(1, &["byte 0", "limit of 268435456 bytes"]);
}

#[test]
fn a_line_with_no_end() {
    for call in ["encode", "decode --input hex"] {
        ferrow(&format!("{call} --max-record-size 1KiB /dev/zero"), USER, "")
            .fails(1, &["line 1 is longer than the limit", "--max-record-size"]);
    }
}

#[test]
fn type_text_past_a_mebibyte() {
    let padded = file(format!("Long{}", " ".repeat((1 << 20) - 4)));
    assert_eq!(ferrow("decode", &format!("@{}", padded.path().display()), [0; 8]).text(), "0\n");
    ferrow("decode", "@/dev/zero", "").fails(2, &["limit of 1 MiB"]);
}

#[test]
fn the_deepest_type_passes_through_every_format() {
    let nested = |depth| format!("{}Long{}", "Map<String, ".repeat(depth), ">".repeat(depth));
    let json = format!("{}7{}\n", r#"{"k":"#.repeat(99), "}".repeat(99));
    let bytes = ferrow("encode", &nested(99), &json).bytes();
    let arrow = ferrow("decode --output arrow", &nested(99), &bytes).bytes();
    assert_eq!(ferrow("encode --input arrow", &nested(99), arrow).bytes(), bytes);
    assert_eq!(ferrow("decode", &nested(99), bytes).text(), json);
    ferrow("decode", &nested(101), "").fails(2, &["100"]);
}
