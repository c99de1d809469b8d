//! What a session is opened with: its stages, and what the job has chosen for each.

use std::time::Duration;

use bytes::{Buf, BufMut};

use crate::fields::{
    Fields, get_i64, get_u32, put_choice, put_each, put_field, put_flag, put_text,
};
use crate::frame::Result;
use crate::{Shuffle, StageTypes, Windows};

/// What one Flink operator, or one SQL call site, runs.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Plan<'a> {
    /// Each takes the main output of the one before it. Only the first may be keyed.
    pub stages: Vec<StagePlan<'a>>,
    /// Whether its records come from a shuffle, so that the host does not have them.
    pub is_packed: bool,
    /// Whether the first stage may return the rest of a batch that has turned slow.
    pub may_return: bool,
    /// What takes the last stage's results, unless the host does.
    pub shuffle: Option<Box<Shuffle<'a>>>,
    /// The most detailed level that the host logs: 0 for none, then 1 (error) to 5 (trace).
    pub log_level: u8,
    /// The size at which a stage passes its results on.
    pub chunk_bytes: u32,
    /// A SQL function is not told.
    pub subtask: Option<Subtask>,
}

/// One of the parallel copies of an operator.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Subtask {
    /// Which one it is, from 0.
    pub index: u32,
    /// How many there are.
    pub parallelism: u32,
}

/// Which records an interval join pairs: a right one whose time is from `lower` through `upper`
/// milliseconds after the left one's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Interval {
    /// It is inclusive.
    pub lower: i64,
    /// So is this.
    pub upper: i64,
    /// For the left and the right side, whether its late records go to a side output.
    pub keeps_late_records: [bool; 2],
}

/// One use of a function.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StagePlan<'a> {
    /// The function's name.
    pub function: &'a str,
    /// The job's types.
    pub types: StageTypes,
    /// Names and values for the function's setup.
    pub parameters: Vec<(&'a str, &'a [u8])>,
    /// Only an async function gets these.
    pub calls: Option<Calls>,
    /// What becomes of a record that fails.
    pub on_failure: OnFailure,
    /// Only a window function gets these.
    pub windows: Option<Windows>,
    /// Only an interval join gets this.
    pub interval: Option<Interval>,
    /// Unless there is one, a result has its record's time.
    pub event_time: Option<EventTime>,
}

/// The event time that a stage's results are given.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct EventTime {
    /// The position of the field that holds it.
    pub field: u32,
    /// If there is one, the stage makes the watermarks, this many milliseconds behind.
    pub out_of_orderness: Option<i64>,
}

/// What becomes of a record that fails.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnFailure {
    /// It fails the job.
    Fail,
    /// It goes to a side output.
    Divert,
    /// It is counted and dropped.
    Discard,
}

const ON_FAILURE: &[(OnFailure, &str)] =
    &[(OnFailure::Fail, "fail"), (OnFailure::Divert, "divert"), (OnFailure::Discard, "discard")];

/// The limits on an async function's calls.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Calls {
    /// The most that are open at once.
    pub concurrency: u32,
    /// How long each may take, in whole milliseconds.
    pub timeout: Duration,
}

impl<'a> Plan<'a> {
    pub(crate) fn get(input: &mut &'a [u8]) -> Result<Self> {
        let fields = Fields::get(input)?;
        Ok(Self {
            stages: fields.all("stage", StagePlan::get)?,
            is_packed: fields.has("packed"),
            may_return: fields.has("may_return"),
            shuffle: fields.optional("shuffle", Shuffle::get)?.map(Box::new),
            log_level: fields.one("log_level", |input| Ok(input.try_get_u8()?))?,
            chunk_bytes: fields.one("chunk_bytes", get_u32)?,
            subtask: fields.optional("subtask", |input| {
                Ok(Subtask { index: get_u32(input)?, parallelism: get_u32(input)? })
            })?,
        })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        put_each("stage", &self.stages, out, StagePlan::put);
        put_flag("packed", self.is_packed, out);
        put_flag("may_return", self.may_return, out);
        put_each("shuffle", self.shuffle.as_deref(), out, Shuffle::put);
        put_field("log_level", out, |out| out.put_u8(self.log_level));
        put_field("chunk_bytes", out, |out| out.put_u32(self.chunk_bytes));
        put_each("subtask", self.subtask, out, |Subtask { index, parallelism }, out| {
            out.put_u32(index);
            out.put_u32(parallelism);
        });
    }
}

