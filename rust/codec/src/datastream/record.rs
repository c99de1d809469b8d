//! `RowSerializer`, `TupleSerializer` and `PojoSerializer`: what surrounds a record's fields.

use super::Reader;
use super::primitive::Fixed;
use crate::error::{Error, ErrorKind, Result};
use crate::schema::Schema;

pub(super) const POJO_NULL: u8 = 0x01;
const POJO_DECLARED_CLASS: u8 = 0x02;
const TUPLE0: u8 = 0x2a;

/// The change that a Row stands for in a changelog.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum RowKind {
    /// `+I`
    #[default]
    Insert,
    /// `-U`
    UpdateBefore,
    /// `+U`
    UpdateAfter,
    /// `-D`
    Delete,
}

impl RowKind {
    /// All four, in the order of Flink's `toByteValue()`.
    #[doc(hidden)]
    pub const ALL: [Self; 4] = [Self::Insert, Self::UpdateBefore, Self::UpdateAfter, Self::Delete];

    /// Flink's `shortString()`: `+I`, `-U`, `+U` or `-D`.
    pub fn symbol(self) -> &'static str {
        ["+I", "-U", "+U", "-D"][self as usize]
    }

    #[doc(hidden)]
    pub fn from_symbol(symbol: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.symbol() == symbol)
    }

    pub(crate) fn from_byte(byte: u8) -> Option<Self> {
        Self::ALL.get(usize::from(byte)).copied()
    }

    #[inline]
    pub(crate) fn from_mask(first_byte: u8) -> Self {
        match first_byte >> 6 {
            0b00 => Self::Insert,
            0b10 => Self::UpdateBefore,
            0b01 => Self::UpdateAfter,
            _ => Self::Delete,
        }
    }

    /// The kind's part of the mask's first byte. Flink writes its low bit first.
    #[inline]
    pub(crate) fn mask_bits(self) -> u8 {
        match self {
            Self::Insert => 0x00,
            Self::UpdateBefore => 0x80,
            Self::UpdateAfter => 0x40,
            Self::Delete => 0xc0,
        }
    }
}

/// The serializer that frames a record's fields.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Record {
    /// A mask of the kind and the null fields, then the other fields.
    Row,
    /// The same, with no kind in the mask.
    LegacyRow,
    /// The fields alone, as in a Scala case class too.
    Tuple,
    /// A header, then each field after a flag that is true if it is null.
    Pojo,
}

impl Record {
    pub(crate) fn of(schema: &Schema) -> Self {
        match schema {
            Schema::Row(_) | Schema::Table(_) => Self::Row,
            Schema::LegacyRow(_) => Self::LegacyRow,
            Schema::Pojo { .. } => Self::Pojo,
            _ => Self::Tuple,
        }
    }

    #[inline]
    fn kind_bits(self) -> usize {
        if self == Self::Row { 2 } else { 0 }
    }

    #[inline]
    fn mask_length(self, arity: usize) -> usize {
        (arity + self.kind_bits()).div_ceil(8)
    }

    /// The byte and the bit of a mask that mark field `index` as null.
    #[inline]
    pub(crate) fn mask_bit(self, index: usize) -> (usize, u8) {
        let position = index + self.kind_bits();
        (position / 8, 0x80 >> (position % 8))
    }
}

/// A record that is being read, past its header.
#[derive(Clone, Copy)]
pub(crate) struct RecordReader<'a> {
    record: Record,
    mask: &'a [u8],
}

impl<'a> RecordReader<'a> {
    #[inline(always)]
    pub(crate) fn begin(record: Record, arity: usize, reader: &mut Reader<'a>) -> Result<Self> {
        let mut mask: &[u8] = &[];
        match record {
            // It has no bytes, so a count of any size would fit any input.
            Record::LegacyRow if arity == 0 => {
                return Err(reader.error(ErrorKind::Unsupported("an empty LegacyRow".to_owned())));
            }
            Record::Row | Record::LegacyRow => mask = reader.take(record.mask_length(arity))?,
            Record::Tuple if arity == 0 => drop(reader.byte()?),
            Record::Tuple => {}
            Record::Pojo => {
                let start = reader.offset();
                match reader.byte()? {
                    POJO_DECLARED_CLASS => {}
                    POJO_NULL => return Err(Error::new(ErrorKind::UnexpectedNull, start)),
                    other => return Err(Error::new(ErrorKind::PojoHeader(other), start)),
                }
            }
        }
        Ok(Self { record, mask })
    }

    #[inline]
    pub(crate) fn kind(&self) -> RowKind {
        match (self.record, self.mask) {
            (Record::Row, [first, ..]) => RowKind::from_mask(*first),
            _ => RowKind::Insert,
        }
    }

    /// Whether field `index`, which must be the next one, is marked as null.
    #[inline(always)]
    pub(crate) fn is_null(&self, index: usize, reader: &mut Reader<'_>) -> Result<bool> {
        match self.record {
            Record::Row | Record::LegacyRow => {
                let (byte, bit) = self.record.mask_bit(index);
                Ok(self.mask[byte] & bit != 0)
            }
            Record::Tuple => Ok(false),
            Record::Pojo => bool::read(reader),
        }
    }
}

/// A record that is being written, past its header.
#[derive(Clone, Copy)]
pub(crate) struct RecordWriter {
    record: Record,
    start: usize,
}

impl RecordWriter {
    #[inline(always)]
    pub(crate) fn begin(record: Record, arity: usize, kind: RowKind, out: &mut Vec<u8>) -> Self {
        let start = out.len();
        match record {
            Record::Row => {
                out.push(kind.mask_bits());
                (1..record.mask_length(arity)).for_each(|_| out.push(0));
            }
            Record::LegacyRow => out.resize(start + record.mask_length(arity), 0),
            Record::Tuple if arity == 0 => out.push(TUPLE0),
            Record::Tuple => {}
            Record::Pojo => out.push(POJO_DECLARED_CLASS),
        }
        Self { record, start }
    }

    /// Marks field `index` as null or not, and says whether its value must follow.
    #[inline(always)]
    pub(crate) fn announce(&self, index: usize, is_null: bool, out: &mut Vec<u8>) -> bool {
        match self.record {
            Record::Row | Record::LegacyRow if is_null => {
                let (byte, bit) = self.record.mask_bit(index);
                out[self.start + byte] |= bit;
            }
            Record::Row | Record::LegacyRow => {}
            Record::Tuple => return true,
            Record::Pojo => is_null.write(out),
        }
        !is_null
    }
}
