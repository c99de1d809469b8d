//! Finds values in blocks, checking every offset and size.

use std::ops::Range;

use byteorder::{BigEndian, ByteOrder, LittleEndian};

use super::{Column, Geometry, INLINE, SIZE, Storage, WIDE_DECIMAL_BYTES, WORD};
use crate::datastream::collection::read_packed;
use crate::datastream::{Reader, RowKind};
use crate::error::{Error, ErrorKind, Result};

/// One value that has been found but not yet decoded.
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    pub(super) column: Column,
    /// A fixed-width value with its sign extended, or a timestamp's milliseconds.
    pub(super) number: i64,
    /// A timestamp's nanoseconds beyond those.
    pub(super) nanos: u32,
    pub(crate) bytes: &'a [u8],
    /// Where `bytes` start in the input.
    pub offset: usize,
}

impl<'a> Cell<'a> {
    fn new(column: Column, bytes: &'a [u8], offset: usize) -> Self {
        Self { column, number: 0, nanos: 0, bytes, offset }
    }

    fn holding_number<E: ByteOrder>(self) -> Self {
        Self { number: E::read_int(self.bytes, self.bytes.len().min(WORD)), ..self }
    }

    pub(crate) fn range(&self) -> Range<usize> {
        self.offset..self.offset + self.bytes.len()
    }

    pub(crate) fn invalid(&self, expected: &'static str) -> Error {
        Error::new(ErrorKind::Invalid(expected), self.offset)
    }
}

impl Column {
    /// Reads a value that stands alone.
    pub(crate) fn read_alone<'a>(self, reader: &mut Reader<'a>) -> Result<Cell<'a>> {
        let bytes = match self.storage {
            Storage::Fixed(width) => reader.take(width),
            Storage::WideTimestamp => reader.take(WORD + SIZE),
            _ => read_packed(reader, 1),
        }?;
        let cell = Cell::new(self, bytes, reader.offset() - bytes.len());
        Ok(match self.storage {
            Storage::Fixed(_) => cell.holding_number::<BigEndian>(),
            Storage::WideTimestamp => Cell {
                nanos: BigEndian::read_u32(&bytes[WORD..]),
                ..cell.holding_number::<BigEndian>()
            },
            _ => cell,
        })
    }
}

/// A row or an array that is being read.
pub(crate) struct Block<'a> {
    bytes: &'a [u8],
    origin: usize,
    geometry: Geometry,
    /// The bytes of the variable part that no slot has pointed to yet. Slots that shared bytes
    /// could make a small record decode to a vast one.
    unclaimed: usize,
    /// Flink may leave room behind a null that has a variable part.
    may_have_gaps: bool,
}

impl<'a> Block<'a> {
    fn new(bytes: &'a [u8], origin: usize, geometry: Geometry) -> Option<Self> {
        let unclaimed = bytes.len().checked_sub(geometry.fixed_size())?;
        Some(Self { bytes, origin, geometry, unclaimed, may_have_gaps: false })
    }

    pub(crate) fn row(cell: Cell<'a>, arity: usize) -> Result<(RowKind, Self)> {
        let block = Self::new(cell.bytes, cell.offset, Geometry::of_row(arity))
            .ok_or_else(|| cell.invalid("a Table row with this many fields"))?;
        let kind = RowKind::from_byte(cell.bytes[0]).ok_or_else(|| cell.invalid("a row's kind"))?;
        Ok((kind, block))
    }

    pub(crate) fn array(cell: Cell<'a>, element: Column) -> Result<Self> {
        let count = cell.bytes.first_chunk().map(|count| u32::from_le_bytes(*count) as usize);
        count
            .and_then(|count| {
                Self::new(cell.bytes, cell.offset, Geometry::of_array(count, element))
            })
            .ok_or_else(|| cell.invalid("a Table array of this type"))
    }

    /// A map's keys and values: the size of the first array, then both.
    pub(crate) fn map(cell: Cell<'a>, key: Column, value: Column) -> Result<[Self; 2]> {
        let invalid = || cell.invalid("a Table map");
        let (size, arrays) = cell.bytes.split_first_chunk::<SIZE>().ok_or_else(invalid)?;
        let size = u32::from_le_bytes(*size) as usize;
        let (keys, values) = arrays.split_at_checked(size).ok_or_else(invalid)?;
        let array = |bytes, at, column| {
            Self::array(Cell { bytes, offset: cell.offset + SIZE + at, ..cell }, column)
        };
        let (keys, values) = (array(keys, 0, key)?, array(values, size, value)?);
        if keys.count() == values.count() { Ok([keys, values]) } else { Err(invalid()) }
    }

    pub(crate) fn count(&self) -> usize {
        self.geometry.count
    }

    /// Where the kind or the count, and the null bits, are in the input.
    pub(crate) fn header(&self) -> Range<usize> {
        self.origin..self.origin + self.geometry.header_size
    }

    /// Where slot `index` is in the input.
    pub(crate) fn slot(&self, index: usize) -> Range<usize> {
        self.origin + self.geometry.slot(index)..self.origin + self.geometry.slot(index + 1)
    }

    /// Finds item `index`, or gives `None` if it is null. Call it once for each item.
    pub(crate) fn cell(&mut self, index: usize, column: Column) -> Result<Option<Cell<'a>>> {
        let (byte, bit) = self.geometry.null_bit(index);
        if self.bytes[byte] & bit != 0 {
            self.may_have_gaps |= !matches!(column.storage, Storage::Fixed(_));
            return Ok(None);
        }
        let at = self.geometry.slot(index);
        let slot = Cell::new(column, &self.bytes[at..at + column.width()], self.origin + at);
        let cell = match (column.storage, slot.bytes) {
            (Storage::Fixed(_), _) => Some(slot.holding_number::<LittleEndian>()),
            (Storage::Bytes, [bytes @ .., last]) if last & INLINE != 0 => {
                bytes.get(..usize::from(last & !INLINE)).map(|bytes| Cell { bytes, ..slot })
            }
            _ => self.follow(slot),
        };
        cell.map(Some).ok_or_else(|| slot.invalid("the offset and size of a value in this block"))
    }

    /// Claims the bytes that a slot points to.
    fn follow(&mut self, slot: Cell<'a>) -> Option<Cell<'a>> {
        let low = LittleEndian::read_u32(slot.bytes);
        let start = LittleEndian::read_u32(&slot.bytes[SIZE..]) as usize;
        let (size, room) = match slot.column.storage {
            Storage::WideTimestamp => (WORD, WORD),
            Storage::WideDecimal => (low as usize, WIDE_DECIMAL_BYTES),
            _ => (low as usize, (low as usize).next_multiple_of(WORD)),
        };
        if start < self.geometry.fixed_size() || size > room {
            return None;
        }
        self.unclaimed = self.unclaimed.checked_sub(room)?;
        let cell =
            Cell::new(slot.column, self.bytes.get(start..start + size)?, self.origin + start);
        Some(match slot.column.storage {
            Storage::WideTimestamp => Cell { nanos: low, ..cell.holding_number::<LittleEndian>() },
            _ => cell,
        })
    }

    /// Fails if the block holds more than its items, as when its type has too few fields.
    pub(crate) fn finish(self) -> Result<()> {
        if self.unclaimed == 0 || self.may_have_gaps {
            return Ok(());
        }
        let end = self.origin + self.bytes.len();
        Err(Error::new(ErrorKind::TrailingBytes(self.unclaimed), end - self.unclaimed))
    }
}
