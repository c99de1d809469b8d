//! How a golden check fails. `tests-interop` runs it on files that Flink wrote.

use std::io::Write;
use std::panic::catch_unwind;
use std::path::Path;

use ferrow::golden::{check, check_input};

const HOPS: &str = r#"{"ferrow_golden":1,"type":"Row(src: String, dst: String)"}
{"hex":"00026102e901","value":{"src":"a","dst":"é"}}
{"hex":"200263","value":{"src":null,"dst":"c"}}
"#;

#[derive(ferrow::Row)]
struct Hop<'a> {
    dst: &'a str,
    src: Option<&'a str>,
}

#[derive(ferrow::Row)]
struct Source {
    src: String,
}

/// The number of samples, or the panic's message.
fn outcome<T>(text: &str, check: fn(&Path) -> Vec<T>) -> Result<usize, String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(text.as_bytes()).unwrap();
    let path = file.path();
    catch_unwind(|| check(path).len()).map_err(|panic| *panic.downcast().unwrap())
}

#[track_caller]
fn assert_fails(outcome: Result<usize, String>, part: &str) {
    let message = outcome.unwrap_err();
    assert!(message.contains(part), "{message}");
}

#[test]
fn a_file_may_be_saved_on_windows_or_have_more_keys() {
    let saved = format!("\u{feff}{}\r\n", HOPS.replace('\n', "\r\n"));
    for text in [HOPS, &saved, &HOPS.replace(r#"{"hex"#, r#"{"note":"x","hex"#)] {
        assert_eq!(outcome(text, |path| check::<Hop>(path)), Ok(2));
    }
}

#[test]
fn a_struct_that_does_not_fit_is_told_why() {
    assert_fails(outcome(HOPS, |path| check::<Source>(path)), "the Rust type has no field dst");
    let null = "line 3: field src, byte 1: the value is null";
    assert_fails(outcome(HOPS, |path| check_input::<Source>(path)), null);
}

#[test]
fn a_field_that_only_java_can_read_must_be_left_out() {
    #[derive(ferrow::Row)]
    struct Parcel {
        payload: Option<ferrow::types::Opaque>,
    }

    let text = r#"{"ferrow_golden":1,"type":"Row(src: String, payload: CustomType<a.B>)"}
        {"hex":"100261","value":{"src":"a","payload":null}}"#;
    assert_eq!(outcome(text, |path| check_input::<Source>(path)), Ok(1));
    assert_fails(outcome(text, |path| check_input::<Parcel>(path)), "only a job can pass");
}

#[test]
fn a_type_that_loses_data_fails() {
    let text = r#"{"ferrow_golden":1,"type":"List<Byte>"}
        {"hex":"000000020707","value":[7,7]}"#;
    let set = outcome(text, |path| check::<std::collections::BTreeSet<i8>>(path));
    assert_fails(set, "[7,7]\nbut the Rust type writes it back as\n  [7]");
}

#[test]
fn a_file_that_proves_nothing_fails() {
    for (text, part) in [
        (HOPS.replace("200263", "200264"), "but its bytes hold"),
        (HOPS.replace(":1,", ":2,"), "line 1: the format is 2, and this Ferrow reads 1"),
        (HOPS.replace("ferrow_golden", "other"), "Golden.write"),
        (HOPS.lines().next().unwrap().to_owned(), "no samples"),
        (String::new(), "empty"),
    ] {
        assert_fails(outcome(&text, |path| check::<Hop>(path)), part);
    }
}
