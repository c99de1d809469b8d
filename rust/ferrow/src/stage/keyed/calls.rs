//! Calls the user's function for a record or a timer, and takes back what a failed record did.

use std::rc::Rc;

use ferrow_codec::{Decode, Scratch};
use ferrow_protocol::Record;

use super::Keyed;
use crate::engine::outcome::Stop;
use crate::engine::recovery::PanicFails;
use crate::keyed::function::{Process, Step};
use crate::keyed::keys::Slot;
use crate::keyed::scope::{Cause, Moment, Scope};
use crate::keyed::{Context, State, Timer};
use crate::stage::{decode_key, read_input};

impl<F: Process> Keyed<F> {
    #[inline(always)]
    pub(super) fn record(
        &mut self,
        slot: Slot,
        key: &[u8],
        record: &Record<'_>,
    ) -> Result<(), Stop> {
        self.scope.slot.set(slot);
        let cause = Cause::Record(record.stamp.origin);
        self.scope.at.set(Moment { timestamp: record.stamp.timestamp, cause });
        if self.survives_failures {
            self.undoably(key, *record)?;
        } else {
            // A stop ends the batch, so it is caught there, which spares each record a frame.
            self.process(key, record)?;
            self.scope.check_stopped()?;
            end(&mut self.state)?;
            self.scope.output.borrow_mut().settle(record, Ok(()))?;
        }
        self.upkeep.end_call(&self.scope, &mut self.state)
    }

    #[inline(always)]
    fn process(&mut self, key: &[u8], record: &Record<'_>) -> Result<(), Stop> {
        let Self { setup, state, scope, scratch, input, .. } = self;
        let input = read_input(record, scratch, input, self.takes_retractions)?;
        let context = Context::new(scope, read_key(key, scope, scratch)?);
        F::process(setup, state, &context, input)
    }

    /// Runs a call so that, if it fails, it leaves no trace in state, timers or results.
    #[inline(never)]
    fn undoably(&mut self, key: &[u8], record: Record<'_>) -> Result<(), Stop> {
        let (scope, panic_fails) = (Rc::clone(&self.scope), self.panic_fails);
        scope.is_undoable.set(true);
        let mut call = || scope.call(|| self.process(key, &record));
        let outcome = match panic_fails {
            PanicFails::Record => panic_fails.run(call),
            PanicFails::Job => call(),
        };
        if outcome.is_err() {
            self.state.each(Step::Undo);
        }
        let outcome = scope.end_undoable(outcome.is_ok()).and(outcome);
        end(&mut self.state)?;
        scope.output.borrow_mut().settle(&record, outcome)
    }

    /// Fires a timer that Flink has given up, after the earlier ones that Rust has. Rust's others of
    /// the same time must wait, since Flink may have those too.
    pub(super) fn adopt(&mut self, slot: Slot, timer: Timer) -> Result<(), Stop> {
        self.fire_before(timer)?;
        self.scope.timers.borrow_mut().adopt(slot, timer);
        while self.scope.timers.borrow_mut().take(slot, timer) {
            self.on_timer(slot, timer)?;
            self.fire_before(timer)?;
        }
        Ok(())
    }

    fn fire_before(&mut self, timer: Timer) -> Result<(), Stop> {
        let earlier = timer.time().checked_sub(1);
        earlier.map_or(Ok(()), |time| self.fire(Timer::new(timer.domain(), time)))
    }

    /// Fires the timers of `limit`'s clock that are due by then.
    pub(super) fn fire(&mut self, limit: Timer) -> Result<(), Stop> {
        self.scope.firing_through.set(Some(limit));
        loop {
            let Some((slot, timer)) = self.scope.timers.borrow_mut().take_due(limit) else { break };
            self.on_timer(slot, timer)?;
        }
        self.scope.firing_through.set(None);
        Ok(())
    }

    /// A timer that fails has no record to send to a side output, so it fails the batch.
    fn on_timer(&mut self, slot: Slot, timer: Timer) -> Result<(), Stop> {
        let Self { setup, state, scope, scratch, .. } = self;
        scope.slot.set(slot);
        scope.at.set(Moment { timestamp: Some(timer.time()), cause: Cause::Timer(timer.domain()) });
        scratch.clear();
        let outcome = scope.call(|| {
            let keys = scope.keys.borrow();
            let context = Context::new(scope, read_key(keys.bytes(slot), scope, scratch)?);
            F::on_timer(setup, state, &context, timer)
        });
        outcome.map_err(|stop| match stop {
            Stop::Record(problem) => {
                Stop::Batch(format!("{problem} (in the timer for {})", timer.time()))
            }
            other => other,
        })?;
        end(state)?;
        scope.output.borrow_mut().report_progress()?;
        self.upkeep.end_call(scope, state)
    }
}

#[inline(always)]
fn read_key<'a, K: Decode<'a>>(
    key: &'a [u8],
    scope: &Scope,
    scratch: &'a Scratch,
) -> Result<K, Stop> {
    decode_key(key, scope.start.get().key_suffix, scratch, scope.types.bound.key.as_ref())
}

/// Ends a call of the user's code, which could have swapped two handles for every key.
#[inline(always)]
pub(super) fn end(state: &mut impl State) -> Result<(), Stop> {
    state.each(Step::EndCall);
    if state.is_in_place() {
        return Ok(());
    }
    let advice = "move their contents instead, with take and set";
    Err(Stop::Batch(format!("swapped two fields of its state, which Flink cannot; {advice}")))
}
