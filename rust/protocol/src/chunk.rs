//! The entries of a chunk: one bounded part of the reply to a batch.

use std::time::Duration;

use bytes::BufMut;

use crate::frame::{self, kind, put_bytes, wire_length};
use crate::{Change, Items, Slot, TimeDomain, Want};

const OUTPUT: u8 = 0;
const FORWARD: u8 = 1;
const FAILURE: u8 = 2;
const WATERMARK: u8 = 3;
const END: u8 = 4;
const FIRING: u8 = 5;
const TIMER: u8 = 6;
const WRITE: u8 = 7;
const FETCH: u8 = 8;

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
    /// The tag of the function's main result. A side output's is its member's position plus one.
    pub const MAIN_OUTPUT: u8 = 0;
    /// The index of a result of the timer that is firing.
    pub const OF_TIMER: u32 = u32::MAX;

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
        tag: u8,
        index: u32,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<&mut [u8], E> {
        let entry = Unfinished { start: self.0.len(), chunk: &mut self.0 };
        let [a, b, c, d] = index.to_be_bytes();
        entry.chunk.extend_from_slice(&[OUTPUT, tag, a, b, c, d, 0, 0, 0, 0]);
        let start = entry.chunk.len();
        write(entry.chunk)?;
        std::mem::forget(entry);
        let (length, record) = self.0[start - 4..].split_at_mut(4);
        length.copy_from_slice(&wire_length(record.len()));
        Ok(record)
    }

    /// Tells the host to emit its own original of a record.
    #[inline]
    pub fn forward(&mut self, index: u32) {
        let [a, b, c, d] = index.to_be_bytes();
        self.0.extend_from_slice(&[FORWARD, Self::MAIN_OUTPUT, a, b, c, d]);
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

    /// Says which timer the following outputs belong to.
    pub fn firing(&mut self, domain: TimeDomain, time: i64) {
        self.0.put_slice(&[FIRING, domain as u8]);
        self.0.put_i64(time);
    }

    /// Sets or deletes a timer in Flink.
    pub fn timer(&mut self, slot: Slot, domain: TimeDomain, time: i64, is_set: bool) {
        self.0.put_slice(&[TIMER, is_set.into(), domain as u8]);
        self.0.put_u32(slot);
        self.0.put_i64(time);
    }

    /// Changes one key's state.
    #[inline]
    pub fn write(&mut self, member: u8, slot: Slot, change: Change, items: &Items<'_>) {
        self.0.put_slice(&[WRITE, member, change as u8]);
        self.0.put_u32(slot);
        put_bytes(items.0, &mut self.0);
    }

    /// Asks for parts of a state. It is the last entry of its chunk.
    pub fn fetch(&mut self, member: u8, wants: &[(Slot, Want)]) {
        self.0.put_slice(&[FETCH, member]);
        for (slot, want) in wants {
            self.0.put_u32(*slot);
            match want {
                Want::Items(most) => self.0.put_u32(*most),
                Want::Entry(key) => {
                    self.0.put_i32(-1);
                    put_bytes(key, &mut self.0);
                }
            }
        }
    }

    /// Ends the reply to a batch, with the time that the library spent on it.
    pub fn end(&mut self, busy: Duration) {
        self.0.put_u8(END);
        self.0.put_i64(busy.as_nanos().try_into().unwrap_or(i64::MAX));
    }
}

/// Takes an entry back when it is dropped, after an error or a panic.
struct Unfinished<'a> {
    chunk: &'a mut Vec<u8>,
    start: usize,
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.chunk.truncate(self.start);
    }
}
