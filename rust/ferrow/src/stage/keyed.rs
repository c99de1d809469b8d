//! A keyed function, with the results that one record at a time would give.

use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;
use std::sync::Arc;

use ferrow_codec::Scratch;
use ferrow_codec::internal::{Layout, decode_record};
use ferrow_protocol::{Event, Events, Record, Slot};

use super::{Stage, read_input};
use crate::engine::function::{Opening, Started};
use crate::engine::outcome::Stop;
use crate::engine::output::Output;
use crate::keyed::function::{Process, Step};
use crate::keyed::scope::{Cause, Moment, Scope, Types};
use crate::keyed::timers::Timers;
use crate::keyed::{Context, State, Timer};
use crate::{Setup, SetupError};

/// Once a batch has fetched this much, it writes its state back and lets go of it.
const MOST_FETCHED_BYTES: usize = 32 << 20;

/// Sets `F` up for one subtask.
pub fn keyed_stage<F: Process>(opening: &Opening<'_>) -> Started {
    Ok(Box::new(Keyed::<F>::new(opening)?))
}

/// What lasts from one batch to the next.
pub(crate) struct Keyed<F: Process> {
    setup: F::Setup,
    types: Arc<Types>,
    input: Layout,
    takes_retractions: bool,
    scratch: Scratch,
    /// In BATCH mode, which has no checkpoints, the timers of a key that has not ended.
    unfinished: Timers,
}

impl<F: Process> Keyed<F> {
    pub fn new(opening: &Opening<'_>) -> Result<Self, SetupError> {
        Ok(Self {
            setup: F::Setup::setup(opening.params)?,
            types: Arc::new(Types::of::<F>(opening.bound)),
            input: opening.bound.input.clone(),
            takes_retractions: opening.signature.input.has_kind(),
            scratch: Scratch::new(),
            unfinished: Timers::all_own(),
        })
    }

    /// Lets a test read or change the state of the key in the first slot.
    pub fn inspect<T>(
        &self,
        output: &mut Output,
        access: impl FnOnce(&mut F::State) -> T,
    ) -> Result<T, Stop> {
        let scope = Scope::new(output.lend(), Arc::clone(&self.types), F::HAS_ON_TIMER);
        within(scope, output, |scope| {
            let mut state = F::State::connect(scope);
            let found =
                scope.call_user(Moment::default(), &mut state, |state| Ok(access(state)))?;
            scope.step(&mut state, Step::Save).map(|()| found)
        })
    }
}

/// A state's handles outlive any borrow, so their scope owns the output. This gives it back.
fn within<T>(scope: Scope, output: &mut Output, work: impl FnOnce(&Rc<Scope>) -> T) -> T {
    let scope = Rc::new(scope);
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(&scope)));
    *output = scope.output.borrow_mut().lend();
    outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
}

impl<F: Process> Stage for Keyed<F> {
    fn run(&mut self, mut events: Events<'_>, output: &mut Output) -> Result<(), Stop> {
        let Some(Event::Start { now, is_sorted, is_remote }) = events.next_event()? else {
            return Err(Stop::Batch("was sent a batch that has no keys".to_owned()));
        };
        let mut timers =
            if is_sorted { mem::take(&mut self.unfinished) } else { Timers::default() };
        let (keys, record_keys) = survey(events.clone(), &mut timers)?;
        let mut scope = Scope::new(output.lend(), Arc::clone(&self.types), F::HAS_ON_TIMER);
        (scope.is_remote, scope.now, scope.record_keys) = (is_remote, now, record_keys);
        scope.timers.replace(timers);
        self.scratch.clear();

        let timers = within(scope, output, |scope| {
            let mut run = Run::<F> {
                setup: &mut self.setup,
                state: F::State::connect(scope),
                contexts: keys.iter().map(|_| None).collect(),
                keys,
                input: &self.input,
                takes_retractions: self.takes_retractions,
                scratch: &self.scratch,
                scope,
            };
            if F::HAS_PREFETCH {
                run.prefetch(events.clone())?;
            }
            run.replay(events, is_sorted).map(|()| scope.timers.take())
        })?;
        if is_sorted {
            self.unfinished = timers;
            self.unfinished.renumber();
            return Ok(());
        }
        timers.into_changes().into_iter().try_for_each(|((slot, timer), is_set)| {
            let change = if is_set { Event::SetTimer } else { Event::DeleteTimer };
            output.put(&change(slot, timer.domain(), timer.time()))
        })
    }
}

/// Gives each slot's key and each record's slot, and tells `timers` those that come due.
fn survey<'a>(
    mut events: Events<'a>,
    timers: &mut Timers,
) -> Result<(Vec<&'a [u8]>, Vec<Slot>), Stop> {
    let (mut keys, mut record_keys, mut slot) = (Vec::new(), Vec::new(), 0);
    while let Some(event) = events.next_event()? {
        match event {
            Event::NewKey(bytes) => {
                slot = keys.len() as Slot;
                keys.push(bytes);
            }
            Event::Key(known) => slot = known,
            Event::Record(_) => record_keys.push(slot),
            Event::Watermark(watermark) => timers.adopt_through(watermark),
            Event::TimerDue(domain, time) => timers.adopt(slot, Timer::new(domain, time)),
            _ => {}
        }
    }
    Ok((keys, record_keys))
}

