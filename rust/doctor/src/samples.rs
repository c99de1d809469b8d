//! Sample records, and how well one type reads them.

use ferrow_codec::internal::Form;
use ferrow_codec::{Error, ErrorKind, Reader, Scalar, Schema, Scratch, Value};

use crate::surprise::Tally;

/// A record that Flink would have written otherwise, such as with 7 for true.
const ODD_RECORD: f64 = 40.0;
/// In a stream's framing: a tag, and a time.
const WATERMARK_TAG: u8 = 2;
const WATERMARK_BYTES: usize = 9;

/// Records to judge a type by.
pub enum Samples {
    /// Each record on its own.
    Separate(Vec<Vec<u8>>),
    /// Records back to back.
    Joined {
        /// The records.
        bytes: Vec<u8>,
        /// Whether the input went on, so that the last record may not be whole. Then only the
        /// records that start in the first half are judged.
        is_cut: bool,
    },
}

/// What one type makes of the samples, up to the first that it cannot read.
#[derive(Default)]
pub(crate) struct Reading {
    pub records: usize,
    pub bytes: usize,
    pub values: usize,
    /// In bits, less eight for each byte read, so that readings of unequal length compare.
    pub surprise: f64,
    /// The number of records that Flink would not have written so.
    pub odd_records: usize,
    /// The index of the first of those.
    pub first_odd: Option<usize>,
    /// The index of a record, and its error.
    pub failure: Option<(usize, Error)>,
}

impl Samples {
    /// The number of records, where that does not depend on their type.
    pub(crate) fn count(&self) -> Option<usize> {
        match self {
            Self::Separate(records) => Some(records.len()),
            Self::Joined { .. } => None,
        }
    }

    /// The number of bytes to judge.
    pub fn size(&self) -> usize {
        match self {
            Self::Separate(records) => records.iter().map(Vec::len).sum(),
            Self::Joined { bytes, is_cut } => bytes.len() / if *is_cut { 2 } else { 1 },
        }
    }

    /// The bytes from each place where a record is known to start.
    pub(crate) fn starts(&self) -> &[Vec<u8>] {
        match self {
            Self::Separate(records) => records,
            Self::Joined { bytes, .. } => std::slice::from_ref(bytes),
        }
    }

    /// Reads the records that start in the first `window` bytes.
    pub(crate) fn read(&self, schema: &Schema, is_framed: bool, window: usize) -> Reading {
        self.read_each(schema, is_framed, window, |_| {})
    }

    /// The first record. A reading does not keep it, since thousands are alive at once.
    pub(crate) fn first(&self, schema: &Schema, is_framed: bool) -> Option<Value> {
        let mut first = None;
        // Watermarks may come before it.
        for window in [1, usize::MAX] {
            if first.is_none() {
                self.read_each(schema, is_framed, window, |value| {
                    first.get_or_insert(value);
                });
            }
        }
        first
    }

    /// How many values the records have at `site`.
    pub(crate) fn count_at(&self, schema: &Schema, site: &[usize]) -> usize {
        let mut count = 0;
        self.read_each(schema, false, usize::MAX, |record| {
            count += values_at(schema, &record, site)
        });
        count
    }

    pub(crate) fn read_each(
        &self,
        schema: &Schema,
        is_framed: bool,
        window: usize,
        mut see: impl FnMut(Value),
    ) -> Reading {
        let window = window.min(self.size());
        let mut reading = Reading::default();
        let mut written = Vec::new();
        let mut tally = Tally::default();
        for index in 0.. {
            let (bytes, is_alone) = match self {
                _ if reading.bytes >= window => break,
                Self::Separate(records) => (&records[index][..], true),
                Self::Joined { bytes, .. } => (&bytes[reading.bytes..], false),
            };
            let is_watermark = bytes.first() == Some(&WATERMARK_TAG)
                && (bytes.len() == WATERMARK_BYTES || !is_alone && bytes.len() > WATERMARK_BYTES);
            if is_framed && is_watermark {
                reading.bytes += WATERMARK_BYTES;
                continue;
            }
            match decode(schema, bytes, is_alone) {
                Ok((value, length)) => {
                    tally.add(schema, &value);
                    reading.add(schema, &value, &bytes[..length], &mut written);
                    see(value);
                }
                Err(error) => {
                    reading.failure = Some((index, error));
                    break;
                }
            }
        }
        reading.surprise += tally.total();
        reading.values = tally.values;
        reading
    }
}

