//! The limit on the room that one record's nulls take.
//!
//! Arrow gives a null the room of a value, in every column below it. So one byte of a record, for a
//! null Row of a thousand fields, can take kilobytes.

use super::scalar::USE_JSON;
use crate::arrow::misfit::{Fit, refuse};

/// A batch is copied as it is written, and its columns grow by doubling.
const SHARE_OF_RECORD_LIMIT: usize = 4;
const LEAST_BYTES: usize = 64 << 20;

#[derive(Clone, Copy)]
pub(super) struct NullRoom {
    limit: usize,
    taken: usize,
}

impl NullRoom {
    pub fn for_records_of(max_bytes: usize) -> Self {
        Self { limit: LEAST_BYTES.max(max_bytes / SHARE_OF_RECORD_LIMIT), taken: 0 }
    }

    pub fn take(&mut self, bytes: usize) -> Fit<()> {
        self.taken += bytes;
        if self.taken <= self.limit {
            return Ok(());
        }
        refuse(format_args!(
            "in Arrow this record's nulls take more than the limit of {} MiB, \
             which a larger --max-record-size raises; {USE_JSON}",
            self.limit >> 20
        ))
    }
}
