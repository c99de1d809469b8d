//! The kinds of stage, one to a file. Each turns events into events, and knows nothing of hosts.

#[cfg(feature = "async")]
pub mod concurrent;
pub mod keyed;
mod results;
pub mod sql;
pub mod stateless;

use ferrow_codec::internal::{Layout, decode_record};
use ferrow_codec::{Decode, Scratch};
use ferrow_protocol::{Events, Record};

use crate::engine::outcome::{Stop, refuse_retraction, unreadable};
use crate::engine::output::Output;

/// A function that has been set up for one subtask.
pub trait Stage {
    /// Takes the next events. It passes on those that are not for it, in their place.
    fn run(&mut self, events: Events<'_>, output: &mut Output) -> Result<(), Stop>;
}

impl<F: FnMut(Events<'_>, &mut Output) -> Result<(), Stop> + Send> Stage for F {
    fn run(&mut self, events: Events<'_>, output: &mut Output) -> Result<(), Stop> {
        self(events, output)
    }
}

#[inline(always)]
fn read_input<'a, I: Decode<'a>>(
    record: &Record<'a>,
    scratch: &'a Scratch,
    layout: &Layout,
    takes_retractions: bool,
) -> Result<I, Stop> {
    if !takes_retractions {
        refuse_retraction(layout.kind_of(record.bytes))?;
    }
    decode_record(record.bytes, scratch, layout).map_err(unreadable)
}
