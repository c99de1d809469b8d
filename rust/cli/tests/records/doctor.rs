//! `ferrow doctor`'s input and output. `tests-interop` scores it on records from Flink.

use serde_json::Value;

use crate::run::ferrow;
use crate::vectors::{data, string, vectors};
use crate::{USER, USER_BYTES, USER_HEX};

fn report(format: &str, type_text: &str, input: impl AsRef<[u8]>) -> Value {
    let run = ferrow(&format!("doctor --json --input {format}"), type_text, input);
    let report: Value = serde_json::from_slice(&run.output).expect(&run.message);
    assert_eq!(run.status, Some(if report["fits"] == true { 0 } else { 1 }));
    report
}

#[test]
fn the_right_type_of_a_vector_raises_no_alarm() {
    for (type_text, (hex, _)) in vectors() {
        let raw = hex::decode(hex.replace('\n', "")).unwrap();
        for report in [report("hex", &type_text, &hex), report("raw", &type_text, raw)] {
            assert_eq!(report["fits"], true, "{type_text}: {report}");
        }
    }
}

#[test]
fn pickles_ask_for_an_output_type() {
    let vectors = data("vectors.jsonl");
    let pickle = vectors.iter().find(|line| string(line, "name").unwrap() == "pickle/0");
    let with_length = string(pickle.unwrap(), "hex").unwrap();
    for input in [&with_length, &with_length[8..]] {
        let first = &report("hex", USER, input)["candidates"][0];
        assert_eq!(first["type"], "PickledByteArrayTypeInfo");
        assert!(first["cause"].as_str().unwrap().contains("declare output_type"));
    }
}

#[test]
fn it_says_what_the_bytes_cannot_tell() {
    let text =
        ferrow("doctor --input hex", "Row(a: String, b: String, c: Long)", "0802780279").text();
    assert!(text.starts_with("All is well"), "{text}");
    assert!(text.contains("cannot tell a and b apart"), "{text}");
    assert!(text.contains("cannot tell the type of c: null in every record"), "{text}");
}

#[test]
fn hex_taken_for_raw_records_is_named() {
    let notes = &report("raw", USER, USER_HEX.repeat(3))["notes"];
    assert_eq!(notes[0], "The input looks like hex text; use --input hex.");
}

#[test]
fn no_records_are_a_wrong_call() {
    ferrow("doctor", USER, "").fails(2, &["no records"]);
    ferrow("doctor --input hex", USER, "\r\n").fails(2, &["no records"]);
}

#[test]
fn a_long_input_is_judged_by_its_start_and_says_so() {
    let record = [&[0, 0, 0, 0, 1, 101][..], &[b'a'; 100]].concat();
    let lines = (hex::encode(&record) + "\n").repeat(11_000);
    for report in [report("raw", USER, record.repeat(21_000)), report("hex", USER, lines)] {
        assert_eq!(report["fits"], true);
        assert!(report["notes"].to_string().contains("Only the start"), "{report}");
    }
}

#[test]
fn a_record_that_is_cut_short_is_not_blamed_on_the_type() {
    let mut input = USER_BYTES.repeat(20);
    input.pop();
    let run = ferrow("doctor", USER, input).fails(1, &[]);
    let text = String::from_utf8(run.output).unwrap();
    assert!(text.contains("record 20") && text.contains("cut short, damaged"), "{text}");
}

#[test]
fn the_records_of_an_unrelated_type_get_an_answer() {
    let vectors: Vec<_> = vectors().into_iter().collect();
    let mut alarms = 0;
    for (index, (type_text, _)) in vectors.iter().enumerate().step_by(8) {
        let (_, (hex, _)) = &vectors[(index + 101) % vectors.len()];
        alarms += usize::from(report("hex", type_text, hex)["fits"] == false);
    }
    assert!(alarms * 8 * 10 >= vectors.len() * 9, "{alarms}");
}
