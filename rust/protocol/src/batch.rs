//! The entries of a batch.

use bytes::Buf;

use crate::frame::{ProtocolError, Result, get_bytes};

const RECORD: u8 = 0;
const TIMED_RECORD: u8 = 1;
const WATERMARK: u8 = 2;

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

impl<'a> Batch<'a> {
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
