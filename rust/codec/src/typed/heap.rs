//! Estimates of what values take from the allocator, for a memory budget.

use std::mem::needs_drop;

use super::Encode;

/// An allocation of this size, with its header and padding.
pub const fn allocation(bytes: usize) -> usize {
    match bytes {
        0 => 0,
        1..=24 => 32,
        _ => (bytes + 8).next_multiple_of(16),
    }
}

/// A `BTreeMap` or `BTreeSet` of `E`. A node has room for 11, and may be half full.
pub const fn tree<E>(entries: usize) -> usize {
    entries.div_ceil(6) * allocation(16 + 11 * size_of::<E>())
}

/// A `HashMap` or `HashSet` of `E`. An eighth of it stays free, and each place has a control byte.
pub(super) const fn table<E>(capacity: usize) -> usize {
    allocation((capacity + capacity.div_ceil(7)) * (size_of::<E>() + 1))
}

/// What these values own between them. It does not visit those that can own nothing.
#[inline]
pub fn owned_by<'a, T: Encode + 'a>(values: impl IntoIterator<Item = &'a T>) -> usize {
    if needs_drop::<T>() { values.into_iter().map(T::heap_bytes).sum() } else { 0 }
}
