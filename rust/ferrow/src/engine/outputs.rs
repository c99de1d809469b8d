//! Collects a batch's results into chunks, and sends each as it fills.

use std::time::{Duration, Instant};

use ferrow_codec::internal::{Layout, encode_record};
use ferrow_codec::{Encode, RowKind};
use ferrow_protocol::Chunk;

use super::Sink;
use super::function::Export;
use super::outcome::Stop;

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
    pub chunk_bytes: usize,
}

/// Where a function's results go.
pub struct Outputs<'a> {
    plan: &'a OutputPlan,
    chunk: &'a mut Chunk,
    sink: Sink<'a>,
    origin: Origin,
    /// The time spent so far, not counting the host's, and the start of the current stretch.
    busy: (Duration, Instant),
}

impl<'a> Outputs<'a> {
    pub(super) fn new(plan: &'a OutputPlan, chunk: &'a mut Chunk, sink: Sink<'a>) -> Self {
        chunk.clear();
        Self {
            plan,
            chunk,
            sink,
            origin: Origin::default(),
            busy: (Duration::ZERO, Instant::now()),
        }
    }

    /// Adds one output of the current input.
    #[inline]
    pub fn emit<T: Encode>(&mut self, value: &T) -> Result<(), Stop> {
        let layout = self.plan.layout.as_ref().expect("only a filter has no output type");
        let record =
            self.chunk.output(self.origin.index, |out| encode_record(value, out, layout)).map_err(
                |error| Stop::Record(format!("made an output that cannot be written: {error}")),
            )?;
        if self.origin.kind != RowKind::Insert && self.plan.inherits_kind {
            layout.set_kind(record, self.origin.kind);
        }
        self.send_if_full()
    }

    /// Keeps or drops the current input.
    #[inline]
    pub fn keep(&mut self, is_kept: bool) -> Result<(), Stop> {
        if is_kept {
            self.chunk.forward(self.origin.index);
        }
        self.send_if_full()
    }

    /// Runs `work` for one input, and reports it if that record fails.
    #[inline(always)]
    pub(super) fn for_input(
        &mut self,
        origin: Origin,
        work: impl FnOnce(&mut Self) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.origin = origin;
        match work(self) {
            Err(Stop::Record(problem)) => self.fail(&problem),
            other => other,
        }
    }

    #[cold]
    fn fail(&mut self, problem: &str) -> Result<(), Stop> {
        self.chunk.failure(self.origin.index, &self.plan.export.report(problem));
        // The host may fail the job, and then the function must not see later records.
        self.send()
    }

    pub(super) fn watermark(&mut self, timestamp: i64) -> Result<(), Stop> {
        self.chunk.watermark(timestamp);
        self.send_if_full()
    }

    pub(super) fn finish(mut self) -> Result<(), Stop> {
        self.chunk.end(self.busy.0 + self.busy.1.elapsed());
        self.send()
    }

    #[inline]
    fn send_if_full(&mut self) -> Result<(), Stop> {
        if self.chunk.message().len() < self.plan.chunk_bytes { Ok(()) } else { self.send() }
    }

    pub(super) fn send(&mut self) -> Result<(), Stop> {
        let busy = self.busy.0 + self.busy.1.elapsed();
        let may_go_on = (self.sink)(self.chunk.message());
        self.busy = (busy, Instant::now());
        self.chunk.clear();
        if may_go_on { Ok(()) } else { Err(Stop::Host) }
    }
}
