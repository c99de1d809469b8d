//! Records as hex or base64: one on each line, or wrapped over several.

use anyhow::{Context, Result, anyhow};
use ferrow_codec::{Error, Scratch, Value};

use super::Records;
use super::pasted::Encoding;
use super::wrapped::{Joined, PastedLines, Wrapping};
use crate::stream::{Input, Lines};

pub(super) fn read(
    records: Records<'_>,
    encoding: &'static Encoding,
    input: &mut Input,
    mut take: impl FnMut(&[u8], Result<Value, Error>) -> Result<()>,
) -> Result<()> {
    let mut lines = PastedLines::new(Lines::new(input, records.max_bytes), encoding);
    while let Some(line) = lines.next()? {
        let record = (encoding.parse)(&line.text).map(|bytes| (whole(records, &bytes), bytes));
        let hint = match record {
            Ok((Ok(_), _)) => None,
            _ => match lines.wrapping(&line, records) {
                Wrapping::Yes(joined) => {
                    read_joined(records, &joined, &mut take)?;
                    continue;
                }
                Wrapping::Perhaps { hint, .. } => Some(hint),
                Wrapping::No => None,
            },
        };
        let outcome = record.and_then(|(value, bytes)| take(&bytes, value));
        outcome.with_context(|| format!("line {}", line.number)).map_err(|error| match hint {
            Some(hint) => anyhow!("{error:#}\nhint: {hint}"),
            None => error,
        })?;
    }
    Ok(())
}

/// Decodes `bytes`, which must be exactly one record.
pub(super) fn whole(records: Records<'_>, bytes: &[u8]) -> Result<Value, Error> {
    let scratch = Scratch::new();
    let mut reader = records.reader(bytes, &scratch);
    let value = Value::read_packed(records.schema, &mut reader)?;
    reader.finish().map(|()| value)
}

fn read_joined(
    records: Records<'_>,
    Joined { bytes, place }: &Joined,
    take: &mut impl FnMut(&[u8], Result<Value, Error>) -> Result<()>,
) -> Result<()> {
    let scratch = Scratch::new();
    let mut reader = records.reader(bytes, &scratch);
    let mut number = 0;
    while !reader.is_empty() {
        let start = reader.offset();
        let value = Value::read_packed(records.schema, &mut reader);
        number += 1;
        take(&bytes[start..reader.offset()], value)
            .with_context(|| format!("record {number} of {place}"))?;
    }
    Ok(())
}
