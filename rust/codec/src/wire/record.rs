//! `RowSerializer`, `TupleSerializer` and `PojoSerializer`: what surrounds a record's fields.

use super::Reader;
use super::primitive::Fixed;
use crate::error::{Error, ErrorKind, Result};

pub(super) const POJO_NULL: u8 = 0x01;
const POJO_DECLARED_CLASS: u8 = 0x02;
const TUPLE0: u8 = 0x2a;
/// A Row's mask starts with two bits for its kind.
const KIND_BITS: usize = 2;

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
    /// The fields alone.
    Tuple,
    /// A header, then each field after a flag that is true if it is null.
    Pojo,
}

#[inline]
fn mask_length(arity: usize) -> usize {
    (arity + KIND_BITS).div_ceil(8)
}

/// The byte and the bit of a mask that mark field `index` as null.
#[inline]
fn mask_bit(index: usize) -> (usize, u8) {
    let position = index + KIND_BITS;
    (position / 8, 0x80 >> (position % 8))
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
            Record::Row => mask = reader.take(mask_length(arity))?,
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
        self.mask.first().map_or(RowKind::Insert, |&byte| RowKind::from_mask(byte))
    }

    /// Whether field `index`, which must be the next one, is marked as null.
    #[inline(always)]
    pub(crate) fn is_null(&self, index: usize, reader: &mut Reader<'_>) -> Result<bool> {
        match self.record {
            Record::Row => {
                let (byte, bit) = mask_bit(index);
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
                (1..mask_length(arity)).for_each(|_| out.push(0));
            }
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
            Record::Row if is_null => {
                let (byte, bit) = mask_bit(index);
                out[self.start + byte] |= bit;
            }
            Record::Row => {}
            Record::Tuple => return true,
            Record::Pojo => is_null.write(out),
        }
        !is_null
    }
}
