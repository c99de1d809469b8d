//! Decides what is written back to Flink and what Rust forgets, so that memory stays within its
//! budget and a checkpoint finds little to write.

use std::mem;

use ferrow_protocol::{CacheReport, Event, TimeDomain};

use super::Run;
use super::assigner::Assigning;
use super::pane::Pane;
use super::panes::{PaneId, Panes};
use crate::engine::outcome::Stop;
use crate::keyed::Timer;
use crate::keyed::budget::{self, ROOM_KEPT_FULL, WriteBack};
use crate::window::function::WindowFunction;

/// A new pane's contents and its timer.
const UNITS_OF_A_PANE: usize = 2;

impl<F: WindowFunction> Run<'_, F> {
    /// The most panes that the slices will become.
    #[inline(always)]
    fn panes_in_slices(&self) -> usize {
        let slices = self.store.slices.as_ref();
        slices.map_or(0, |it| it.len() * self.rules.windows.most_for_a_record())
    }

    #[inline(always)]
    pub(super) fn memory(&self) -> usize {
        let slices = self.store.slices.as_ref().map_or(0, |it| it.memory());
        self.store.panes.memory() + self.store.sessions.memory() + slices
    }

    pub(super) fn limit_memory(&mut self) {
        self.most_bytes = self.memory().saturating_add(budget::room(&self.start, self.memory()));
    }

    /// Called between two events.
    #[inline(always)]
    pub(super) fn keep_to_budget(&mut self) -> Result<(), Stop> {
        let coming = self.panes_in_slices() * Panes::<F::Contents>::EACH_BYTES;
        if self.memory() + coming <= self.most_bytes {
            return Ok(());
        }
        self.fold_all_slices()?;
        self.evict_if_full()
    }

    /// Flink has passed the batch's watermarks already, and would be slow to fire a timer that is due
    /// by those. So a pane that has one stays. So do those of the last record, or one that is past the
    /// budget would move for each record.
    pub(super) fn evict_if_full(&mut self) -> Result<(), Stop> {
        if self.memory() <= self.most_bytes {
            return Ok(());
        }
        let (mut watermark, mut events, now) =
            (self.store.watermark, self.rest.clone(), self.start.now);
        while let Some(event) = events.next_event()? {
            if let Event::Watermark(time) | Event::Clock(time) = event {
                watermark = watermark.max(time);
            }
        }
        let (key, time) = self.at_hand;
        self.evict(
            |timer| {
                timer.time()
                    <= if timer.domain() == TimeDomain::EventTime { watermark } else { now }
            },
            |Pane { key: own, placed, .. }| {
                **own == *key && (placed.window.start..=placed.window.last).contains(&time)
            },
        )?;
        self.limit_memory();
        Ok(())
    }

    /// Writes everything back and forgets it, except the panes that are spared, or have a timer that
    /// `must_stay` picks.
    fn evict(
        &mut self,
        must_stay: impl Fn(Timer) -> bool,
        is_spared: impl Fn(&Pane<F::Contents>) -> bool,
    ) -> Result<(), Stop> {
        self.save(isize::MAX, true, |timer| !must_stay(timer))?;
        let store = &mut *self.store;
        store.unknown_through = store.unknown_through.max(mem::take(&mut store.sessions).last());
        for pane in mem::take(&mut store.panes).into_panes() {
            store.unknown_through = store.unknown_through.max(Some(pane.placed.window.last));
            if pane.own_timers().next().is_some() || is_spared(&pane) {
                let id = store.panes.insert(pane);
                store.panes.settle(id);
            } else {
                self.report.evictions += 1;
            }
        }
        Ok(())
    }

    pub(super) fn end_batch(&mut self, wanted: WriteBack) -> Result<(), Stop> {
        let is_sorted = self.start.is_sorted;
        if !is_sorted {
            self.write_back(wanted)?;
        }
        if self.dropped > 0 {
            self.output.put(&Event::Dropped(self.dropped))?;
        }
        let (store, in_slices) = (&*self.store, self.panes_in_slices());
        let has_unsaved = !is_sorted && (in_slices > 0 || store.panes.unsaved_units() > 0);
        self.output.put(&Event::Cache(CacheReport {
            bytes: self.memory() as u64,
            has_unsaved_state: has_unsaved,
            has_unsaved_timers: has_unsaved,
            is_empty: in_slices == 0 && store.panes.len() == 0 && store.sessions.is_empty(),
            ..self.report
        }))
    }

    fn write_back(&mut self, wanted: WriteBack) -> Result<(), Stop> {
        let most = self.start.most_unsaved as isize;
        let is_full = self.start.must_forget || self.memory() as u64 > self.start.most_bytes;
        let in_slices = (self.panes_in_slices() * UNITS_OF_A_PANE) as isize;
        if is_full
            || wanted != WriteBack::Little
            || self.store.panes.unsaved_units() + in_slices > most
        {
            self.fold_all_slices()?;
        }
        let unsaved = self.store.panes.unsaved_units();
        if is_full {
            return self.evict(|_| false, |_| false);
        } else if wanted != WriteBack::Little {
            self.save(isize::MAX, wanted == WriteBack::All, |_| true)?;
        } else if unsaved > most {
            self.save(unsaved - (ROOM_KEPT_FULL * most as f64) as isize, true, |_| true)?;
        }
        self.hand_over_processing_timers()
    }

    /// Only Flink's timer service watches the wall clock.
    fn hand_over_processing_timers(&mut self) -> Result<(), Stop> {
        let store = &mut *self.store;
        while let Some((timer, bucket)) = store.panes.take_due(Timer::processing_time(i64::MAX)) {
            for id in bucket {
                if store.panes.dequeue(id, timer) {
                    store.backend.save_timers(
                        &mut store.panes[id],
                        |it| it.domain() == timer.domain(),
                        self.output,
                    )?;
                    store.panes.settle(id);
                }
            }
        }
        Ok(())
    }

    /// Saves panes that have this many units. The host times it, and works out from that how much
    /// may stay unsaved.
    fn save(
        &mut self,
        units: isize,
        with_state: bool,
        is_wanted: impl Fn(Timer) -> bool,
    ) -> Result<(), Stop> {
        let before = self.store.panes.unsaved_units();
        if before == 0 {
            return Ok(());
        }
        self.output.put(&Event::Writing)?;
        self.output.flush()?;
        for id in self.store.panes.unsaved(units) {
            self.store.backend.save_timers(&mut self.store.panes[id], &is_wanted, self.output)?;
            if with_state {
                self.save_state(id)?;
            }
            self.settle_or_drop(id);
        }
        self.output.put(&Event::Written((before - self.store.panes.unsaved_units()) as u64))
    }

    fn save_state(&mut self, id: PaneId) -> Result<(), Stop> {
        let (store, output) = (&mut *self.store, &mut *self.output);
        let (pane, backend) = (&mut store.panes[id], &mut store.backend);
        backend.save_contents(pane, output)?;
        backend.save_trigger_state(pane, output)?;
        if !mem::take(&mut pane.is_unlisted) {
            return Ok(());
        }
        let key = &pane.key;
        store.sessions.change(key, |set| {
            if set.is_unsaved { backend.save_sessions(key, set, output) } else { Ok(()) }
        })
    }
}
