//! Lays runs of bytes out in lines, with the gaps between them and a pointer at the bad byte.

use std::ops::Range;

use ferrow_codec::internal::{aligned, shown};
use ferrow_codec::{Error, ErrorKind};

use super::Tone;

const BYTES_PER_LINE: usize = 12;
/// A longer run ends in a line that counts the rest.
const LINES_PER_RUN: usize = 8;

pub(super) struct Sheet<'a> {
    bytes: &'a [u8],
    error: Option<&'a Error>,
    /// Whether a gap may hold values.
    is_abridged: bool,
    covered: usize,
    tones: Vec<Tone>,
    /// The offset, the hex, the field, its type and the meaning.
    rows: Vec<[String; 5]>,
}

impl<'a> Sheet<'a> {
    pub fn new(bytes: &'a [u8], error: Option<&'a Error>, is_abridged: bool) -> Self {
        let rows = vec![["byte", "hex", "field", "type", "meaning"].map(str::to_owned)];
        Self { bytes, error, is_abridged, covered: 0, tones: vec![Tone::Heading], rows }
    }

    /// Adds a run that starts no earlier than the last one ended.
    pub fn bytes(&mut self, run: Range<usize>, tone: Tone, cells: [String; 3]) {
        self.gap(run.start);
        self.run(run, tone, cells);
    }

    pub fn bits(&mut self, offset: usize, pattern: &str, cells: [String; 3]) {
        self.row(Tone::Frame, offset.to_string(), format!("  {pattern}"), cells);
    }

    pub fn finish(mut self) -> Vec<(Tone, String)> {
        let end = self.bytes.len();
        self.gap(end);
        if self.error.is_some_and(|error| error.offset() >= end) {
            self.row(Tone::Fault, end.to_string(), "(end)".to_owned(), Default::default());
            self.point(0);
        }
        self.tones.into_iter().zip(aligned(&self.rows, 2).lines().map(str::to_owned)).collect()
    }

    /// Adds the bytes before `end` that no run has. The bad byte starts a line of its own.
    fn gap(&mut self, end: usize) {
        let cells = |meaning: &str| [String::new(), String::new(), meaning.to_owned()];
        let [sound, unsound] =
            if self.is_abridged { ["not shown"; 2] } else { ["padding", "not read"] };
        let Some(error) = self.error else {
            return self.run(self.covered..end, Tone::Frame, cells(sound));
        };
        let is_left_over = matches!(error.kind(), ErrorKind::TrailingBytes(_));
        self.run(self.covered..error.offset().min(end), Tone::Frame, cells(unsound));
        self.run(
            self.covered..end,
            Tone::Fault,
            cells(if is_left_over { "left over" } else { "not read" }),
        );
    }

    fn run(&mut self, run: Range<usize>, tone: Tone, mut cells: [String; 3]) {
        self.covered = self.covered.max(run.end);
        let fault = self.error.map(Error::offset);
        for (index, start) in run.clone().step_by(BYTES_PER_LINE).enumerate() {
            let is_rest = index == LINES_PER_RUN;
            let line = start..if is_rest { run.end } else { run.end.min(start + BYTES_PER_LINE) };
            let hex =
                if is_rest { "...".to_owned() } else { hex::encode(&self.bytes[line.clone()]) };
            self.row(tone, start.to_string(), hex, std::mem::take(&mut cells));
            if let Some(fault) = fault.filter(|fault| line.contains(fault)) {
                self.point(if is_rest { 0 } else { fault - start });
            }
            if is_rest {
                break;
            }
        }
    }

    /// Points at a byte of the line above.
    fn point(&mut self, index: usize) {
        let path = self.error.map(Error::path).unwrap_or_default();
        let cells = [shown(&path).to_owned(), String::new(), "reading fails here".to_owned()];
        self.row(Tone::Fault, String::new(), format!("{}^^", "  ".repeat(index)), cells);
    }

    fn row(
        &mut self,
        tone: Tone,
        offset: String,
        hex: String,
        [field, flink, meaning]: [String; 3],
    ) {
        self.tones.push(tone);
        self.rows.push([offset, hex, field, flink, meaning]);
    }
}
