//! A function that has a context, with the results that one record at a time would give.

mod calls;
mod upkeep;

use std::mem;
use std::panic::{self, AssertUnwindSafe};
use std::rc::Rc;

use ferrow_codec::Scratch;
use ferrow_protocol::{Event, Events, OnFailure, Record, Side, Start};

use self::upkeep::Upkeep;
use super::input::InputType;
use super::{Stage, take_start};
use crate::engine::function::{Opening, Started};
use crate::engine::outcome::Stop;
use crate::engine::output::Output;
use crate::engine::recovery::PanicFails;
use crate::engine::table::Export;
use crate::keyed::budget::WriteBack;
use crate::keyed::function::Process;
use crate::keyed::keys::{NO_KEY, Slot};
use crate::keyed::scope::{Moment, Scope, Types};
use crate::keyed::state::{Step, end_call};
use crate::keyed::{State, Timer};
use crate::{Setup, SetupError};

/// Sets `F` up for one subtask.
pub fn keyed_stage<F: Process>(opening: &Opening<'_>, panic_fails: PanicFails) -> Started {
    Ok(Box::new(Keyed::<F>::new(opening, panic_fails)?))
}

pub(crate) struct Keyed<F: Process> {
    setup: F::Setup,
    state: F::State,
    scope: Rc<Scope>,
    upkeep: Upkeep,
    /// Beside a broadcast stream, that of the other stream alone.
    input: InputType,
    broadcast: Option<InputType>,
    panic_fails: PanicFails,
    /// Whether a record may fail and the job go on.
    survives_failures: bool,
    scratch: Scratch,
}

impl<F: Process> Keyed<F> {
    pub fn new(opening: &Opening<'_>, panic_fails: PanicFails) -> Result<Self, SetupError> {
        let stand_in = Output::stand_in(Export::of::<F>());
        let scope = Rc::new(Scope::new(stand_in, Types::of::<F::State>(opening), F::HAS_ON_TIMER));
        let whole = InputType::new(&opening.signature.input, &opening.bound.input, false);
        let side = |side| whole.side(side).filter(|_| F::HAS_BROADCAST);
        let (own, broadcast) = (side(Side::Left), side(Side::Right));
        Ok(Self {
            setup: F::Setup::setup(opening.params)?,
            state: F::State::connect(&scope),
            scope,
            upkeep: Upkeep::default(),
            input: own.unwrap_or(whole),
            broadcast,
            panic_fails,
            survives_failures: false,
            scratch: Scratch::new(),
        })
    }

    /// Lets a test read or change the state of a key.
    pub fn inspect<T>(
        &mut self,
        key: &[u8],
        output: &mut Output,
        access: impl FnOnce(&mut F::State) -> T,
    ) -> Result<T, Stop> {
        self.lend(output, |Self { scope, state, upkeep, .. }| {
            scope.slot.set(scope.keys.borrow_mut().slot_of(key));
            scope.at.set(Moment::default());
            let found = scope.call(|| Ok(access(state)))?;
            end_call(state)?;
            scope.step(state, Step::Snapshot)?;
            upkeep.end_batch(scope, state, WriteBack::All).map(|()| found)
        })
    }

    /// A state's handles outlive any borrow, so their scope owns the output while `work` runs.
    fn lend<T>(&mut self, output: &mut Output, work: impl FnOnce(&mut Self) -> T) -> T {
        mem::swap(output, &mut self.scope.output.borrow_mut());
        let outcome = panic::catch_unwind(AssertUnwindSafe(|| work(self)));
        mem::swap(output, &mut self.scope.output.borrow_mut());
        outcome.unwrap_or_else(|payload| panic::resume_unwind(payload))
    }

    fn start(&mut self, start: Start, mut events: Events<'_>) -> Result<(), Stop> {
        let scope = &self.scope;
        scope.start.set(start);
        scope.watermark.set(i64::MIN);
        scope.timers.borrow_mut().start_batch(start.latest_timers);
        scope.keys_passed.set(0);
        self.scratch.clear();
        if !start.is_sorted {
            // In a loop of their own, the processor overlaps these searches' waits for memory.
            let (mut keys, mut slots) = (scope.keys.borrow_mut(), scope.batch_keys.borrow_mut());
            slots.clear();
            while !events.0.is_empty() {
                if let Some(key) = events.next_key()? {
                    slots.push(keys.slot_of(key));
                    events.next_record()?;
                } else {
                    events = after_next(events)?;
                }
            }
        }
        self.upkeep.start_batch(scope);
        scope.step(&mut self.state, Step::StartBatch)
    }

    fn prefetch(&mut self, mut events: Events<'_>) -> Result<(), Stop> {
        let (scope, batch_keys) = (&self.scope, self.scope.batch_keys.borrow());
        let mut slots = batch_keys.iter();
        scope.at.set(Moment::default());
        while let Some(event) = events.next_event()? {
            if let Event::Key(_) = event {
                scope.slot.set(*slots.next().expect("each key has a slot"));
            } else if let Event::Record(Record { bytes, .. }) = event
                && let (Side::Left, bytes) = Self::side_of(bytes)
                && let Ok(input) = self.input.read(bytes, &self.scratch)
            {
                let hint = || {
                    F::prefetch(&self.setup, &self.state, input);
                    Ok(())
                };
                match self.panic_fails.run(|| scope.call(hint)) {
                    // The call itself decides what becomes of its record.
                    Ok(()) | Err(Stop::Record(_)) => {}
                    Err(stop) => return Err(stop),
                }
            }
        }
        scope.step(&mut self.state, Step::FetchHinted)
    }

