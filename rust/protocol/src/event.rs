//! What a session passes on: from the host to the first stage, from stage to stage, and back.

use bytes::Buf;

use crate::frame::{CUT_SHORT, ProtocolError, Result, get_bytes, get_flag, get_str};
use crate::{CacheReport, Change, Items, Reading, Release, Start, TimeDomain, Wants};

/// The first byte of an event.
pub(crate) mod tag {
    pub const RECORD: u8 = 0;
    pub const WATERMARK: u8 = 1;
    pub const START: u8 = 2;
    pub const KEY: u8 = 3;
    pub const WRITE_BACK: u8 = 4;
    pub const CLOCK: u8 = 5;
    pub const TIMER_DUE: u8 = 6;
    pub const KEY_END: u8 = 7;
    pub const KEPT: u8 = 8;
    pub const FAILURE: u8 = 9;
    pub const SET_TIMER: u8 = 10;
    pub const DELETE_TIMER: u8 = 11;
    pub const REPLACE: u8 = 12;
    pub const ADD: u8 = 13;
    pub const REMOVE: u8 = 14;
    pub const FETCH: u8 = 15;
    pub const PROGRESS: u8 = 16;
    pub const WORK: u8 = 17;
    pub const END: u8 = 18;
    pub const WRITING: u8 = 19;
    pub const WRITTEN: u8 = 20;
    pub const CACHE: u8 = 21;
    pub const RELEASE: u8 = 22;
    pub const TICK: u8 = 23;
    pub const GAP: u8 = 24;
    pub const SUM: u8 = 25;
    pub const DROPPED: u8 = 26;
    pub const RESTORE: u8 = 27;
    pub const METRIC: u8 = 28;
    pub const RETURNED: u8 = 29;
    pub const INTAKE: u8 = 30;
}

/// The port of a stage's first input, and of its main output. A side output's is its member plus 1.
pub const MAIN_PORT: u8 = 0;

/// What a result takes over from the record that led to it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Stamp {
    /// The position of the host's record in its batch, or [`Self::NO_ORIGIN`].
    pub origin: u32,
    /// The event time, if there is one.
    pub timestamp: Option<i64>,
}

impl Stamp {
    /// The origin of what a timer has led to.
    pub const NO_ORIGIN: u32 = u32::MAX;

    #[inline(always)]
    fn get(input: &mut &[u8]) -> Result<Self> {
        let (&[a, b, c, d, is_timed], rest) = input.split_first_chunk().ok_or(CUT_SHORT)?;
        *input = rest;
        let timestamp = if is_timed == 0 { None } else { Some(input.try_get_i64()?) };
        Ok(Self { origin: u32::from_be_bytes([a, b, c, d]), timestamp })
    }
}

/// A record in Flink's layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    /// The input that it goes to, or the output that it comes from.
    pub port: u8,
    /// Where it comes from, and its time.
    pub stamp: Stamp,
    /// Its bytes.
    pub bytes: &'a [u8],
}

/// Some records of one key, added up before the shuffle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Sum<'a> {
    /// The last time of their slice. They all belong to the windows of that time.
    pub time: i64,
    /// How many they are.
    pub records: u64,
    /// The accumulator, as it is written to the state.
    pub bytes: &'a [u8],
}

/// What one stage has done for one batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Work {
    /// The records that it was given.
    pub rows_in: u64,
    /// The records on its main output.
    pub rows_out: u64,
    /// Its time, without that of later stages and of the host.
    pub nanos: u64,
}

