//! Gathers a stage's events, and passes them on when there are enough or they have waited.
//!
//! So the host hears from a slow stage after each record, and can stop it there.

use std::sync::Arc;
use std::time::Instant;

use ferrow_protocol::{Event, EventWriter, Events, MAIN_PORT, OnFailure, Record, Stamp, Work};

use super::Host;
use super::driver::Driver;
use super::entry::Caller;
use super::intake::Intake;
use super::outcome::Stop;
use super::table::Export;
use crate::metrics::Metric;

/// How long a stage may work before the host hears from it, once the record at hand is done.
const MOST_SILENT_MILLIS: u64 = 50;

/// How many results a stage that may return its rest gives before the later functions have had them.
/// If one of those turns slow, it must finish about so many.
const MOST_ROWS_AHEAD: u64 = 8;

/// A stage's place in its plan.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub export: Export,
    pub position: u8,
    pub on_failure: OnFailure,
    /// Whether only filters come before it, so that the host still has each of its records.
    pub reads_originals: bool,
    /// The size at which its events are passed on.
    pub chunk_bytes: usize,
    /// False for a SQL function, whose batch of one row would spend much of its time on the clock.
    pub is_measured: bool,
}

/// What follows a stage.
pub(crate) enum Next {
    Stage(Box<Driver>),
    Host(Box<dyn Host>),
}

/// Where a stage's events go.
pub struct Output {
    pub(super) place: Place,
    events: EventWriter,
    next: Next,
    work: Work,
    /// The function's own.
    pub(super) metrics: Vec<Arc<Metric>>,
    /// The start of the stretch of work that is being measured.
    since: Option<Instant>,
    /// By a clock that is cheap enough to read after each record.
    due: coarsetime::Instant,
    pub(super) intake: Intake,
    /// Only a plan's first stage may.
    pub(super) may_return: bool,
    /// Whether a later stage is a user's function.
    pub(super) has_later_function: bool,
    /// How many of the batch's results those have had.
    rows_passed: u64,
}

impl Output {
    pub(crate) fn new(place: Place, next: Next) -> Self {
        let (events, due) = (EventWriter::new(), coarsetime::Instant::now_without_cache_update());
        Self {
            place,
            events,
            next,
            work: Work::default(),
            metrics: Vec::new(),
            since: None,
            due,
            intake: Intake::Open,
            may_return: false,
            has_later_function: false,
            rows_passed: 0,
        }
    }

    /// One that takes no events, and only holds the place of another.
    pub(crate) fn stand_in(export: Export) -> Self {
        let place = Place {
            export,
            position: 0,
            on_failure: OnFailure::Fail,
            reads_originals: false,
            chunk_bytes: 0,
            is_measured: false,
        };
        Self::new(place, Next::Host(Box::new(Caller)))
    }

