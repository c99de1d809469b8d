//! Pipes that are slow, long or closed early.

use std::io::{BufRead, BufReader, Write};

use super::{USER, USER_BYTES, USER_HEX, USER_JSON};
use crate::run::{Outcome, command, ferrow, file};

/// Sends each record only after the one before has been answered, with a part of the next.
fn converse(call: &str, type_text: &str, record: &[u8], answer: &str) {
    let mut child = command(call, type_text).spawn().unwrap();
    let mut pipe = child.stdin.take().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    let (start, end) = record.split_at(2);
    pipe.write_all(start).unwrap();
    for next_start in [start, start, b""] {
        pipe.write_all(&[end, next_start].concat()).unwrap();
        assert_eq!(answers.next().unwrap().unwrap(), answer.trim_end());
    }
    drop(pipe);
    assert_eq!(Outcome::of(child).text(), "");
}

#[test]
fn output_does_not_wait_for_more_input() {
    converse("decode", USER, USER_BYTES, USER_JSON);
    converse("decode --input hex", USER, USER_HEX.as_bytes(), USER_JSON);
    converse("encode --output hex", USER, USER_JSON.as_bytes(), USER_HEX);
}

#[test]
fn nor_does_it_after_a_record_of_many_chunks() {
    let json = format!("\"{}\"\n", "x".repeat(700_000));
    converse("decode", "String", &ferrow("encode", "String", &json).bytes(), &json);
}

#[test]
fn records_straddle_chunks_and_batches() {
    let json: String =
        (0..70_000).map(|id| format!("{{\"id\":{id},\"name\":\"é{id}\"}}\n")).collect();
    let bytes = ferrow("encode", USER, &json).bytes();
    assert!(ferrow("decode", USER, &bytes).text() == json);
    let arrow = ferrow("decode --output arrow", USER, &bytes).bytes();
    assert!(ferrow("encode --input arrow", USER, arrow).bytes() == bytes);
}

#[test]
fn a_closed_pipe_ends_quietly() {
    let records = file(USER_BYTES.repeat(100_000));
    for call in ["decode", "decode --output arrow"] {
        let mut child = command(call, USER).arg(records.path()).spawn().unwrap();
        drop(child.stdout.take());
        assert_eq!(Outcome::of(child).text(), "");
    }
}

#[test]
fn no_input_is_no_records() {
    assert_eq!(ferrow("decode", USER, "").text(), "");
    let arrow = ferrow("decode --output arrow", USER, "").bytes();
    assert_eq!(ferrow("encode --input arrow", USER, arrow).text(), "");
}
