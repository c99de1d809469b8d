//! What the host and a keyed stage tell each other about the state that stays in Rust.

use bytes::{Buf, BufMut};

use crate::frame::{Result, get_flag};

/// The surroundings and the limits of a keyed stage's batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Start {
    /// The processing time when the batch was sent.
    pub now: i64,
    /// Whether the job is in BATCH mode, where keys come one after another.
    pub is_sorted: bool,
    /// Whether the host is another process, so that a fetch is slow.
    pub is_remote: bool,
    /// How many bytes at the end of each key are the host's own, and no part of its type.
    pub key_suffix: u8,
    /// The memory that keys, state and timers may take.
    pub most_bytes: u64,
    /// Whether no key may stay when the batch ends.
    pub must_forget: bool,
    /// How much may then be missing in Flink. A unit is a timer or a small value, element or entry.
    pub most_unsaved: u32,
    /// For each [`TimeDomain`](crate::TimeDomain), a time after which Flink has no timer.
    pub latest_timers: [i64; 2],
}

impl Start {
    pub(crate) fn get(input: &mut &[u8]) -> Result<Self> {
        Ok(Self {
            now: input.try_get_i64()?,
            is_sorted: get_flag(input)?,
            is_remote: get_flag(input)?,
            key_suffix: input.try_get_u8()?,
            most_bytes: input.try_get_u64()?,
            must_forget: get_flag(input)?,
            most_unsaved: input.try_get_u32()?,
            latest_timers: [input.try_get_i64()?, input.try_get_i64()?],
        })
    }

    pub(crate) fn put(self, out: &mut Vec<u8>) {
        out.put_i64(self.now);
        out.put_slice(&[self.is_sorted.into(), self.is_remote.into(), self.key_suffix]);
        out.put_u64(self.most_bytes);
        out.put_u8(self.must_forget.into());
        out.put_u32(self.most_unsaved);
        self.latest_timers.into_iter().for_each(|time| out.put_i64(time));
    }
}

/// What a batch has done with the state that stays in Rust, and what is there now.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CacheReport {
    /// How often the function read a state.
    pub reads: u64,
    /// How many values, lists, maps and single entries were fetched.
    pub misses: u64,
    /// How many keys have lost their state in Rust.
    pub evictions: u64,
    /// The memory that is held.
    pub bytes: u64,
    /// Whether Flink lacks a change to a state.
    pub has_unsaved_state: bool,
    /// Whether Flink lacks a change to a timer.
    pub has_unsaved_timers: bool,
    /// Whether Rust knows no key any more.
    pub is_empty: bool,
}

impl CacheReport {
    pub(crate) fn get(input: &mut &[u8]) -> Result<Self> {
        Ok(Self {
            reads: input.try_get_u64()?,
            misses: input.try_get_u64()?,
            evictions: input.try_get_u64()?,
            bytes: input.try_get_u64()?,
            has_unsaved_state: get_flag(input)?,
            has_unsaved_timers: get_flag(input)?,
            is_empty: get_flag(input)?,
        })
    }

    pub(crate) fn put(self, out: &mut Vec<u8>) {
        let counts = [self.reads, self.misses, self.evictions, self.bytes];
        counts.into_iter().for_each(|count| out.put_u64(count));
        out.extend([self.has_unsaved_state, self.has_unsaved_timers, self.is_empty].map(u8::from));
    }
}
