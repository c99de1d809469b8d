//! A record's bytes, each run beside its field and its meaning.

mod mask;
mod sheet;

use std::collections::HashMap;
use std::fmt::{self, Display};
use std::ptr;

use ferrow_codec::internal::{Form, Part, Span, abridged, heading, shown, trace};
use ferrow_codec::{Error, Reader, Schema, Scratch, Value};
use sheet::Sheet;

use crate::json;

/// The most characters of a type or a value that one line shows.
const SHOWN_CHARS: usize = 60;

/// A table of a record's bytes. It prints as plain text that ends with the error, if there is one.
pub struct Explanation {
    /// Each line, without its ending.
    pub lines: Vec<(Tone, String)>,
    /// Why the bytes are not one record.
    pub error: Option<Error>,
}

/// What a line is about, for a terminal to colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    /// The names of the columns.
    Heading,
    /// Bytes that are no value: masks, counts, flags and padding.
    Frame,
    /// A value, with its number among the record's values.
    Value(usize),
    /// The bad byte, and what was not read because of it.
    Fault,
}

/// Explains `bytes`, which should be one record.
pub fn explain(schema: &Schema, bytes: &[u8], max_record_bytes: usize) -> Explanation {
    let scratch = Scratch::new();
    let mut reader = Reader::new(bytes, &scratch).with_max_record_bytes(max_record_bytes);
    let (spans, value) = trace(schema, &mut reader);
    let error = value.and_then(|_| reader.finish()).err();

    let is_abridged = spans.iter().any(|span| matches!(span.part, Part::Omitted));
    let mut sheet = Sheet::new(bytes, error.as_ref(), is_abridged);
    // A class name may be long, and its type may have any number of spans.
    let mut headings = HashMap::new();
    let mut type_of = |schema| {
        let known = headings.entry(ptr::from_ref(schema));
        known.or_insert_with(|| abridged(&heading(schema), SHOWN_CHARS)).clone()
    };
    let mut values = 0..;
    for span in &spans {
        let tone = match span.part {
            Part::Value(_) => Tone::Value(values.next().unwrap_or_default()),
            _ => Tone::Frame,
        };
        let cells = [shown(&span.path).to_owned(), type_of(span.schema), meaning(span)];
        sheet.bytes(span.range.clone(), tone, cells);
        for bits in mask::bits(span, &bytes[span.range.clone()]) {
            let cells =
                [bits.path, bits.schema.map(&mut type_of).unwrap_or_default(), bits.meaning];
            sheet.bits(span.range.start + bits.byte, &bits.pattern, cells);
        }
    }
    Explanation { lines: sheet.finish(), error }
}

impl Display for Explanation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.lines.iter().try_for_each(|(_, line)| writeln!(f, "{line}"))?;
        self.error.iter().try_for_each(|error| writeln!(f, "error: {error}"))
    }
}

fn meaning(span: &Span<'_>) -> String {
    match &span.part {
        Part::Value(value) => value_text(span.schema, value, SHOWN_CHARS),
        Part::Mask(_) => "mask".to_owned(),
        Part::Header => "header".to_owned(),
        Part::Count(count) => format!("count {count}"),
        Part::Flag(true) => "flag: null".to_owned(),
        Part::Flag(false) => "flag: present".to_owned(),
        Part::Side => "side".to_owned(),
        Part::Size(size) => format!("size {size}"),
        Part::Pointer => "slot, which points into the variable part".to_owned(),
        Part::Omitted => "the record is large, so only its end is shown from here".to_owned(),
    }
}

/// A value as JSON, cut short if it is long.
pub fn value_text(schema: &Schema, value: &Value, most_chars: usize) -> String {
    if let (Form::Enum([]), Value::Enum(ordinal)) = (schema.form(), value) {
        return format!("ordinal {ordinal}");
    }
    // Room for one character more, however wide they are.
    let mut json = vec![0; (most_chars + 1) * char::MAX.len_utf8()];
    let mut room = &mut json[..];
    let unused = match json::stream(schema, value, &mut room) {
        Err(error) if !room.is_empty() => return error.to_string(),
        _ => room.len(),
    };
    abridged(&String::from_utf8_lossy(&json[..json.len() - unused]), most_chars)
}
