//! The properties of dynamic values, their JSON and their explanation.

use ferrow::internal::{MAX_RECORD_BYTES, trace};
use ferrow::{Decoder, Error, Field, Reader, Schema, Scratch, Value};
use ferrow_text::{explain, json};

/// The first record of some bytes.
pub(crate) struct Decoded {
    /// Where it ends.
    pub end: usize,
    /// The bytes that its value is written as.
    pub rewritten: Vec<u8>,
}

pub(crate) fn check(schema: &Schema, bytes: &[u8]) -> Option<Decoded> {
    explanation_agrees(schema, bytes);
    let scratch = Scratch::new();
    let mut reader = Reader::new(bytes, &scratch);
    let value = Value::read(schema, &mut reader).inspect_err(|error| assert_within(error, bytes));
    let skipped = end_of_skip(schema, bytes);
    let (value, end) = (value.ok()?, reader.offset());
    assert_eq!(skipped, Some(end), "skipping ends where decoding does");

    let mut rewritten = Vec::new();
    value.encode(schema, &mut rewritten).expect("what decodes also encodes");
    assert_same(&Value::decode(schema, &rewritten).expect("what encodes also decodes"), &value);
    json_reads_back(schema, &value);
    Some(Decoded { end, rewritten })
}

/// Compares text, in which NaN equals itself and the zeros differ.
#[track_caller]
pub(crate) fn assert_same<T: std::fmt::Debug>(left: &T, right: &T) {
    assert_eq!(format!("{left:?}"), format!("{right:?}"));
}

#[track_caller]
pub(crate) fn assert_within(error: &Error, bytes: &[u8]) {
    assert!(error.offset() <= bytes.len(), "{error}");
}

/// Where the first record ends when it is a field that nobody reads.
fn end_of_skip(schema: &Schema, bytes: &[u8]) -> Option<usize> {
    #[derive(ferrow::Row)]
    struct Nothing {}

    const MASK: &[u8] = &[0];
    let row = Schema::Row(vec![Field::new("unread", schema.clone())]);
    let (bytes, scratch) = ([MASK, bytes].concat(), Scratch::new());
    let mut reader = Reader::new(&bytes, &scratch);
    let read = Decoder::<Nothing>::new(&row).unwrap().read(&mut reader);
    read.inspect_err(|error| assert_within(error, &bytes)).ok()?;
    Some(reader.offset() - MASK.len())
}

fn json_reads_back(schema: &Schema, value: &Value) {
    const NO_JSON_FORM: [&str; 4] =
        ["Some(null)", "this enum's constants", "taken the key $kind", "digits"];
    let mut text = Vec::new();
    match json::write(schema, value, &mut text).map_err(|error| error.to_string()) {
        Ok(()) => assert_same(&json::read(schema, str::from_utf8(&text).unwrap()).unwrap(), value),
        Err(error) => assert!(NO_JSON_FORM.iter().any(|cause| error.contains(cause)), "{error}"),
    }
}

fn explanation_agrees(schema: &Schema, bytes: &[u8]) {
    let (spans, _) = trace(schema, &mut Reader::new(bytes, &Scratch::new()));
    let mut covered = 0;
    for span in &spans {
        assert!(covered <= span.range.start, "spans overlap: {spans:#?}");
        covered = span.range.end;
    }
    assert!(covered <= bytes.len());
    let error = explain(schema, bytes, MAX_RECORD_BYTES).error;
    assert_same(&error, &Value::decode(schema, bytes).err());
}
