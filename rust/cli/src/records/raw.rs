//! Records that lie back to back. Only decoding one tells where it ends.

use anyhow::{Context, Result, ensure};
use ferrow_codec::{Error, ErrorKind, Scratch, Value};

use super::{NO_BYTES, Records};
use crate::stream::Input;

pub(super) fn read(
    records: Records<'_>,
    input: &mut Input,
    mut take: impl FnMut(&[u8], Result<Value, Error>) -> Result<()>,
) -> Result<()> {
    let (mut number, mut start) = (1_u64, 0_u64);
    while !input.pending().is_empty() || input.read_more()? {
        let length = next(records, input)
            .and_then(|(value, length)| take(&input.pending()[..length], value).map(|()| length))
            .with_context(|| format!("record {number} (from offset {start} of the input)"))?;
        input.consume(length);
        (number, start) = (number + 1, start + length as u64);
    }
    Ok(())
}

/// Reads until a record is pending or cannot be, and gives its value and its length.
fn next(records: Records<'_>, input: &mut Input) -> Result<(Result<Value, Error>, usize)> {
    let limit = records.max_bytes;
    loop {
        let scratch = Scratch::new();
        let mut reader = records.reader(input.pending(), &scratch);
        let error = match Value::read_packed(records.schema, &mut reader) {
            Ok(value) => {
                ensure!(reader.offset() > 0, NO_BYTES);
                return Ok((Ok(value), reader.offset()));
            }
            Err(error) => error,
        };
        if announces_more_than(limit, &error) {
            return Ok((Err(error.past_limit(limit)), input.pending().len()));
        }
        if !error.needs_more_input() || !input.read_much_more(limit.saturating_add(1))? {
            return Ok((Err(error), input.pending().len()));
        }
    }
}

/// A length takes at least a byte itself, and so does each item that it counts.
fn announces_more_than(limit: usize, error: &Error) -> bool {
    matches!(*error.kind(), ErrorKind::InvalidLength(length @ 0..)
        if error.offset() + length as usize >= limit)
}
