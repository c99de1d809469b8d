//! Writes each value as a whole line of JSON, or not at all.

use std::io::{self, Write};

use anyhow::Result;
use ferrow_codec::{Schema, Value};
use ferrow_text::json;

use super::Output;

/// A longer line is made twice instead of being held.
const HELD_BYTES: usize = 16 << 20;

pub(crate) struct JsonLines {
    output: Output,
    line: HeldLine,
}

impl JsonLines {
    pub fn new(output: Output) -> Self {
        Self { output, line: HeldLine { bytes: Vec::new(), is_too_long: false } }
    }

    pub fn write(&mut self, schema: &Schema, value: &Value) -> Result<()> {
        self.line.bytes.clear();
        self.line.is_too_long = false;
        match json::stream(schema, value, &mut self.line) {
            Err(_) if self.line.is_too_long => self.write_long(schema, value),
            outcome => {
                outcome?;
                self.line.bytes.push(b'\n');
                Ok(self.output.write_all(&self.line.bytes)?)
            }
        }
    }

    fn write_long(&mut self, schema: &Schema, value: &Value) -> Result<()> {
        json::stream(schema, value, &mut io::sink())?;
        let outcome = json::stream(schema, value, &mut self.output);
        // Only the output can have failed. It fails again, as an error that tells a closed pipe.
        self.output.write_all(b"\n").and_then(|()| self.output.flush())?;
        Ok(outcome?)
    }
}

struct HeldLine {
    bytes: Vec<u8>,
    is_too_long: bool,
}

impl Write for HeldLine {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_all(bytes).map(|()| bytes.len())
    }

    #[inline(always)]
    fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        if self.bytes.len() + bytes.len() >= HELD_BYTES {
            self.is_too_long = true;
            return Err(io::ErrorKind::StorageFull.into());
        }
        self.bytes.extend_from_slice(bytes);
        Ok(())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
