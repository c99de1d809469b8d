//! The vectors that hold both ways.

use ferrow::Value;
use ferrow::internal::{MAX_RECORD_BYTES, trace};

use crate::vectors;

#[test]
fn every_core_pojo_and_pickle_vector_holds_both_ways() {
    let mut count = 0;
    for vector in vectors().filter(|vector| vector.group != "edge") {
        let schema = vector.schema();
        assert_eq!(schema.to_string(), vector.type_text);
        vector.assert_holds(&schema);
        count += 1;
    }
    assert_eq!(count, 586);
}

#[test]
fn every_vector_cut_short_is_an_error() {
    for vector in vectors() {
        let (schema, bytes) = (vector.schema(), vector.bytes());
        for length in (0..bytes.len()).rev().take(300) {
            let error = Value::decode(&schema, &bytes[..length]).expect_err(&vector.name);
            assert!(error.offset() <= length, "{}: {error}", vector.name);
        }
    }
}

#[test]
fn an_explanation_accounts_for_every_byte_once() {
    for vector in vectors().filter(|vector| vector.group != "edge") {
        let (schema, bytes, scratch) = (vector.schema(), vector.bytes(), ferrow::Scratch::new());
        let (spans, _) = trace(&schema, &mut ferrow::Reader::new(&bytes, &scratch));
        let covered = spans.into_iter().flat_map(|span| span.range);
        assert!(covered.eq(0..bytes.len()), "{}", vector.name);
        assert!(ferrow_text::explain(&schema, &bytes, MAX_RECORD_BYTES).error.is_none());
    }
}
