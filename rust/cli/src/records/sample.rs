//! The start of the input, as bytes whose type is in doubt.

use anyhow::{Result, bail, ensure};
use ferrow_doctor::Samples;

use super::Records;
use crate::stream::{Input, Lines};

/// The most bytes that are judged. In raw input as many again are read, to finish the last record.
const SAMPLE_BYTES: usize = 1 << 20;

/// Ends the reading of lines.
#[derive(Debug, thiserror::Error)]
#[error("there are enough samples")]
struct Enough;

impl Records<'_> {
    /// The first records, and whether more follow them.
    pub fn sample(self, input: &mut Input) -> Result<(Samples, bool)> {
        let Some(parse) = self.format.line_parser() else {
            while input.pending().len() <= 2 * SAMPLE_BYTES && input.read_more()? {}
            let is_cut = input.pending().len() > 2 * SAMPLE_BYTES;
            let bytes = input.pending().iter().copied().take(2 * SAMPLE_BYTES).collect();
            return Ok((Samples::Joined { bytes, is_cut }, is_cut));
        };
        let (mut records, mut size) = (Vec::new(), 0);
        let limit = self.max_bytes.min(SAMPLE_BYTES);
        let outcome = Lines::new(input, limit).for_each(|line| {
            ensure!(size < SAMPLE_BYTES, Enough);
            let record = parse(line)?;
            if record.len() > limit {
                bail!("the record takes more than {limit} bytes, which is the limit on a sample");
            }
            size += record.len();
            records.push(record);
            Ok(())
        });
        let is_cut = outcome.as_ref().is_err_and(|error| error.is::<Enough>());
        outcome.or_else(|error| if is_cut { Ok(()) } else { Err(error) })?;
        Ok((Samples::Separate(records), is_cut))
    }
}
