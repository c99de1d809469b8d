//! Lets a batch that has turned slow end early, so that a barrier need not wait for it.
//!
//! The first stage returns the rest of its records to the host, which sends them again a few at a
//! time. To keep their order, it returns all later records and watermarks too, until the host opens
//! its intake. Broadcast records and processing time have no order with those, and go ahead.

use ferrow_protocol::{Event, EventWriter, TimeDomain};

use super::outcome::Stop;
use super::output::Output;

/// How long a plan's functions may work on one batch.
const MOST_BATCH_NANOS: u64 = 100_000_000;

/// Whether a stage runs the records that it is given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Intake {
    Open,
    /// The batch's time is up, so its next record closes the intake.
    Overdue,
    /// The stage's watermark goes no further than this, where the returned records start.
    Closed {
        watermark: i64,
    },
}

impl Output {
    /// Unless it does, a record goes to [`Self::return_record`].
    #[inline(always)]
    pub(crate) fn takes_records(&self) -> bool {
        matches!(self.intake, Intake::Open)
    }

    pub(super) fn set_intake(&mut self, is_open: bool) {
        self.intake = if is_open { Intake::Open } else { Intake::Closed { watermark: i64::MAX } };
    }

    pub(super) fn check_time(&mut self) {
        if self.may_return && self.takes_records() && self.nanos_from_here() > MOST_BATCH_NANOS {
            self.intake = Intake::Overdue;
        }
    }

    /// Returns a record or a sum, which has come at this watermark.
    #[cold]
    pub(crate) fn return_record(
        &mut self,
        key: &[u8],
        gap: Option<i64>,
        record: Event<'_>,
        watermark: i64,
    ) -> Result<(), Stop> {
        if self.intake == Intake::Overdue {
            self.intake = Intake::Closed { watermark };
            self.put_returned(&[], [Event::Clock(watermark)])?;
        }
        self.put_returned(key, gap.map(Event::Gap).into_iter().chain([record]))
    }

    /// Gives what the stage is to run of any other event, of which this is the current key.
    #[inline]
    pub(crate) fn admit<'a>(
        &mut self,
        key: &[u8],
        event: Event<'a>,
    ) -> Result<Option<Event<'a>>, Stop> {
        let Intake::Closed { watermark } = self.intake else { return Ok(Some(event)) };
        match event {
            Event::Watermark(_) => self.put_returned(&[], [event]).map(|()| None),
            // Flink fires it again when its watermark is sent again.
            Event::TimerDue(domain @ TimeDomain::EventTime, time, namespace) => {
                self.put(&Event::SetTimer(key, domain, time, namespace)).map(|()| None)
            }
            Event::Clock(time) => Ok(Some(Event::Clock(time.min(watermark)))),
            other => Ok(Some(other)),
        }
    }

    #[cold]
    fn put_returned<'a>(
        &mut self,
        key: &[u8],
        events: impl IntoIterator<Item = Event<'a>>,
    ) -> Result<(), Stop> {
        let mut returned = EventWriter::new();
        events.into_iter().for_each(|event| returned.put(&event));
        self.put(&Event::Returned(key, returned.events()))
    }
}
