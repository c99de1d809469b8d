//! Records of 700 KB that are nearly all null bits, read with at most 256 MB of memory.

use std::process::{Command, Stdio};

use crate::run::{Outcome, ferrow, file};

const ROWS: usize = 100_000;
/// With its kind, a Row of these has a mask of seven bytes.
const FIELDS: usize = 54;
const ALL_NULL: [u8; 7] = [0x3f, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff];

fn joined(count: usize, item: impl Fn(usize) -> String) -> String {
    (0..count).map(item).collect::<Vec<_>>().join(",")
}

fn wide_row() -> String {
    format!("Row({})", joined(FIELDS, |index| format!("c{index}: Long")))
}

fn null_row_json() -> String {
    format!("{{{}}}", joined(FIELDS, |index| format!("\"c{index}\":null")))
}

fn counted(count: usize, item: &[u8]) -> Vec<u8> {
    [&u32::try_from(count).unwrap().to_be_bytes()[..], &item.repeat(count)].concat()
}

fn under_cap(call: &str, type_text: &str, record: &[u8]) -> Outcome {
    let record = file(record);
    let child = Command::new("sh")
        .args(["-c", "ulimit -v 250000 && exec \"$0\" \"$@\"", env!("CARGO_BIN_EXE_ferrow")])
        .args(call.split(' '))
        .args(["--type", type_text])
        .arg(record.path())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn();
    Outcome::of(child.unwrap())
}

#[track_caller]
fn assert_decodes(type_text: &str, record: &[u8], json: &str) {
    let decoded = under_cap("decode", type_text, record).text();
    assert!(decoded.strip_suffix('\n') == Some(json), "other JSON for {type_text}");
}

#[test]
fn a_list_as_json() {
    let json = format!("[{}]", joined(ROWS, |_| null_row_json()));
    assert_decodes(&format!("List<{}>", wide_row()), &counted(ROWS, &ALL_NULL), &json);
}

#[test]
fn short_arrays_in_a_map_in_a_row_as_json() {
    let type_text = format!("Row(m: Map<Byte, ObjectArrayTypeInfo<{}>>, id: Byte)", wide_row());
    let entry = [&[9, 0][..], &counted(100, &[&[1][..], &ALL_NULL].concat())].concat();
    let record = [&[0][..], &counted(ROWS / 100, &entry), &[7]].concat();
    let entry = format!("[9,[{}]]", joined(100, |_| null_row_json()));
    let json = format!("{{\"m\":[{}],\"id\":7}}", joined(ROWS / 100, |_| entry.clone()));
    assert_decodes(&type_text, &record, &json);
}

#[test]
fn a_list_as_arrow() {
    let (type_text, record) = (format!("List<{}>", wide_row()), counted(ROWS, &ALL_NULL));
    let arrow = under_cap("decode --output arrow", &type_text, &record).bytes();
    assert!(ferrow("encode --input arrow", &type_text, arrow).bytes() == record);
}

#[test]
fn nulls_that_would_fill_arrow_columns_past_the_limit() {
    let type_text = format!("ObjectArrayTypeInfo<{}>", wide_row());
    under_cap("decode --output arrow", &type_text, &counted(7 * ROWS, &[0]))
        .fails(1, &["limit of 64 MiB", "--output json"]);
}

#[test]
fn a_list_in_doctor_and_explain() {
    // A Tuple adds no bytes, and takes room as a value.
    let type_text = format!("List<Tuple1<Tuple1<Tuple1<{}>>>>", wide_row());
    let record = counted(ROWS, &ALL_NULL);
    let diagnosis = under_cap("doctor", &type_text, &record).text();
    assert!(diagnosis.starts_with("All is well: the type fits the record."), "{diagnosis}");
    let explained = under_cap("explain", &type_text, &record).text();
    assert!(explained.contains("count 100000") && explained.contains("[99999].f0.f0.f0.c53"));
}

#[test]
fn large_collections_keep_every_value() {
    let texts = |count| joined(count, |index| format!("\"é{index}\""));
    let entries = joined(3000, |index| format!("\"k{index}\":[{}]", texts(index % 3)));
    for (type_text, json) in [
        ("List<List<String>>", format!("[[],[{0}],[null],[{0}]]", texts(3000))),
        ("NullableList<NullableList<String>>", format!("[null,[null,{}],null]", texts(3000))),
        ("Map<String, Set<String>>", format!("{{{entries},\"last\":null}}")),
        ("Map<String, Long>", format!("[{}]", joined(3000, |index| format!("[\"k\",{index}]")))),
        ("Either<int[], Long>", format!("{{\"left\":[{}]}}", joined(9000, |i| i.to_string()))),
    ] {
        let lines = format!("{json}\n{json}\n");
        let bytes = ferrow("encode", type_text, &lines).bytes();
        assert!(ferrow("decode", type_text, &bytes).text() == lines, "{type_text}");
        let arrow = ferrow("decode --output arrow", type_text, &bytes).bytes();
        assert!(ferrow("encode --input arrow", type_text, arrow).bytes() == bytes, "{type_text}");
    }
}

#[test]
fn a_long_line_that_fails_at_its_end_is_not_begun() {
    let name = "n".repeat(200);
    let type_text = format!("Java Tuple2<List<Row({name}: Long)>, EnumTypeInfo<pkg.Color>>");
    let record = [counted(ROWS, &[0x20]), vec![0; 4]].concat();
    assert_eq!(ferrow("decode", &type_text, record).fails(1, &["constants"]).output, b"");
}