impl<'a> StagePlan<'a> {
    pub(crate) fn get(input: &mut &'a [u8]) -> Result<Self> {
        let parameter = |input: &mut &'a [u8]| {
            let fields = Fields::get(input)?;
            Ok((fields.text("name")?, fields.one("value", |input| Ok(std::mem::take(input)))?))
        };
        let fields = Fields::get(input)?;
        Ok(Self {
            function: fields.text("function")?,
            types: fields.one("types", StageTypes::get)?,
            parameters: fields.all("parameter", parameter)?,
            calls: fields.optional("calls", Calls::get)?,
            on_failure: fields.choice("on_failure", ON_FAILURE)?,
            windows: fields.optional("windows", Windows::get)?,
            interval: fields.optional("interval", Interval::get)?,
            event_time: fields.optional("event_time", EventTime::get)?,
        })
    }

    pub(crate) fn put(&self, out: &mut Vec<u8>) {
        put_text("function", self.function, out);
        put_field("types", out, |out| self.types.put(out));
        put_each("parameter", &self.parameters, out, |(name, value), out| {
            put_text("name", name, out);
            put_field("value", out, |out| out.put_slice(value));
        });
        put_each("calls", self.calls, out, Calls::put);
        put_choice("on_failure", self.on_failure, ON_FAILURE, out);
        put_each("windows", &self.windows, out, Windows::put);
        put_each("interval", self.interval, out, Interval::put);
        put_each("event_time", self.event_time, out, EventTime::put);
    }
}

impl Interval {
    fn get(input: &mut &[u8]) -> Result<Self> {
        let fields = Fields::get(input)?;
        Ok(Self {
            lower: fields.one("lower", get_i64)?,
            upper: fields.one("upper", get_i64)?,
            keeps_late_records: ["late_left", "late_right"].map(|name| fields.has(name)),
        })
    }

    fn put(self, out: &mut Vec<u8>) {
        put_field("lower", out, |out| out.put_i64(self.lower));
        put_field("upper", out, |out| out.put_i64(self.upper));
        put_flag("late_left", self.keeps_late_records[0], out);
        put_flag("late_right", self.keeps_late_records[1], out);
    }
}

impl EventTime {
    fn get(input: &mut &[u8]) -> Result<Self> {
        let fields = Fields::get(input)?;
        Ok(Self {
            field: fields.one("field", get_u32)?,
            out_of_orderness: fields.optional("out_of_orderness", get_i64)?,
        })
    }

    fn put(self, out: &mut Vec<u8>) {
        put_field("field", out, |out| out.put_u32(self.field));
        put_each("out_of_orderness", self.out_of_orderness, out, |it, out| out.put_i64(it));
    }
}

impl Calls {
    fn get(input: &mut &[u8]) -> Result<Self> {
        let fields = Fields::get(input)?;
        Ok(Self {
            concurrency: fields.one("concurrency", get_u32)?,
            timeout: Duration::from_millis(fields.one("timeout", get_u32)?.into()),
        })
    }

    fn put(self, out: &mut Vec<u8>) {
        let millis = self.timeout.as_millis().try_into().unwrap_or(u32::MAX);
        put_field("concurrency", out, |out| out.put_u32(self.concurrency));
        put_field("timeout", out, |out| out.put_u32(millis));
    }
}