    #[inline(never)]
    fn replay(&mut self, mut events: Events<'_>) -> Result<(), Stop> {
        let is_sorted = self.scope.start.get().is_sorted;
        let (mut key, mut slot, mut write_back) = (&[][..], 0, WriteBack::Little);
        while !events.0.is_empty() {
            if let Some(next) = events.next_key()? {
                (key, slot) = (next, self.slot_of(next, is_sorted));
            } else if let Some(record) = events.next_record()? {
                if self.takes_records() || Self::side_of(record.bytes).0 == Side::Right {
                    self.record(slot, key, &record)?;
                } else {
                    self.return_record(key, record)?;
                }
            } else {
                events = self.other_event(events, (key, slot), &mut write_back)?;
            }
        }
        if write_back != WriteBack::Little {
            self.state.each(Step::Snapshot);
        }
        if self.scope.types.key.is_none() {
            return Ok(());
        }
        self.upkeep.end_batch(&self.scope, &mut self.state, write_back)
    }

    #[inline(always)]
    fn takes_records(&self) -> bool {
        self.scope.output.borrow().takes_records()
    }

    #[cold]
    fn return_record(&self, key: &[u8], record: Record<'_>) -> Result<(), Stop> {
        let (mut output, watermark) = (self.scope.output.borrow_mut(), self.scope.watermark.get());
        output.return_record(key, None, Event::Record(record), watermark)
    }

    /// A broadcast record is on the right. Any other is on the left.
    #[inline(always)]
    fn side_of(record: &[u8]) -> (Side, &[u8]) {
        if F::HAS_BROADCAST { Side::split(record) } else { (Side::Left, record) }
    }

    fn restore(&mut self) -> Result<(), Stop> {
        self.scope.slot.set(NO_KEY);
        self.scope.at.set(Moment::default());
        self.state.each(Step::Load);
        F::on_restore(&mut self.setup, &mut self.state)?;
        end_call(&mut self.state)
    }

    /// Takes the batch's next key. BATCH mode has one at a time, in the first slot.
    #[inline(always)]
    fn slot_of(&self, key: &[u8], is_sorted: bool) -> Slot {
        let scope = &self.scope;
        if !is_sorted {
            return scope.batch_keys.borrow()
                [scope.keys_passed.replace(scope.keys_passed.get() + 1)];
        }
        let mut keys = scope.keys.borrow_mut();
        if keys.len() == 0 { keys.slot_of(key) } else { 0 }
    }

    /// Takes the next event, which is neither a key nor a record, and gives the rest.
    #[inline(never)]
    fn other_event<'a>(
        &mut self,
        mut events: Events<'a>,
        (key, slot): (&[u8], Slot),
        write_back: &mut WriteBack,
    ) -> Result<Events<'a>, Stop> {
        let event = events.next_event()?.expect("there are more events");
        let Some(event) = self.scope.output.borrow_mut().admit(key, event)? else {
            return Ok(events);
        };
        match event {
            Event::Watermark(watermark) => {
                if !self.scope.start.get().is_sorted {
                    self.scope.watermark.set(watermark);
                    self.fire(Timer::event_time(watermark))?;
                    self.scope.timers.borrow_mut().pass(watermark);
                }
                self.scope.put(&Event::Watermark(watermark))?;
            }
            Event::Clock(watermark) => self.scope.watermark.set(watermark),
            Event::TimerDue(domain, time, namespace) => {
                self.adopt(slot, Timer::new(domain, time).in_namespace(namespace))?;
            }
            Event::Restore => self.restore()?,
            Event::KeyEnd => self.end_key()?,
            Event::WriteBack { with_state } => *write_back = WriteBack::asked(with_state),
            other => self.scope.put(&other)?,
        }
        Ok(events)
    }

    /// Does what Flink's timer service and state backend for BATCH mode do.
    fn end_key(&mut self) -> Result<(), Stop> {
        self.scope.watermark.set(i64::MAX);
        self.scope.has_key_ended.set(true);
        self.fire(Timer::event_time(i64::MAX))?;
        self.fire(Timer::processing_time(i64::MAX))?;
        self.scope.has_key_ended.set(false);
        self.scope.watermark.set(i64::MIN);
        self.scope.keys.borrow_mut().clear();
        self.scope.timers.take();
        self.scope.step(&mut self.state, Step::Forget)
    }
}

/// By value, so that a loop's events stay in registers.
#[inline(never)]
fn after_next(mut events: Events<'_>) -> Result<Events<'_>, Stop> {
    events.next_event()?;
    Ok(events)
}

impl<F: Process> Stage for Keyed<F> {
    fn run(&mut self, mut events: Events<'_>, output: &mut Output) -> Result<(), Stop> {
        let start = take_start(&mut events)?;
        self.survives_failures = output.on_failure() != OnFailure::Fail;
        self.lend(output, |stage| {
            stage.start(start, events.clone())?;
            if F::HAS_PREFETCH && !start.is_sorted && stage.takes_records() {
                stage.prefetch(events.clone())?;
            }
            match Rc::clone(&stage.scope).call(|| stage.replay(events)) {
                Err(Stop::Record(problem)) => stage.scope.output.borrow_mut().fail_batch(problem),
                other => other,
            }
        })
    }
}
