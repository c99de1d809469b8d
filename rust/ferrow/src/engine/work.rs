//! Feeds a batch to a function, record by record or all at once.

use ferrow_codec::internal::{Layout, Shape, decode_record};
use ferrow_codec::{Decode, Scratch};
use ferrow_protocol::{Batch, Input};

use super::Sink;
use super::courier::Courier;
use super::function::Opening;
use super::outcome::{Stop, refuse_retraction, unreadable};
use super::outputs::{Origin, OutputPlan, Outputs};
use super::recovery::PanicFails;

/// What a function's batches have in common.
pub(super) struct Workplace {
    input: Layout,
    plan: OutputPlan,
    takes_retractions: bool,
    scratch: Scratch,
    courier: Courier,
}

impl Workplace {
    pub fn new(opening: &Opening<'_>, panic_fails: PanicFails) -> Self {
        let Opening { export, signature, bound, .. } = *opening;
        let sets_kind = signature.output.as_ref().is_some_and(Shape::has_kind);
        let keeps_kind = !sets_kind && bound.output.as_ref().is_none_or(Layout::has_kind);
        let courier = if signature.sql.is_some() { Courier::untimed } else { Courier::new };
        Self {
            input: bound.input.clone(),
            plan: OutputPlan {
                export,
                layout: bound.output.clone(),
                inherits_kind: !sets_kind,
                panic_fails,
            },
            takes_retractions: keeps_kind || signature.input.has_kind(),
            scratch: Scratch::new(),
            courier: courier(opening.chunk_bytes),
        }
    }

    pub fn work<'a>(&'a mut self, batch: Batch<'a>, sink: Sink<'a>) -> Work<'a> {
        self.scratch.clear();
        let outputs = Outputs::new(&self.plan, &mut self.courier, sink);
        Work {
            batch,
            reader: Inputs {
                layout: &self.input,
                scratch: &self.scratch,
                takes_retractions: self.takes_retractions,
            },
            outputs,
        }
    }
}

/// One batch, and where its results go.
pub struct Work<'a> {
    batch: Batch<'a>,
    reader: Inputs<'a>,
    outputs: Outputs<'a>,
}

struct Inputs<'a> {
    layout: &'a Layout,
    scratch: &'a Scratch,
    takes_retractions: bool,
}

impl<'a> Inputs<'a> {
    #[inline(always)]
    fn read<I: Decode<'a>>(&self, bytes: &'a [u8]) -> Result<I, Stop> {
        if !self.takes_retractions {
            refuse_retraction(self.layout.kind_of(bytes))?;
        }
        decode_record(bytes, self.scratch, self.layout).map_err(unreadable)
    }
}

impl<'a> Work<'a> {
    /// Calls `function` with each record.
    pub fn one_by_one<I: Decode<'a>>(
        mut self,
        mut function: impl FnMut(I, &mut Outputs<'a>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let mut index = 0;
        while let Some(input) = self.batch.next_input()? {
            match input {
                Input::Watermark(timestamp) => self.outputs.watermark(timestamp)?,
                Input::Record { bytes, .. } => {
                    let origin = Origin { index, kind: self.reader.layout.kind_of(bytes) };
                    self.outputs
                        .for_input(origin, |outputs| function(self.reader.read(bytes)?, outputs))?;
                    index += 1;
                }
            }
        }
        self.outputs.finish()
    }

    /// Calls `function` once with every record that can be read, unless there is none. If it fails
    /// as a record does, each of them fails.
    pub fn all_at_once<I: Decode<'a>>(
        mut self,
        function: impl FnOnce(Vec<I>, &mut Pending<'a>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let (mut records, mut entries) = (Vec::new(), Vec::new());
        let mut index = 0;
        while let Some(input) = self.batch.next_input()? {
            entries.push(match input {
                Input::Watermark(timestamp) => Entry::Watermark(timestamp),
                Input::Record { bytes, .. } => {
                    let origin = Origin { index, kind: self.reader.layout.kind_of(bytes) };
                    index += 1;
                    let record = self.reader.read(bytes);
                    Entry::Record(origin, record.map(|record| records.push(record)))
                }
            });
        }
        let mut pending =
            Pending { entries: Some(entries), expected: records.len(), outputs: self.outputs };
        if records.is_empty() {
            return pending.replay(|_| Ok(()));
        }
        match pending.panic_fails().run(|| function(records, &mut pending)) {
            Err(Stop::Record(problem)) if pending.entries.is_some() => {
                pending.replay(|_| Err(Stop::Record(problem.clone())))
            }
            other => other,
        }
    }
}

enum Entry {
    Watermark(i64),
    /// A record, and whether it could be read and so went to the function.
    Record(Origin, Result<(), Stop>),
}

/// A batch whose records are with the function.
pub struct Pending<'a> {
    /// `None` once results have begun to leave.
    entries: Option<Vec<Entry>>,
    expected: usize,
    outputs: Outputs<'a>,
}

impl<'a> Pending<'a> {
    /// Tells the host that the function is still at work, and asks whether it may go on.
    #[cfg(feature = "async")]
    pub(super) fn pulse(&mut self) -> Result<(), Stop> {
        self.outputs.send()
    }

    pub(super) fn panic_fails(&self) -> PanicFails {
        self.outputs.panic_fails()
    }

    /// Pairs each result with its input.
    pub fn settle<R: IntoIterator>(
        &mut self,
        results: R,
        mut emit: impl FnMut(R::Item, &mut Outputs<'a>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let expected = self.expected;
        let results: Vec<_> = results.into_iter().take(expected + 1).collect();
        // Checked before anything leaves: after a gap, results would get the wrong timestamps.
        if results.len() != expected {
            let count = if results.len() > expected {
                "too many".to_owned()
            } else {
                results.len().to_string()
            };
            return Err(Stop::Batch(format!(
                "returned {count} results for a batch of {expected} records; it must return one for each, in order"
            )));
        }
        let mut results = results.into_iter();
        self.replay(|outputs| emit(results.next().expect("the count was checked"), outputs))
    }

    /// Goes through the batch in order, calling `next` for each record that the function got.
    fn replay(
        &mut self,
        mut next: impl FnMut(&mut Outputs<'a>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        for entry in self.entries.take().into_iter().flatten() {
            match entry {
                Entry::Watermark(timestamp) => self.outputs.watermark(timestamp),
                Entry::Record(origin, Ok(())) => self.outputs.for_input(origin, &mut next),
                Entry::Record(origin, Err(error)) => self.outputs.for_input(origin, |_| Err(error)),
            }?;
        }
        self.outputs.finish()
    }
}
