//! `ferrow explain` on a pipe. The table itself is tested in `ferrow-text`.

use super::{USER, USER_BYTES, USER_HEX};
use crate::run::ferrow;

#[test]
fn a_pipe_gets_each_record_with_no_colour() {
    let text = ferrow("explain --input hex", USER, USER_HEX.repeat(2)).text();
    let (first, second) = text.split_once("\n\n").unwrap();
    assert_eq!(first.replace("record 1", "record 2"), second.trim_end());
    assert!(first.contains("0000002a") && !text.contains('\x1b'), "{text}");
    assert_eq!(ferrow("explain", USER, USER_BYTES.repeat(2)).text(), text);
}

#[test]
fn a_bad_record_is_shown_up_to_its_bad_byte() {
    let input = [USER_BYTES, &USER_BYTES[..7]].concat();
    let run = ferrow("explain", USER, input).fails(1, &["record 2", "field name, byte 5"]);
    let text = String::from_utf8(run.output).unwrap();
    let (_, bad) = text.split_once("record 2").unwrap();
    assert!(bad.contains("Integer  42") && bad.contains("^^"), "{bad}");
}

#[test]
fn control_characters_in_names_and_values_are_escaped() {
    // Escape, bell, a C1 control, and a right-to-left override.
    let text =
        ferrow("explain --input hex", "Row(`a\x1bb`: String)", "00 05 1b 07 9b01 ae40").text();
    assert!(text.is_ascii() && !text.contains(['\x1b', '\x07']), "{text:?}");
    assert!(text.contains(r#""\u001b\u0007\u009b\u202e""#), "{text}");
}
