//! Input as people paste and save it.

use super::{USER, USER_BYTES, USER_HEX, USER_JSON};
use crate::run::{ferrow, file};

#[test]
fn hex_in_any_dress() {
    for line in [
        "000000002A036869",
        "0x000000002a036869\n",
        "0X00 0000002A 036869\r\n",
        "\n \r\n00 00 00 00 2a 03 68 69  \r\n\r\n",
        "0x00, 0x00, 0x00, 0x00, 0x2a, 0x03, 0x68, 0x69,",
        "0x000x000x000x000x2a0x030x680x69",
        "00:00:00:00:2a:03:68:69",
        "\t0000\t0000\u{a0}2a03\u{202f}6869",
        "\u{feff}000000002a036869",
    ] {
        assert_eq!(ferrow("decode --input hex", USER, line).text(), USER_JSON, "{line:?}");
    }
}

#[test]
fn every_line_ending_gives_the_same_records_and_line_numbers() {
    for ending in ["\n", "\r\n", "\r"] {
        let input = ["01", "", "02", "zz"].join(ending);
        let outcome = ferrow("decode --input hex", "Byte", input).fails(1, &["line 4: "]);
        assert_eq!(outcome.output, b"1\n2\n", "{ending:?}");
    }
}

#[test]
fn bad_hex_is_refused_at_its_column() {
    for (line, problem) in [
        ("0x1 0x2", "line 1: column 1: a byte takes two hex digits"),
        ("0x10x2", "column 1: a byte takes two hex digits"),
        ("\n00\u{a0}123", "line 2: column 4: a byte takes two hex digits"),
        ("00 0x", "column 4: a byte takes two hex digits"),
        ("00 0g", "column 5: 'g' does not belong in hex"),
        ("00000000: 0000 002a", "line 1: the line starts with an address"),
        ("\t0x0010:  0000 002a", "the line starts with an address"),
        ("x00", "column 1: 'x' does not belong in hex"),
        ("00\u{1b}[2J", r"column 3: '\u{1b}' does not belong in hex"),
    ] {
        ferrow("decode --input hex", "Byte", line).fails(1, &[problem]);
    }
}

#[test]
fn base64_with_or_without_padding() {
    assert_eq!(ferrow("encode --output base64", USER, USER_JSON).text(), "AAAAACoDaGk=\n");
    let decoded = ferrow("decode --input base64", USER, "AAAAACoDaGk=\r\n\n  AAAAACoDaGk");
    assert_eq!(decoded.text(), USER_JSON.repeat(2));
    ferrow("decode --input base64", USER, " AAAA!CoDaGk=").fails(1, &["column 6: '!'"]);
}

#[test]
fn json_keys_in_any_order() {
    let json = "\u{feff}{ \"name\": \"hi\", \"id\": 42 }\r\n\r\n";
    assert_eq!(ferrow("encode -", USER, json).bytes(), USER_BYTES);
}

#[test]
fn type_and_records_from_files() {
    let (type_file, records) = (file(format!("\u{feff}{USER}\r\n")), file(USER_HEX));
    let call = format!("decode --input hex {}", records.path().display());
    assert_eq!(ferrow(&call, &format!("@{}", type_file.path().display()), "").text(), USER_JSON);
}

#[test]
fn utf16_is_named_as_the_cause() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>();
    for mark in ["\u{feff}", ""] {
        ferrow("encode", USER, utf16(&format!("{mark}{USER_JSON}"))).fails(1, &["UTF-16"]);
        let type_file = file(utf16(&format!("{mark}{USER}")));
        ferrow("decode", &format!("@{}", type_file.path().display()), "").fails(2, &["UTF-16"]);
    }
}
