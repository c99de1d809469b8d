//! Runs a keyed function in a plain Rust test. It sends the engine the batches that a job would.

mod memory;

use ferrow_codec::internal::{Matching, Usage, bind, decode_record, encode_record};
use ferrow_codec::{Decode, Encode, Scratch};
use ferrow_protocol::{
    Calls, Event, EventWriter, MAIN_PORT, OnFailure, Record, StageTypes, Stamp, Start,
};

use self::memory::{KeyId, SharedMemory};
use super::function::Process;
use super::{SideOutput, Timer};
use crate::engine::driver::Driver;
use crate::engine::function::{Export, Opening};
use crate::engine::outcome::Stop;
use crate::engine::output::{self, Next, Place};
use crate::engine::recovery::PanicFails;
use crate::stage::keyed::Keyed;
use crate::{Params, SetupError};

/// The function `F` with state in memory, and clocks that the test moves, as in STREAMING mode.
///
/// After each call the state goes through Flink's bytes, under its default types. What would fail
/// a job is an `Err`. Results may borrow, so their bytes are never freed.
pub struct Harness<F: Process> {
    driver: Driver<Keyed<F>>,
    memory: SharedMemory,
    watermark: i64,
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
    F::Key<'static>: Encode,
{
    /// Sets the function up with no parameters. Processing time starts at 0.
    pub fn new() -> Result<Self, SetupError> {
        Self::with_params(&Params::new())
    }

    /// Sets the function up as `withParameter` would.
    pub fn with_params(params: &Params) -> Result<Self, SetupError> {
        let export = Export::of::<F>();
        let signature = export.checked_signature()?;
        let keyed = signature.keyed.as_ref().expect("the function is keyed");
        let types = keyed.default_types();
        let with_ttl = &types.with_ttl.clone();
        let bound = signature.bind(&StageTypes {
            matching: Matching::ByName,
            is_input_whole: false,
            input: signature.input.default_schema(),
            output: signature.output.as_ref().map(|shape| shape.default_schema()),
            keyed: Some(types),
        })?;
        let opening = Opening {
            signature: &signature,
            bound: &bound,
            params,
            with_ttl,
            calls: Calls::default(),
        };
        let place = Place {
            export,
            position: 0,
            // What a failed call has changed is undone, as with `withFailuresTo`.
            on_failure: OnFailure::Discard,
            reads_originals: true,
            // Each result is kept at once, whatever comes after it.
            chunk_bytes: 0,
            is_measured: false,
        };
        let memory = SharedMemory::new(keyed.members.clone());
        let output = output::Output::new(place, Next::Host(Box::new(memory.clone())));
        // A panic goes on to the test.
        let driver = Driver { stage: Box::new(Keyed::new(&opening, PanicFails::Job)?), output };
        Ok(Self { driver, memory, watermark: i64::MIN })
    }

    /// Gives the function a record of this key and event time.
    pub fn process<'a>(
        &mut self,
        key: F::Key<'static>,
        timestamp: Option<i64>,
        input: F::Input<'a>,
    ) -> Result<(), SetupError>
    where
        F::Input<'a>: Encode,
    {
        let (key, bytes) = (self.meet(&key)?, &bytes_of(&input)?);
        let mut batch = self.batch();
        batch.put(&Event::Key(&key));
        let stamp = Stamp { origin: 0, timestamp };
        batch.put(&Event::Record(Record { port: MAIN_PORT, stamp, bytes }));
        self.run(&batch)
    }

    /// Moves the watermark, and fires the event-time timers that are due.
    pub fn advance_watermark(&mut self, watermark: i64) -> Result<(), SetupError> {
        self.watermark = watermark;
        let mut batch = self.batch();
        self.add_due_timers(Timer::event_time(watermark), &mut batch);
        batch.put(&Event::Watermark(watermark));
        self.run(&batch)
    }

