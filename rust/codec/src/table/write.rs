//! Builds blocks, with the padding that `RowDataSerializer` gives them.

use byteorder::{BigEndian, ByteOrder, LittleEndian};

use super::{Column, Geometry, INLINE, SIZE, Storage, WIDE_DECIMAL_BYTES, WORD};
use crate::datastream::collection::java_length;
use crate::datastream::primitive::Fixed;
use crate::datastream::{BareNull, RowKind};
use crate::error::{Error, Result};
use crate::report::path::Step;

/// What a value has made of itself, for its block to put in place.
#[derive(Clone, Copy, Debug)]
pub enum Written {
    /// It is null.
    Null,
    /// A fixed-width value, or a float's bits.
    Number(i64),
    /// Milliseconds, and the nanoseconds beyond them.
    WideTimestamp(i64, u32),
    /// It has added its bytes to the output.
    Appended,
}

impl Column {
    /// Writes a value that stands alone.
    pub(crate) fn write_alone(
        self,
        out: &mut Vec<u8>,
        value: impl FnOnce(&mut Vec<u8>) -> Result<Written>,
    ) -> Result<()> {
        let start = out.len();
        if !matches!(self.storage, Storage::Fixed(_) | Storage::WideTimestamp) {
            out.extend([0; SIZE]);
        }
        match value(out)? {
            Written::Null => {
                out.truncate(start);
                BareNull::IMPOSSIBLE.write(out)?;
            }
            Written::Number(number) => {
                out.extend(&self.with_usual_nan(number).to_be_bytes()[WORD - self.width()..]);
            }
            Written::WideTimestamp(millis, nanos) => {
                millis.write(out);
                nanos.cast_signed().write(out);
            }
            Written::Appended => {
                let size = java_length(out.len() - start - SIZE, out)?;
                BigEndian::write_i32(&mut out[start..], size);
            }
        }
        Ok(())
    }

    /// Flink gives every NaN the same bits, except in a row's slot.
    fn with_usual_nan(self, bits: i64) -> i64 {
        use crate::datastream::primitive::{double_bits, float_bits};
        match self.width() {
            _ if !self.is_float => bits,
            WORD => double_bits(f64::from_bits(bits.cast_unsigned())).cast_signed(),
            _ => float_bits(f32::from_bits(bits as u32)).into(),
        }
    }
}

/// A row or an array that is being written. Its items must be put in order.
pub(crate) struct BlockWriter {
    start: usize,
    geometry: Geometry,
    is_array: bool,
}

impl BlockWriter {
    fn begin(geometry: Geometry, is_array: bool, head: &[u8], out: &mut Vec<u8>) -> Self {
        let start = out.len();
        out.extend_from_slice(head);
        out.resize(start + geometry.fixed_size(), 0);
        Self { start, geometry, is_array }
    }

    pub(crate) fn row(kind: RowKind, arity: usize, out: &mut Vec<u8>) -> Self {
        Self::begin(Geometry::of_row(arity), false, &[kind as u8], out)
    }

    pub(crate) fn put(
        &self,
        index: usize,
        column: Column,
        out: &mut Vec<u8>,
        value: impl FnOnce(&mut Vec<u8>) -> Result<Written>,
    ) -> Result<()> {
        let (slot, end) = (self.start + self.geometry.slot(index), out.len());
        // A value with no parts does not know where its slot is.
        let written = value(out).map_err(|error| match column.storage {
            Storage::Block => error,
            _ => error.moved_to(slot),
        })?;
        let word = match written {
            Written::Null => {
                column.admit_null(slot)?;
                let (byte, bit) = self.geometry.null_bit(index);
                out[self.start + byte] |= bit;
                0
            }
            Written::Number(number) if self.is_array => column.with_usual_nan(number),
            Written::Number(number) => number,
            Written::WideTimestamp(millis, nanos) => {
                out.extend(millis.to_le_bytes());
                self.pointer(end, nanos as usize, out)?
            }
            Written::Appended => self.settle(end, column.storage, out)?,
        };
        out[slot..][..column.width()].copy_from_slice(&word.to_le_bytes()[..column.width()]);
        Ok(())
    }

    /// Pads the bytes from `start` on, or moves them into the slot, and gives the slot.
    fn settle(&self, start: usize, storage: Storage, out: &mut Vec<u8>) -> Result<i64> {
        let size = out.len() - start;
        let room = match storage {
            Storage::Bytes if size < WORD => {
                let mut slot = [0; WORD];
                slot[..size].copy_from_slice(&out[start..]);
                slot[WORD - 1] = INLINE | size as u8;
                out.truncate(start);
                return Ok(i64::from_le_bytes(slot));
            }
            Storage::WideDecimal => WIDE_DECIMAL_BYTES,
            _ => size.next_multiple_of(WORD),
        };
        out.resize(start + room, 0);
        self.pointer(start, size, out)
    }

    fn pointer(&self, at: usize, low: usize, out: &[u8]) -> Result<i64> {
        Ok(i64::from(java_length(at - self.start, out)?) << 32 | i64::from(java_length(low, out)?))
    }
}

/// Writes an array. An element's error is put under its index and then `step`, if there is one.
fn write_items<T>(
    items: impl ExactSizeIterator<Item = T>,
    (column, step): (Column, Option<Step>),
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>) -> Result<Written>,
) -> Result<()> {
    let count = java_length(items.len(), out)?.to_le_bytes();
    let block = BlockWriter::begin(Geometry::of_array(items.len(), column), true, &count, out);
    items.enumerate().try_for_each(|(index, item)| {
        block.put(index, column, out, |out| write(item, out)).map_err(|error| {
            step.iter().cloned().chain([Step::Index(index)]).fold(error, Error::within)
        })
    })
}

pub(crate) fn write_array<T>(
    elements: impl ExactSizeIterator<Item = T>,
    column: Column,
    out: &mut Vec<u8>,
    write: impl Fn(T, &mut Vec<u8>) -> Result<Written>,
) -> Result<Written> {
    write_items(elements, (column, None), out, write).map(|()| Written::Appended)
}

pub(crate) fn write_map<K, V>(
    entries: impl ExactSizeIterator<Item = (K, V)> + Clone,
    [key, value]: [Column; 2],
    out: &mut Vec<u8>,
    write_key: impl Fn(K, &mut Vec<u8>) -> Result<Written>,
    write_value: impl Fn(V, &mut Vec<u8>) -> Result<Written>,
) -> Result<Written> {
    let start = out.len();
    out.extend([0; SIZE]);
    write_items(entries.clone().map(|(key, _)| key), (key, Some(Step::Key)), out, write_key)?;
    let size = java_length(out.len() - start - SIZE, out)?;
    LittleEndian::write_i32(&mut out[start..], size);
    write_items(entries.map(|(_, value)| value), (value, Some(Step::Value)), out, write_value)?;
    Ok(Written::Appended)
}
