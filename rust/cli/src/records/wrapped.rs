//! Lines of hex or base64, which a tool such as `xxd -p` may have wrapped.
//!
//! Lines of one width may as well be records of one size, read with the wrong type. So lines are
//! joined only where the first is no record, and both their widths and the type speak for it.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;
use ferrow_codec::{Error, Scratch, Value};

use super::Records;
use super::pasted::Encoding;
use crate::stream::{Line, Lines};

/// The most that is read ahead, counting what it takes to hold each line.
const MAX_AHEAD_BYTES: usize = 16 << 20;
const BYTES_TO_HOLD_A_LINE: usize = 64;
/// How long an error waits for the lines after it, in a pipe that stays open.
const PATIENCE: Duration = Duration::from_secs(3);
/// Narrower lines that are all alike are far likelier to be records of another type.
const LEAST_SUSPECT_WIDTH: usize = 32;

pub(super) struct PastedLines<'a> {
    lines: Lines<'a>,
    encoding: &'static Encoding,
    ahead: VecDeque<Result<Line>>,
    widest: usize,
}

/// What a line that is no record makes with those after it.
pub(super) enum Wrapping {
    No,
    /// Whole records, whose lines have been taken.
    Yes(Joined),
    /// `if_type_is_wrong` is there if the lines are all the input, and just as a tool wraps them.
    Perhaps {
        hint: String,
        if_type_is_wrong: Option<Joined>,
    },
}

pub(super) struct Joined {
    pub bytes: Vec<u8>,
    /// Such as `lines 1 to 3`.
    pub place: String,
}

/// How a run of lines of one width ends.
#[derive(Clone, Copy, PartialEq, Eq)]
enum End {
    ShortLine,
    Input,
    Unseen,
}

impl<'a> PastedLines<'a> {
    pub fn new(lines: Lines<'a>, encoding: &'static Encoding) -> Self {
        Self { lines, encoding, ahead: VecDeque::new(), widest: 0 }
    }

    pub fn next(&mut self) -> Result<Option<Line>> {
        let line =
            self.ahead.pop_front().map_or_else(|| self.lines.next(None), |it| it.map(Some))?;
        self.widest = self.widest.max(line.as_ref().map_or(0, width));
        Ok(line)
    }

    /// Looks past `first`, the last line given, which is no record by itself.
    pub fn wrapping(&mut self, first: &Line, records: Records<'_>) -> Wrapping {
        let full = width(first);
        let run = (full == self.widest && !is_padded(first)).then(|| self.read_run(full));
        let (Some(Some(end)), Some(Ok(last))) = (run, self.ahead.back()) else {
            return Wrapping::No;
        };
        let place = format!("lines {} to {}", first.number, last.number);
        let lines = [first].into_iter().chain(self.ahead.iter().flatten());
        let text: String = lines.map(|line| line.text.trim_start()).collect();
        let is_usual = self.encoding.usual_widths.contains(&full);
        let undo = self.encoding.undo;
        let perhaps = |finding: &str, if_type_is_wrong| Wrapping::Perhaps {
            hint: format!(
                "{place} may be wrapped{finding}. If they are, pass them through `{undo}` and use --input raw"
            ),
            if_type_is_wrong,
        };
        if end == End::Unseen {
            return if is_usual { perhaps("", None) } else { Wrapping::No };
        }
        let Ok(bytes) = (self.encoding.parse)(&text) else { return Wrapping::No };
        let ends_short = end == End::ShortLine;
        match count(records, &bytes) {
            Ok(count) if is_usual && ends_short || count == 1 && (is_usual || ends_short) => {
                self.ahead.clear();
                Wrapping::Yes(Joined { bytes, place })
            }
            Ok(_) if ends_short || full >= LEAST_SUSPECT_WIDTH => {
                perhaps(", since the type fits them joined", None)
            }
            Err(error) if is_usual => {
                let is_all = ends_short && matches!(self.look_ahead(None), Ok(None));
                let finding =
                    format!(", though the type does not fit them joined either ({error})");
                perhaps(&finding, is_all.then(|| Joined { bytes, place: place.clone() }))
            }
            _ => Wrapping::No,
        }
    }

    /// Reads ahead over lines that are `full`, and one that is shorter. Wrapped text has no wider one.
    fn read_run(&mut self, full: usize) -> Option<End> {
        let deadline = Instant::now() + PATIENCE;
        for _ in 0..=MAX_AHEAD_BYTES / (full + BYTES_TO_HOLD_A_LINE) {
            match self.look_ahead(Some(deadline)) {
                Ok(Some(line)) if width(line) > full => return None,
                Ok(Some(line)) if width(line) < full || is_padded(line) => {
                    return Some(End::ShortLine);
                }
                Ok(Some(_)) => {}
                Ok(None) => return Some(End::Input),
                Err(()) => break,
            }
        }
        Some(End::Unseen)
    }

    /// Fails if the deadline passes, or if the line cannot be read, which `next` will say.
    fn look_ahead(&mut self, deadline: Option<Instant>) -> Result<Option<&Line>, ()> {
        match self.lines.next(deadline).transpose() {
            None if self.lines.has_ended() => Ok(None),
            None => Err(()),
            Some(line) => {
                self.ahead.push_back(line);
                self.ahead.back().map(|line| line.as_ref().map_err(drop)).transpose()
            }
        }
    }
}

fn width(line: &Line) -> usize {
    line.text.trim_start().len()
}

/// Padding ends base64, even on a full line.
fn is_padded(line: &Line) -> bool {
    line.text.ends_with('=')
}

/// The number of records that `bytes` are, back to back.
fn count(records: Records<'_>, bytes: &[u8]) -> Result<usize, Error> {
    let scratch = Scratch::new();
    let mut reader = records.reader(bytes, &scratch);
    let mut count = 0;
    while !reader.is_empty() {
        Value::read_packed(records.schema, &mut reader)?;
        count += 1;
    }
    Ok(count)
}
