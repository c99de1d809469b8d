//! Runs a keyed function's batch, with the results that one record at a time would give.

use std::cell::RefCell;
use std::mem;
use std::rc::Rc;
use std::sync::Arc;

use ferrow_codec::Scratch;
use ferrow_codec::internal::{Layout, decode_record};
use ferrow_protocol::{Batch, Change, Chunk, Input, Items, KeyedInput, Slot, Want};

use super::courier::Courier;
use super::entry::{receive, send};
use super::function::{Export, Opening, Runner};
use super::outcome::{Stop, refuse_retraction, unreadable};
use crate::keyed::desk::{Backend, Cause, Desk, Moment, Types, Write};
use crate::keyed::function::{Process, Step};
use crate::keyed::timers::Timers;
use crate::keyed::{Context, State, Timer};
use crate::{Setup, SetupError};

/// Once a batch has fetched this much, it writes its state back and lets go of it.
const MOST_FETCHED_BYTES: usize = 32 << 20;

/// Sets `F` up for one subtask.
pub fn keyed_runner<F: Process>(opening: &Opening<'_>) -> Result<Runner, SetupError> {
    let mut subtask = Subtask::<F> {
        setup: F::Setup::setup(opening.params)?,
        types: Arc::new(Types::of::<F>(opening.bound)),
        input: opening.bound.input.clone(),
        takes_retractions: opening.signature.input.has_kind(),
        courier: Courier::new(opening.chunk_bytes),
        scratch: Scratch::new(),
        unfinished: Timers::all_own(),
    };
    // Handles outlive any borrow, so they reach the host through the entry point.
    Ok(Box::new(move |batch, _| subtask.run(batch)))
}

/// What lasts from one batch to the next.
struct Subtask<F: Process> {
    setup: F::Setup,
    types: Arc<Types>,
    input: Layout,
    takes_retractions: bool,
    courier: Courier,
    scratch: Scratch,
    /// In BATCH mode, which has no checkpoints, the timers of a key that has not ended.
    unfinished: Timers,
}

impl<F: Process> Subtask<F> {
    fn run(&mut self, mut batch: Batch<'_>) -> Result<(), Stop> {
        let Some(KeyedInput::Start { now, is_sorted, is_far }) = batch.next_keyed()? else {
            return Err(Stop::Batch("was sent a batch that has no keys".to_owned()));
        };
        self.courier.start();
        let job = Rc::new(Job(RefCell::new(self.courier.lend())));
        let mut desk = Desk::new(job.clone(), Arc::clone(&self.types), F::HAS_ON_TIMER);
        desk.is_far = is_far;
        desk.now.set(now);
        if is_sorted {
            mem::swap(desk.timers.get_mut(), &mut self.unfinished);
        }
        let keys = survey(batch.clone(), &mut desk)?;

        self.scratch.clear();
        let desk = Rc::new(desk);
        let mut run = Run::<F> {
            setup: &mut self.setup,
            state: F::State::connect(&desk),
            contexts: keys.iter().map(|_| None).collect(),
            keys,
            input: &self.input,
            takes_retractions: self.takes_retractions,
            scratch: &self.scratch,
            desk: &desk,
            job: &job,
        };
        if F::HAS_PREFETCH {
            run.prefetch(batch.clone())?;
        }
        run.replay(batch, is_sorted)?;

        let (timers, courier) = (desk.timers.take(), &mut *job.0.borrow_mut());
        if is_sorted {
            self.unfinished = timers;
            self.unfinished.renumber();
        } else {
            for ((slot, timer), is_set) in timers.into_changes() {
                courier.chunk.timer(slot, timer.domain(), timer.time(), is_set);
                courier.send_if_full(&send)?;
            }
        }
        courier.finish(&send)?;
        self.courier = courier.lend();
        Ok(())
    }
}

/// Tells the desk each record's key and the timers that come due, and gives each slot's key.
fn survey<'a>(mut batch: Batch<'a>, desk: &mut Desk) -> Result<Vec<&'a [u8]>, Stop> {
    let (mut keys, mut slot) = (Vec::new(), 0);
    while let Some(entry) = batch.next_keyed()? {
        let timers = desk.timers.get_mut();
        match entry {
            KeyedInput::NewKey(bytes) => {
                slot = keys.len() as Slot;
                keys.push(bytes);
            }
            KeyedInput::Key(known) => slot = known,
            KeyedInput::Plain(Input::Record { .. }) => desk.record_keys.push(slot),
            KeyedInput::Plain(Input::Watermark(watermark)) => timers.adopt_through(watermark),
            KeyedInput::Timer(domain, time) => timers.adopt(slot, Timer::new(domain, time)),
            KeyedInput::Start { .. } | KeyedInput::Clock(_) | KeyedInput::KeyEnd => {}
        }
    }
    Ok(keys)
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
    desk: &'a Rc<Desk>,
    job: &'a Job,
}

impl<'a, F: Process> Run<'a, F> {
    fn prefetch(&mut self, mut batch: Batch<'a>) -> Result<(), Stop> {
        let mut slots = self.desk.record_keys.iter();
        while let Some(entry) = batch.next_keyed()? {
            if let KeyedInput::Plain(Input::Record { bytes, .. }) = entry
                && let Some(&slot) = slots.next()
                && let Ok(input) = decode_record(bytes, self.scratch, self.input)
            {
                self.desk.call(Moment { slot, ..Moment::default() }, || {
                    F::prefetch(self.setup, &self.state, input);
                    Ok(())
                })?;
            }
        }
        self.desk.step(&mut self.state, Step::FetchHinted)
    }

