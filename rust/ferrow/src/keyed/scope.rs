//! What a keyed function's handles share: the record or timer at hand, and the way to Flink.

use std::cell::{Cell, RefCell};
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

use ferrow_codec::internal::{Layout, encode_record};
use ferrow_codec::{Encode, Error};
use ferrow_protocol::{
    Bound, Event, KeyedBound, MAIN_PORT, Member, Slot, Stamp, TimeDomain, Want, Wants,
};

use super::function::{Process, Step};
use super::timers::Timers;
use super::{State, Timer};
use crate::engine::outcome::{Stop, unwritable};
use crate::engine::output::Output;

/// A function's types in a job, which stay the same for every batch.
pub(crate) struct Types {
    pub output: Layout,
    pub members: Vec<Member>,
    pub bound: KeyedBound,
}

impl Types {
    pub fn of<F: Process>(bound: &Bound) -> Self {
        let (Some(output), Some(keyed)) = (&bound.output, &bound.keyed) else {
            unreachable!("binding gives a keyed function both")
        };
        Self { output: output.clone(), members: F::State::members(), bound: keyed.clone() }
    }
}

/// What the function is being called for.
#[derive(Clone, Copy, Default)]
pub(crate) struct Moment {
    pub slot: Slot,
    pub timestamp: Option<i64>,
    pub cause: Cause,
}

#[derive(Clone, Copy, Default)]
pub(crate) enum Cause {
    /// The record with this index in its batch.
    Record(u32),
    Timer(Timer),
    /// The `prefetch` function, or a test that looks at state.
    #[default]
    Looking,
}

/// One batch's surroundings.
pub struct Scope {
    pub(crate) output: RefCell<Output>,
    pub(crate) types: Arc<Types>,
    pub(crate) has_on_timer: bool,
    /// Whether a fetch is slow enough that small maps are best fetched whole.
    pub(crate) is_remote: bool,
    /// The key of each of the batch's records.
    pub(crate) record_keys: Vec<Slot>,
    pub(crate) timers: RefCell<Timers>,
    pub(crate) at: Cell<Moment>,
    pub(crate) watermark: Cell<i64>,
    pub(crate) now: i64,
    /// In BATCH mode, Flink ignores a timer that is set once its key has ended.
    pub(crate) has_key_ended: Cell<bool>,
    /// The bytes of state that have been fetched since the last save.
    pub(crate) fetched: Cell<usize>,
    stopped: Cell<Option<Stop>>,
}

/// The payload with which [`Scope::stop`] unwinds.
struct Stopped;

impl Scope {
    /// A scope with no batch, and a watermark and a clock that have not moved.
    pub(crate) fn new(output: Output, types: Arc<Types>, has_on_timer: bool) -> Self {
        Self {
            output: RefCell::new(output),
            types,
            has_on_timer,
            is_remote: false,
            record_keys: Vec::new(),
            timers: RefCell::default(),
            at: Cell::default(),
            watermark: Cell::new(i64::MIN),
            now: 0,
            has_key_ended: Cell::new(false),
            fetched: Cell::new(0),
            stopped: Cell::new(None),
        }
    }

    /// Runs code that uses handles, and gives the reason if one of them has stopped it.
    #[inline]
    pub(crate) fn call<T>(
        &self,
        at: Moment,
        work: impl FnOnce() -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        self.at.set(at);
        let outcome = panic::catch_unwind(AssertUnwindSafe(work));
        // Even if the function has caught the unwinding, it went on without its state.
        match (self.stopped.take(), outcome) {
            (Some(stop), _) => Err(stop),
            (None, outcome) => outcome.unwrap_or_else(|payload| panic::resume_unwind(payload)),
        }
    }

