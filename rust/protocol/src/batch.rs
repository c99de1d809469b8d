//! The entries of a batch.

use bytes::Buf;

use crate::frame::{ProtocolError, Result, get_bytes, get_flag};
use crate::{Slot, TimeDomain};

const RECORD: u8 = 0;
const TIMED_RECORD: u8 = 1;
const WATERMARK: u8 = 2;
const START: u8 = 3;
const NEW_KEY: u8 = 4;
const KEY: u8 = 5;
const CLOCK: u8 = 6;
const TIMER: u8 = 7;
const KEY_END: u8 = 8;

/// The entries of a batch that are still to be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Batch<'a>(pub &'a [u8]);

/// One entry of a batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input<'a> {
    /// A record in Flink's layout.
    Record {
        /// Its event time, if it has one.
        timestamp: Option<i64>,
        /// Its bytes.
        bytes: &'a [u8],
    },
    /// A watermark, in its place among the records.
    Watermark(i64),
}

/// One entry of a keyed function's batch.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyedInput<'a> {
    /// A record of the current key, or a watermark.
    Plain(Input<'a>),
    /// The first entry.
    Start {
        /// The processing time when the batch was sent.
        now: i64,
        /// Whether the job is in BATCH mode, where keys come one after another.
        is_sorted: bool,
        /// Whether the host is another process, so that a fetch is slow.
        is_far: bool,
    },
    /// The key with these bytes gets the next slot, and becomes the current key.
    NewKey(&'a [u8]),
    /// This becomes the current key.
    Key(Slot),
    /// The watermark that the function sees from here on.
    Clock(i64),
    /// A timer of the current key that has come due, and that Flink no longer holds.
    Timer(TimeDomain, i64),
    /// In BATCH mode, the current key has had all of its records.
    KeyEnd,
}

impl<'a> Batch<'a> {
    /// Like [`next_input`](Self::next_input), for a keyed function.
    #[inline]
    pub fn next_keyed(&mut self) -> Result<Option<KeyedInput<'a>>> {
        let [kind @ START..=KEY_END, ref rest @ ..] = *self.0 else {
            return Ok(self.next_input()?.map(KeyedInput::Plain));
        };
        self.0 = rest;
        let input = &mut self.0;
        Ok(Some(match kind {
            START => KeyedInput::Start {
                now: input.try_get_i64()?,
                is_sorted: get_flag(input)?,
                is_far: get_flag(input)?,
            },
            NEW_KEY => KeyedInput::NewKey(get_bytes(input)?),
            KEY => KeyedInput::Key(input.try_get_u32()?),
            CLOCK => KeyedInput::Clock(input.try_get_i64()?),
            TIMER => KeyedInput::Timer(TimeDomain::get(input)?, input.try_get_i64()?),
            _ => KeyedInput::KeyEnd,
        }))
    }

    /// Reads the next entry, if there is one.
    #[inline]
    pub fn next_input(&mut self) -> Result<Option<Input<'a>>> {
        let input = &mut self.0;
        let Ok(kind) = input.try_get_u8() else {
            return Ok(None);
        };
        Ok(Some(match kind {
            RECORD => Input::Record { timestamp: None, bytes: get_bytes(input)? },
            TIMED_RECORD => {
                Input::Record { timestamp: Some(input.try_get_i64()?), bytes: get_bytes(input)? }
            }
            WATERMARK => Input::Watermark(input.try_get_i64()?),
            _ => return Err(ProtocolError::Malformed("unknown entry in a batch")),
        }))
    }
}
