//! The entries of a chunk: one bounded part of the reply to a batch.

use std::time::Duration;

use bytes::BufMut;

use crate::frame::{self, kind, put_bytes, wire_length};

const OUTPUT: u8 = 0;
const FORWARD: u8 = 1;
const FAILURE: u8 = 2;
const WATERMARK: u8 = 3;
const END: u8 = 4;

/// The output tag of the function's main result.
const MAIN_OUTPUT: u8 = 0;
const HEADER_LENGTH: usize = 2;

/// A chunk message under construction. Each `index` counts the batch's records from 0.
#[derive(Debug)]
pub struct Chunk(Vec<u8>);

impl Default for Chunk {
    fn default() -> Self {
        Self(frame::begin(kind::CHUNK))
    }
}

impl Chunk {
    /// The whole message so far.
    #[inline]
    pub fn message(&self) -> &[u8] {
        &self.0
    }

    /// Removes the entries and keeps the memory.
    pub fn clear(&mut self) {
        self.0.truncate(HEADER_LENGTH);
    }

    /// Adds the record that `write` appends, and gives its bytes. An error adds nothing.
    #[inline(always)]
    pub fn output<E>(
        &mut self,
        index: u32,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<&mut [u8], E> {
        let entry = self.0.len();
        let [a, b, c, d] = index.to_be_bytes();
        self.0.extend_from_slice(&[OUTPUT, MAIN_OUTPUT, a, b, c, d, 0, 0, 0, 0]);
        let start = self.0.len();
        if let Err(error) = write(&mut self.0) {
            self.0.truncate(entry);
            return Err(error);
        }
        let (length, record) = self.0[start - 4..].split_at_mut(4);
        length.copy_from_slice(&wire_length(record.len()));
        Ok(record)
    }

    /// Tells the host to emit its own original of a record.
    #[inline]
    pub fn forward(&mut self, index: u32) {
        let [a, b, c, d] = index.to_be_bytes();
        self.0.extend_from_slice(&[FORWARD, MAIN_OUTPUT, a, b, c, d]);
    }

    /// Says why a record failed.
    pub fn failure(&mut self, index: u32, message: &str) {
        self.0.put_u8(FAILURE);
        self.0.put_u32(index);
        put_bytes(message, &mut self.0);
    }

    /// Passes a watermark on.
    pub fn watermark(&mut self, timestamp: i64) {
        self.0.put_u8(WATERMARK);
        self.0.put_i64(timestamp);
    }

    /// Ends the reply to a batch, with the time that the library spent on it.
    pub fn end(&mut self, busy: Duration) {
        self.0.put_u8(END);
        self.0.put_i64(busy.as_nanos().try_into().unwrap_or(i64::MAX));
    }
}
