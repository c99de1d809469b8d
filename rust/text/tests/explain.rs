//! What `explain` prints.

use ferrow_codec::internal::MAX_RECORD_BYTES;
use ferrow_codec::{Field, Schema};
use ferrow_text::explain;

#[track_caller]
fn explains(text: &str, hex: &str, expected: &str) {
    let bytes = hex::decode(hex.replace(' ', "")).unwrap();
    let table = explain(&text.parse().unwrap(), &bytes, MAX_RECORD_BYTES);
    assert!(format!("\n{table}") == expected, "\n{table}");
}

#[test]
fn a_row() {
    explains(
        "Row(id: Integer, 名前: String)",
        "00 00000007 0361ad9c01",
        r#"
byte  hex         field     type     meaning
0     00          (record)  Row      mask
0       00......                     kind +I
0       ..0.....  id        Integer  present
0       ...0....  名前      String   present
1     00000007    id        Integer  7
5     0361ad9c01  名前      String   "a中"
"#,
    );
}

#[test]
fn a_table_row() {
    let hex = "00000030 0001000000000000 0000000000000000 0700000000000000 \
            0b00000020000000 e4b8ade696872074 6578740000000000";
    explains(
        "ROW<note STRING, id BIGINT, who STRING>",
        hex,
        r#"
byte  hex                     field     type    meaning
0     00000030                (record)  ROW     size 48
4     0001000000000000        (record)  ROW     mask
4       00000000                                kind +I
5       .......1              note      STRING  null
5       ......0.              id        BIGINT  present
5       .....0..              who       STRING  present
12    0000000000000000        note      STRING  null
20    0700000000000000        id        BIGINT  7
28    0b00000020000000        who       STRING  slot, which points into the variable part
36    e4b8ade696872074657874  who       STRING  "中文 text"
47    0000000000                                padding
"#,
    );
}

#[test]
fn a_fault_ends_the_table() {
    explains(
        "Map<Byte, Long>",
        "00000001 05 00 0000",
        r#"
byte  hex       field      type  meaning
0     00000001  (record)   Map   count 1
4     05        [0].key    Byte  5
5     00        [0].value  Long  flag: present
6     0000                       not read
      ^^        [0].value        reading fails here
error: field [0].value, byte 6: the input ends too soon; it is cut short, or was written with another type
"#,
    );
}

#[test]
fn bytes_that_two_slots_share_are_shown_once() {
    let hex = "00000028 0000000000000000 0800000018000000 0800000018000000 6161616161616161 6262626262626262";
    explains(
        "ROW<a STRING, b STRING>",
        hex,
        r#"
byte  hex               field     type    meaning
0     00000028          (record)  ROW     size 40
4     0000000000000000  (record)  ROW     mask
4       00000000                          kind +I
5       .......0        a         STRING  present
5       ......0.        b         STRING  present
12    0800000018000000  a         STRING  slot, which points into the variable part
20    0800000018000000  b         STRING  slot, which points into the variable part
28    6161616161616161  a         STRING  "aaaaaaaa"
36    6262626262626262                    padding
"#,
    );
}

#[test]
fn a_row_of_8_000_fields_has_two_lines_for_each() {
    let fields = (0..8_000).map(|index| Field::new(format!("c{index}"), Schema::String));
    let record = [vec![0; 1_001], vec![1; 8_000]].concat();
    let table = explain(&Schema::Row(fields.collect()), &record, MAX_RECORD_BYTES);
    assert_eq!((table.lines.len(), table.error.is_none()), (16_011, true));
}

#[test]
fn a_large_record_is_shown_at_its_start_and_before_its_bad_byte() {
    let record = [&100_000_i32.to_be_bytes()[..], &[1; 100_000], &[0]].concat();
    let schema = "Java Tuple2<boolean[], Long>".parse().unwrap();
    let table = explain(&schema, &record, MAX_RECORD_BYTES);
    assert!(table.lines.len() < 21_000);
    let text = table.to_string();
    for part in ["f0[0] ", "only its end is shown", "not shown", "f0[99999] ", "^^"] {
        assert!(text.contains(part), "{part}");
    }
}

#[test]
fn long_names_do_not_swell_every_line() {
    let long = "n".repeat(10_000);
    let schema = format!("Row({long}: List<PojoType<{long}, fields = []>>)").parse().unwrap();
    let record = [&[0][..], &1000_i32.to_be_bytes(), &[2; 1000]].concat();
    let table = explain(&schema, &record, MAX_RECORD_BYTES);
    assert!(table.error.is_none() && table.to_string().len() < 300_000);
}
