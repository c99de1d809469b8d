//! Pairs the results of a map, flat_map or filter with their inputs.

use ferrow_codec::internal::{Layout, encode_record};
use ferrow_codec::{Encode, RowKind};
use ferrow_protocol::Chunk;

use super::Sink;
use super::courier::Courier;
use super::function::Export;
use super::outcome::{Stop, unwritable};
use super::recovery::PanicFails;

/// The input that results belong to.
#[derive(Clone, Copy, Default)]
pub(super) struct Origin {
    pub index: u32,
    pub kind: RowKind,
}

/// What stays the same for the outputs of every batch.
pub(super) struct OutputPlan {
    pub export: Export,
    pub layout: Option<Layout>,
    /// False if the function sets its outputs' kind itself.
    pub inherits_kind: bool,
    pub panic_fails: PanicFails,
}

/// Where a function's results go.
pub struct Outputs<'a> {
    plan: &'a OutputPlan,
    courier: &'a mut Courier,
    sink: Sink<'a>,
    origin: Origin,
}

impl<'a> Outputs<'a> {
    pub(super) fn new(plan: &'a OutputPlan, courier: &'a mut Courier, sink: Sink<'a>) -> Self {
        courier.start();
        Self { plan, courier, sink, origin: Origin::default() }
    }

    /// Adds one output of the current input.
    #[inline]
    pub fn emit<T: Encode>(&mut self, value: &T) -> Result<(), Stop> {
        let layout = self.plan.layout.as_ref().expect("only a filter has no output type");
        let write = |out: &mut Vec<u8>| encode_record(value, out, layout);
        let record = self.courier.chunk.output(Chunk::MAIN_OUTPUT, self.origin.index, write);
        let record = record.map_err(unwritable)?;
        if self.origin.kind != RowKind::Insert && self.plan.inherits_kind {
            layout.set_kind(record, self.origin.kind);
        }
        self.courier.send_if_full(self.sink)
    }

    /// Keeps or drops the current input.
    #[inline]
    pub fn keep(&mut self, is_kept: bool) -> Result<(), Stop> {
        if is_kept {
            self.courier.chunk.forward(self.origin.index);
        }
        self.courier.send_if_full(self.sink)
    }

    /// Runs `work` for one input, and reports it if that record fails.
    #[inline(always)]
    pub(super) fn for_input(
        &mut self,
        origin: Origin,
        work: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.origin = origin;
        match self.plan.panic_fails.run(|| work(self)) {
            Err(Stop::Record(problem)) => {
                self.courier.fail(origin.index, &self.plan.export.report(&problem), self.sink)
            }
            other => other,
        }
    }

    pub(super) fn panic_fails(&self) -> PanicFails {
        self.plan.panic_fails
    }

    pub(super) fn watermark(&mut self, timestamp: i64) -> Result<(), Stop> {
        self.courier.watermark(timestamp, self.sink)
    }

    pub(super) fn finish(&mut self) -> Result<(), Stop> {
        self.courier.finish(self.sink)
    }

    #[cfg(feature = "async")]
    pub(super) fn send(&mut self) -> Result<(), Stop> {
        self.courier.send(self.sink)
    }
}
