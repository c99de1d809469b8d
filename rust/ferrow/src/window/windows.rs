//! The windows of a test, which a job would choose in Java.

use std::time::Duration;

use ferrow_protocol::{Assigner, Evictor, TimeDomain, Trigger};

/// The windows for a [`Harness`](super::Harness). They follow event time unless it says otherwise.
#[derive(Clone, Copy, Debug)]
pub struct Windows(pub(super) ferrow_protocol::Windows);

pub(super) fn millis(duration: Duration) -> i64 {
    duration.as_millis().try_into().unwrap_or(i64::MAX)
}

#[track_caller]
pub(super) fn length(duration: Duration) -> i64 {
    assert!(millis(duration) > 0, "a size, slide, gap or interval is at least a millisecond");
    millis(duration)
}

impl Windows {
    fn of(assigner: Assigner, domain: TimeDomain, trigger: Trigger) -> Self {
        Self(ferrow_protocol::Windows {
            assigner,
            domain,
            trigger,
            purges: false,
            evictor: None,
            lateness: 0,
            keeps_late_records: true,
            merges_target_last: false,
        })
    }

    fn in_event_time(assigner: Assigner) -> Self {
        Self::of(assigner, TimeDomain::EventTime, Trigger::End(TimeDomain::EventTime))
    }

    /// Java's `TumblingEventTimeWindows`.
    #[track_caller]
    pub fn tumbling(size: Duration) -> Self {
        Self::sliding(size, size)
    }

    /// Java's `SlidingEventTimeWindows`.
    #[track_caller]
    pub fn sliding(size: Duration, slide: Duration) -> Self {
        Self::in_event_time(Assigner::Sliding {
            size: length(size),
            slide: length(slide),
            offset: 0,
        })
    }

    /// Java's `EventTimeSessionWindows`. [`process_with_gap`](super::Harness::process_with_gap)
    /// gives a record a gap of its own.
    #[track_caller]
    pub fn sessions(gap: Duration) -> Self {
        Self::in_event_time(Assigner::Sessions(Some(length(gap))))
    }

    /// Java's `countWindow(size)`.
    pub fn count(size: u32) -> Self {
        Self::of(Assigner::Global, TimeDomain::ProcessingTime, Trigger::Count(size.into()))
            .purging()
    }

    /// Java's `countWindow(size, slide)`, for a function that takes all the records.
    pub fn sliding_count(size: u32, slide: u32) -> Self {
        let mut windows = Self::count(slide);
        windows.0.purges = false;
        windows.0.evictor = Some(Evictor { kept: size.into(), is_after: false });
        windows
    }

    /// Moves the starts of tumbling or sliding windows by this many milliseconds.
    #[must_use]
    #[track_caller]
    pub fn with_offset(mut self, millis: i64) -> Self {
        let Assigner::Sliding { offset, .. } = &mut self.0.assigner else {
            panic!("only tumbling and sliding windows have an offset")
        };
        *offset = millis;
        self
    }

    /// Makes them follow processing time.
    #[must_use]
    pub fn in_processing_time(mut self) -> Self {
        self.0.domain = TimeDomain::ProcessingTime;
        if let Trigger::End(domain) | Trigger::Continuous(domain, _) = &mut self.0.trigger {
            *domain = TimeDomain::ProcessingTime;
        }
        self
    }

    /// Java's `allowedLateness`.
    #[must_use]
    pub fn with_allowed_lateness(mut self, lateness: Duration) -> Self {
        self.0.lateness = millis(lateness);
        self
    }

    /// Java's `CountTrigger`.
    #[must_use]
    pub fn with_count_trigger(mut self, count: u32) -> Self {
        self.0.trigger = Trigger::Count(count.into());
        self
    }

    /// Java's continuous trigger for the windows' own clock.
    #[must_use]
    #[track_caller]
    pub fn with_continuous_trigger(mut self, interval: Duration) -> Self {
        self.0.trigger = Trigger::Continuous(self.0.domain, length(interval));
        self
    }

    /// Wraps the trigger in Java's `PurgingTrigger`.
    #[must_use]
    pub fn purging(mut self) -> Self {
        self.0.purges = true;
        self
    }
}
