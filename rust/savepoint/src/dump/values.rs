//! Decodes values from a stream, holding little more than one at a time.

use ferrow_codec::{Primitive, Reader, Schema, Scratch, Value};

use crate::error::{Place, Result};
use crate::folder::Section;

const CHUNK_BYTES: usize = 64 << 10;

/// The stored bytes of one value or list, or of a broadcast state.
pub(super) struct Values<'i, 'a> {
    input: &'i mut Section<'a>,
    /// How many are still in the input. If that is not known, they end where it does.
    unread: Option<u64>,
    buffer: Vec<u8>,
    consumed: usize,
    max_record_bytes: usize,
}

impl<'i, 'a> Values<'i, 'a> {
    pub fn new(input: &'i mut Section<'a>, size: Option<u64>, max_record_bytes: usize) -> Self {
        Self { input, unread: size, buffer: Vec::new(), consumed: 0, max_record_bytes }
    }

    fn pending(&self) -> &[u8] {
        &self.buffer[self.consumed..]
    }

    pub fn place(&self) -> Place {
        self.input.place().at(self.input.position() - self.pending().len() as u64)
    }

    /// Doubles the pending bytes, which keeps repeated tries linear. Says whether any came.
    fn read_more(&mut self) -> Result<bool> {
        if self.unread == Some(0) {
            return Ok(false);
        }
        self.buffer.drain(..std::mem::take(&mut self.consumed));
        let held = self.buffer.len();
        let wanted = held.min(self.max_record_bytes.saturating_sub(held)).max(CHUNK_BYTES) as u64;
        match &mut self.unread {
            Some(unread) => {
                let count = wanted.min(*unread);
                *unread -= count;
                self.input.append(count, &mut self.buffer)?;
            }
            None => drop(self.input.feed_up_to(wanted, |piece| self.buffer.extend(piece))?),
        }
        Ok(self.buffer.len() > held)
    }

    pub fn is_empty(&mut self) -> Result<bool> {
        Ok(self.pending().is_empty() && !self.read_more()?)
    }

    pub fn next(&mut self, schema: &Schema) -> Result<Value> {
        self.is_empty()?;
        loop {
            let scratch = Scratch::new();
            let reader = Reader::new(self.pending(), &scratch);
            let mut reader = reader.with_max_record_bytes(self.max_record_bytes);
            match Value::read(schema, &mut reader) {
                Ok(value) => {
                    self.consumed += reader.offset();
                    return Ok(value);
                }
                Err(error) if error.needs_more_input() && self.read_more()? => {}
                Err(error) => return Err(self.place().undecodable(error)),
            }
        }
    }

    pub fn flag(&mut self) -> Result<bool> {
        Ok(self.next(&Schema::Primitive(Primitive::Boolean))? == Value::Boolean(true))
    }

    /// Reads a byte that must be `separator`.
    pub fn expect(&mut self, separator: u8) -> Result<()> {
        if self.is_empty()? || self.pending()[0] != separator {
            return Err(self.place().invalid("the comma between two elements"));
        }
        self.consumed += 1;
        Ok(())
    }

    /// Fails unless every byte has been decoded.
    pub fn finish(&mut self) -> Result<()> {
        if self.is_empty()? { Ok(()) } else { Err(self.place().invalid("the end of the value")) }
    }

    /// Takes the next bytes as they are: a multiple of `unit`, or else the last.
    pub fn next_bytes(&mut self, unit: usize) -> Result<&[u8]> {
        while self.pending().len() < unit && self.read_more()? {}
        let (start, held) = (self.consumed, self.pending().len());
        self.consumed += if held < unit { held } else { held - held % unit };
        Ok(&self.buffer[start..self.consumed])
    }
}
