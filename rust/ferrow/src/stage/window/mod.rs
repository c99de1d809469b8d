//! A window function, with the results and the stored form of Flink's `WindowOperator`.
//!
//! One key's part of one window is a [pane](pane::Pane). Panes stay in Rust with their timers, so
//! one that opens and closes between two checkpoints never reaches Flink.

mod assigner;
mod backend;
mod elements;
mod firing;
mod loading;
mod merging;
mod pane;
mod panes;
mod sessions;
pub(crate) mod slices;
mod trigger;
mod upkeep;

use ferrow_codec::Scratch;
use ferrow_codec::internal::Layout;
use ferrow_protocol::{CacheReport, Event, Events, KeyedBound, OnFailure, Record, Start, Windows};
use smallvec::SmallVec;

use self::assigner::Assigning;
use self::backend::{Backend, split_window};
use self::panes::Panes;
use self::sessions::Sessions;
use self::slices::Slices;
use super::input::{Input, InputType};
use super::{Stage, take_start};
use crate::engine::function::{Opening, Started};
use crate::engine::outcome::Stop;
use crate::engine::output::Output;
use crate::engine::recovery::PanicFails;
use crate::keyed::Timer;
use crate::keyed::budget::WriteBack;
use crate::keyed::items::ItemCodec;
use crate::window::contents::Contents;
use crate::window::function::{STATE_NAME, WindowFunction};
use crate::{Setup, SetupError};

/// A key's bytes.
type Key = SmallVec<[u8; 16]>;

/// Sets `F` up for one subtask.
pub fn window_stage<F: WindowFunction>(opening: &Opening<'_>) -> Started {
    // An aggregate has no `Setup`, so a panic in one can harm only its accumulator.
    Ok(Box::new(WindowStage::<F>::new(opening, PanicFails::Record)?))
}

/// A function's windows and types in a job.
pub(crate) struct Rules {
    pub windows: Windows,
    pub scratch: Scratch,
    input: InputType,
    output: Layout,
    keyed: KeyedBound,
}

impl Rules {
    pub fn of(Opening { signature, bound, windows, .. }: &Opening<'_>) -> Option<Self> {
        Some(Self {
            windows: (*windows)?,
            scratch: Scratch::new(),
            input: InputType::new(&signature.input, &bound.input, false),
            output: bound.output.clone()?,
            keyed: bound.keyed.clone()?,
        })
    }

    /// For the windows' contents.
    pub fn codec(&self) -> ItemCodec {
        ItemCodec::new(STATE_NAME, &self.keyed.members[usize::from(Windows::CONTENTS)])
    }

    #[inline(always)]
    pub fn input<'a>(&'a self, record: &'a Record<'a>) -> Input<'a> {
        Input { record, scratch: &self.scratch, of_type: &self.input }
    }
}

pub(crate) struct WindowStage<F: WindowFunction> {
    setup: F::Setup,
    rules: Rules,
    panic_fails: PanicFails,
    store: Store<F::Contents>,
    has_started: bool,
}

/// What lasts from batch to batch.
struct Store<C> {
    panes: Panes<C>,
    sessions: Sessions,
    /// Only sliding windows with a commutative aggregate have these.
    slices: Option<Slices<C>>,
    backend: Backend,
    watermark: i64,
    /// The last time of any window that Flink may have and Rust lacks. No other needs a fetch.
    unknown_through: Option<i64>,
}

/// The work on one batch.
struct Run<'a, F: WindowFunction> {
    setup: &'a mut F::Setup,
    rules: &'a Rules,
    store: &'a mut Store<F::Contents>,
    output: &'a mut Output,
    start: Start,
    /// The events that are still to come.
    rest: Events<'a>,
    /// There is one if a record may fail and the job go on.
    panic_fails: Option<PanicFails>,
    /// In BATCH mode, Flink ignores a timer that is set once its key has ended.
    has_key_ended: bool,
    /// If it holds more than this, it does not wait for the batch to end.
    most_bytes: usize,
    /// The key and the time of the last record.
    at_hand: (&'a [u8], i64),
    report: CacheReport,
    dropped: u64,
}