/// One event. A stage passes on those that are not for it, in their order.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Event<'a> {
    /// For a keyed stage, it is of the current key.
    Record(Record<'a>),
    /// A watermark, in its place among the records.
    Watermark(i64),
    /// Time for the stage that makes watermarks to give one.
    Tick,
    /// A shuffle must send on what it holds.
    Release(Release),
    /// Whether the first stage is to run records, or to return them. It is alone in its batch.
    Intake {
        /// True if no returned record waits for its turn.
        is_open: bool,
    },

    /// The first event of a keyed stage's batch.
    Start(Start),
    /// This becomes the current key. Two keys are the same if their bytes are.
    Key(&'a [u8]),
    /// When the batch ends, Flink must have every timer.
    WriteBack {
        /// Whether it must have all state too.
        with_state: bool,
    },
    /// The watermark that a keyed stage sees from here on.
    Clock(i64),
    /// A timer of the current key that has come due, and that Flink no longer holds. The last is
    /// its namespace, which is 1 for the right side of an interval join and otherwise 0.
    TimerDue(TimeDomain, i64, u8),
    /// The job has started from a snapshot, so the stage is to fetch its operator state.
    Restore,
    /// In BATCH mode, the current key has had all of its records.
    KeyEnd,
    /// The session gap of the next record.
    Gap(i64),
    /// It is of the current key.
    Sum(Sum<'a>),

    /// The host's own record has passed every filter.
    Kept(Stamp),
    /// A record has failed, and the job goes on.
    Failure {
        /// The position of the stage in the plan.
        stage: u8,
        /// The record's.
        stamp: Stamp,
        /// The error.
        message: &'a str,
        /// The stage's input, unless the host has it or will discard it.
        bytes: &'a [u8],
    },
    /// A key's timer is set in Flink, in a namespace as for [`Self::TimerDue`].
    SetTimer(&'a [u8], TimeDomain, i64, u8),
    /// A key's timer is deleted in Flink.
    DeleteTimer(&'a [u8], TimeDomain, i64),
    /// One key's part of the state with this member changes.
    Write(u8, &'a [u8], Change, Items<'a>),
    /// Asks for parts of the state with this member. The answers to all but the first may
    /// take this many bytes. It is the last event of its message.
    Fetch(u8, u32, Wants<'a>),
    /// A write-back starts, which the host times.
    Writing,
    /// It ends, and has written this many [units](Start::most_unsaved).
    Written(u64),
    /// A keyed stage's last word on a batch.
    Cache(CacheReport),
    /// This many records were too late for their windows.
    Dropped(u64),
    /// One of a function's own metrics has changed.
    Metric(Reading<'a>),
    /// The first stage has not run these events of this key, and the host is to send them again: a
    /// record with any gap, a sum or a watermark. A clock comes first, with the stage's watermark.
    Returned(&'a [u8], Events<'a>),
    /// A slow stage has finished another record.
    Progress,
    /// What the stage in this position has done.
    Work(u8, Work),
    /// The last event of the reply to a batch.
    End,
}

/// Events that are still to be read.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Events<'a>(pub &'a [u8]);

impl<'a> Events<'a> {
    /// Reads the next event if it is a record on the main port. Most are.
    #[inline(always)]
    pub fn next_record(&mut self) -> Result<Option<Record<'a>>> {
        let [tag::RECORD, MAIN_PORT, ref rest @ ..] = *self.0 else { return Ok(None) };
        self.0 = rest;
        let stamp = Stamp::get(&mut self.0)?;
        Ok(Some(Record { port: MAIN_PORT, stamp, bytes: get_bytes(&mut self.0)? }))
    }

    /// Reads the next event if it is a key.
    #[inline(always)]
    pub fn next_key(&mut self) -> Result<Option<&'a [u8]>> {
        let [tag::KEY, ref rest @ ..] = *self.0 else { return Ok(None) };
        self.0 = rest;
        get_bytes(&mut self.0).map(Some)
    }

    /// Whether these events open or close the intake, if that is what they do.
    #[inline(always)]
    pub fn intake(&self) -> Option<bool> {
        let [tag::INTAKE, is_open] = *self.0 else { return None };
        Some(is_open != 0)
    }

    /// Steps over the next event, if there is one, and gives its bytes.
    #[inline(never)]
    pub fn next_unread(&mut self) -> Result<Option<Events<'a>>> {
        let before = self.0;
        Ok(self.next_event()?.map(|_| Events(&before[..before.len() - self.0.len()])))
    }

    /// Reads the next event, if there is one. A hot loop tries the two above first, since an
    /// [`Event`] goes through memory.
    #[inline(always)]
    pub fn next_event(&mut self) -> Result<Option<Event<'a>>> {
        let input = &mut self.0;
        let Ok(tag) = input.try_get_u8() else { return Ok(None) };
        Ok(Some(match tag {
            tag::RECORD => Event::Record(Record {
                port: input.try_get_u8()?,
                stamp: Stamp::get(input)?,
                bytes: get_bytes(input)?,
            }),
            tag::WATERMARK => Event::Watermark(input.try_get_i64()?),
            tag::KEY => Event::Key(get_bytes(input)?),
            rare => get_rare(rare, input)?,
        }))
    }
}

fn get_rare<'a>(tag: u8, input: &mut &'a [u8]) -> Result<Event<'a>> {
    let write = |change, input: &mut &'a [u8]| {
        Ok(Event::Write(input.try_get_u8()?, get_bytes(input)?, change, Items(get_bytes(input)?)))
    };
    Ok(match tag {
        tag::START => Event::Start(Start::get(input)?),
        tag::WRITE_BACK => Event::WriteBack { with_state: get_flag(input)? },
        tag::CLOCK => Event::Clock(input.try_get_i64()?),
        tag::TIMER_DUE => {
            Event::TimerDue(TimeDomain::get(input)?, input.try_get_i64()?, input.try_get_u8()?)
        }
        tag::RESTORE => Event::Restore,
        tag::METRIC => Event::Metric(Reading::get(input)?),
        tag::KEY_END => Event::KeyEnd,
        tag::TICK => Event::Tick,
        tag::RELEASE => Event::Release(Release::get(input)?),
        tag::GAP => Event::Gap(input.try_get_i64()?),
        tag::SUM => Event::Sum(Sum {
            time: input.try_get_i64()?,
            records: input.try_get_u64()?,
            bytes: get_bytes(input)?,
        }),
        tag::DROPPED => Event::Dropped(input.try_get_u64()?),
        tag::KEPT => Event::Kept(Stamp::get(input)?),
        tag::FAILURE => Event::Failure {
            stage: input.try_get_u8()?,
            stamp: Stamp::get(input)?,
            message: get_str(input)?,
            bytes: get_bytes(input)?,
        },
        tag::SET_TIMER => Event::SetTimer(
            get_bytes(input)?,
            TimeDomain::get(input)?,
            input.try_get_i64()?,
            input.try_get_u8()?,
        ),
        tag::DELETE_TIMER => {
            Event::DeleteTimer(get_bytes(input)?, TimeDomain::get(input)?, input.try_get_i64()?)
        }
        tag::REPLACE => return write(Change::Replace, input),
        tag::ADD => return write(Change::Add, input),
        tag::REMOVE => return write(Change::Remove, input),
        tag::FETCH => {
            Event::Fetch(input.try_get_u8()?, input.try_get_u32()?, Wants(std::mem::take(input)))
        }
        tag::WRITING => Event::Writing,
        tag::WRITTEN => Event::Written(input.try_get_u64()?),
        tag::CACHE => Event::Cache(CacheReport::get(input)?),
        tag::INTAKE => Event::Intake { is_open: get_flag(input)? },
        tag::RETURNED => Event::Returned(get_bytes(input)?, Events(get_bytes(input)?)),
        tag::PROGRESS => Event::Progress,
        tag::WORK => Event::Work(
            input.try_get_u8()?,
            Work {
                rows_in: input.try_get_u64()?,
                rows_out: input.try_get_u64()?,
                nanos: input.try_get_u64()?,
            },
        ),
        tag::END => Event::End,
        _ => return Err(ProtocolError::Malformed("unknown event")),
    })
}