    /// Adds the record that `write` appends, and lets `finish` change its bytes.
    #[inline(always)]
    pub(crate) fn record(
        &mut self,
        port: u8,
        stamp: Stamp,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), Stop>,
        finish: impl FnOnce(&mut [u8]),
    ) -> Result<(), Stop> {
        finish(self.events.record(port, stamp, write)?);
        self.work.rows_out += u64::from(port == MAIN_PORT);
        self.flush_if_full()
    }

    /// Adds results that were held back, of which this many are on the main port.
    pub(crate) fn release(&mut self, results: &Events<'_>, rows: u64) -> Result<(), Stop> {
        self.work.rows_out += rows;
        self.events.pass_on(results);
        self.flush_if_full()
    }

    /// Passes on a record that a filter has kept.
    #[inline]
    pub(crate) fn keep(&mut self, record: Record<'_>) -> Result<(), Stop> {
        self.work.rows_out += 1;
        if self.place.reads_originals && matches!(self.next, Next::Host(_)) {
            self.put(&Event::Kept(record.stamp))
        } else {
            self.put(&Event::Record(record))
        }
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, event: &Event<'_>) -> Result<(), Stop> {
        self.events.put(event);
        self.flush_if_full()
    }

    /// Makes room first, because a fetch must be in the last message before its answer.
    pub(crate) fn pass_on(&mut self, events: &Events<'_>) -> Result<(), Stop> {
        self.flush_if_full()?;
        self.events.pass_on(events);
        Ok(())
    }

    /// Ends the work on one record, and reports it if it has failed.
    #[inline(always)]
    pub(crate) fn settle(
        &mut self,
        record: &Record<'_>,
        outcome: Result<(), Stop>,
    ) -> Result<(), Stop> {
        self.work.rows_in += 1;
        match outcome {
            Ok(()) => {}
            Err(Stop::Record(problem)) => self.fail(record, problem)?,
            Err(other) => return Err(other),
        }
        if self.may_return
            && self.has_later_function
            && self.work.rows_out >= self.rows_passed + MOST_ROWS_AHEAD
        {
            self.run_later_functions()?;
        }
        self.report_progress()
    }

    /// Counts records that have come as one sum.
    pub(crate) fn count_rows_in(&mut self, rows: u64) {
        self.work.rows_in += rows;
    }

    #[cold]
    fn fail(&mut self, record: &Record<'_>, problem: String) -> Result<(), Stop> {
        let Place { export, position, on_failure, reads_originals, .. } = self.place;
        let bytes = match on_failure {
            OnFailure::Fail => return self.fail_batch(problem),
            OnFailure::Divert if !reads_originals => record.bytes,
            OnFailure::Divert | OnFailure::Discard => &[],
        };
        let message = &export.report(&problem);
        self.put(&Event::Failure { stage: position, stamp: record.stamp, message, bytes })
    }

    /// Ends the batch for a record that has failed. The results of the records before it leave first.
    pub(crate) fn fail_batch(&mut self, problem: String) -> Result<(), Stop> {
        self.flush().and(Err(Stop::Batch(problem)))
    }

    /// Called between two records or timers.
    #[inline(always)]
    pub(crate) fn report_progress(&mut self) -> Result<(), Stop> {
        if coarsetime::Instant::now_without_cache_update() < self.due {
            return Ok(());
        }
        self.events.put(&Event::Progress);
        self.flush()?;
        self.postpone_progress();
        self.check_time();
        Ok(())
    }

    /// What this stage and the later ones have spent on the batch.
    pub(super) fn nanos_from_here(&self) -> u64 {
        match &self.next {
            Next::Stage(driver) => self.work.nanos + driver.output.nanos_from_here(),
            Next::Host(_) => self.work.nanos,
        }
    }

    /// A chunk that is sent for its size does not count, since a later stage may empty it.
    pub(crate) fn postpone_progress(&mut self) {
        let silence = coarsetime::Duration::from_millis(MOST_SILENT_MILLIS);
        self.due = coarsetime::Instant::now_without_cache_update() + silence;
    }

    /// Sends a fetch through every later stage, and waits for its answer.
    pub(crate) fn fetch(&mut self, fetch: &Event<'_>, answer: &mut Vec<u8>) -> Result<(), Stop> {
        self.events.put(fetch);
        self.flush()?;
        self.pause();
        let is_answered = self.host().receive(answer);
        self.resume();
        if is_answered { Ok(()) } else { Err(Stop::Host) }
    }

    /// Sends a message past the later stages, and asks whether the work may go on.
    #[cfg(feature = "async")]
    pub(crate) fn signal(&self, message: &[u8]) -> Result<(), Stop> {
        if self.host().send(message) { Ok(()) } else { Err(Stop::Host) }
    }

    pub(crate) fn on_failure(&self) -> OnFailure {
        self.place.on_failure
    }

    fn host(&self) -> &dyn Host {
        match &self.next {
            Next::Stage(driver) => driver.output.host(),
            Next::Host(host) => &**host,
        }
    }

    #[inline(always)]
    fn flush_if_full(&mut self) -> Result<(), Stop> {
        if self.events.message().len() < self.place.chunk_bytes { Ok(()) } else { self.flush() }
    }

    /// Takes what there is through every later stage, and to the host.
    #[inline(never)]
    pub(crate) fn flush(&mut self) -> Result<(), Stop> {
        self.pause();
        let outcome = self.hand_over(Self::flush_rest);
        self.resume();
        outcome
    }

    fn flush_rest(&mut self) -> Result<(), Stop> {
        self.hand_over(Self::flush_rest)
    }

    /// Takes what there is through the later functions. The results wait in the last one's output.
    #[inline(never)]
    fn run_later_functions(&mut self) -> Result<(), Stop> {
        self.rows_passed = self.work.rows_out;
        let mut now = self.pause();
        let mut output = &mut *self;
        // This is so frequent that each reading of the clock ends one stretch and starts the next.
        while let (true, Next::Stage(driver)) = (output.has_later_function, &mut output.next) {
            driver.output.since = now.filter(|_| driver.output.place.is_measured);
            let outcome = driver.stage.run(output.events.events(), &mut driver.output);
            output.events.clear();
            output = &mut driver.output;
            outcome.map_err(|stop| output.place.export.blame(stop))?;
            now = output.pause().or(now);
        }
        self.since = now;
        Ok(())
    }

    /// Ends the reply to a batch.
    pub(crate) fn finish(&mut self) -> Result<(), Stop> {
        if self.intake == Intake::Overdue {
            self.intake = Intake::Open;
        }
        self.rows_passed = 0;
        let work = std::mem::take(&mut self.work);
        if self.place.is_measured {
            self.events.put(&Event::Work(self.place.position, work));
        }
        self.metrics.iter().for_each(|metric| metric.report(&mut self.events));
        if matches!(self.next, Next::Host(_)) {
            self.events.put(&Event::End);
        }
        self.hand_over(Self::finish)
    }

    /// Gives the events to what follows. If that is a stage, `then` deals with its output.
    fn hand_over(&mut self, then: fn(&mut Self) -> Result<(), Stop>) -> Result<(), Stop> {
        let outcome = match &mut self.next {
            Next::Stage(driver) => {
                driver.run(self.events.events()).and_then(|()| then(&mut driver.output))
            }
            Next::Host(host) if host.send(self.events.message()) => Ok(()),
            Next::Host(_) => Err(Stop::Host),
        };
        self.events.clear();
        outcome
    }

    /// Drops what a batch that failed has left.
    pub(super) fn clear(&mut self) {
        self.events.clear();
    }

    pub(super) fn start(&mut self) {
        self.postpone_progress();
        self.resume();
    }

    fn resume(&mut self) {
        self.since = self.place.is_measured.then(Instant::now);
    }

    /// Ends the stretch that is being measured, if there is one, and gives that instant.
    pub(super) fn pause(&mut self) -> Option<Instant> {
        let (since, now) = (self.since.take()?, Instant::now());
        self.work.nanos += (now - since).as_nanos() as u64;
        Some(now)
    }

    pub(super) fn into_next(self) -> Option<Driver> {
        match self.next {
            Next::Stage(driver) => Some(*driver),
            Next::Host(_) => None,
        }
    }
}
