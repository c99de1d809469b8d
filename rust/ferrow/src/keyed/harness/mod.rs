//! Runs a keyed function in a plain Rust test.

pub(crate) mod job;
mod memory;

use ferrow_codec::{Decode, Encode, Typed};
use ferrow_protocol::MAIN_PORT;

use self::job::Job;
use super::SideOutput;
use super::function::Process;
use crate::engine::function::Export;
use crate::stage::keyed::Keyed;
use crate::{Params, SetupError};

/// The function `F` with state in memory, and clocks that the test moves, as in STREAMING mode.
///
/// After each call the state goes through Flink's bytes, under its default types. What would fail
/// a job is an `Err`. Results may borrow, so their bytes are never freed.
pub struct Harness<F: Process>(Job<Keyed<F>>);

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
        Job::new(Export::of::<F>(), params, None, Keyed::new).map(Self)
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
        self.0.process(&bytes_of(&key)?, None, timestamp, &bytes_of(&input)?)
    }

    /// Moves the watermark, and fires the event-time timers that are due.
    pub fn advance_watermark(&mut self, watermark: i64) -> Result<(), SetupError> {
        self.0.advance_watermark(watermark)
    }

    /// Moves the clock, which TTL follows too, and fires the processing-time timers that are due.
    pub fn advance_processing_time(&mut self, now: i64) -> Result<(), SetupError> {
        self.0.advance_processing_time(now)
    }

    /// Reads or changes a key's state, as the function could.
    pub fn with_state<T>(
        &mut self,
        key: F::Key<'static>,
        access: impl FnOnce(&mut F::State) -> T,
    ) -> Result<T, SetupError> {
        let key = bytes_of(&key)?;
        self.0.with_stage(|stage, output| stage.inspect(&key, output, access))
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
        self.0.take(MAIN_PORT, &F::Output::<'static>::schema())
    }

    /// The same for a side output, as in `take_side_output(|state| &state.late)`.
    pub fn take_side_output<T: Decode<'static>>(
        &mut self,
        choose: impl FnOnce(&F::State) -> &SideOutput<T>,
    ) -> Vec<T> {
        let port = self
            .0
            .with_stage(|stage, output| stage.inspect(&[], output, |state| choose(state).port()));
        let results = self.0.take(port.expect("choosing reads no state"), &T::schema());
        results.into_iter().map(|output| output.value).collect()
    }
}

/// A value under its default type.
fn bytes_of<T: Encode>(value: &T) -> Result<Vec<u8>, SetupError> {
    job::bytes_of(value, &T::schema())
}