    /// Moves the clock, which TTL follows too, and fires the processing-time timers that are due.
    pub fn advance_processing_time(&mut self, now: i64) -> Result<(), SetupError> {
        self.memory.lock().now = now;
        // A timer may set another that is due.
        loop {
            let mut batch = self.batch();
            if !self.add_due_timers(Timer::processing_time(now), &mut batch) {
                return Ok(());
            }
            self.run(&batch)?;
        }
    }

    /// Reads or changes a key's state, as the function could.
    pub fn with_state<T>(
        &mut self,
        key: F::Key<'static>,
        access: impl FnOnce(&mut F::State) -> T,
    ) -> Result<T, SetupError> {
        let key = self.meet(&key)?;
        self.driver
            .with_stage(|stage, output| stage.inspect(&key, output, access))
            .map_err(error::<F>)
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
        self.take(MAIN_PORT)
    }

    /// The same for a side output, as in `take_side_output(|state| &state.late)`.
    pub fn take_side_output<T: Decode<'static>>(
        &mut self,
        choose: impl FnOnce(&F::State) -> &SideOutput<T>,
    ) -> Vec<T> {
        let port = self
            .driver
            .with_stage(|stage, output| stage.inspect(&[], output, |state| choose(state).port()));
        self.take(port.expect("choosing reads no state"))
            .into_iter()
            .map(|output| output.value)
            .collect()
    }

    fn take<T: Decode<'static>>(&self, port: u8) -> Vec<Output<T>> {
        const WRITTEN: &str = "a type reads what it has written";
        let (_, layout) = bind(&T::schema(), &T::shape(), Usage::ReadProjection, Matching::ByName)
            .expect(WRITTEN);
        let scratch: &Scratch = Box::leak(Box::default());
        let decode = |Output { value, timestamp }: Output<Vec<u8>>| Output {
            value: decode_record(value.leak(), scratch, &layout).expect(WRITTEN),
            timestamp,
        };
        self.memory.lock().outputs.remove(&port).into_iter().flatten().map(decode).collect()
    }

    fn meet(&mut self, key: &F::Key<'static>) -> Result<Vec<u8>, SetupError> {
        let key = bytes_of(key)?;
        self.memory.lock().meet(&key);
        Ok(key)
    }

    /// A batch after which Rust keeps no key.
    fn batch(&self) -> EventWriter {
        let (now, mut batch) = (self.memory.lock().now, EventWriter::new());
        let (most_bytes, latest_timers) = (u64::MAX, [i64::MAX; 2]);
        batch.put(&Event::Start(Start { now, most_bytes, latest_timers, ..Start::default() }));
        batch.put(&Event::Clock(self.watermark));
        batch
    }

    /// Hands over the timers of `limit`'s clock that are due by then, and says whether there are any.
    fn add_due_timers(&self, limit: Timer, batch: &mut EventWriter) -> bool {
        let range = (Timer::new(limit.domain(), i64::MIN), 0)..=(limit, KeyId::MAX);
        let mut memory = self.memory.lock();
        let due: Vec<_> = memory.timers.range(range).copied().collect();
        for &(timer, key) in &due {
            memory.timers.remove(&(timer, key));
            batch.put(&Event::Key(&memory.keys[key]));
            batch.put(&Event::TimerDue(timer.domain(), timer.time()));
        }
        !due.is_empty()
    }

    fn run(&mut self, batch: &EventWriter) -> Result<(), SetupError> {
        self.driver.run_batch(batch.events()).map_err(error::<F>)?;
        self.memory.lock().failure.take().map_or(Ok(()), |message| Err(message.into()))
    }
}

fn error<F: Process>(stop: Stop) -> SetupError {
    Export::of::<F>().explain(stop).into()
}

/// A value under its default type.
fn bytes_of<T: Encode>(value: &T) -> Result<Vec<u8>, SetupError> {
    let (_, layout) = bind(&T::schema(), &T::shape(), Usage::WriteResults, Matching::ByName)?;
    let mut bytes = Vec::new();
    encode_record(value, &mut bytes, &layout)?;
    Ok(bytes)
}
