//! A record's bytes, each run beside its field and its meaning.

use std::collections::HashMap;
use std::fmt::Write;
use std::ptr;

use ferrow_codec::internal::{Form, Part, Span, abridged, aligned, heading, trace};
use ferrow_codec::{Error, Reader, Schema, Scratch, Value};

use crate::json;

/// The most bytes, and the most characters of a type or a value, that one line shows.
const SHOWN_BYTES: usize = 12;
const SHOWN_CHARS: usize = 60;

/// A table of `bytes`, which should be one record. After a fault, it ends with the error.
pub fn explain(schema: &Schema, bytes: &[u8], max_record_bytes: usize) -> (String, Option<Error>) {
    let scratch = Scratch::new();
    let mut reader = Reader::new(bytes, &scratch).with_max_record_bytes(max_record_bytes);
    let (spans, value) = trace(schema, &mut reader);
    let error = value.and_then(|_| reader.finish()).err();

    let mut lines = vec![["byte", "hex", "field", "type", "meaning"].map(str::to_owned)];
    let mut line = |start: usize, end: usize, [field, flink, meaning]: [&str; 3]| {
        if start < end {
            let hex = hex_of(&bytes[start..end]);
            lines.push([&start.to_string(), &hex, field, flink, meaning].map(str::to_owned));
        }
    };
    let gap = ["", "", if error.is_some() { "not read" } else { "padding" }];
    let mut covered = 0;
    // A class name may be long, and its type may have any number of spans.
    let mut headings = HashMap::new();
    for span in &spans {
        line(covered, span.range.start, gap);
        let field = if span.path.is_empty() { "(record)" } else { &span.path };
        let flink = headings
            .entry(ptr::from_ref(span.schema))
            .or_insert_with(|| abridged(&heading(span.schema), SHOWN_CHARS));
        line(span.range.start, span.range.end, [field, flink, &meaning(span)]);
        covered = span.range.end;
    }
    line(covered, bytes.len(), gap);

    let mut text = aligned(&lines, 2);
    if let Some(error) = &error {
        let _ = writeln!(text, "error: {error}");
    }
    (text, error)
}

fn hex_of(bytes: &[u8]) -> String {
    match bytes.get(..SHOWN_BYTES + 1) {
        Some(_) => format!("{}.. ({} bytes)", hex::encode(&bytes[..SHOWN_BYTES / 2]), bytes.len()),
        None => hex::encode(bytes),
    }
}

fn meaning(span: &Span<'_>) -> String {
    match &span.part {
        Part::Value(value) => shown(span.schema, value),
        Part::Mask(kind) => format!("kind {}, and null bits", kind.symbol()),
        Part::Header => "header".to_owned(),
        Part::Count(count) => format!("count {count}"),
        Part::Flag(true) => "flag: null".to_owned(),
        Part::Flag(false) => "flag: present".to_owned(),
        Part::Side => "side".to_owned(),
        Part::Size(size) => format!("size {size}"),
        Part::Pointer => "slot, which points into the variable part".to_owned(),
    }
}

fn shown(schema: &Schema, value: &Value) -> String {
    if let (Form::Enum([]), Value::Enum(ordinal)) = (schema.form(), value) {
        return format!("ordinal {ordinal}");
    }
    let mut json = Vec::new();
    if let Err(error) = json::write(schema, value, &mut json) {
        return error.to_string();
    }
    abridged(&String::from_utf8_lossy(&json), SHOWN_CHARS)
}
