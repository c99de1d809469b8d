//! A value that stays in Rust, and what it costs to keep and to write.

use std::mem::needs_drop;
use std::ops::{Add, AddAssign, Sub};

use ferrow_codec::Encode;

/// A value's bytes that take as long to write as one more small value does.
const UNIT_BYTES: isize = 128;
/// A value whose size is steady is measured again after one call for each this many of its bytes,
const BYTES_FOR_EACH_CALL: u32 = 4096;
/// up to this many.
const MOST_UNMEASURED_CALLS: u32 = 64;

/// An amount of state, or the difference between two.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Weight {
    pub bytes: isize,
    /// What Flink lacks, in [units](ferrow_protocol::Start::most_unsaved).
    pub unsaved: isize,
}

impl Weight {
    /// The units of some values that own this many bytes between them.
    pub fn units(values: usize, bytes: usize) -> isize {
        values as isize + bytes as isize / UNIT_BYTES
    }

    pub fn of_bytes(bytes: usize) -> Self {
        Self { bytes: bytes as isize, unsaved: 0 }
    }
}

impl Add for Weight {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self { bytes: self.bytes + other.bytes, unsaved: self.unsaved + other.unsaved }
    }
}

impl AddAssign for Weight {
    fn add_assign(&mut self, other: Self) {
        *self = *self + other;
    }
}

impl Sub for Weight {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self { bytes: self.bytes - other.bytes, unsaved: self.unsaved - other.unsaved }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Status {
    /// Only Flink knows the value.
    Unknown,
    Saved,
    Changed,
}

/// A key's value, or a map's. `None` is one that is absent.
pub(super) struct Held<T> {
    pub value: Option<T>,
    pub status: Status,
    heap_bytes: u32,
    unmeasured_calls: u8,
}

impl<T> Default for Held<T> {
    fn default() -> Self {
        Self { value: None, status: Status::Unknown, heap_bytes: 0, unmeasured_calls: 0 }
    }
}

impl<T: Encode> Held<T> {
    #[inline]
    pub fn new(value: Option<T>, status: Status) -> Self {
        let mut held = Self { value, status, ..Self::default() };
        held.measure();
        held
    }

    #[inline]
    pub fn weight(&self) -> Weight {
        let bytes = if needs_drop::<T>() { self.heap_bytes as usize } else { 0 };
        let unsaved = if self.status == Status::Changed { Weight::units(1, bytes) } else { 0 };
        Weight { bytes: bytes as isize, unsaved }
    }

    /// Takes note that the value may have been changed in place. Measuring can take time in
    /// proportion to its size, so a large one is not measured each time.
    #[inline]
    pub fn measure(&mut self) {
        if !needs_drop::<T>() {
            return;
        }
        if self.unmeasured_calls > 0 && self.value.is_some() {
            self.unmeasured_calls -= 1;
            return;
        }
        let bytes = u32::try_from(self.value.heap_bytes()).unwrap_or(u32::MAX);
        let is_steady = bytes.abs_diff(self.heap_bytes) < bytes / (4 * MOST_UNMEASURED_CALLS);
        let calls = if is_steady { bytes / BYTES_FOR_EACH_CALL } else { 0 };
        (self.heap_bytes, self.unmeasured_calls) = (bytes, calls.min(MOST_UNMEASURED_CALLS) as u8);
    }
}
