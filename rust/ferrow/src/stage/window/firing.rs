//! Fires timers in the order of their times, calls the user's function, and closes windows.

use ferrow_protocol::TimeDomain;

use super::Run;
use super::assigner::Assigning;
use super::panes::PaneId;
use super::trigger;
use crate::engine::outcome::Stop;
use crate::keyed::Timer;
use crate::window::Window;
use crate::window::contents::Contents;
use crate::window::function::{Firing, WindowFunction};

impl<F: WindowFunction> Run<'_, F> {
    /// Fires Rust's timers through `limit`. Flink has handed over all of its own that are so early.
    pub(super) fn advance(&mut self, limit: Timer) -> Result<(), Stop> {
        self.fold_slices_through(limit)?;
        self.fire_through(limit)?;
        let windows = &self.rules.windows;
        self.store.unknown_through.take_if(|last| {
            let cleanup = windows.cleanup(Window { start: i64::MIN, last: *last });
            cleanup.is_some_and(|it| it.domain() == limit.domain() && it <= limit)
        });
        Ok(())
    }

    /// Between slices the windows that they end fire, so that few are open at once.
    fn fold_slices_through(&mut self, limit: Timer) -> Result<(), Stop> {
        while let Some(time) = self.store.slices.as_ref().and_then(|it| it.first_time())
            && limit.domain() == TimeDomain::EventTime
            && time <= limit.time()
        {
            self.fire_through(Timer::event_time(time - 1))?;
            self.fold_slice(time)?;
        }
        Ok(())
    }

    fn fire_through(&mut self, limit: Timer) -> Result<(), Stop> {
        while let Some((timer, bucket)) = self.store.panes.take_due(limit) {
            for id in bucket {
                if !self.store.panes.dequeue(id, timer) {
                    continue;
                }
                if self.store.panes[id].take_timer(timer).is_some() {
                    self.on_timer(id, timer)?;
                } else {
                    self.store.panes.settle(id);
                }
            }
        }
        Ok(())
    }

    /// Fires a timer that Flink has given up, after the earlier ones that Rust has. Rust's others of
    /// the same time must wait, since Flink may have those too.
    pub(super) fn adopt(&mut self, key: &[u8], window: Window, timer: Timer) -> Result<(), Stop> {
        if let Some(earlier) = timer.time().checked_sub(1) {
            self.advance(Timer::new(timer.domain(), earlier))?;
        }
        self.fold_slices_through(timer)?;
        self.report.reads += 1;
        let placed = match self.rules.windows.are_sessions() {
            true => self.with_sessions(key, |set| set.find(window))?.flatten(),
            false => Some(window.into()),
        };
        // The session has been merged into another since.
        let Some(placed) = placed else {
            self.store.sessions.tidy(key);
            return Ok(());
        };
        let id = self.pane(key, placed)?;
        self.store.panes[id].take_timer(timer);
        self.on_timer(id, timer)
    }

    #[inline]
    fn on_timer(&mut self, id: PaneId, timer: Timer) -> Result<(), Stop> {
        let (windows, pane) = (&self.rules.windows, &mut self.store.panes[id]);
        let (is_cleanup, timers) =
            (windows.cleanup(pane.placed.window) == Some(timer), pane.timers.len());
        let fires = trigger::on_timer(windows.trigger, pane, timer);
        if self.has_key_ended {
            pane.timers.truncate(timers);
        }
        if fires {
            self.fire(id, is_cleanup)?;
        }
        if is_cleanup {
            self.close(id, timer)?;
        } else {
            self.settle_or_drop(id);
        }
        self.output.report_progress()
    }

    /// Calls the function, unless the window is empty. A failure has no record to send to a side
    /// output, so it fails the batch.
    #[inline]
    pub(super) fn fire(&mut self, id: PaneId, is_closing: bool) -> Result<(), Stop> {
        self.complete(id)?;
        let (rules, pane) = (self.rules, &mut self.store.panes[id]);
        let evict = |contents: &mut Option<F::Contents>, is_after| {
            let evictor = rules.windows.evictor.filter(|it| it.is_after == is_after);
            evictor.zip(contents.as_mut()).is_some_and(|(it, all)| all.keep_last(it.kept as usize))
        };
        if pane.contents.is_none() {
            return Ok(());
        }
        let mut has_evicted = evict(&mut pane.contents, false);
        let (window, is_kept) = (pane.placed.window, !is_closing && !rules.windows.purges);
        let mut copy =
            if F::TAKES_CONTENTS && is_kept { self.store.backend.copy(pane)? } else { None };
        let firing = Firing {
            window,
            key: &pane.key,
            key_suffix: self.start.key_suffix,
            key_layout: rules.keyed.key.as_ref(),
            scratch: &rules.scratch,
            layout: &rules.output,
            output: self.output,
        };
        let contents = if copy.is_some() { &mut copy } else { &mut pane.contents };
        F::fire(self.setup, firing, contents).map_err(|stop| in_window(stop, window))?;
        has_evicted |= evict(&mut pane.contents, true);
        if !is_kept || pane.items().is_empty() {
            pane.purge();
        } else if has_evicted {
            pane.kept = None;
        }
        Ok(())
    }

    /// Clears all of a window's state, as its last timer does.
    #[inline]
    fn close(&mut self, id: PaneId, timer: Timer) -> Result<(), Stop> {
        if self.rules.windows.are_sessions() {
            let (key, placed) = (self.store.panes[id].key.clone(), self.store.panes[id].placed);
            self.with_sessions(&key, |_| ())?;
            let store = &mut *self.store;
            store.sessions.change(&key, |set| {
                set.open.retain(|it| *it != placed);
                // Until Flink has a list, the other sessions are unsaved and will write one.
                if set.is_stored {
                    store.backend.save_sessions(&key, set, self.output)
                } else {
                    Ok(())
                }
            })?;
            store.sessions.tidy(&key);
        }
        self.store.panes[id].purge();
        self.discard(id, Some(timer))
    }

    /// Removes a pane that has been purged, from Rust and from Flink.
    #[inline]
    pub(super) fn discard(&mut self, id: PaneId, fired: Option<Timer>) -> Result<(), Stop> {
        self.leave_window(id, fired)?;
        self.store.backend.save_contents(&mut self.store.panes[id], self.output)?;
        self.store.panes.remove(id);
        Ok(())
    }

    /// Deletes what is kept under a pane's window: its timers and its trigger's state. Timers
    /// through the one that has just `fired` are gone already.
    #[inline(always)]
    pub(super) fn leave_window(&mut self, id: PaneId, fired: Option<Timer>) -> Result<(), Stop> {
        let (windows, pane) = (&self.rules.windows, &mut self.store.panes[id]);
        if pane.has_unknown_timers {
            let [one, other] = trigger::possible_timers(windows.trigger, pane);
            let is_pending =
                |it: &Timer| fired.is_none_or(|at| at.domain() != it.domain() || at < *it);
            [one, other, windows.cleanup(pane.placed.window)]
                .into_iter()
                .flatten()
                .filter(is_pending)
                .for_each(|it| pane.set_timer(it));
        }
        for timer in pane.timers.iter().filter(|it| it.is_in_flink || pane.has_unknown_timers) {
            self.store.backend.delete_timer(pane, timer.timer(), self.output)?;
        }
        pane.timers.clear();
        pane.has_unknown_timers = false;
        pane.set_trigger_state(None);
        self.store.backend.save_trigger_state(pane, self.output)
    }

    /// A blank pane stays only if that spares a fetch, or if it is a session.
    #[inline(always)]
    pub(super) fn settle_or_drop(&mut self, id: PaneId) {
        let pane = &self.store.panes[id];
        if pane.is_blank()
            && !self.is_unknown(pane.placed.window)
            && !self.rules.windows.are_sessions()
        {
            self.store.panes.remove(id);
        } else {
            self.store.panes.settle(id);
        }
    }
}

#[cold]
fn in_window(stop: Stop, window: Window) -> Stop {
    match stop {
        Stop::Record(problem) if window != Window::GLOBAL => Stop::Record(format!(
            "{problem} (in the window from {} to {})",
            window.start,
            window.end()
        )),
        other => other,
    }
}
