//! Lines of UTF-8 text, of bounded length.

use std::time::Instant;

use anyhow::{Context, Result, ensure};

use super::Input;

/// Text takes more room than the record that it spells: three times as much for spaced hex.
const LINE_BYTES_PER_RECORD_BYTE: usize = 4;
/// Room for field names, however low the limit on a record is.
const SPARE_LINE_BYTES: usize = 4 << 20;

/// `bytes` as text, without a byte-order mark.
pub(crate) fn text(bytes: &[u8]) -> Result<&str> {
    // ASCII saved as UTF-16 is valid UTF-8 that is half NULs.
    let text = str::from_utf8(bytes).ok().filter(|text| !text.contains('\0')).context(
        "this is not UTF-8 text; if it is UTF-16 or in another encoding, save it as UTF-8",
    )?;
    Ok(text.trim_start_matches('\u{feff}'))
}

/// A line that is not blank, without the blanks at its end.
pub(crate) struct Line {
    pub number: u64,
    pub text: String,
}

pub(crate) struct Lines<'a> {
    input: &'a mut Input,
    max_bytes: usize,
    /// The number of lines that have been read.
    number: u64,
    follows_return: bool,
    has_ended: bool,
}

impl<'a> Lines<'a> {
    /// The lines of `input`, each of which spells a record of at most `max_record_bytes`.
    pub fn new(input: &'a mut Input, max_record_bytes: usize) -> Self {
        let max_bytes = max_record_bytes.saturating_mul(LINE_BYTES_PER_RECORD_BYTE);
        let max_bytes = max_bytes.saturating_add(SPARE_LINE_BYTES);
        Self { input, max_bytes, number: 0, follows_return: false, has_ended: false }
    }

    /// Calls `take` with each line that is not blank, and adds the line's number to an error.
    pub fn for_each(mut self, mut take: impl FnMut(&str) -> Result<()>) -> Result<()> {
        while let Some(Line { number, text }) = self.next(None)? {
            take(&text).with_context(|| format!("line {number}"))?;
        }
        Ok(())
    }

    /// There is none if the input [has ended](Self::has_ended), or if `deadline` comes first.
    pub fn next(&mut self, deadline: Option<Instant>) -> Result<Option<Line>> {
        while let Some(length) = self.next_length(deadline)? {
            let bytes = &self.input.pending()[..length];
            // CR ends a line too, so the LF of a CRLF is not one.
            self.number += u64::from(!(self.follows_return && bytes == b"\n"));
            self.follows_return = bytes.ends_with(b"\r");
            let number = self.number;
            let text = text(bytes).with_context(|| format!("line {number}"))?.trim_end().to_owned();
            self.input.consume(length);
            if !text.is_empty() {
                return Ok(Some(Line { number, text }));
            }
        }
        Ok(None)
    }

    pub fn has_ended(&self) -> bool {
        self.has_ended
    }

    /// Reads until a whole line is pending, and gives its length with its ending.
    fn next_length(&mut self, deadline: Option<Instant>) -> Result<Option<usize>> {
        let mut length = 0;
        loop {
            let line_end = memchr::memchr2(b'\n', b'\r', &self.input.pending()[length..]);
            length = line_end.map_or(self.input.pending().len(), |end| length + end + 1);
            ensure!(
                length <= self.max_bytes,
                "line {} is longer than the limit of {} bytes; \
                 put one record on each line, or raise --max-record-size",
                self.number + 1,
                self.max_bytes
            );
            if line_end.is_some() || self.has_ended {
                return Ok((length > 0).then_some(length));
            }
            let has_more = match deadline {
                Some(deadline) => self.input.read_more_before(deadline)?,
                None => Some(self.input.read_more()?),
            };
            let Some(has_more) = has_more else { return Ok(None) };
            self.has_ended = !has_more;
        }
    }
}
