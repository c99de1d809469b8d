//! Pairs the results of a map, flat_map or filter with their inputs.

use ferrow_codec::internal::{Layout, encode_record};
use ferrow_codec::{Decode, Encode, RowKind, Scratch};
use ferrow_protocol::{MAIN_PORT, Record};

use super::input::InputType;
use crate::engine::outcome::{Stop, unwritable};
use crate::engine::output::Output;
use crate::engine::recovery::PanicFails;

/// What stays the same for every record of a stage.
pub(super) struct Rules {
    pub input: InputType,
    /// A filter has none.
    pub output: Option<Layout>,
    /// False if the function sets its outputs' kind itself.
    pub inherits_kind: bool,
    pub panic_fails: PanicFails,
}

impl Rules {
    #[inline(always)]
    pub fn read<'a, I: Decode<'a>>(
        &self,
        record: &Record<'a>,
        scratch: &'a Scratch,
    ) -> Result<I, Stop> {
        self.input.read(record.bytes, scratch)
    }

    /// Runs `work` for one input, and reports it if that record fails.
    #[inline(always)]
    pub fn for_input(
        &self,
        input: &Record<'_>,
        output: &mut Output,
        work: impl FnOnce(&mut Results<'_>) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let outcome = self.panic_fails.run(|| work(&mut Results { rules: self, input, output }));
        output.settle(input, outcome)
    }
}

/// Where the results of one input go.
pub struct Results<'a> {
    rules: &'a Rules,
    input: &'a Record<'a>,
    output: &'a mut Output,
}

impl Results<'_> {
    /// Adds one output.
    #[inline(always)]
    pub fn emit<T: Encode>(&mut self, value: &T) -> Result<(), Stop> {
        let layout = self.rules.output.as_ref().expect("only a filter has no output type");
        let kind = self.rules.input.layout.kind_of(self.input.bytes);
        let write = |out: &mut Vec<u8>| encode_record(value, out, layout).map_err(unwritable);
        self.output.record(MAIN_PORT, self.input.stamp, write, |record| {
            if kind != RowKind::Insert && self.rules.inherits_kind {
                layout.set_kind(record, kind);
            }
        })
    }

    /// Keeps or drops the input.
    #[inline]
    pub fn keep(&mut self, is_kept: bool) -> Result<(), Stop> {
        if is_kept { self.output.keep(*self.input) } else { Ok(()) }
    }
}
