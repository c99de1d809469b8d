//! Gives a step's results the event time that one of their fields holds, and may make watermarks
//! as Flink's `forBoundedOutOfOrderness` does.

use ferrow_codec::Schema;
use ferrow_codec::internal::TimePicker;
use ferrow_protocol::{Event, EventTime, Events};

use super::Stage;
use crate::engine::outcome::Stop;
use crate::engine::output::Output;

pub(crate) struct Timestamps {
    picker: TimePicker,
    out_of_orderness: Option<i64>,
    latest: i64,
    watermark: i64,
}

impl Timestamps {
    /// Gives `None` unless that field of `record` holds a time.
    pub fn new(record: &Schema, EventTime { field, out_of_orderness }: EventTime) -> Option<Self> {
        let picker = TimePicker::new(record, field as usize)?;
        Some(Self { picker, out_of_orderness, latest: i64::MIN, watermark: i64::MIN })
    }

    fn advance(&mut self, watermark: i64, output: &mut Output) -> Result<(), Stop> {
        if watermark <= self.watermark {
            return Ok(());
        }
        self.watermark = watermark;
        output.put(&Event::Watermark(watermark))
    }
}

impl Stage for Timestamps {
    fn run(&mut self, mut events: Events<'_>, output: &mut Output) -> Result<(), Stop> {
        loop {
            while let Some(mut record) = events.next_record()? {
                let time = self.picker.pick(record.bytes).map_err(|error| {
                    Stop::Batch(format!("made an output that has no event time: {error}"))
                })?;
                self.latest = self.latest.max(time);
                record.stamp.timestamp = Some(time);
                output.keep(record)?;
            }
            let Some(other) = events.next_unread()? else { return Ok(()) };
            match (other.clone().next_event()?, self.out_of_orderness) {
                (Some(Event::Tick), Some(behind)) => {
                    self.advance(self.latest.saturating_sub(behind).saturating_sub(1), output)
                }
                // Of the input's own watermarks, only the one that ends it goes on.
                (Some(Event::Watermark(i64::MAX)), Some(_)) => self.advance(i64::MAX, output),
                (Some(Event::Watermark(_)), Some(_)) => Ok(()),
                _ => output.pass_on(&other),
            }?;
        }
    }
}
