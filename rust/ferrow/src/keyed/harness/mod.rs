//! Runs a keyed function in a plain Rust test.

mod memory;

use std::collections::HashMap;
use std::hash::Hash;
use std::rc::Rc;
use std::sync::Arc;

use ferrow_codec::internal::{Matching, Usage, bind, decode_record};
use ferrow_codec::{Decode, Scratch};
use ferrow_protocol::{Chunk, Slot, Wiring};

use self::memory::Memory;
use super::desk::{Cause, Desk, Moment, Types};
use super::function::{Process, Step};
use super::timers::Timers;
use super::{Context, SideOutput, State, Timer};
use crate::engine::function::Export;
use crate::engine::outcome::Stop;
use crate::{Params, Setup, SetupError};

/// The function `F` with state in memory, and clocks that the test moves, as in STREAMING mode.
///
/// After each call the state goes through Flink's bytes, under its default types. What would fail
/// a job is an `Err`. Results may borrow, so their bytes are never freed.
pub struct Harness<F: Process> {
    setup: F::Setup,
    state: F::State,
    desk: Rc<Desk>,
    memory: Rc<Memory>,
    keys: Vec<F::Key<'static>>,
    slots: HashMap<F::Key<'static>, Slot>,
}

/// A result with the timestamp that Flink would give it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Output<T> {
    /// The result.
    pub value: T,
    /// Its event time.
    pub timestamp: Option<i64>,
}

impl<F: Process> Harness<F>
where
    F::Key<'static>: Clone + Eq + Hash,
{
    /// Sets the function up with no parameters. Processing time starts at 0.
    pub fn new() -> Result<Self, SetupError> {
        Self::with_params(&Params::new())
    }

    /// Sets the function up as `withParameter` would.
    pub fn with_params(params: &Params) -> Result<Self, SetupError> {
        let signature = Export::of::<F>().checked_signature()?;
        let keyed = signature.keyed.as_ref().expect("the function is keyed");
        let bound = signature.bind(&Wiring {
            matching: Matching::ByName,
            is_input_whole: false,
            input: signature.input.default_schema(),
            output: signature.output.as_ref().map(|shape| shape.default_schema()),
            keyed: Some(keyed.default_wiring()),
        })?;
        let types = Arc::new(Types::of::<F>(&bound));
        let memory = Rc::new(Memory::new(Arc::clone(&types)));
        let desk = Rc::new(Desk::new(memory.clone(), types, F::HAS_ON_TIMER));
        desk.timers.replace(Timers::all_own());
        let (setup, state) = (F::Setup::setup(params)?, F::State::connect(&desk));
        Ok(Self { setup, state, desk, memory, keys: Vec::new(), slots: HashMap::new() })
    }

    /// Gives the function a record of this key and event time.
    pub fn process<'a>(
        &mut self,
        key: F::Key<'static>,
        timestamp: Option<i64>,
        input: F::Input<'a>,
    ) -> Result<(), SetupError> {
        let at = Moment { slot: self.slot(&key), timestamp, cause: Cause::Record(0) };
        let context = Context::new(&self.desk, F::shorten(key));
        self.call(at, |setup, state| F::process(setup, state, &context, input))
    }

    /// Moves the watermark, and fires the event-time timers that are due.
    pub fn advance_watermark(&mut self, watermark: i64) -> Result<(), SetupError> {
        self.desk.watermark.set(watermark);
        self.fire(Timer::event_time(watermark))
    }

    /// Moves the clock, which TTL follows too, and fires the processing-time timers that are due.
    pub fn advance_processing_time(&mut self, now: i64) -> Result<(), SetupError> {
        self.desk.now.set(now);
        self.memory.now.set(now);
        self.fire(Timer::processing_time(now))
    }

    /// Reads or changes a key's state, as the function could.
    pub fn with_state<T>(
        &mut self,
        key: F::Key<'static>,
        access: impl FnOnce(&mut F::State) -> T,
    ) -> Result<T, SetupError> {
        let at = Moment { slot: self.slot(&key), ..Moment::default() };
        self.call(at, |_, state| Ok(access(state)))
    }

    /// The results since the last time that they were taken.
    pub fn take_outputs(&mut self) -> Vec<F::Output<'static>>
    where
        F::Output<'static>: Decode<'static>,
    {
        self.take_timed_outputs().into_iter().map(|output| output.value).collect()
    }

    /// The same, with their timestamps.
    pub fn take_timed_outputs(&mut self) -> Vec<Output<F::Output<'static>>>
    where
        F::Output<'static>: Decode<'static>,
    {
        self.take(Chunk::MAIN_OUTPUT)
    }

    /// The same for a side output, as in `take_side_output(|state| &state.late)`.
    pub fn take_side_output<T: Decode<'static>>(
        &mut self,
        choose: impl FnOnce(&F::State) -> &SideOutput<T>,
    ) -> Vec<T> {
        let tag = choose(&self.state).tag();
        self.take(tag).into_iter().map(|output| output.value).collect()
    }

    fn take<T: Decode<'static>>(&self, tag: u8) -> Vec<Output<T>> {
        const WRITTEN: &str = "a type reads what it has written";
        let (_, layout) = bind(&T::schema(), &T::shape(), Usage::ReadProjection, Matching::ByName)
            .expect(WRITTEN);
        let scratch: &Scratch = Box::leak(Box::default());
        let decode = |Output { value, timestamp }: Output<Vec<u8>>| Output {
            value: decode_record(value.leak(), scratch, &layout).expect(WRITTEN),
            timestamp,
        };
        self.memory.take_outputs(tag).into_iter().map(decode).collect()
    }

    fn slot(&mut self, key: &F::Key<'static>) -> Slot {
        *self.slots.entry(key.clone()).or_insert_with(|| {
            self.keys.push(key.clone());
            self.keys.len() as Slot - 1
        })
    }

    fn fire(&mut self, limit: Timer) -> Result<(), SetupError> {
        while let Some((at, timer)) = self.desk.next_due(limit) {
            let context = Context::new(&self.desk, self.keys[at.slot as usize].clone());
            self.call(at, |setup, state| F::on_timer(setup, state, &context, timer))?;
        }
        Ok(())
    }

    /// What a failed call has changed is kept, as with `withFailuresTo`.
    fn call<T>(
        &mut self,
        at: Moment,
        work: impl FnOnce(&mut F::Setup, &mut F::State) -> Result<T, Stop>,
    ) -> Result<T, SetupError> {
        let outcome =
            self.desk.call_user(at, &mut self.state, |state| work(&mut self.setup, state));
        let saved = self.desk.step(&mut self.state, Step::Save);
        saved.and(outcome).map_err(|stop| match stop {
            Stop::Record(problem) | Stop::Batch(problem) | Stop::Panic(problem) => {
                Export::of::<F>().report(&problem).into()
            }
            Stop::Host => unreachable!("the harness never asks to stop"),
        })
    }
}