    fn replay(&mut self, mut batch: Batch<'a>, is_sorted: bool) -> Result<(), Stop> {
        let (mut index, mut slot, mut slots) = (0, 0, 0);
        while let Some(entry) = batch.next_keyed()? {
            match entry {
                KeyedInput::Plain(Input::Record { timestamp, bytes }) => {
                    self.record(
                        Moment { slot, timestamp, cause: Cause::Record(index) },
                        index,
                        bytes,
                    )?;
                    index += 1;
                }
                KeyedInput::Plain(Input::Watermark(watermark)) => {
                    if !is_sorted {
                        self.desk.watermark.set(watermark);
                        self.fire(Timer::event_time(watermark))?;
                    }
                    self.job.0.borrow_mut().watermark(watermark, &send)?;
                }
                KeyedInput::Clock(watermark) => self.desk.watermark.set(watermark),
                KeyedInput::Timer(domain, time) => self.fire(Timer::new(domain, time))?,
                KeyedInput::NewKey(_) => (slot, slots) = (slots, slots + 1),
                KeyedInput::Key(known) => slot = known,
                KeyedInput::KeyEnd => self.end_key(slot)?,
                KeyedInput::Start { .. } => {}
            }
        }
        self.desk.step(&mut self.state, Step::Save)
    }

    fn record(&mut self, at: Moment, index: u32, bytes: &'a [u8]) -> Result<(), Stop> {
        let taken = if self.takes_retractions {
            Ok(())
        } else {
            refuse_retraction(self.input.kind_of(bytes))
        };
        let outcome = taken
            .and_then(|()| decode_record(bytes, self.scratch, self.input).map_err(unreadable))
            .and_then(|input| {
                self.call(at, |setup, state, context| F::process(setup, state, context, input))
            });
        match outcome {
            Err(Stop::Record(problem)) => {
                self.job.0.borrow_mut().fail(index, &Export::of::<F>().report(&problem), &send)
            }
            other => other,
        }
    }

    /// A timer that fails has no record to send to a side output, so it fails the batch.
    fn fire(&mut self, limit: Timer) -> Result<(), Stop> {
        while let Some((at, timer)) = self.desk.next_due(limit) {
            self.job.add(|chunk| chunk.firing(timer.domain(), timer.time()))?;
            self.call(at, |setup, state, context| F::on_timer(setup, state, context, timer))
                .map_err(|stop| match stop {
                    Stop::Record(problem) => {
                        Stop::Batch(format!("{problem} (in the timer for {})", timer.time()))
                    }
                    other => other,
                })?;
        }
        Ok(())
    }

    /// Does what Flink's timer service and state backend for BATCH mode do.
    fn end_key(&mut self, slot: Slot) -> Result<(), Stop> {
        self.desk.watermark.set(i64::MAX);
        self.desk.has_key_ended.set(true);
        self.fire(Timer::event_time(i64::MAX))?;
        self.fire(Timer::processing_time(i64::MAX))?;
        self.desk.has_key_ended.set(false);
        self.desk.watermark.set(i64::MIN);
        self.desk.step(&mut self.state, Step::Forget(slot))
    }

    fn call(
        &mut self,
        at: Moment,
        work: impl FnOnce(&mut F::Setup, &mut F::State, &ContextOf<'a, F>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let context = match &mut self.contexts[at.slot as usize] {
            Some(context) => context,
            empty => {
                let layout = &self.desk.types.bound.key;
                let key = decode_record(self.keys[at.slot as usize], self.scratch, layout)
                    .map_err(|error| Stop::Record(format!("cannot take a key: {error}")))?;
                empty.insert(Context::new(self.desk, key))
            }
        };
        let outcome =
            self.desk.call_user(at, &mut self.state, |state| work(self.setup, state, context));
        if self.desk.fetched.get() > MOST_FETCHED_BYTES {
            self.desk.fetched.set(0);
            self.desk.step(&mut self.state, Step::Save)?;
        }
        outcome
    }
}

/// The running job, which is reached by the chunks of the reply.
struct Job(RefCell<Courier>);

impl Job {
    fn add(&self, entry: impl FnOnce(&mut Chunk)) -> Result<(), Stop> {
        let courier = &mut *self.0.borrow_mut();
        entry(&mut courier.chunk);
        courier.send_if_full(&send)
    }
}

impl Backend for Job {
    fn output(&self, tag: u8, at: Moment, write: Write<'_>) -> Result<(), Stop> {
        let index = if let Cause::Record(index) = at.cause { index } else { Chunk::OF_TIMER };
        let courier = &mut *self.0.borrow_mut();
        courier.chunk.output(tag, index, write)?;
        courier.send_if_full(&send)
    }

    fn fetch(&self, member: u8, wants: &[(Slot, Want)], answer: &mut Vec<u8>) -> Result<(), Stop> {
        let courier = &mut *self.0.borrow_mut();
        courier.chunk.fetch(member, wants);
        let answer = RefCell::new(answer);
        courier.send(&|message| send(message) && receive(&mut answer.borrow_mut()))
    }

    fn write(&self, member: u8, slot: Slot, change: Change, items: Items<'_>) -> Result<(), Stop> {
        self.add(|chunk| chunk.write(member, slot, change, &items))
    }
}
