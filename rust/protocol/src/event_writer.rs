//! Gathers events into a chunk: one bounded part of what a stage gives for a batch.

use bytes::BufMut;

use crate::event::tag;
use crate::frame::{self, kind, length_prefix, put_bytes};
use crate::{Change, Event, Events, Record, Stamp, Sum, TimeDomain};

const HEADER_LENGTH: usize = 2;

/// A chunk under construction.
#[derive(Debug)]
pub struct EventWriter(Vec<u8>);

impl Default for EventWriter {
    fn default() -> Self {
        Self::new()
    }
}

impl EventWriter {
    /// A chunk with no events.
    pub fn new() -> Self {
        Self(frame::begin(kind::CHUNK))
    }

    /// The whole message so far.
    #[inline]
    pub fn message(&self) -> &[u8] {
        &self.0
    }

    /// The events so far.
    pub fn events(&self) -> Events<'_> {
        Events(&self.0[HEADER_LENGTH..])
    }

    /// Removes the events and keeps the memory.
    pub fn clear(&mut self) {
        self.0.truncate(HEADER_LENGTH);
    }

    /// Adds the record that `write` appends, and gives its bytes. An error or a panic adds nothing.
    #[inline(always)]
    pub fn record<E>(
        &mut self,
        port: u8,
        stamp: Stamp,
        write: impl FnOnce(&mut Vec<u8>) -> Result<(), E>,
    ) -> Result<&mut [u8], E> {
        let event = Unfinished { start: self.0.len(), chunk: &mut self.0 };
        let [a, b, c, d] = stamp.origin.to_be_bytes();
        // One write of a fixed size, with room for the length.
        match stamp.timestamp.map(i64::to_be_bytes) {
            None => event.chunk.extend_from_slice(&[tag::RECORD, port, a, b, c, d, 0, 0, 0, 0, 0]),
            Some(time) => {
                let mut head = [0; 19];
                head[..7].copy_from_slice(&[tag::RECORD, port, a, b, c, d, 1]);
                head[7..15].copy_from_slice(&time);
                event.chunk.extend_from_slice(&head);
            }
        }
        let start = event.chunk.len();
        write(event.chunk)?;
        std::mem::forget(event);
        let (length, record) = self.0[start - 4..].split_at_mut(4);
        length.copy_from_slice(&length_prefix(record.len()));
        Ok(record)
    }

    /// Adds events as they are.
    pub fn pass_on(&mut self, events: &Events<'_>) {
        self.0.extend_from_slice(events.0);
    }

    /// Adds any event.
    #[inline(always)]
    pub fn put(&mut self, event: &Event<'_>) {
        let out = &mut self.0;
        match *event {
            Event::Record(Record { port, stamp, bytes }) => {
                out.put_slice(&[tag::RECORD, port]);
                put_stamp(stamp, out);
                put_bytes(bytes, out);
            }
            Event::Watermark(time) => put_time(&[tag::WATERMARK], time, out),
            Event::Start(start) => {
                out.put_u8(tag::START);
                start.put(out);
            }
            Event::Key(key) => {
                out.put_u8(tag::KEY);
                put_bytes(key, out);
            }
            Event::WriteBack { with_state } => out.put_slice(&[tag::WRITE_BACK, with_state.into()]),
            Event::Clock(time) => put_time(&[tag::CLOCK], time, out),
            Event::TimerDue(domain, time, namespace) => {
                put_time(&[tag::TIMER_DUE, domain as u8], time, out);
                out.put_u8(namespace);
            }
            Event::Restore => out.put_u8(tag::RESTORE),
            Event::Metric(ref reading) => {
                out.put_u8(tag::METRIC);
                reading.put(out);
            }
            Event::KeyEnd => out.put_u8(tag::KEY_END),
            Event::Tick => out.put_u8(tag::TICK),
            Event::Release(release) => out.put_slice(&[tag::RELEASE, release as u8]),
            Event::Gap(millis) => put_time(&[tag::GAP], millis, out),
            Event::Sum(Sum { time, records, bytes }) => {
                put_time(&[tag::SUM], time, out);
                out.put_u64(records);
                put_bytes(bytes, out);
            }
            Event::Dropped(records) => {
                out.put_u8(tag::DROPPED);
                out.put_u64(records);
            }
            Event::Kept(stamp) => {
                out.put_u8(tag::KEPT);
                put_stamp(stamp, out);
            }
            Event::Failure { stage, stamp, message, bytes } => {
                out.put_slice(&[tag::FAILURE, stage]);
                put_stamp(stamp, out);
                put_bytes(message, out);
                put_bytes(bytes, out);
            }
            Event::SetTimer(key, domain, time, namespace) => {
                put_timer(tag::SET_TIMER, key, domain, time, out);
                out.put_u8(namespace);
            }
            Event::DeleteTimer(key, domain, time) => {
                put_timer(tag::DELETE_TIMER, key, domain, time, out);
            }
            Event::Write(member, key, change, ref items) => {
                let tag = match change {
                    Change::Replace => tag::REPLACE,
                    Change::Add => tag::ADD,
                    Change::Remove => tag::REMOVE,
                };
                out.put_slice(&[tag, member]);
                put_bytes(key, out);
                put_bytes(items.0, out);
            }
            Event::Fetch(member, room, ref wants) => {
                out.put_slice(&[tag::FETCH, member]);
                out.put_u32(room);
                out.put_slice(wants.0);
            }
            Event::Writing => out.put_u8(tag::WRITING),
            Event::Written(units) => {
                out.put_u8(tag::WRITTEN);
                out.put_u64(units);
            }
            Event::Cache(report) => {
                out.put_u8(tag::CACHE);
                report.put(out);
            }
            Event::Intake { is_open } => out.put_slice(&[tag::INTAKE, is_open.into()]),
            Event::Returned(key, ref events) => {
                out.put_u8(tag::RETURNED);
                put_bytes(key, out);
                put_bytes(events.0, out);
            }
            Event::Progress => out.put_u8(tag::PROGRESS),
            Event::Work(stage, work) => {
                out.put_slice(&[tag::WORK, stage]);
                [work.rows_in, work.rows_out, work.nanos]
                    .into_iter()
                    .for_each(|it| out.put_u64(it));
            }
            Event::End => out.put_u8(tag::END),
        }
    }
}

#[inline]
fn put_stamp(Stamp { origin, timestamp }: Stamp, out: &mut Vec<u8>) {
    out.put_u32(origin);
    match timestamp {
        Some(time) => put_time(&[1], time, out),
        None => out.put_u8(0),
    }
}

#[inline]
fn put_time(head: &[u8], time: i64, out: &mut Vec<u8>) {
    out.put_slice(head);
    out.put_i64(time);
}

fn put_timer(tag: u8, key: &[u8], domain: TimeDomain, time: i64, out: &mut Vec<u8>) {
    out.put_u8(tag);
    put_bytes(key, out);
    put_time(&[domain as u8], time, out);
}

/// Takes an event back when it is dropped, after an error or a panic.
struct Unfinished<'a> {
    chunk: &'a mut Vec<u8>,
    start: usize,
}

impl Drop for Unfinished<'_> {
    fn drop(&mut self) {
        self.chunk.truncate(self.start);
    }
}
