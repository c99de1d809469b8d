//! `ferrow doctor`'s input and output. `tests-interop` scores it on records from Flink.

use serde_json::{Value, json};

use super::vectors::{data, string, vectors};
use super::{USER, USER_BYTES, USER_HEX};
use crate::run::ferrow;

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

/// Records back to back, from their JSON.
fn encoded(type_text: &str, records: impl Iterator<Item = Value>) -> Vec<u8> {
    ferrow("encode", type_text, records.map(|it| format!("{it}\n")).collect::<String>()).bytes()
}

#[test]
fn a_long_list_that_could_be_of_another_type_raises_no_alarm() {
    for (item, value) in [("Byte", json!(1)), ("String", json!("")), ("Short", json!(97))] {
        let type_text = format!("Row(id: Long, v: List<{item}>)");
        let records = (0..20).map(|id| json!({ "id": id, "v": vec![&value; 30] }));
        let report = report("raw", &type_text, encoded(&type_text, records));
        assert_eq!(report["fits"], true, "{report}");
    }
}

#[test]
fn a_list_of_doubles_is_not_taken_for_one_of_longs() {
    let records = (0..20).map(|_| json!([19.99, 0.25, 120.5]));
    let report = report("raw", "List<Long>", encoded("List<Double>", records));
    assert_eq!(report["candidates"][0]["type"], "List<Double>");
}

#[test]
fn a_swap_is_found_where_the_records_are_too_large_to_try_every_mistake() {
    let mut fields: Vec<_> = (0..50)
        .map(|index| format!("c{index}: {}", ["String", "Long", "Double"][index % 3]))
        .collect();
    let written = format!("Row({})", fields.join(", "));
    let values = [json!("a".repeat(2000)), json!(1001), json!(19.99)];
    let record: Value = (0..50).map(|it| (format!("c{it}"), values[it % 3].clone())).collect();
    fields.swap(10, 41);
    let input = encoded(&written, std::iter::repeat_n(record, 40));
    let report = report("raw", &format!("Row({})", fields.join(", ")), input);
    assert_eq!(report["candidates"][0]["type"], written);
}

#[test]
fn a_record_that_flink_would_not_have_written_is_named() {
    let input = "00 00000001 01\n".repeat(6) + "01 00000001 01";
    let notes = report("hex", "Row(a: Integer, b: Boolean)", input)["notes"].to_string();
    assert!(notes.contains("in 1 of them, starting with record 7"), "{notes}");
}

#[test]
fn two_bytes_of_one_wide_record_are_no_sign_of_kryo() {
    let fields: Vec<_> = (0..14).map(|index| format!("c{index}: Long")).collect();
    let report =
        report("raw", &format!("Row({})", fields.join(", ")), b"\0\0\0\0\0\0\0\0\0\x07\x20\x01");
    assert!(!report["candidates"].to_string().contains("Kryo"), "{report}");
}

#[test]
fn a_record_that_is_too_large_to_judge_is_not_only_blamed_on_the_type() {
    let input = [&(3_i32 << 20).to_be_bytes()[..], &vec![0xff; 3 << 20]].concat();
    let notes = report("raw", "byte[]", input)["notes"].to_string();
    assert!(notes.contains("too large to judge"), "{notes}");
}
