//! The start of the input, as bytes whose type is in doubt.

use anyhow::{Context, Result, ensure};
use ferrow_doctor::Samples;

use super::pasted::Encoding;
use super::wrapped::{Joined, PastedLines, Wrapping};
use super::{Records, text};
use crate::stream::{Input, Lines};

/// The most bytes that are judged. Back to back, as many again are read, to finish the last record.
const SAMPLE_BYTES: usize = 1 << 20;

/// The first records.
pub(crate) struct Sample {
    pub samples: Samples,
    /// Whether more follow them.
    pub is_cut: bool,
    /// Says so if lines were joined without the type's support, or perhaps should have been.
    pub wrapping: Option<String>,
}

impl Records<'_> {
    pub fn sample(self, input: &mut Input) -> Result<Sample> {
        if let Some(encoding) = self.format.encoding() {
            return self.sample_lines(encoding, input);
        }
        while input.pending().len() <= 2 * SAMPLE_BYTES && input.read_more()? {}
        Ok(back_to_back(input.pending()))
    }

    fn sample_lines(self, encoding: &'static Encoding, input: &mut Input) -> Result<Sample> {
        let limit = self.max_bytes.min(SAMPLE_BYTES);
        let mut lines = PastedLines::new(Lines::new(input, limit), encoding);
        let (mut records, mut size) = (Vec::new(), 0);
        let (mut may_be_wrapped, mut is_wrapped, mut wrapping) = (true, false, None);
        let is_cut = loop {
            let Some(line) = lines.next()? else { break false };
            if size >= SAMPLE_BYTES {
                break true;
            }
            let record = (encoding.parse)(&line.text);
            let is_record = || record.as_ref().is_ok_and(|bytes| text::whole(self, bytes).is_ok());
            if may_be_wrapped && !is_record() {
                match lines.wrapping(&line, self) {
                    Wrapping::Yes(Joined { bytes, .. }) => {
                        (is_wrapped, size) = (true, size + bytes.len());
                        records.push(bytes);
                        continue;
                    }
                    Wrapping::Perhaps { if_type_is_wrong: Some(joined), .. } if size == 0 => {
                        let note =
                            format!("The input looks wrapped, so {} were joined.", joined.place);
                        return Ok(Sample { wrapping: Some(note), ..back_to_back(&joined.bytes) });
                    }
                    Wrapping::Perhaps { hint, .. } => {
                        wrapping = Some(format!("The input's {hint}."))
                    }
                    Wrapping::No => {}
                }
                may_be_wrapped = false;
            }
            let record = record.and_then(|record| {
                ensure!(
                    record.len() <= limit,
                    "the record takes more than {limit} bytes, which is the limit on a sample"
                );
                Ok(record)
            });
            let record = record.with_context(|| format!("line {}", line.number))?;
            size += record.len();
            records.push(record);
        };
        if !is_wrapped {
            return Ok(Sample { samples: Samples::Separate(records), is_cut, wrapping });
        }
        let joined = back_to_back(&records.concat());
        Ok(Sample { is_cut: is_cut || joined.is_cut, wrapping, ..joined })
    }
}

fn back_to_back(bytes: &[u8]) -> Sample {
    let is_cut = bytes.len() > 2 * SAMPLE_BYTES;
    let bytes = bytes[..bytes.len().min(2 * SAMPLE_BYTES)].to_vec();
    Sample { samples: Samples::Joined { bytes, is_cut }, is_cut, wrapping: None }
}