impl<F: WindowFunction> WindowStage<F> {
    pub fn new(opening: &Opening<'_>, panic_fails: PanicFails) -> Result<Self, SetupError> {
        let rules = Rules::of(opening).ok_or("it has no windows; build the job again")?;
        let windows = &rules.windows;
        if windows.are_sessions() && !F::Contents::MERGES {
            return Err(
                "sessions merge, so its aggregate needs `fn merge(&mut self, other: Self)`".into(),
            );
        }
        if windows.evictor.is_some() && !pane::is_list::<F::Contents>() {
            return Err("an evictor needs all the records, so it must take a Vec of them".into());
        }
        let store = Store {
            panes: Panes::default(),
            sessions: Sessions::default(),
            slices: Slices::new(windows, rules.codec()).filter(|_| windows.most_for_a_record() > 1),
            backend: Backend::new(rules.codec()),
            watermark: i64::MIN,
            unknown_through: None,
        };
        Ok(Self {
            setup: F::Setup::setup(opening.params)?,
            rules,
            panic_fails,
            store,
            has_started: false,
        })
    }
}

impl<F: WindowFunction> Stage for WindowStage<F> {
    fn run(&mut self, mut events: Events<'_>, output: &mut Output) -> Result<(), Stop> {
        let start = take_start(&mut events)?;
        let Self { setup, rules, store, .. } = self;
        if !std::mem::replace(&mut self.has_started, true) {
            // Each window that was restored has a timer at or after its end.
            let latest = start.latest_timers[rules.windows.domain as usize];
            store.unknown_through = (latest > i64::MIN).then_some(latest);
        }
        rules.scratch.clear();
        let panic_fails = (output.on_failure() != OnFailure::Fail).then_some(self.panic_fails);
        let mut run = Run::<F> {
            setup,
            rules,
            store,
            output,
            start,
            rest: events,
            panic_fails,
            has_key_ended: false,
            most_bytes: 0,
            at_hand: (&[], 0),
            report: CacheReport::default(),
            dropped: 0,
        };
        match run.batch() {
            Err(Stop::Record(problem)) => run.output.fail_batch(problem),
            other => other,
        }
    }
}

impl<'a, F: WindowFunction> Run<'a, F> {
    fn batch(&mut self) -> Result<(), Stop> {
        self.limit_memory();
        let (mut key, mut gap, mut write_back) = (&[][..], None, WriteBack::Little);
        loop {
            if let Some(next) = self.rest.next_key()? {
                key = next;
            }
            if let Some(record) = self.rest.next_record()? {
                if self.output.takes_records() {
                    self.record(key, &record, gap.take())?;
                } else {
                    self.return_record(key, gap.take(), Event::Record(record))?;
                }
            } else {
                match self.rest.next_event()? {
                    None => return self.end_batch(write_back),
                    Some(Event::Key(next)) => key = next,
                    Some(Event::Gap(millis)) => gap = Some(millis),
                    Some(Event::WriteBack { with_state }) => {
                        write_back = WriteBack::asked(with_state)
                    }
                    Some(other) => self.other_event(key, other)?,
                }
            }
            self.keep_to_budget()?;
        }
    }

    fn return_record(
        &mut self,
        key: &[u8],
        gap: Option<i64>,
        record: Event<'_>,
    ) -> Result<(), Stop> {
        self.output.return_record(key, gap, record, self.store.watermark)
    }

    #[inline(never)]
    fn other_event(&mut self, key: &'a [u8], event: Event<'a>) -> Result<(), Stop> {
        let Some(event) = self.output.admit(key, event)? else { return Ok(()) };
        match event {
            Event::Sum(sum) if self.output.takes_records() => self.sum(key, sum),
            Event::Sum(_) => self.return_record(key, None, event),
            Event::TimerDue(domain, time, _) => {
                let (key, window) = split_window(key)?;
                self.adopt(key, window, Timer::new(domain, time))
            }
            Event::Clock(watermark) => {
                self.store.watermark = watermark;
                Ok(())
            }
            Event::Watermark(watermark) if !self.start.is_sorted => {
                self.store.watermark = watermark;
                self.advance(Timer::event_time(watermark))?;
                self.output.put(&event)
            }
            Event::KeyEnd => self.end_key(),
            other => self.output.put(&other),
        }
    }

    /// Does what Flink's timer service and state backend for BATCH mode do.
    fn end_key(&mut self) -> Result<(), Stop> {
        self.fold_all_slices()?;
        (self.store.watermark, self.has_key_ended) = (i64::MAX, true);
        self.advance(Timer::event_time(i64::MAX))?;
        self.advance(Timer::processing_time(i64::MAX))?;
        (self.store.watermark, self.has_key_ended) = (i64::MIN, false);
        (self.store.panes, self.store.sessions) = Default::default();
        Ok(())
    }
}
