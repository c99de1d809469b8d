//! A map, flat_map or filter, which gets its records one by one or all at once.

use ferrow_codec::internal::{Layout, Shape};
use ferrow_codec::{Decode, Scratch};
use ferrow_protocol::{Event, Events, Record};

use super::input::InputType;
use super::results::{Results, Rules};
use crate::Setup;
use crate::engine::function::{Opening, Started};
use crate::engine::outcome::Stop;
use crate::engine::output::Output;
use crate::engine::recovery::PanicFails;

/// Makes the state `S`, and pairs it with the code that runs a batch.
pub fn stateless_stage<S: Setup>(
    opening: &Opening<'_>,
    panic_fails: PanicFails,
    run: fn(&mut S, Batch<'_>) -> Result<(), Stop>,
) -> Started {
    let (mut state, mut batches) = (S::setup(opening.params)?, Batches::new(opening, panic_fails));
    Ok(Box::new(move |events: Events<'_>, output: &mut Output| {
        run(&mut state, batches.next(events, output))
    }))
}

/// What a stage's batches have in common.
pub(super) struct Batches {
    rules: Rules,
    scratch: Scratch,
}

impl Batches {
    pub fn new(opening: &Opening<'_>, panic_fails: PanicFails) -> Self {
        let Opening { signature, bound, .. } = *opening;
        let sets_kind = signature.output.as_ref().is_some_and(Shape::has_kind);
        let keeps_kind = !sets_kind && bound.output.as_ref().is_none_or(Layout::has_kind);
        let input = InputType::new(&signature.input, &bound.input, keeps_kind);
        let output = bound.output.clone();
        let rules = Rules { input, output, inherits_kind: !sets_kind, panic_fails };
        Self { rules, scratch: Scratch::new() }
    }

    pub fn next<'a>(&'a mut self, events: Events<'a>, output: &'a mut Output) -> Batch<'a> {
        self.scratch.clear();
        Batch { events, rules: &self.rules, scratch: &self.scratch, output }
    }
}

/// Some events, and where their results go.
pub struct Batch<'a> {
    events: Events<'a>,
    rules: &'a Rules,
    scratch: &'a Scratch,
    output: &'a mut Output,
}

impl<'a> Batch<'a> {
    /// Calls `function` with each record.
    pub fn one_by_one<I: Decode<'a>>(
        self,
        mut function: impl FnMut(I, &mut Results<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { mut events, rules, scratch, output } = self;
        while output.takes_records() {
            if let Some(record) = events.next_record()? {
                rules.for_input(&record, output, |results| {
                    function(rules.read(&record, scratch)?, results)
                })?;
            } else {
                let Some(other) = events.next_unread()? else { return Ok(()) };
                output.pass_on(&other)?;
            }
        }
        return_records(events, output)
    }

    /// Calls `function` once with every record that can be read, unless there is none. If it fails
    /// as a record does, each of them fails.
    pub fn all_at_once<I: Decode<'a>>(
        self,
        function: impl FnOnce(Vec<I>, &mut Pending<'a>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { mut events, rules, scratch, output } = self;
        let (mut inputs, mut entries) = (Vec::new(), Vec::new());
        loop {
            while let Some(record) = events.next_record()? {
                let input = rules.panic_fails.run(|| rules.read(&record, scratch));
                entries.push(Entry::Record(record, input.map(|input| inputs.push(input))));
            }
            let Some(other) = events.next_unread()? else { break };
            entries.push(Entry::Other(other));
        }
        let mut pending = Pending { entries: Some(entries), expected: inputs.len(), rules, output };
        if inputs.is_empty() {
            return pending.replay(|_| Ok(()));
        }
        match rules.panic_fails.run(|| function(inputs, &mut pending)) {
            Err(Stop::Record(problem)) if pending.entries.is_some() => {
                pending.replay(|_| Err(Stop::Record(problem.clone())))
            }
            other => other,
        }
    }
}

#[cold]
fn return_records(mut events: Events<'_>, output: &mut Output) -> Result<(), Stop> {
    while let Some(event) = events.next_event()? {
        if let Event::Record(_) = event {
            output.return_record(&[], None, event, i64::MIN)?;
        } else if let Some(other) = output.admit(&[], event)? {
            output.put(&other)?;
        }
    }
    Ok(())
}

enum Entry<'a> {
    /// A record, and whether it could be read and so went to the function.
    Record(Record<'a>, Result<(), Stop>),
    Other(Events<'a>),
}

/// A batch whose records are with the function.
pub struct Pending<'a> {
    /// `None` once results have begun to leave.
    entries: Option<Vec<Entry<'a>>>,
    expected: usize,
    pub(super) rules: &'a Rules,
    pub(super) output: &'a mut Output,
}

impl Pending<'_> {
    /// Pairs each result with its input.
    pub fn settle<R: IntoIterator>(
        &mut self,
        results: R,
        mut emit: impl FnMut(R::Item, &mut Results<'_>) -> Result<(), Stop>,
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
        self.replay(|out| emit(results.next().expect("the count was checked"), out))
    }

    /// Goes through the batch in order, calling `next` for each record that the function got.
    fn replay(
        &mut self,
        mut next: impl FnMut(&mut Results<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let Self { rules, output, .. } = self;
        // The results are all at hand, so they can leave together.
        output.postpone_progress();
        for entry in self.entries.take().into_iter().flatten() {
            match entry {
                Entry::Record(record, Ok(())) => rules.for_input(&record, output, &mut next),
                Entry::Record(record, Err(error)) => output.settle(&record, Err(error)),
                Entry::Other(events) => output.pass_on(&events),
            }?;
        }
        Ok(())
    }
}
