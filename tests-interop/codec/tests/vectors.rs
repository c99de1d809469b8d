//! Records that Flink 1.19.3 wrote, against the dynamic codec.

use ferrow::{ErrorKind, Schema, Value};
use serde_json::Value as Json;

/// The types in the file that the codec does not have.
const OTHER_TYPES: [&str; 9] =
    ["Big", "Date", "Time", "Instant", "Void", "Multiset", "Either", "Enum", "Local"];

fn vectors() -> impl Iterator<Item = Json> {
    include_str!("../../data/vectors.jsonl").lines().map(|line| serde_json::from_str(line).unwrap())
}

fn parts(vector: &Json) -> (&str, &str, Vec<u8>) {
    let text = |key: &str| vector[key].as_str().unwrap();
    (text("name"), text("type"), hex::decode(text("hex")).unwrap())
}

fn assert_holds(vector: &Json, schema: &Schema) {
    let (name, _, bytes) = parts(vector);
    assert_eq!(ferrow_interop::check(schema, &vector["value"], &bytes), Ok(bytes), "{name}");
}

#[test]
fn every_vector_of_a_supported_type_holds_both_ways() {
    let mut checked = 0;
    for vector in vectors().filter(|vector| vector["group"] != "edge") {
        let (name, text, _) = parts(&vector);
        match text.parse() {
            Ok(schema) => {
                assert_holds(&vector, &schema);
                checked += 1;
            }
            Err(error) => assert!(
                OTHER_TYPES.iter().any(|other| text.contains(other)),
                "{name}: {text}: {error}"
            ),
        }
    }
    assert_eq!(checked, 309);
}

#[test]
fn lone_surrogates_and_nans_hold_both_ways() {
    let edges: Vec<_> = vectors()
        .filter(|vector| {
            ["edge/lone-surrogate", "edge/nan"]
                .iter()
                .any(|start| parts(vector).0.starts_with(start))
        })
        .collect();
    assert_eq!(edges.len(), 7);
    for vector in edges {
        assert_holds(&vector, &parts(&vector).1.parse().unwrap());
    }
}

#[test]
fn a_pojo_subclass_is_refused() {
    let kinds: Vec<_> = vectors()
        .filter(|vector| parts(vector).0.starts_with("edge/pojo-subclass"))
        .map(|vector| {
            let (_, text, bytes) = parts(&vector);
            Value::decode(&text.parse().unwrap(), &bytes).unwrap_err().kind().clone()
        })
        .collect();
    assert_eq!(kinds, [ErrorKind::PojoHeader(4), ErrorKind::PojoHeader(8)]);
}

#[test]
fn every_vector_cut_short_is_an_error() {
    for vector in vectors() {
        let (name, text, bytes) = parts(&vector);
        let Ok(schema) = text.parse() else { continue };
        for length in (0..bytes.len()).rev().take(300) {
            let error = Value::decode(&schema, &bytes[..length]).expect_err(name);
            assert!(error.offset() <= length, "{name}: {error}");
        }
    }
}
