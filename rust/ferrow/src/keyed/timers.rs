//! The timers of one batch.
//!
//! Before it sends a batch, the host takes out of Flink every timer that comes due within it. Below
//! that horizon, timers are set, deleted and fired here; at or past it, they are Flink's.

use std::collections::{BTreeMap, BTreeSet};
use std::mem;

use ferrow_protocol::{Slot, TimeDomain};

/// A time at which to be called back. A key has at most one timer for each time on each clock.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Timer {
    domain: TimeDomain,
    time: i64,
}

impl Timer {
    /// Fires at the first watermark to come that is at or past `time`.
    pub fn event_time(time: i64) -> Self {
        Self::new(TimeDomain::EventTime, time)
    }

    /// Fires when the TaskManager's clock reaches `time`.
    pub fn processing_time(time: i64) -> Self {
        Self::new(TimeDomain::ProcessingTime, time)
    }

    pub(crate) fn new(domain: TimeDomain, time: i64) -> Self {
        Self { domain, time }
    }

    /// The clock that it follows.
    pub fn domain(self) -> TimeDomain {
        self.domain
    }

    /// In milliseconds since 1970.
    pub fn time(self) -> i64 {
        self.time
    }
}

#[derive(Default)]
pub(crate) struct Timers {
    queues: [Queue; 2],
    /// For each of Flink's timers that was touched, whether it is now set.
    changes: BTreeMap<(Slot, Timer), bool>,
}

#[derive(Default)]
struct Queue {
    due: BTreeSet<(i64, Slot)>,
    /// The last time at which Flink is sure to hold no timer.
    own_through: Option<i64>,
}

impl Queue {
    fn owns(&self, time: i64) -> bool {
        Some(time) <= self.own_through
    }
}

impl Timers {
    /// Timers of which Flink holds none.
    pub fn all_own() -> Self {
        let mut timers = Self::default();
        timers.queues.iter_mut().for_each(|queue| queue.own_through = Some(i64::MAX));
        timers
    }

    /// Takes note that Flink has given up every event-time timer through this watermark.
    pub fn adopt_through(&mut self, watermark: i64) {
        let queue = self.queue(TimeDomain::EventTime);
        queue.own_through = queue.own_through.max(Some(watermark));
    }

    /// Takes over a timer. Flink gives them up in order, and may have more of the same time.
    pub fn adopt(&mut self, slot: Slot, timer: Timer) {
        let queue = self.queue(timer.domain);
        queue.own_through = queue.own_through.max(timer.time.checked_sub(1));
        queue.due.insert((timer.time, slot));
    }

    pub fn set(&mut self, slot: Slot, timer: Timer) {
        let queue = self.queue(timer.domain);
        if queue.owns(timer.time) {
            queue.due.insert((timer.time, slot));
        } else if !queue.due.contains(&(timer.time, slot)) {
            self.changes.insert((slot, timer), true);
        }
    }

    pub fn delete(&mut self, slot: Slot, timer: Timer) {
        let queue = self.queue(timer.domain);
        queue.due.remove(&(timer.time, slot));
        if !queue.owns(timer.time) {
            self.changes.insert((slot, timer), false);
        }
    }

    /// Takes the earliest timer of `limit`'s clock, unless it is later than that.
    pub fn take_due(&mut self, limit: Timer) -> Option<(Slot, Timer)> {
        let due = &mut self.queue(limit.domain).due;
        due.first().filter(|(time, _)| *time <= limit.time)?;
        due.pop_first().map(|(time, slot)| (slot, Timer::new(limit.domain, time)))
    }

    /// The keys of the timers that are next on a clock.
    pub fn next_keys(&self, domain: TimeDomain) -> impl Iterator<Item = Slot> {
        self.queues[domain as usize].due.iter().map(|(_, slot)| *slot)
    }

    /// Gives every timer to slot 0, as which the next batch knows an unfinished key.
    pub fn renumber(&mut self) {
        for Queue { due, .. } in &mut self.queues {
            if due.first().is_some_and(|(_, slot)| *slot != 0) {
                *due = due.iter().map(|(time, _)| (*time, 0)).collect();
            }
        }
    }

    /// What Flink must set or delete, including the timers that did not fire.
    pub fn into_changes(mut self) -> BTreeMap<(Slot, Timer), bool> {
        for domain in [TimeDomain::EventTime, TimeDomain::ProcessingTime] {
            for (time, slot) in mem::take(&mut self.queue(domain).due) {
                self.changes.insert((slot, Timer::new(domain, time)), true);
            }
        }
        self.changes
    }

    fn queue(&mut self, domain: TimeDomain) -> &mut Queue {
        &mut self.queues[domain as usize]
    }
}