fn values_at(schema: &Schema, value: &Value, site: &[usize]) -> usize {
    let [index, rest @ ..] = site else { return 1 };
    match (schema.form(), value) {
        (Form::Row(fields) | Form::Pojo(fields), Value::Row(_, values) | Value::Pojo(values)) => {
            values_at(&fields[*index].schema, &values[*index], rest)
        }
        (Form::Tuple(fields), Value::Tuple(values)) => {
            values_at(&fields[*index], &values[*index], rest)
        }
        (Form::List(element), _) => {
            value.elements(schema).map(|item| values_at(element, &item, rest)).sum()
        }
        (Form::Map(keys, values), _) => (value.entries(schema))
            .map(|(key, value)| values_at([keys, values][*index], [&key, &value][*index], rest))
            .sum(),
        (Form::Either(side, _), Value::Left(x)) if *index == 0 => values_at(side, x, rest),
        (Form::Either(_, side), Value::Right(x)) if *index == 1 => values_at(side, x, rest),
        (Form::Option(content), Value::Option(Some(x))) => values_at(content, x, rest),
        _ => 0,
    }
}

pub(crate) fn decode(
    schema: &Schema,
    bytes: &[u8],
    is_alone: bool,
) -> Result<(Value, usize), Error> {
    let scratch = Scratch::new();
    let mut reader = Reader::new(bytes, &scratch);
    let value = Value::read_packed(schema, &mut reader)?;
    // A record of no bytes would be read for ever.
    if is_alone || reader.offset() == 0 {
        reader.finish()?;
    }
    Ok((value, reader.offset()))
}

/// Whether Flink may write a value in more bytes than Ferrow does. Those are left unexplained.
fn has_longer_forms(schema: &Schema) -> bool {
    matches!(schema, Schema::Table(_) | Schema::Scalar(Scalar::BigInteger | Scalar::BigDecimal))
        || schema.parts().into_iter().any(has_longer_forms)
}

impl Reading {
    /// Whether Flink could have written the samples with this type.
    pub fn fits(&self) -> bool {
        self.failure.is_none() && self.records > 0 && 2 * self.odd_records <= self.records
    }

    /// Whether it stopped at bytes that only Java can read.
    pub fn is_blocked(&self) -> bool {
        matches!(&self.failure, Some((_, error)) if matches!(error.kind(), ErrorKind::Unsupported(_)))
    }

    /// Whether it read many records, and then ran out of `size` bytes in what may be the last.
    pub fn lacks_only_its_end(&self, size: usize) -> bool {
        let ran_out = self.failure.as_ref().is_some_and(|(_, error)| error.needs_more_input());
        ran_out && self.odd_records == 0 && 4 * self.bytes >= 3 * size
    }

    fn add(&mut self, schema: &Schema, value: &Value, bytes: &[u8], written: &mut Vec<u8>) {
        written.clear();
        let is_written = value.encode(schema, written).is_ok();
        let is_longer_form = written.len() < bytes.len() && has_longer_forms(schema);
        let is_odd = !is_written || written != bytes && !is_longer_form;
        let explained = if is_odd { bytes.len() } else { written.len() };
        self.surprise -= 8.0 * explained as f64;
        self.surprise += if is_odd { ODD_RECORD } else { 0.0 };
        self.odd_records += usize::from(is_odd);
        self.first_odd = self.first_odd.or(is_odd.then_some(self.records));
        self.records += 1;
        self.bytes += bytes.len();
    }
}