type ContextOf<'a, F> = Context<<F as Process>::Key<'a>, <F as Process>::Output<'a>>;

/// One batch.
struct Run<'a, F: Process> {
    setup: &'a mut F::Setup,
    state: F::State,
    keys: Vec<&'a [u8]>,
    contexts: Vec<Option<ContextOf<'a, F>>>,
    input: &'a Layout,
    takes_retractions: bool,
    scratch: &'a Scratch,
    scope: &'a Rc<Scope>,
}

impl<'a, F: Process> Run<'a, F> {
    fn prefetch(&mut self, mut events: Events<'a>) -> Result<(), Stop> {
        let mut slots = self.scope.record_keys.iter();
        while let Some(event) = events.next_event()? {
            if let Event::Record(Record { bytes, .. }) = event
                && let Some(&slot) = slots.next()
                && let Ok(input) = decode_record(bytes, self.scratch, self.input)
            {
                self.scope.call(Moment { slot, ..Moment::default() }, || {
                    F::prefetch(self.setup, &self.state, input);
                    Ok(())
                })?;
            }
        }
        self.scope.step(&mut self.state, Step::FetchHinted)
    }

    fn replay(&mut self, mut events: Events<'a>, is_sorted: bool) -> Result<(), Stop> {
        let (mut slot, mut slots) = (0, 0);
        while let Some(event) = events.next_event()? {
            match event {
                Event::Record(record) => self.record(slot, &record)?,
                Event::Watermark(watermark) => {
                    if !is_sorted {
                        self.scope.watermark.set(watermark);
                        self.fire(Timer::event_time(watermark))?;
                    }
                    self.scope.put(&Event::Watermark(watermark))?;
                }
                Event::Clock(watermark) => self.scope.watermark.set(watermark),
                Event::TimerDue(domain, time) => self.fire(Timer::new(domain, time))?,
                Event::NewKey(_) => (slot, slots) = (slots, slots + 1),
                Event::Key(known) => slot = known,
                Event::KeyEnd => self.end_key(slot)?,
                other => self.scope.put(&other)?,
            }
        }
        self.scope.step(&mut self.state, Step::Save)
    }

    fn record(&mut self, slot: Slot, record: &Record<'a>) -> Result<(), Stop> {
        let cause = Cause::Record(record.stamp.origin);
        let at = Moment { slot, timestamp: record.stamp.timestamp, cause };
        let input = read_input(record, self.scratch, self.input, self.takes_retractions);
        let outcome = input.and_then(|input| {
            self.call(at, |setup, state, context| F::process(setup, state, context, input))
        });
        self.scope.output.borrow_mut().settle(record, outcome)
    }

    /// A timer that fails has no record to send to a side output, so it fails the batch.
    fn fire(&mut self, limit: Timer) -> Result<(), Stop> {
        while let Some((at, timer)) = self.scope.next_due(limit) {
            self.call(at, |setup, state, context| F::on_timer(setup, state, context, timer))
                .map_err(|stop| match stop {
                    Stop::Record(problem) => {
                        Stop::Batch(format!("{problem} (in the timer for {})", timer.time()))
                    }
                    other => other,
                })?;
            self.scope.output.borrow_mut().report_progress()?;
        }
        Ok(())
    }

    /// Does what Flink's timer service and state backend for BATCH mode do.
    fn end_key(&mut self, slot: Slot) -> Result<(), Stop> {
        self.scope.watermark.set(i64::MAX);
        self.scope.has_key_ended.set(true);
        self.fire(Timer::event_time(i64::MAX))?;
        self.fire(Timer::processing_time(i64::MAX))?;
        self.scope.has_key_ended.set(false);
        self.scope.watermark.set(i64::MIN);
        self.scope.step(&mut self.state, Step::Forget(slot))
    }

    fn call(
        &mut self,
        at: Moment,
        work: impl FnOnce(&mut F::Setup, &mut F::State, &ContextOf<'a, F>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let context = match &mut self.contexts[at.slot as usize] {
            Some(context) => context,
            empty => {
                let layout = &self.scope.types.bound.key;
                let key = decode_record(self.keys[at.slot as usize], self.scratch, layout)
                    .map_err(|error| Stop::Record(format!("cannot take a key: {error}")))?;
                empty.insert(Context::new(self.scope, key))
            }
        };
        let outcome =
            self.scope.call_user(at, &mut self.state, |state| work(self.setup, state, context));
        if self.scope.fetched.get() > MOST_FETCHED_BYTES {
            self.scope.fetched.set(0);
            self.scope.step(&mut self.state, Step::Save)?;
        }
        outcome
    }
}