    /// Like [`call`](Self::call), for the user's code, which could swap two handles for every key.
    #[inline]
    pub(crate) fn call_user<S: State, T>(
        &self,
        at: Moment,
        state: &mut S,
        work: impl FnOnce(&mut S) -> Result<T, Stop>,
    ) -> Result<T, Stop> {
        let outcome = self.call(at, || work(state));
        if state.is_in_place() {
            return outcome;
        }
        let advice = "move their contents instead, with take and set";
        Err(Stop::Batch(format!("swapped two fields of its state, which Flink cannot; {advice}")))
    }

    /// Has each of the state's handles take a step.
    pub(crate) fn step(&self, state: &mut impl State, step: Step) -> Result<(), Stop> {
        self.call(self.at.get(), || {
            state.each(step);
            Ok(())
        })
    }

    /// Ends the current [`call`](Self::call). No function could mend a failure of its state, so
    /// the handles spare it a `Result` for each access. This is no panic, and prints nothing.
    #[cold]
    pub(crate) fn stop(&self, stop: Stop) -> ! {
        self.stopped.set(self.stopped.take().or(Some(stop)));
        panic::resume_unwind(Box::new(Stopped))
    }

    #[inline]
    pub(crate) fn or_stop<T>(&self, result: Result<T, Stop>) -> T {
        result.unwrap_or_else(|stop| self.stop(stop))
    }

    /// The stop for a state that cannot be read or written.
    #[cold]
    pub(crate) fn state_fault(&self, verb: &str, member: u8, error: &Error) -> Stop {
        let name = &self.types.members[usize::from(member)].name;
        Stop::Batch(format!("cannot {verb} its state {name:?}: {error}"))
    }

    pub(crate) fn emit(&self, port: u8, layout: &Layout, value: &impl Encode) {
        let at = self.at.get();
        let stamp = match at.cause {
            Cause::Record(origin) => Stamp { origin, timestamp: at.timestamp },
            // As in Java, a processing-time timer gives its time to side outputs alone.
            Cause::Timer(timer) => {
                let is_timed = timer.domain() == TimeDomain::EventTime || port != MAIN_PORT;
                Stamp { origin: Stamp::NO_ORIGIN, timestamp: is_timed.then(|| timer.time()) }
            }
            Cause::Looking => {
                self.stop(Stop::Batch("emitted with no record or timer at hand".to_owned()))
            }
        };
        let write = |out: &mut Vec<u8>| encode_record(value, out, layout).map_err(unwritable);
        let emitted = self.output.borrow_mut().record(port, stamp, write, |_| {});
        self.or_stop(emitted);
    }

    #[inline(always)]
    pub(crate) fn put(&self, event: &Event<'_>) -> Result<(), Stop> {
        self.output.borrow_mut().put(event)
    }

    /// Puts an [`Answer`](ferrow_protocol::Answer) in `answer`.
    pub(crate) fn fetch(
        &self,
        member: u8,
        wants: &[(Slot, Want)],
        answer: &mut Vec<u8>,
    ) -> Result<(), Stop> {
        let mut wanted = Vec::new();
        Wants::put(wants, &mut wanted);
        self.output.borrow_mut().fetch(&Event::Fetch(member, Wants(&wanted)), answer)
    }

    /// Takes the next timer that is due by `limit`, as the moment of its call.
    pub(crate) fn next_due(&self, limit: Timer) -> Option<(Moment, Timer)> {
        let (slot, timer) = self.timers.borrow_mut().take_due(limit)?;
        Some((Moment { slot, timestamp: Some(timer.time()), cause: Cause::Timer(timer) }, timer))
    }

    /// The keys of up to `count` calls that are likely to follow, and to use the same state.
    pub(crate) fn next_keys(&self, count: usize) -> Vec<Slot> {
        match self.at.get().cause {
            Cause::Record(index) => {
                self.record_keys.iter().skip(index as usize + 1).take(count).copied().collect()
            }
            Cause::Timer(timer) => {
                self.timers.borrow().next_keys(timer.domain()).take(count).collect()
            }
            Cause::Looking => Vec::new(),
        }
    }
}
