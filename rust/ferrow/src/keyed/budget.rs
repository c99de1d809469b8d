//! How any keyed stage keeps to the limits that the host sends with a batch.

use ferrow_protocol::Start;

/// The most bytes that are fetched for later calls.
pub(crate) const AHEAD_BYTES: usize = 1 << 20;

/// State takes up to about this many times its bytes once it is decoded.
const GROWTH_IN_DECODING: usize = 8;

/// In another process an answer passes through several buffers, which the allocator may keep.
const ANSWERS_IN_BUDGET: usize = 24;
/// Its buffers have this size anyway.
const FREE_ANSWER_BYTES: usize = 1 << 20;

/// A write-back goes down to this share of the limit, since many keys at once cost less each.
pub(crate) const ROOM_KEPT_FULL: f64 = 0.75;

/// What the host wants written back when a batch ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum WriteBack {
    /// As little as the limits allow.
    Little,
    Timers,
    All,
}

impl WriteBack {
    pub fn asked(with_state: bool) -> Self {
        if with_state { Self::All } else { Self::Timers }
    }
}

/// What an array of this size costs. The allocator may keep the smaller ones that it has outgrown.
#[inline(always)]
pub(crate) const fn with_outgrown(bytes: usize) -> usize {
    bytes + bytes / 2
}

/// How much more memory a stage may take. Some of what it holds must stay until the batch ends, so
/// even a full one gets a little.
pub(crate) fn room(start: &Start, held: usize) -> usize {
    // In BATCH mode only one key has state, and Flink would keep all of that in memory too.
    let budget = if start.is_sorted { usize::MAX } else { start.most_bytes as usize };
    budget.saturating_sub(held).max(budget / 16)
}

/// How many bytes may be fetched before they are needed.
pub(crate) fn room_to_fetch(start: &Start, held: usize) -> usize {
    let remote = (start.most_bytes as usize / ANSWERS_IN_BUDGET).max(FREE_ANSWER_BYTES);
    let most = if start.is_remote { remote } else { usize::MAX };
    most.min(room(start, held) / GROWTH_IN_DECODING)
}
